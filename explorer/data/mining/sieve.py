"""Four steps from mined rules to a shortlist. docs/mining.md defines them, with their sources."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from explorer.core import progress
from explorer.core.curve.thresholds import possible_tests
from explorer.core.errors import InputError
from explorer.core.formulas.floating import Floats, Ints, Mask
from explorer.core.tables.table import table_from_margins
from explorer.data.mining.basket_matrix import BasketMatrix
from explorer.data.mining.bitmap import NO_ITEM, Bitmap, Bits, Codes, chunks
from explorer.data.mining.listing import CodedRules, bitmap_of, number_rows

STEPS = ("improves", "significant", "productive", "beyond_size")
MAX_SHORTER_RULES = 4_000_000
_CHUNK = 1 << 15


@dataclass(frozen=True)
class Rivals:
    """For each rule, a shorter one with the same conclusion."""

    premise: Codes  # padded with NO_ITEM
    confidence: Floats


@dataclass(frozen=True)
class Sieve:
    """Every step's outcome for every rule. No step depends on another."""

    items: list[str]
    passes: dict[str, Mask]
    level: Floats
    p: Floats
    productive_p: Floats
    size_p: Floats
    size_applies: bool
    rivals: dict[str, Rivals]

    def rival(self, row: int, step: str) -> tuple[tuple[str, ...], float]:
        """The premise and confidence of the shorter rule that is hardest to beat at this step."""
        rivals = self.rivals[step]
        premise = tuple(self.items[item] for item in rivals.premise[row] if item != NO_ITEM)
        return premise, float(rivals.confidence[row])

    def funnel(self, steps: Sequence[str] = STEPS) -> list[int]:
        """How many rules there are, and how many are left after each step."""
        left = np.ones(len(self.p), bool)
        counts = [len(left)]
        for step in steps:
            left &= self.passes[step]
            counts.append(int(left.sum()))
        return counts


def layered_levels(
    lengths: Ints, item_count: int, max_length: int, alpha: float, long_conclusions: bool = False
) -> Floats:
    """Each length gets an equal share of α, to divide among its possible rules (Webb 2008)."""
    share = Fraction(alpha) / max(1, max_length - 1)
    levels = [
        float(share / max(1, possible_tests(item_count, max(2, length), long_conclusions)))
        for length in range(int(lengths.max(initial=0)) + 1)
    ]
    return np.array(levels)[lengths]


def sizes_vary(data: BasketMatrix) -> bool:
    """Where all baskets have about one size, holding the other items' number fixed also fixes how
    many of the rule's items are there, and every association looks negative."""
    shares = data.counts / data.n
    variance = np.average((data.sizes - shares.sum()) ** 2, weights=data.weights)
    return data.item_columns is None and bool(variance > shares @ (1 - shares) / 4)


class _Layer(NamedTuple):
    """The given rules whose premises have one length, and those that longer ones contain."""

    premises: Codes  # distinct
    premise: Ints
    conclusion: Ints
    rows: Ints  # the given rules of this length
    places: Ints  # where those are in this layer
    in_layer_above: Ints  # where each rule of the layer above is here, without each of its items


def _layers(rules: CodedRules, sides: Codes) -> list[_Layer]:
    """From the empty premise up."""
    lengths = rules.side_lengths[rules.premise]
    layers: list[_Layer] = []
    for length in range(int(lengths.max(initial=0)), -1, -1):
        rows = np.flatnonzero(lengths == length)
        premise, given = pd.factorize(rules.premise[rows])
        blocks, keys = [sides[given, :length]], [(premise, rules.conclusion[rows])]
        if layers:
            above = layers[-1]
            for left_out in range(length + 1):
                keys.append((above.premise + sum(map(len, blocks)), above.conclusion))
                blocks.append(np.delete(above.premises, left_out, axis=1))
        numbers, premises = number_rows(np.vstack(blocks))
        places, distinct = pd.factorize(
            np.concatenate([numbers[premise] << 32 | conclusion for premise, conclusion in keys])
        )
        own, shorter = places[: len(rows)], places[len(rows) :].reshape(length + 1, -1)
        layers.append(_Layer(premises, distinct >> 32, distinct & 0xFFFFFFFF, rows, own, shorter))
        if sum(len(layer.premise) for layer in layers) > MAX_SHORTER_RULES:
            raise InputError(
                f"These rules contain more than {MAX_SHORTER_RULES:,} shorter ones to compare them "
                "with. Lower the maximum length, or raise the minimum support."
            )
    return layers[::-1]


