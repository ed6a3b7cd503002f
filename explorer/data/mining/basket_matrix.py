"""Which basket holds which item: the record that all mining works on."""

import math
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any, Self

import numpy as np
from scipy import sparse

from explorer.core.curve.thresholds import possible_tests
from explorer.core.errors import InputError
from explorer.core.formulas.floating import Ints
from explorer.data.mining.focus import Focus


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
        self.sizes_vary = item_columns is None and self._sizes_vary()
        self.conclusion: int | None = None  # the one item that rules may conclude
        self.numbered: dict[str, str] = {}  # the items by the numbers that their file gives them
        self.left_out = 0  # baskets for which that item is unknown

    def _sizes_vary(self) -> bool:
        """False if all baskets have about one size, as in a one-hot table of attributes."""
        shares = self.counts / self.n
        variance = np.average((self.sizes - shares.sum()) ** 2, weights=self.weights)
        return bool(variance > min(shares @ (1 - shares) / 4, (0.15 * shares.sum()) ** 2) + 1e-12)

    @property
    def group_count(self) -> int:
        return 0 if self.groups is None else int(self.groups.max()) + 1

    def derived(self, matrix: Any, weights: Ints, rows: Ints, items: Ints) -> Self:
        """Other baskets, which stand in for these rows and items and keep all else of theirs."""
        other = type(self)(
            matrix,
            weights,
            [self.items[item] for item in items.tolist()],
            None if self.item_columns is None else self.item_columns[items],
            groups=None if self.groups is None else self.groups[rows],
            within=self.within,
            unknown=None if self.unknown is None else self.unknown[:, items][rows],
        )
        other.sizes_vary, other.left_out = self.sizes_vary, self.left_out
        other.numbered = self.numbered
        if self.conclusion is not None:
            other.conclusion = other.items.index(self.items[self.conclusion])
        return other

    def focused(self, focus: Focus) -> Self:
        """Without the excluded items, and without the baskets whose conclusion is unknown."""
        if focus == Focus():
            return self
        excluded = [self._position("exclude", name) for name in focus.exclude]
        items, weights = np.setdiff1d(np.arange(len(self.items)), excluded), self.weights
        if focus.conclusion in focus.exclude or not len(items):
            raise InputError("exclude must leave some items, and the conclusion among them.")
        if focus.conclusion is not None:
            conclusion = self._position("conclusion", focus.conclusion)
            if self.unknown is not None:
                weights = np.where(self.unknown[:, [conclusion]].toarray()[:, 0], 0, weights)
            if not weights.any():
                raise InputError(
                    f"No case says whether it has “{focus.conclusion:.60}”. Fix another conclusion."
                )
        other = self.derived(self.matrix[:, items], weights, np.arange(len(weights)), items)
        other.left_out += self.n - other.n
        if focus.conclusion is not None:
            other.conclusion = other.items.index(focus.conclusion)
        return other

    def _position(self, argument: str, name: object) -> int:
        if name in self.items:
            return self.items.index(name)
        folded = {item.casefold(): item for item in self.items}
        close = get_close_matches(str(name)[:100].casefold(), folded, cutoff=0.5)
        examples = [folded[item] for item in close] or self.items[:3]
        raise InputError(
            f"{argument} must name an item of the data, such as "
            f"{' or '.join(f'“{item:.60}”' for item in examples)}; got {name!r:.60}."
        )

    @property
    def unknown_note(self) -> str:
        """What became of the blank cells, or "" if they do not bear on any conclusion."""
        if self.conclusion is not None and self.left_out:
            return (
                f"{self.left_out:,} of {self.n + self.left_out:,} cases were left out, since it is "
                f"not known whether they have “{self.items[self.conclusion]:.60}”."
            )
        if self.conclusion is not None or self.unknown is None or not self.unknown.nnz:
            return ""
        blanks = self.weights @ self.unknown
        return (
            f"It is not known whether {blanks.max():,} of {self.n:,} cases have "
            f"“{self.items[blanks.argmax()]:.60}”. Such blanks count as “no”, which makes "
            "confidences too low. Fix the conclusion to leave out the cases where it is unknown."
        )

    def possible_tests(self, length: int, all_splits: bool = False) -> int:
        """The rules of this length that the items could make."""
        if self.conclusion is None:
            return possible_tests(len(self.items), length, all_splits)
        return math.comb(len(self.items) - 1, length - 1)

    def tests_up_to(self, max_length: int, all_splits: bool) -> int:
        return max(1, sum(self.possible_tests(k, all_splits) for k in range(2, max_length + 1)))
