"""Baskets with the same sizes and item counts, and no other tie between their items."""

from typing import Any

import numpy as np
from scipy import sparse

from explorer.core import progress
from explorer.core.errors import InputError
from explorer.core.formulas.floating import Ints
from explorer.data.mining.basket_matrix import BasketMatrix

MAX_SHUFFLED = 15_000_000  # baskets and their items, with a count column written out
_ROUNDS = 20


def shuffled_matrix(data: BasketMatrix, seed: int) -> Any:
    """A row for each basket."""
    if data.n + data.counts.sum(dtype=float) > MAX_SHUFFLED:
        raise InputError(
            f"These {data.n:,} baskets are too many to shuffle: the limit is {MAX_SHUFFLED:,} "
            "baskets and items together. Use a sample."
        )
    found = data.matrix[np.repeat(np.arange(len(data.weights)), data.weights)].tocoo()
    baskets, items = found.row.astype(np.int64), found.col.astype(np.int64)
    random = np.random.default_rng(seed)
    if data.item_columns is None:
        for done in range(_ROUNDS):
            progress.report(done / _ROUNDS)
            baskets, items = _trade(baskets, items, found.shape, random)
    else:
        # The values of a column change places, and its empty cells stay.
        columns = data.item_columns[items]
        baskets = baskets[np.argsort(columns, kind="stable")]
        items = items[np.lexsort([random.random(len(items)), columns])]
    places = baskets.astype(np.int32), items.astype(np.int32)
    return sparse.csr_array((np.ones(len(items), bool), places), shape=found.shape)


def _trade(
    baskets: Ints, items: Ints, shape: tuple[int, int], random: np.random.Generator
) -> tuple[Ints, Ints]:
    """A round of curveball trades (Strona et al. 2014).

    The baskets pair off at random. A pair keeps the items that both hold, and deals out the rest.
    """
    item_bits, pair_bits = shape[1].bit_length(), shape[0].bit_length()
    item_mask = (1 << item_bits) - 1
    seats = random.permutation(shape[0])  # seats 2i and 2i + 1 are a pair
    seat = seats[baskets]
    # Sorting packed numbers is several times quicker than finding their order.
    keys = np.sort(((seat >> 1) << item_bits | items) << 1 | (seat & 1))
    pair, items = keys >> (item_bits + 1), keys >> 1 & item_mask
    twice = keys[1:] >> 1 == keys[:-1] >> 1
    free = np.flatnonzero(~(np.append(twice, False) | np.append(False, twice)))
    lot_bits = 63 - pair_bits - item_bits
    lots = random.integers(1 << lot_bits, size=len(free))
    items[free] = np.sort((pair[free] << lot_bits | lots) << item_bits | items[free]) & item_mask
    return np.argsort(seats)[pair * 2 + (keys & 1)], items
