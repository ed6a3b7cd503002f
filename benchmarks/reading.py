"""Reading large files of transactions, against the libraries that the reader stands on."""

import tempfile
import time
import warnings
from pathlib import Path

import pandas as pd
import xlsxwriter
from python_calamine import CalamineWorkbook

from benchmarks.common import report, write_orders
from explorer.data import read_transactions

LINES = 1_000_000


def cpu_seconds(action):
    start = time.process_time()
    action()
    return time.process_time() - start


def write_workbook(path, orders):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Sales Order", "Model", "Order Quantity"])
        for row, (order, item) in enumerate(orders.itertuples(index=False), 1):
            sheet.write_number(row, 0, order)
            sheet.write_string(row, 1, item)
            sheet.write_number(row, 2, 1 + row % 3)
    return path


def workbook():
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="error"):
        orders = pd.read_csv(write_orders(Path(folder) / "orders.csv", LINES))
        path = write_workbook(Path(folder) / "orders.xlsx", orders)
        baseline = cpu_seconds(
            lambda: CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
        )
        took = cpu_seconds(lambda: read_transactions(path))
    report(
        f"a workbook of {LINES:,} lines to baskets: {took:.1f} s, python-calamine alone "
        f"{baseline:.1f} s, {took / baseline:.1f}×",
        took <= 3 * baseline,
    )


BENCHMARKS = (workbook,)
