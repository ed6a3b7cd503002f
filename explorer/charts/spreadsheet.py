"""Tables as CSV or a workbook, with numbers at full precision and text that stays text."""

import csv
import math
from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from explorer.charts.exportables import Column, LongSheet
from explorer.charts.mathtext import plain
from explorer.core import progress
from explorer.core.cell_text import kept_as_text
from explorer.core.errors import InputError

MAX_WORKBOOK_ROWS = 2**20 - 1  # Excel's limit, less the headings
_ROWS_A_BATCH = 20_000


def _batches(sheet: LongSheet) -> Iterator[tuple[int, Sequence[Column]]]:
    """Each batch with the position of its first row. An empty sheet has one, for its headings."""
    for start in range(0, max(sheet.length, 1), _ROWS_A_BATCH):
        progress.report(start / max(sheet.length, 1))
        yield start, sheet.columns(np.arange(start, min(start + _ROWS_A_BATCH, sheet.length)))


def _listed(column: Column) -> Sequence[Any]:
    values: Sequence[Any] = column.values
    return values.tolist() if isinstance(values, np.ndarray) else values


def _csv_number(value: object) -> object:
    if isinstance(value, float):
        return "" if math.isnan(value) else float.__repr__(value).removesuffix(".0")
    return value


def _csv_cells(column: Column) -> Iterator[object]:
    if column.show:
        return map(_csv_number, _listed(column))
    safe = {text: kept_as_text(plain(text)) for text in set(column.values)}
    return map(safe.__getitem__, column.values)


def write_csv(sheet: LongSheet, target: Path) -> None:
    def write(encoding: str) -> None:
        with target.open("w", encoding=encoding, newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            for start, columns in _batches(sheet):
                if start == 0:
                    writer.writerow(kept_as_text(plain(column.key)) for column in columns)
                writer.writerows(zip(*map(_csv_cells, columns), strict=True))

    # Excel needs the byte-order mark to read accents; pgfplots would stumble over it.
    try:
        write("ascii")
    except UnicodeEncodeError:
        write("utf-8-sig")


def write_workbook(sheet: LongSheet, link: str, target: Path) -> None:
    import xlsxwriter

    if sheet.length > MAX_WORKBOOK_ROWS:
        raise InputError(
            f"A workbook holds {MAX_WORKBOOK_ROWS:,} rows, and this table has {sheet.length:,}. "
            "Filter it, or download it as CSV."
        )
    options = {"constant_memory": True, "tmpdir": target.parent}
    with target.open("wb") as file, xlsxwriter.Workbook(file, options) as book:
        # A fixed date, so that the same link gives the same bytes.
        about = {"title": plain(sheet.title), "comments": link, "created": datetime(2000, 1, 1)}
        book.set_properties(about)
        page, bold = book.add_worksheet("Table"), book.add_format({"bold": True})
        wrapping = book.add_format({"text_wrap": True, "valign": "top"})
        page.freeze_panes(1, 0)
        for start, columns in _batches(sheet):
            if start == 0:
                for place, column in enumerate(columns):
                    page.write_string(0, place, plain(column.key), bold)
                    page.set_column(place, place, _width(column), None if column.show else wrapping)
            for row, values in enumerate(zip(*map(_listed, columns), strict=True), start + 1):
                for place, value in enumerate(values):
                    _write_cell(page, row, place, value)
        notes = book.add_worksheet("About")
        notes.set_column(0, 0, 100, wrapping)
        for row, line in enumerate(
            [*plain(sheet.caption).split("\n"), f"Measure Explorer: {link}"]
        ):
            notes.write_string(row, 0, line)


def _width(column: Column) -> int:
    texts = [column.key] if column.show else [column.key, *column.values]
    return min(max(10, *map(len, texts)), 50) + 2


def _write_cell(page: Any, row: int, place: int, value: Any) -> None:
    if isinstance(value, str):
        page.write_string(row, place, plain(value))
    elif value is None or math.isnan(value):
        return
    elif isinstance(value, Decimal):  # beyond the range of a spreadsheet's numbers
        page.write_string(row, place, f"{value:.15e}")
    elif math.isinf(value):
        page.write_string(row, place, "+∞" if value > 0 else "−∞")
    else:
        page.write_number(row, place, float(value))
