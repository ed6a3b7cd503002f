"""The findings: one rule for each set of items that passes the sieve, best first."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from explorer.core import progress
from explorer.core.curve.thresholds import Thresholds
from explorer.core.formulas.floating import Floats, Ints, Mask
from explorer.core.tables.table import Table, cells_of, table_of
from explorer.data.mining.avoidance import sift_avoiding_pairs
from explorer.data.mining.basket_matrix import BasketMatrix
from explorer.data.mining.bitmap import NO_ITEM, Codes, names_of
from explorer.data.mining.forecast import forecast_rules
from explorer.data.mining.like_with_like import count_groups
from explorer.data.mining.listing import list_rules
from explorer.data.mining.sieve import STEPS, Sieve, could_pass, levels_of, sift
from explorer.data.mining.sieving import SievedRules
from explorer.data.rules.itemsets import side_names
from explorer.data.rules.recovered import RecoveredRules

_FIRST_COUNT = 5
_QUICK_PAIR_RULES, _QUICK_RULES, _QUICK_ITEMSETS = 200_000, 30_000, 500_000


@dataclass(frozen=True)
class Findings:
    """Ranked by how many baskets each has beyond the expected, or below it if ``negative``."""

    premises: list[tuple[str, ...]]
    conclusions: list[tuple[str, ...]]
    compared_with: list[tuple[str, ...]]  # the part of the premise that the like baskets hold
    rows: Ints  # in the rules that were given to ``shortlist``
    cells: Ints  # four rows, a to d
    expected: Floats  # the count a that like baskets would give
    p: Floats  # the largest among the tests
    level: Floats  # that p must reach under the layered correction
    groups: Ints | None  # the days, stores or customers that it rests on
    family: Ints  # the same for findings that are linked by shared items
    negative: bool

    def __len__(self) -> int:
        return len(self.p)

    @property
    def table(self) -> Table:
        return table_of(self.cells)

    @property
    def strict(self) -> Mask:
        """False where only Benjamini and Hochberg's rule keeps the finding."""
        return self.p <= self.level

    @property
    def items(self) -> list[tuple[str, ...]]:
        return [tuple(sorted(x + y)) for x, y in zip(self.premises, self.conclusions, strict=True)]

    def families(self) -> list[tuple[str, ...]]:
        """The items of each family, those of its best findings first."""
        members: list[list[str]] = [[] for _ in range(self.family.max(initial=-1) + 1)]
        for family, items in zip(self.family.tolist(), self.items, strict=True):
            members[family] += items
        return [tuple(dict.fromkeys(items)) for items in members]

    def take(self, rows: Ints | slice) -> "Findings":
        places = np.arange(len(self))[rows]
        fields: dict[str, Any] = {
            name: [values[i] for i in places] if isinstance(values, list) else values[..., places]
            for name, values in vars(self).items()
            if isinstance(values, list | np.ndarray)
        }
        return replace(self, **fields)

    def frame(self) -> pd.DataFrame:
        table = self.table
        low, high = table.confidence_interval
        columns = {
            "items": pd.Series(self.items, dtype=object),
            "antecedent": pd.array(side_names(self.premises), dtype="str"),
            "consequent": pd.array(side_names(self.conclusions), dtype="str"),
            **dict(zip("abcd", self.cells, strict=True)),
            "confidence": table.confidence,
            "confidence_low": low,
            "confidence_high": high,
            "lift": table.lift,
            "expected": self.expected,
            "excess": table.a - self.expected,
            "p": self.p,
            "tier": pd.array(np.where(self.strict, "strict", "likely"), dtype="str"),
            "groups": self.groups,
            "family": self.family,
        }
        return pd.DataFrame({name: x for name, x in columns.items() if x is not None})


def shortlist(
    rules: RecoveredRules,
    sieved: SievedRules,
    data: BasketMatrix | None = None,
    *,
    steps: Sequence[str] = STEPS,
    correction: str = "layered",
) -> Findings:
    """The findings of a sieved list. ``data`` gives their groups."""
    kept = sieved.sieve.under(correction, steps).kept(steps)
    return _findings(sieved.sieve, steps, kept, rules.table(kept), data)


