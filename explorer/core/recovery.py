"""Find the tables of whole counts that fit a rule's printed, perhaps rounded, numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from explorer.core.floating import Floats, Ints, Mask
from explorer.core.significance import MIN_EXPECTED, chi2_p_value
from explorer.core.table import Table, table_from_margins

# Candidates are listed one by one up to these totals a file, cheapest rules first. The other rules
# get bounds that are wider but still contain every fitting table.
_CHI2_BUDGET = 20_000_000
_FISHER_BUDGET = 1_000_000
_CHUNK = 500_000
_ALWAYS_LISTED = 4


class Interval(NamedTuple):
    low: Floats
    high: Floats

    def take(self, rows: Ints) -> "Interval":
        return Interval(self.low[rows], self.high[rows])

    def within(self, other: "Interval") -> "Interval":
        return Interval(np.maximum(self.low, other.low), np.minimum(self.high, other.high))

    def whole(self) -> "Interval":
        return Interval(np.ceil(self.low), np.floor(self.high))

    def at(self, share: float) -> Floats:
        return np.rint(self.low + share * (self.high - self.low))

    @property
    def size(self) -> Floats:
        """How many whole numbers a whole interval holds; 0 if an end is nan."""
        return np.nan_to_num(np.maximum(self.high - self.low + 1, 0))


@dataclass(frozen=True)
class Printed:
    """What a file says of each rule. The first three are counts: a, a + c and a + b."""

    n: int
    both: Interval
    premise: Interval
    conclusion: Interval
    confidence: Interval
    lift: Interval

    def take(self, rows: Ints) -> "Printed":
        parts = self.both, self.premise, self.conclusion, self.confidence, self.lift
        return Printed(self.n, *(part.take(rows) for part in parts))

    def counts(self) -> Interval:
        premise = self.premise.whole()
        implied = Interval(premise.low * self.confidence.low, premise.high * self.confidence.high)
        return self.both.within(implied).whole()

    def premises(self, a: Floats) -> Interval:
        implied = Interval(np.maximum(a / self.confidence.high, a), _over(a, self.confidence.low))
        return self.premise.within(implied).whole()

    def conclusions(self, a: Floats, premise: Floats) -> Interval:
        scaled = a * self.n / np.maximum(premise, 1)
        implied = Interval(scaled / self.lift.high, _over(scaled, self.lift.low))
        return self.conclusion.within(implied).within(Interval(a, self.n - premise + a)).whole()

    def table_at(self, shares: tuple[float, ...]) -> Table:
        """A valid table at these shares of the ranges of a, a + c and a + b."""
        a = np.clip(np.nan_to_num(self.counts().at(shares[0])), 0, self.n)
        premise = np.clip(np.nan_to_num(self.premises(a).at(shares[1])), a, self.n)
        conclusion = np.nan_to_num(self.conclusions(a, premise).at(shares[2]))
        return table_from_margins(self.n, a, premise, np.clip(conclusion, a, self.n - premise + a))

    def corners(self) -> Iterator[Table]:
        return map(self.table_at, product((0.0, 1.0), repeat=3))


@dataclass(frozen=True)
class Fit:
    tables: Floats  # how many tables fit; inf if there are too many to list
    cells: Ints  # four rows, a to d, of the only table or of a typical one
    chi2: Interval  # nan where no table fits, or only degenerate ones do
    small: Mask  # some fitting table has an expected count of 5 or less


def fit_tables(printed: Printed) -> Fit:
    typical = printed.table_at((0.5, 0.5, 0.5))
    cells = np.stack([typical.a, typical.b, typical.c, typical.d])
    chi2, small, possible = _outer_bounds(printed)
    tables = np.where(possible, np.inf, 0.0)
    for rows in _batches(np.where(possible, _work(printed), np.inf), _CHI2_BUDGET):
        owner, a, premise, conclusions = _candidates(printed, rows)
        tables[rows], small[rows], chi2.low[rows], chi2.high[rows] = 0, False, np.inf, np.nan
        np.add.at(tables, owner, conclusions.size)
        # With a and a + c fixed, χ² falls towards independence and rises beyond it.
        independent = a * printed.n / premise
        for point in *conclusions, np.floor(independent), np.ceil(independent):
            table = table_from_margins(printed.n, a, premise, np.clip(point, *conclusions))
            np.minimum.at(chi2.low, owner, np.nan_to_num(table.chi2))
            with np.errstate(invalid="ignore"):
                np.fmax.at(chi2.high, owner, table.chi2)
            small[owner[~table.chi2_is_reliable]] = True
        owners, first, many = np.unique(owner, return_index=True, return_counts=True)
        middle = first + many // 2
        table = table_from_margins(
            printed.n, a[middle], premise[middle], conclusions.take(middle).at(0.5)
        )
        cells[:, owners] = table.a, table.b, table.c, table.d
    undefined = (tables == 0) | np.isnan(chi2.high)
    chi2.low[undefined] = chi2.high[undefined] = np.nan
    return Fit(tables, cells.astype(np.int64), chi2, small & ~undefined)


def p_range(printed: Printed, fit: Fit) -> Interval:
    """The range of p: Fisher's two-sided test where ``fit.small``, the χ² test elsewhere."""
    p = Interval(chi2_p_value(fit.chi2.high), chi2_p_value(fit.chi2.low))
    unlisted = fit.small.copy()
    for rows in _batches(np.where(fit.small, fit.tables, np.inf), _FISHER_BUDGET):
        owner, a, premise, conclusions = _candidates(printed, rows)
        parent, conclusion = _spread(conclusions)
        values = table_from_margins(printed.n, a[parent], premise[parent], conclusion).fisher_p()
        p.low[rows], p.high[rows], unlisted[rows] = 1, 0, False
        np.minimum.at(p.low, owner[parent], values)
        np.maximum.at(p.high, owner[parent], values)
    rows = np.flatnonzero(unlisted)
    p.low[rows], p.high[rows] = _fisher_bounds(printed.take(rows))
    return p


