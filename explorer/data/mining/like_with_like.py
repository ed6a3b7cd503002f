"""Test a rule among baskets that are alike in size, and in the user's day, store or customer.

docs/methods/findings.md gives the method.
"""

import numpy as np
import scipy
from scipy import sparse

from explorer.core import progress
from explorer.core.errors import InputError
from explorer.core.formulas.floating import Floats, Ints
from explorer.data.mining.basket_matrix import BasketMatrix
from explorer.data.mining.bitmap import NO_ITEM, Bitmap, Bits, Codes, chunks, items_in
from explorer.data.mining.listing import CodedRules, Rivals

_BATCH_WORDS = 1 << 18
_MAX_WORK = 2e10  # tests times words of baskets: a few minutes


class _CellBitmap(Bitmap):
    """A bitmap that counts sets of baskets by cell. ``cells`` numbers the cell of each row.

    A count comes with the key set × ``cell_count`` + cell, and empty cells are left out. So the
    work grows with the baskets that are counted, and not with the number of cells.
    """

    def __init__(self, data: BasketMatrix, items: Ints, cells: Ints) -> None:
        self.cell_count = int(cells.max()) + 1
        # A few large cells each get words of their own. Many small cells must share words.
        self._own_words = 64 * self.cell_count <= max(len(cells), 4096)
        super().__init__(data, items, cells, self._own_words)
        self._cell_of_bit = cells[self.row_of_bit]
        bits = self.bit_of_row
        places = self._cell_of_bit[bits], bits >> 6
        ones = np.uint64(1) << (bits & 63).astype(np.uint64)
        self._masks = sparse.csr_array((ones, places), shape=(self.cell_count, self.words))
        self._mask_of_bit = np.zeros(64 * self.words, np.uint64)
        self._mask_of_bit[bits] = self._masks[places]

    def count_by_cell(self, bits: Bits) -> tuple[Ints, Floats]:
        """Keys and their counts. A key may come more than once."""
        if self._own_words:
            cells, starts = np.unique(self._cell_of_bit[::64], return_index=True)
            table = np.add.reduceat(np.bitwise_count(bits) * self.word_weights, starts, axis=1)
            sets, columns = np.nonzero(table)
            return sets * self.cell_count + cells[columns], table[sets, columns]
        places = np.flatnonzero(bits != 0)
        left, (sets, words) = bits.ravel()[places], np.divmod(places, self.words)
        keys, counts = [places[:0]], [np.zeros(0)]
        while len(left):  # each round counts the cell of every word's lowest bit
            lowest = 64 * words + np.bitwise_count((left - np.uint64(1)) & ~left)
            counted = left & self._mask_of_bit[lowest]
            keys.append(sets * self.cell_count + self._cell_of_bit[lowest])
            counts.append(np.bitwise_count(counted) * self.word_weights[words])
            left ^= counted
            more = np.flatnonzero(left != 0)
            left, sets, words = left[more], sets[more], words[more]
        return np.concatenate(keys), np.concatenate(counts)

    def in_cells(self, keys: Ints, sets: int) -> Bits:
        """For each set, all baskets of the cells that the keys name."""
        places = np.divmod(keys, self.cell_count)
        chosen = sparse.csr_array((np.ones(len(keys), bool), places), shape=(sets, self.cell_count))
        return np.asarray((chosen.astype(np.uint64) @ self._masks).toarray())

    def batches(self, length: int) -> list[slice]:
        return list(chunks(length, _BATCH_WORDS // self.words))


def _cells(data: BasketMatrix) -> Ints:
    """A cell for each group and size. Cell c − 1 is that of the same group with one item less."""
    groups = np.zeros_like(data.sizes) if data.groups is None else data.groups
    if not data.sizes_vary:
        return groups
    keys = groups * (data.sizes.max() + 2) + data.sizes
    return np.asarray(np.searchsorted(np.union1d(keys, keys - 1), keys))


def _totals(places: Ints, values: Floats, length: int) -> Floats:
    return np.asarray(np.bincount(places, values, length), float)


def _side_by_side(
    first: tuple[Ints, Floats], second: tuple[Ints, Floats], shift: int
) -> tuple[Ints, Floats, Floats]:
    """The distinct keys of two counts by cell, and both counts. The first moves down ``shift``."""
    keys, places = np.unique(np.concatenate([first[0] - shift, second[0]]), return_inverse=True)
    ours, theirs = np.split(places, [len(first[0])])
    return keys, _totals(ours, first[1], len(keys)), _totals(theirs, second[1], len(keys))


def _sums(bitmap: _CellBitmap, sides: Codes, tests: Ints, shift: int) -> Floats:
    """Σa, Σuv/n, Σmin(u, v) and the forced overlap Σf of each test, over its strata.

    A test is a premise's side, the position of x in it, and a conclusion's side. A basket with x
    is compared with those of the cell ``shift`` below, which hold as many other items.
    """
    split = tests[0] * sides.shape[1] + tests[1]
    _, first, split = np.unique(split, return_index=True, return_inverse=True)
    rests, each = sides[tests[0, first]], np.arange(len(first))
    holds_x = bitmap.of_items(rests[each, tests[1, first]])
    rests[each, tests[1, first]] = NO_ITEM
    holds_rest = bitmap.of_itemsets(rests)
    with_x = holds_rest & holds_x
    counted = bitmap.count_by_cell(with_x)
    without_x = holds_rest & ~holds_x & bitmap.in_cells(counted[0] - shift, len(first))
    strata, u, others = _side_by_side(counted, bitmap.count_by_cell(without_x), shift)

    conclusions = sides[tests[2]]
    holds_y = bitmap.of_itemsets(conclusions[:, (conclusions != NO_ITEM).any(axis=0)])
    with_y = (bitmap.count_by_cell(bits[split] & holds_y) for bits in (with_x, without_x))
    keys, a, b = _side_by_side(next(with_y), next(with_y), shift)
    test, cell = np.divmod(keys, bitmap.cell_count)
    stratum = np.searchsorted(strata, split[test] * bitmap.cell_count + cell)
    n, u, v = (u + others)[stratum], u[stratum], a + b
    terms = a, u * v / n, np.minimum(u, v), np.maximum(u + v - n, 0)
    return np.stack([_totals(test, values, len(split)) for values in terms])


def _binomial_tail(successes: Floats, mean: Floats, trials: Floats) -> Floats:
    """Hoeffding's (1956) bound on so many successes or more, in trials of unequal chances."""
    p, far = np.ones(len(mean)), successes >= mean + 1 - 1e-9
    chance = np.clip(mean[far] / trials[far], 0, 1)
    p[far] = scipy.special.betainc(successes[far], (trials - successes)[far] + 1, chance)
    return p


def _tested(data: BasketMatrix, sides: Codes, tests: Ints, negative: bool) -> tuple[Floats, Floats]:
    """The p and the expected count of each test."""
    bitmap = _CellBitmap(data, items_in(sides), _cells(data))
    sides, sums = bitmap.own_codes(sides), np.empty((4, tests.shape[1]))
    for batch in bitmap.batches(tests.shape[1]):
        progress.report(batch.start / tests.shape[1])
        sums[:, batch] = _sums(bitmap, sides, tests[:, batch], int(data.sizes_vary))
    observed, expected, most, forced = sums
    if negative:
        return _binomial_tail(most - observed, most - expected, most - forced), expected
    return _binomial_tail(observed - forced, expected - forced, most - forced), expected


def compare_like_with_like(
    data: BasketMatrix, rules: CodedRules, negative: bool = False
) -> tuple[Floats, Rivals]:
    """Each rule's p, which is the largest over the items x of its premise.

    The rivals are the premise without that x, and the confidence that like baskets would give.
    ``negative`` takes the lower tail.
    """
    premises = rules.sides[rules.premise]
    row, position = np.nonzero(premises != NO_ITEM)
    pairs = np.flatnonzero((rules.side_lengths[rules.premise] == 1) & (rules.lengths == 2))
    forward = rules.premise[row], position, rules.conclusion[row]
    backward = rules.conclusion[pairs], 0 * pairs, rules.premise[pairs]
    shape = *rules.sides.shape, len(rules.sides)
    wanted = np.ravel_multi_index(tuple(np.hstack([forward, backward])), shape)
    tests, places = np.unique(wanted, return_inverse=True)
    if len(tests) * len(data.weights) / 64 > _MAX_WORK:
        raise InputError(
            f"Comparing {len(rules):,} rules among like baskets would take too long for "
            f"{data.n:,} baskets. Raise the minimum support, or lower the maximum length."
        )
    p, expected = _tested(data, rules.sides, np.stack(np.unravel_index(tests, shape)), negative)
    forward_tests, backward_tests = np.split(places, [len(row)])

    order = np.lexsort([expected[forward_tests], p[forward_tests], row])
    weakest = order[np.diff(row[order], append=len(rules)) > 0]  # the last of each rule
    rule_p, rule_expected = np.ones(len(rules)), rules.both.astype(float)
    rule_p[row[weakest]] = p[forward_tests[weakest]]
    rule_expected[row[weakest]] = expected[forward_tests[weakest]]
    rule_p[pairs] = np.minimum(2 * np.minimum(rule_p[pairs], p[backward_tests]), 1)
    premises[row[weakest], position[weakest]] = NO_ITEM
    return rule_p, Rivals(premises, rule_expected / np.maximum(rules.side_counts[rules.premise], 1))


def count_groups(data: BasketMatrix, itemsets: Codes, together: bool) -> Ints | None:
    """How many groups have each itemset in one basket, or else each of its items in any basket."""
    if data.groups is None:
        return None
    bitmap = _CellBitmap(data, items_in(itemsets), data.groups)
    itemsets, found = bitmap.own_codes(itemsets), np.zeros(len(itemsets), np.int64)
    for batch in bitmap.batches(len(itemsets)):
        some = itemsets[batch]
        parts = [bitmap.of_itemsets(some)] if together else [*map(bitmap.of_items, some.T)]
        each = [np.unique(bitmap.count_by_cell(bits)[0]) for bits in parts]
        keys, times = np.unique(np.concatenate(each), return_counts=True)
        sets = keys[times == len(parts)] // bitmap.cell_count
        found[batch] = np.bincount(sets, minlength=len(some))
    return found
