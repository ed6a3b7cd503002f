"""Charts and solids as Plotly figures. They are plain dicts, which cost a fraction of go.Figure.

Colours are CSS variables. assets/plots/plots.js resolves them, and adds the theme and the legend.
"""