def _over(top: Floats, bottom: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return np.where(bottom <= 0, np.inf, top / bottom)


def _work(printed: Printed) -> Floats:
    counts = printed.counts()
    return counts.size * np.maximum(
        printed.premises(counts.low).size, np.maximum(printed.premises(counts.high).size, 1)
    )


def _batches(work: Floats, budget: int) -> Iterator[Ints]:
    order = np.argsort(work, kind="stable")
    ordered = work[order]
    spent = np.cumsum(np.where(ordered <= _ALWAYS_LISTED, 0, ordered))
    chosen = order[(spent <= budget) & (ordered <= 2 * _CHUNK)]
    starts = np.flatnonzero(np.diff(np.cumsum(work[chosen]) // _CHUNK)) + 1
    return iter(np.split(chosen, starts))


def _spread(intervals: Interval) -> tuple[Ints, Floats]:
    """Every whole number of every interval, with the index of its interval."""
    sizes = intervals.size.astype(np.int64)
    parent = np.repeat(np.arange(len(sizes)), sizes)
    return parent, intervals.low[parent] + np.arange(len(parent)) - (sizes.cumsum() - sizes)[parent]


def _candidates(printed: Printed, rows: Ints) -> tuple[Ints, Floats, Floats, Interval]:
    """Every fitting a and a + c of these rules, with its rule and the a + b that go with it."""
    parent, a = _spread(printed.take(rows).counts())
    owner = rows[parent]
    parent, premise = _spread(printed.take(owner).premises(a))
    owner, a = owner[parent], a[parent]
    conclusions = printed.take(owner).conclusions(a, premise)
    kept = np.flatnonzero(conclusions.size)
    return owner[kept], a[kept], premise[kept], conclusions.take(kept)


def _margins(printed: Printed) -> tuple[Interval, Interval, Interval]:
    n, counts = printed.n, printed.counts()
    premise = Interval(printed.premises(counts.low).low, printed.premises(counts.high).high)
    implied = Interval(
        n * printed.confidence.low / printed.lift.high,
        _over(n * printed.confidence.high, printed.lift.low),
    )
    return counts, premise, printed.conclusion.within(implied).whole()


def _outer_bounds(printed: Printed) -> tuple[Interval, Mask, Mask]:
    """χ² by Eq. 11 at the ends of each range, if it may be unreliable, and if a table may fit."""
    n = printed.n
    counts, premise, conclusion = _margins(printed)
    possible = (
        (counts.size * premise.size * conclusion.size > 0)
        & (counts.low <= conclusion.high)
        & (premise.low + conclusion.low - counts.high <= n)
    )
    nearest = np.abs(np.clip(1, *printed.lift) - 1)
    farthest = np.maximum(printed.lift.high - 1, 1 - printed.lift.low)
    with np.errstate(all="ignore"):
        low, high = (
            n * gap**2 * x * y / ((n - x) * (n - y))
            for gap, x, y in zip((nearest, farthest), premise, conclusion, strict=True)
        )
    rarest = [np.minimum(margin.low, n - margin.high) for margin in (premise, conclusion)]
    small = rarest[0] * rarest[1] <= MIN_EXPECTED * n
    always = (premise.low >= n) | (conclusion.low >= n)
    chi2 = Interval(np.fmin(np.nan_to_num(low), n), np.where(always, np.nan, np.fmin(high, n)))
    return chi2, small, possible


def _fisher_bounds(printed: Printed) -> Interval:
    """One-sided p is monotone in a and the margins. Two-sided p lies between the smaller one-sided
    p and that times the number of tables with the same margins."""
    n = printed.n
    counts, premise, conclusion = _margins(printed)

    def corner(a: Floats, x: Floats, y: Floats) -> Table:
        return table_from_margins(n, np.clip(a, np.maximum(x + y - n, 0), np.minimum(x, y)), x, y)

    strongest = corner(counts.high, premise.low, conclusion.low)
    weakest = corner(counts.low, premise.high, conclusion.high)
    # Where a corner is no table, tables nearer to it than the clipped one may exist.
    up = np.where(strongest.a == counts.high, strongest.fisher_p("greater"), 0)
    down = np.where(weakest.a == counts.low, weakest.fisher_p("less"), 0)
    high = np.minimum(
        np.where(weakest.a <= counts.low, weakest.fisher_p("greater"), 1),
        np.where(strongest.a >= counts.high, strongest.fisher_p("less"), 1),
    )
    tables = np.minimum(premise.high, conclusion.high) + 1
    return Interval(np.minimum(up, down), np.minimum(high * tables, 1))
