"""Figures and tables that need none of the app's scripts or styles, as a notebook shows them."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from markupsafe import Markup

from explorer.charts.exportables import LongSheet, Sheet, by_rows
from explorer.charts.marks import Chart
from explorer.charts.mathtext import plain
from explorer.charts.paper.painter import COLORS
from explorer.charts.screen.flat import flat_figure
from explorer.charts.screen.solid import solid_figure
from explorer.charts.solid import Solid

_SHOWN_ROWS = 100
_FOR_THE_PAGE = ("meta", "hoverinfo")


def _resolved(value: Any) -> Any:
    if isinstance(value, str) and value.startswith("var(--"):
        return COLORS.get(value[6:-1], ["white"])[0]
    if isinstance(value, dict):
        return {key: _resolved(entry) for key, entry in value.items() if key not in _FOR_THE_PAGE}
    return [_resolved(entry) for entry in value] if isinstance(value, list | tuple) else value


def portable_figure(plot: Chart | Solid) -> go.Figure:
    figure = go.Figure(
        _resolved(solid_figure(plot) if isinstance(plot, Solid) else flat_figure(plot))
    )
    figure.for_each_trace(lambda trace: trace.update(showlegend=bool(trace.name)))
    title = Markup.escape(plain(plot.title))
    figure.update_layout(template="plotly_white", title=str(title), legend_orientation="h")
    figure.update_layout(legend_y=-0.2)
    return figure


def portable_table(sheet: Sheet | LongSheet) -> str:
    whole = by_rows(sheet, as_data=False)
    columns = whole.columns(np.arange(min(whole.length, _SHOWN_ROWS)))
    cells = [[c.heading or c.key, *map(c.show or (lambda text: text), c.values)] for c in columns]
    rows = (
        Markup().join(Markup("<td>{}</td>").format(plain(text)) for text in row)
        for row in zip(*cells, strict=True)
    )
    caption = plain(whole.caption)
    if whole.length > _SHOWN_ROWS:
        caption += f" These are the first {_SHOWN_ROWS} of {whole.length:,} rows."
    body = Markup().join(Markup("<tr>{}</tr>").format(row) for row in rows)
    return str(Markup("<table><caption>{}</caption>{}</table>").format(caption, body))
