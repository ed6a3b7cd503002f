"""The tutorial way: a minimal Dash app whose server callback returns a go.Figure."""

import sys

import numpy as np
import plotly.graph_objects as go
from dash import Dash, Input, Output, dcc, html


def curve(lift):
    x = np.linspace(0, 1, 200)
    return go.Figure(
        go.Scatter(x=x, y=x * (lift - x) / ((100 * (lift - 1) ** 2 / 6 - 1) * x + lift))
    )


def space(measure):
    a, b, c = np.indices((65, 65, 65)).reshape(3, -1)
    a, b, c, d = np.stack([a, b, c, 64 - a - b - c])[:, a + b + c <= 64]
    with np.errstate(all="ignore"):
        values = (a * d - b * c) / ((a + c) * (b + d) if round(measure * 10) % 2 else 64 * (a + b))
    at = {"x": a - b + c - d, "y": a + b - c - d, "z": a - b - c + d}
    return go.Figure(go.Scatter3d(**at, mode="markers", marker={"color": values, "size": 3}))


if __name__ == "__main__":
    app = Dash(__name__, health_endpoint="healthz")
    slider = dcc.Slider(1.5, 10, 0.1, value=2.5, id="slider", marks=None, updatemode="drag")
    app.layout = html.Div([slider, dcc.Graph(id="plot")])
    app.callback(Output("plot", "figure"), Input("slider", "value"))(globals()[sys.argv[1]])
    app.run(port=int(sys.argv[2]))
