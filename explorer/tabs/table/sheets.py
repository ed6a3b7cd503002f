"""The Table tab's exported sheets. With two tables, a last column names each row's table."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from explorer.charts.exportables import Column
from explorer.charts.mathtext import formula
from explorer.charts.numbers import measure_value, number_cell
from explorer.core.formulas.exact import Shown
from explorer.core.measures.normalization import FORMS, MeasureForm
from explorer.core.negation import negated
from explorer.core.tables.table import Table, cells_of
from explorer.tabs.measure_choice import label
from explorer.tabs.property_verdicts import shown_verdict
from explorer.tabs.table.grid import GridRow

ORDINALS = "first", "second"


def _table_column(tables: Sequence[Table], rows_each: int) -> list[Column]:
    names = [name for name in ORDINALS for _ in range(rows_each)]
    return [Column("table", names, "Table")] if len(tables) > 1 else []


def _inexact(value: Shown) -> float | Decimal:
    return value if isinstance(value, Decimal) else float(value)


def _names(rows: Sequence[GridRow]) -> Column:
    return Column("measure", [label(MeasureForm(row.measure)) for row in rows], "Measure")


def _values(
    rows: Sequence[GridRow],
    tables: Sequence[Table],
    convert: Callable[[Shown], Any],
    show: Callable[[Any], str] | None,
) -> list[Column]:
    pairs = [(row, table) for table in tables for row in rows]

    def value(row: GridRow, table: Table, form: str) -> Any:
        cell = row.cells.get(form)
        return convert(cell.measure_form.extended_value(table)) if cell else ""

    columns = [
        Column(form, [value(row, table, form) for row, table in pairs], name, show)
        for form, name in FORMS.items()
    ]
    return [_names([row for row, _ in pairs]), *columns, *_table_column(tables, len(rows))]


def grid_columns(rows: Sequence[GridRow], tables: Sequence[Table], fractions: bool) -> list[Column]:
    def show(value: Shown | str) -> str:
        if isinstance(value, str):
            return value
        if fractions or not 5e-3 <= abs(float(value)) < 0.9995:
            return formula(measure_value(value, fractions))
        return formula(f"{float(value):.3f}".replace("-", "−"))  # aligns the decimal points

    return _values(rows, tables, lambda value: value, show)


def grid_data(rows: Sequence[GridRow], tables: Sequence[Table], fractions: bool) -> list[Column]:
    if fractions:  # as text, which a spreadsheet will not take for a date
        return _values(rows, tables, lambda value: str(value).replace("nan", ""), None)
    return _values(rows, tables, _inexact, str)


def list_columns(
    listed: Sequence[MeasureForm], tables: Sequence[Table], fractions: bool
) -> list[Column]:
    values = [own.extended_value(table) for table in tables for own in listed]
    if not fractions:
        values = list(map(_inexact, values))
    return [
        Column("measure", [label(own) for own in listed] * len(tables), "Measure"),
        Column("value", values, "Value", lambda value: formula(measure_value(value, fractions))),
        *_table_column(tables, len(listed)),
    ]


def ex1_columns(rows: Sequence[GridRow]) -> list[Column]:
    def text(row: GridRow, form: str) -> str:
        if not (cell := row.cells.get(form)):
            return ""
        printed = shown_verdict("ex1", cell.measure_form, cell.ex1).printed
        return f"{printed}*" if cell.disputed else printed

    columns = [
        Column(form, [text(row, form) for row in rows], name) for form, name in FORMS.items()
    ]
    return [_names(rows), *columns]


def count_columns(tables: Sequence[Table], premise: str, conclusion: str) -> list[Column]:
    lines = []
    for table in tables:
        a, b, c, d = map(float, cells_of(table))
        lines += [(premise, a, c), (negated(premise), b, d), ("Total", a + b, c + d)]
    show = number_cell(6)
    return [
        Column("", [name for name, _, _ in lines]),
        Column(conclusion, [left for _, left, _ in lines], show=show),
        Column(negated(conclusion), [right for _, _, right in lines], show=show),
        Column("Total", [left + right for _, left, right in lines], show=show),
        *_table_column(tables, 3),
    ]
