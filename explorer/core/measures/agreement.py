"""Which known measures rank tables most nearly as a given one does."""

from dataclasses import dataclass

import numpy as np

from explorer.core import progress
from explorer.core.formulas.floating import Floats, Ints
from explorer.core.measures.normalization import MeasureForm
from explorer.core.measures.ranking import known_measure_forms, ranks
from explorer.core.tables.table import Table, cells_of

SMALL_N = 12
_TIE = 1e-12  # floats this close, relative to their size, differ by rounding alone


@dataclass(frozen=True)
class Agreement:
    """Over all pairs of tables on which both functions have a value."""

    measure_form: MeasureForm
    pairs: int
    opposite: int
    tied_by_one: int
    tau: float  # Kendall's τ-b


def nearest_measures(
    measure_form: MeasureForm, tables: Table | None = None, count: int = 5
) -> list[Agreement]:
    """By Kendall's τ-b, over arrays of tables, or else exactly over all up to ``SMALL_N``.

    A measure that gives every table the same value has no τ, and is left out.
    """

    def order(of: MeasureForm) -> Floats:
        if tables is None:
            return ranks(of, SMALL_N)
        return _without_rounding(of.extended_values(cells_of(tables)).ravel())

    own, others = (
        order(measure_form),
        [other for other in known_measure_forms() if other != measure_form],
    )
    found = []
    for done, other in enumerate(others, 1):
        if agreement := _agreement(other, own, order(other)):
            found.append(agreement)
        progress.report(done / len(others))
    return sorted(found, key=lambda agreement: -round(agreement.tau, 12))[:count]


def _without_rounding(values: Floats) -> Floats:
    """Ranks, in which values that differ by rounding alone tie."""
    distinct, places = np.unique(values, return_inverse=True)
    rises = ~np.isclose(distinct[1:], distinct[:-1], rtol=_TIE, atol=0)
    return np.where(np.isnan(values), np.nan, np.cumsum(np.append(0, rises))[places])


def _agreement(measure_form: MeasureForm, first: Floats, second: Floats) -> Agreement | None:
    from scipy.stats import kendalltau

    defined = ~np.isnan(first + second)
    x, y = (rank[defined].astype(np.int64) for rank in (first, second))
    pairs = len(x) * (len(x) - 1) // 2
    tied_x, tied_y, tied_both = map(_tied_pairs, (x, y, (x << 32) + y))
    if pairs in (tied_x, tied_y):
        return None
    tau = float(kendalltau(x, y, method="asymptotic" if len(x) > 2 else "exact").statistic)
    untied = pairs - tied_x - tied_y + tied_both
    alike_less_opposite = tau * (pairs - tied_x) ** 0.5 * (pairs - tied_y) ** 0.5
    opposite = round((untied - alike_less_opposite) / 2)
    return Agreement(measure_form, pairs, opposite, tied_x + tied_y - 2 * tied_both, tau)


def _tied_pairs(values: Ints) -> int:
    counts = np.unique(values, return_counts=True)[1]
    return int((counts * (counts - 1) // 2).sum())
