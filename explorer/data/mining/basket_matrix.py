"""Which basket holds which item: the record that all mining works on."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from explorer.core.formulas.floating import Ints


class BasketMatrix:
    """Row i of ``matrix`` marks the items of ``weights[i]`` equal baskets.

    In an attribute table, ``item_columns`` numbers the column that each item is a value of.
    ``groups`` numbers each row's day, store or customer, from the columns named in ``within``.
    ``unknown`` has the shape of ``matrix``, and marks where a blank cell left the item open.
    """

    def __init__(
        self,
        matrix: Any,
        weights: Ints,
        items: Sequence[str],
        item_columns: Ints | None = None,
        *,
        groups: Ints | None = None,
        within: Sequence[str] = (),
        unknown: Any = None,
    ) -> None:
        weights = np.asarray(weights, np.int64)
        rows = np.flatnonzero(weights)
        self.matrix: Any = sparse.csr_array(matrix, dtype=bool)[rows]
        self.weights: Ints = weights[rows]
        self.items = list(items)
        self.item_columns = item_columns
        self.groups: Ints | None = None
        if groups is not None:
            self.groups = np.unique(np.asarray(groups)[rows], return_inverse=True)[1]
        self.within = tuple(within)
        self.unknown: Any = None if unknown is None else sparse.csr_array(unknown, dtype=bool)[rows]
        self.n = int(self.weights.sum())
        self.counts: Ints = self.weights @ self.matrix
        self.sizes: Ints = np.diff(self.matrix.indptr).astype(np.int64)
