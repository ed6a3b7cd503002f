"""The arithmetic and the Ex₁ verdict shown for the chosen cell of the grid."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from markupsafe import Markup

from explorer.charts import mathml
from explorer.core.formulas import exact
from explorer.core.formulas.definition import Measure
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


@dataclass(frozen=True)
class Working:
    cell: GridCell
    value: exact.Shown
    raw: Evaluation
    extreme: Evaluation | None
    extreme_letters: str
    counterexample: list[tuple[Table, exact.Shown]]
    ex1: ShownVerdict


def _evaluation(measure: Measure, at: exact.Point) -> Evaluation:
    cells = [exact.to_python(cell) for cell in at[:4]]
    value = exact.to_extended(measure.exact_value(at))
    return Evaluation(
        cells, mathml.arithmetic(measure, cells) if measure.case_at(at) else None, value
    )


def working(cell: GridCell, table: Table) -> Working:
    measure_form, tables = cell.measure_form, cell.ex1.counterexample
    at, extreme = exact.point(cells_of(table)), extreme_point(measure_form, table)
    return Working(
        cell,
        measure_form.extended_value(table),
        _evaluation(measure_form.measure, at),
        _evaluation(measure_form.measure, extreme) if extreme else None,
        extreme_letters(measure_form.form, at[-1] > 0) if extreme else "",
        [(other, measure_form.extended_value(other)) for other in tables],
        shown_verdict("ex1", measure_form, cell.ex1),
    )
