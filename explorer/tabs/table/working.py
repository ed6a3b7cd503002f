"""The arithmetic behind one value, and the Ex₁ verdict of the grid's chosen cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from markupsafe import Markup

from explorer.charts import mathml
from explorer.core.formulas import exact
from explorer.core.formulas.definition import Measure
from explorer.core.measures.normalization import NORMALIZATIONS, MeasureForm, Normalization
from explorer.core.properties.extremes import extreme_point
from explorer.core.tables.table import Table, cells_of
from explorer.tabs.property_verdicts import ShownVerdict, shown_verdict
from explorer.tabs.table.grid import GridCell, extreme_letters


@dataclass(frozen=True)
class Evaluation:
    """A raw measure on one table: the cells, its formula with them put in, and the result."""

    cells: Sequence[Fraction | float]
    arithmetic: Markup | None
    value: exact.Shown


class Chi2Term(NamedTuple):
    observed: Fraction
    expected: Fraction

    @property
    def value(self) -> Fraction:
        return (self.observed - self.expected) ** 2 / self.expected


@dataclass(frozen=True)
class Working:
    measure_form: MeasureForm
    table: Table
    is_degenerate: bool
    value: exact.Shown
    raw: Evaluation
    normalization: Normalization | None
    extreme: Evaluation | None
    extreme_letters: str
    chi2_terms: dict[str, Chi2Term]  # by cell; empty for any other measure than χ²


@dataclass(frozen=True)
class Ex1Reasons:
    cell: GridCell
    verdict: ShownVerdict
    counterexample: list[tuple[Table, exact.Shown]]


def _evaluation(measure: Measure, at: exact.Point) -> Evaluation:
    cells = [exact.to_python(cell) for cell in at[:4]]
    value = exact.to_extended(measure.exact_value(at))
    return Evaluation(
        cells, mathml.arithmetic(measure, cells) if measure.case_at(at) else None, value
    )


def _chi2_terms(table: Table) -> dict[str, Chi2Term]:
    a, b, c, d = map(Fraction, cells_of(table))
    margins = {"a": (a, c, b), "c": (c, a, d), "b": (b, d, a), "d": (d, b, c)}
    return {
        letter: Chi2Term(count, (count + beside) * (count + in_column) / table.n)
        for letter, (count, beside, in_column) in margins.items()
    }


def working(measure_form: MeasureForm, table: Table) -> Working:
    at, extreme = exact.point(cells_of(table)), extreme_point(measure_form, table)
    measure, is_degenerate = measure_form.measure, exact.is_degenerate(at)
    return Working(
        measure_form,
        table,
        is_degenerate,
        measure_form.extended_value(table),
        _evaluation(measure, at),
        NORMALIZATIONS.get(measure_form.form),
        _evaluation(measure, extreme) if extreme else None,
        extreme_letters(measure_form.form, at[-1] > 0) if extreme else "",
        _chi2_terms(table) if measure.key == "chi2" and not is_degenerate else {},
    )


def ex1_reasons(cell: GridCell) -> Ex1Reasons:
    values = [(own, cell.measure_form.extended_value(own)) for own in cell.ex1.counterexample]
    return Ex1Reasons(cell, shown_verdict("ex1", cell.measure_form, cell.ex1), values)
