"""How a Table shows itself in a notebook."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from explorer.core.tables.table import Table


def _number(value: float) -> str:
    x = float(value)
    if math.isnan(x):
        return "undefined"
    return f"{x:,.0f}" if x.is_integer() or abs(x) >= 1000 else f"{x:.4g}"


def _p_value(p: float) -> str:
    return "&lt; 1e-300" if p < 1e-300 else _number(p)


def _table(headings: Sequence[str], *rows: Sequence[str]) -> str:
    top = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "".join(
        f"<tr><th>{name}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
        for name, *cells in rows
    )
    return f"<table><thead><tr>{top}</tr></thead><tbody>{body}</tbody></table>"


def table_html(table: "Table") -> str | None:
    """None for arrays of tables, which then show their repr."""
    if np.ndim(table.a):
        return None
    a, b, c, d = table.a, table.b, table.c, table.d
    counts = _table(
        ("", "conclusion", "not conclusion", "total"),
        ("premise", f"a = {_number(a)}", f"c = {_number(c)}", _number(a + c)),
        ("not premise", f"b = {_number(b)}", f"d = {_number(d)}", _number(b + d)),
        ("total", _number(a + b), _number(c + d), f"n = {_number(table.n)}"),
    )
    values = table.support, table.confidence, table.lift, table.phi, table.chi2
    statistics = _table(
        ("", "support", "confidence", "lift", "φ", "χ²", "p of χ²", "Fisher's p, two-sided"),
        ("rule", *map(_number, values), _p_value(table.p_value), _p_value(table.fisher_p())),
    )
    if table.chi2_is_reliable or math.isnan(table.chi2):
        return counts + statistics
    return f"{counts}{statistics}<p>An expected count is 5 or less: prefer Fisher's test.</p>"