def find(
    data: BasketMatrix,
    thresholds: Thresholds,
    alpha: float = 0.05,
    correction: str = "layered",
    negative: bool = False,
) -> Findings:
    """The same as listing, sieving and ``shortlist``, but hopeless rules are dropped first."""
    if negative:
        rules, sieve = sift_avoiding_pairs(data, thresholds.min_count, alpha, correction)
    else:
        if thresholds.max_length:  # without one, the longest rule of any lift sets the levels
            thresholds = replace(thresholds, min_lift=max(thresholds.min_lift, 1))
        with progress.stage(0, 0.5):
            rules = list_rules(data, thresholds)
            longest = thresholds.max_length or int(rules.lengths.max(initial=2))
            level = levels_of(data, rules, alpha, longest)
            rules = rules.take(could_pass(rules.table.fisher_p("greater"), level, correction))
        with progress.stage(0.5, 1):
            sieve = sift(data, rules, alpha, longest)
    kept = sieve.under(correction).kept()
    return _findings(sieve, STEPS, kept, rules.table_of(kept), data, negative)


def _findings(
    sieve: Sieve,
    steps: Sequence[str],
    rows: Ints,
    table: Table,
    data: BasketMatrix | None,
    negative: bool = False,
) -> Findings:
    """Of the rules with one set of items, a strict one stands for all, and the most confident."""
    sets, itemsets = sieve.itemsets(rows)
    p, rivals = sieve.deciding_p(steps)[rows], sieve.baseline(steps)
    expected = rivals.confidence[rows] * (table.a + table.c)
    preferred = np.lexsort([-table.confidence, p > sieve.level[rows]])
    best = preferred[np.unique(sets[preferred], return_index=True)[1]]
    excess = (table.a - expected)[best].round(6)
    best = best[np.lexsort([best, p[best], excess if negative else -excess])]
    rows, itemsets = rows[best], itemsets[sets[best]]
    fixed = data.conclusion if data else None
    return Findings(
        names_of(sieve.sides[sieve.premise[rows]], sieve.items),
        names_of(sieve.sides[sieve.conclusion[rows]], sieve.items),
        names_of(rivals.premise[rows], sieve.items),
        rows,
        np.stack(cells_of(table))[:, best],
        expected[best],
        p[best],
        sieve.level[rows],
        count_groups(data, itemsets, together=not negative) if data else None,
        _families(itemsets, fixed),
        negative,
    )


def _families(itemsets: Codes, conclusion: int | None) -> Ints:
    """Number the connected sets from the top. A fixed conclusion, which all share, links none."""
    sets, places = np.nonzero((itemsets != NO_ITEM) & (itemsets != conclusion))
    edges = sets, len(itemsets) + itemsets[sets, places]
    nodes = len(itemsets) + itemsets.max(initial=0) + 1
    graph = sparse.csr_array((np.ones(len(sets)), edges), shape=(nodes, nodes))
    return pd.factorize(connected_components(graph, directed=False)[1][: len(itemsets)])[0]


def starting_settings(
    data: BasketMatrix, alpha: float = 0.05, max_length: int | None = None
) -> tuple[Thresholds, str]:
    """Thresholds and a correction that give findings if any do, and that are quick to sieve.

    With ``max_length``, only the count is chosen.
    """
    if max_length:
        return _quick_thresholds(data, max_length), "layered"
    # Rules of three items come first, unless they need so high a count that rare pairs are lost.
    tried = []
    for length in (3, 2) if _overload(data, 2 * _FIRST_COUNT, 3) <= 1 else (2, 3):
        thresholds = _quick_thresholds(data, length)
        found = find(data, thresholds, alpha, "bh")
        if found.strict.any():
            return thresholds, "layered"
        tried.append((len(found), thresholds))
    likely, thresholds = max(tried, key=lambda outcome: outcome[0])
    return thresholds, "bh" if likely else "layered"


def _quick_thresholds(data: BasketMatrix, max_length: int) -> Thresholds:
    count = max(1, min(_FIRST_COUNT, data.n // 5))
    while (times := _overload(data, count, max_length)) > 1:
        count = math.ceil(count * min(max(1.2, times**0.4), 4))
    return Thresholds(count, 0, 1, max_length)


def _overload(data: BasketMatrix, count: int, max_length: int) -> float:
    """How many times more rules or itemsets these thresholds give than is quick to sieve."""
    forecast = forecast_rules(data, Thresholds(count, 0, 1, max_length), rough=True)
    rules = _QUICK_PAIR_RULES if max_length == 2 else _QUICK_RULES
    return max(forecast.rules / rules, forecast.itemsets / _QUICK_ITEMSETS)
