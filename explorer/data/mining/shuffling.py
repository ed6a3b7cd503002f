"""Baskets with the same sizes and item counts, and no other tie between their items."""

from typing import TypeVar

import numpy as np
from scipy import sparse

from explorer.core import progress
from explorer.core.errors import InputError
from explorer.core.formulas.floating import Ints
from explorer.data.mining.basket_matrix import BasketMatrix

Baskets = TypeVar("Baskets", bound=BasketMatrix)

MAX_SHUFFLED = 15_000_000  # baskets and their items, with a count column written out
MAX_WRITTEN_OUT = 1_000_000  # of those, how many a count column may add
_ROUNDS = 20


def shuffle(data: Baskets, seed: int) -> Baskets:
    """Items move only between baskets of one group."""
    entries = data.n + data.counts.sum(dtype=float)
    if entries > min(MAX_SHUFFLED, len(data.sizes) + data.matrix.nnz + MAX_WRITTEN_OUT):
        raise InputError(
            f"These {data.n:,} baskets are too many to shuffle: the limit is {MAX_SHUFFLED:,} "
            f"baskets and items together, of which a count column may add {MAX_WRITTEN_OUT:,}. "
            "Use a sample."
        )
    rows = np.repeat(np.arange(len(data.weights)), data.weights)
    groups = np.zeros(data.n, np.int64) if data.groups is None else data.groups[rows]
    found = data.matrix[rows].tocoo()
    baskets, items = found.row.astype(np.int64), found.col.astype(np.int64)
    random = np.random.default_rng(seed)
    if data.item_columns is None:
        for done in range(_ROUNDS):
            progress.report(done / _ROUNDS)
            baskets, items = _trade(baskets, items, _seats(groups, random), len(data.items), random)
    else:
        # The values of a column change places, and its empty cells stay.
        pools = data.item_columns[items] * (groups.max() + 1) + groups[baskets]
        baskets = baskets[np.argsort(pools, kind="stable")]
        items = items[np.lexsort([random.random(len(items)), pools])]
    places = baskets.astype(np.int32), items.astype(np.int32)
    matrix = sparse.csr_array((np.ones(len(items), bool), places), shape=found.shape)
    return data.derived(matrix, np.ones(data.n, np.int64), rows, np.arange(len(data.items)))


def _seats(groups: Ints, random: np.random.Generator) -> Ints:
    """A random seat for each basket. Seats 2i and 2i + 1 are a pair, and lie in one group."""
    seats = random.permutation(len(groups))
    if groups.any():
        seats[np.argsort(groups * len(groups) + seats)] = np.arange(len(groups))
        odd = np.bincount(groups) % 2
        seats += (odd.cumsum() - odd)[groups]
    return seats


def _trade(
    baskets: Ints, items: Ints, seats: Ints, item_count: int, random: np.random.Generator
) -> tuple[Ints, Ints]:
    """A round of curveball trades (Strona et al. 2014).

    A pair of baskets keeps the items that both hold, and deals out the rest.
    """
    item_bits, pair_bits = item_count.bit_length(), len(seats).bit_length()
    item_mask = (1 << item_bits) - 1
    seat = seats[baskets]
    # Sorting packed numbers is several times quicker than finding their order.
    keys = np.sort(((seat >> 1) << item_bits | items) << 1 | (seat & 1))
    pair, items = keys >> (item_bits + 1), keys >> 1 & item_mask
    twice = keys[1:] >> 1 == keys[:-1] >> 1
    free = np.flatnonzero(~(np.append(twice, False) | np.append(False, twice)))
    lot_bits = 63 - pair_bits - item_bits
    lots = random.integers(1 << lot_bits, size=len(free))
    items[free] = np.sort((pair[free] << lot_bits | lots) << item_bits | items[free]) & item_mask
    basket_at = np.empty(seats.max() + 1, np.int64)
    basket_at[seats] = np.arange(len(seats))
    return basket_at[pair * 2 + (keys & 1)], items