def _fisher(n: Ints | int, both: Ints, premise: Ints, conclusion: Ints) -> Floats:
    return np.asarray(table_from_margins(n, both, premise, conclusion).fisher_p("greater"))


class _Comparison:
    """Each rule beside the shorter rules with its conclusion."""

    def __init__(self, rules: CodedRules, bitmap: Bitmap, sides: Codes) -> None:
        self.improves = np.zeros(len(rules), bool)
        self.productive_p = np.ones(len(rules))
        layers = _layers(rules, sides)
        self.best, self.closest = (
            Rivals(
                np.full((len(rules), max(0, len(layers) - 2)), NO_ITEM, np.int32),
                rules.side_counts[rules.conclusion] / rules.n,
            )
            for _ in range(2)
        )
        # The premises of all layers are numbered through, so that a rival may come from any.
        premises = np.full((0, self.best.premise.shape[1]), NO_ITEM, np.int32)
        codes = np.append(bitmap.items, NO_ITEM)
        concluded = sides[:, : rules.side_lengths[rules.conclusion].max(initial=0)]
        below = None
        for length, layer in enumerate(layers):
            progress.report(length / len(layers))
            counts = bitmap.count_itemsets(layer.premises)[layer.premise]
            both = np.full(len(counts), -1)
            both[layer.places] = rules.both[layer.rows]
            unknown = np.flatnonzero(both < 0)
            both[unknown] = bitmap.count_itemsets(
                np.hstack(
                    [layer.premises[layer.premise[unknown]], concluded[layer.conclusion[unknown]]]
                )
            )
            own = _Counted(counts, both, layer.premise + len(premises))
            if below:
                self._compare(layer, own, below, layers[length - 1].in_layer_above, premises)
            if length < len(layers) - 1:
                padding = (0, 0), (0, premises.shape[1] - length)
                named = np.pad(codes[layer.premises], padding, constant_values=NO_ITEM)
                premises = np.vstack([premises, named])
            below = own

    def _compare(
        self, layer: _Layer, own: "_Counted", below: "_Counted", shorter: Ints, premises: Codes
    ) -> None:
        best = np.take_along_axis(shorter, below.record[shorter].argmax(axis=0)[None], 0)[0]
        improves = own.confidence > below.record[best]
        own.record = np.where(improves, own.confidence, below.record[best])
        own.record_premise = np.where(improves, own.premise, below.record_premise[best])
        rows, places = layer.rows, layer.places
        self.improves[rows] = improves[places]
        self.best.premise[rows] = premises[below.record_premise[best[places]]]
        self.best.confidence[rows] = below.record[best[places]]
        for part in chunks(len(rows), _CHUNK):
            here, rest = places[part], shorter[:, places[part]]
            p = _fisher(below.counts[rest], own.both[here], own.counts[here], below.both[rest])
            closest = np.take_along_axis(rest, p.argmax(axis=0)[None], 0)[0]
            self.productive_p[rows[part]] = p.max(axis=0)
            self.closest.premise[rows[part]] = premises[below.premise[closest]]
            self.closest.confidence[rows[part]] = below.confidence[closest]


