"""How a Table shows itself in a notebook."""

import math
from collections.abc import Sequence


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


def table_html(
    cells: Sequence[float], values: dict[str, float], p_values: dict[str, float], small: bool
) -> str:
    """The counts, and below them the statistics. ``small`` says that χ² cannot be trusted."""
    a, b, c, d = cells
    counts = _table(
        ("", "conclusion", "not conclusion", "total"),
        ("premise", f"a = {_number(a)}", f"c = {_number(c)}", _number(a + c)),
        ("not premise", f"b = {_number(b)}", f"d = {_number(d)}", _number(b + d)),
        ("total", _number(a + b), _number(c + d), f"n = {_number(sum(cells))}"),
    )
    statistics = _table(
        ("", *values, *p_values),
        ("rule", *map(_number, values.values()), *map(_p_value, p_values.values())),
    )
    advice = "<p>An expected count is 5 or less: prefer Fisher's test.</p>" if small else ""
    return counts + statistics + advice