class _Counted:
    """A layer's counts. A record is the best confidence of a rule and all its shorter rules."""

    def __init__(self, counts: Ints, both: Ints, premise: Ints) -> None:
        self.counts, self.both, self.premise = counts, both, premise
        self.confidence: Floats = both / np.maximum(counts, 1)
        self.record, self.record_premise = self.confidence, premise


def _mantel_haenszel(bitmap: Bitmap, premises: Codes, conclusions: Codes) -> Floats:
    """One-sided p, with baskets grouped by their number of items that are not in the rule."""
    exactly: list[Bits] = [bitmap.of_itemsets(premises[:, :0])]  # hold so many of the rule's items
    for items in (*premises.T, *conclusions.T):
        holds = bitmap.of_items(items)
        gained = [bits & holds for bits in exactly]
        for held in range(len(exactly)):
            exactly[held] ^= gained[held]
            if held:
                exactly[held] |= gained[held - 1]
        exactly.append(gained[-1])
    others, group = np.unique(bitmap.sizes - np.arange(len(exactly))[:, None], return_inverse=True)

    def by_group(among: Bits | None, least_held: int) -> Floats:
        counts = np.zeros((len(others), len(premises)))
        for held in range(least_held, len(exactly)):
            bits = exactly[held] if among is None else exactly[held] & among
            counts[group[held]] += bitmap.count_by_size(bits).T
        return counts

    n, both = by_group(None, 0), by_group(None, len(exactly) - 1)
    x, y = (by_group(bitmap.of_itemsets(side), side.shape[1]) for side in (premises, conclusions))
    n = np.maximum(n, 1)  # a group of one adds nothing to either sum
    excess = (both - x * y / n).sum(axis=0)
    variance = (x * (n - x) * y * (n - y) / (n * n * np.maximum(n - 1, 1))).sum(axis=0)
    z = np.divide(excess, np.sqrt(variance), out=np.full(len(excess), -np.inf), where=variance > 0)
    return np.asarray(scipy.special.ndtr(-z))


def _size_p(rules: CodedRules, bitmap: Bitmap, sides: Codes) -> Floats:
    p, lengths, done = np.ones(len(rules)), rules.side_lengths, 0
    shapes = pd.DataFrame({"x": lengths[rules.premise], "y": lengths[rules.conclusion]})
    for alike in shapes.groupby(["x", "y"]).indices.values():
        x, y = shapes.iloc[alike[0]]
        for part in bitmap.in_cache(len(alike)):
            rows = np.asarray(alike[part])
            premises, conclusions = (
                sides[rules.premise[rows], :x],
                sides[rules.conclusion[rows], :y],
            )
            p[rows] = _mantel_haenszel(bitmap, premises, conclusions)
            done += len(rows)
            progress.report(done / len(p))
    return p


def sift(
    data: BasketMatrix, rules: CodedRules, alpha: float, max_length: int | None = None
) -> Sieve:
    """``max_length`` is the limit that the rules were mined with; None takes the longest's."""
    lengths = rules.lengths
    longest = max(max_length or 2, int(lengths.max(initial=2)))
    long_conclusions = bool((rules.side_lengths[rules.conclusion] > 1).any())
    level = layered_levels(lengths, len(data.items), longest, alpha, long_conclusions)
    bitmap, sides = bitmap_of(data, rules.sides)
    with progress.stage(0, 0.5):
        compared = _Comparison(rules, bitmap, sides)
    size_applies = sizes_vary(data)
    with progress.stage(0.5, 1):
        size_p = _size_p(rules, bitmap, sides) if size_applies else np.full(len(rules), np.nan)
    p = np.asarray(rules.table.fisher_p("greater"))
    passes = {
        "improves": compared.improves,
        "significant": p <= level,
        "productive": compared.productive_p <= level,
        "beyond_size": size_p <= level if size_applies else np.ones(len(rules), bool),
    }
    rivals = {"improves": compared.best, "productive": compared.closest}
    return Sieve(data.items, passes, level, p, compared.productive_p, size_p, size_applies, rivals)
