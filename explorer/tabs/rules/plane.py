"""The rules on the support-confidence plane, by verdict."""

import numpy as np

from explorer.charts.marks import Axis, Chart, Mark, Points
from explorer.core.formulas.floating import Ints
from explorer.data.rules.recovered import BASIC_MEASURES
from explorer.data.rules.verdicts import VERDICTS
from explorer.tabs.rules.selection import JudgedRules
from explorer.tabs.scatter import describe, thinned, thinning_note

# The colour, the shape and whether it is hollow, in the order of VERDICTS.
_STYLES = [
    ("blue", "circle", False),
    ("red", "triangle-down", False),
    ("purple", "diamond", True),
    ("orange", "square", True),
    ("muted", "cross", False),
]


def _groups(judged: JudgedRules, rows: Ints) -> list[Ints]:
    rows = np.sort(rows)
    codes = judged.verdicts.codes[rows]
    return [rows[codes == code] for code in range(len(_STYLES))]


def plane_note(judged: JudgedRules, rows: Ints) -> str:
    return thinning_note(list(map(len, _groups(judged, rows))))


def plane_chart(judged: JudgedRules, rows: Ints) -> Chart:
    rules, state = judged.rules, judged.state
    marks: list[Mark] = []
    heights = []
    for name, group, (color, shape, hollow) in zip(
        VERDICTS, _groups(judged, rows), _STYLES, strict=False
    ):
        some = thinned(group)
        y, x, lift = (rules.basic(measure, some, state.variants) for measure in BASIC_MEASURES)
        sides = zip(*rules.sides(some, state.variants), strict=True)
        targets = [
            (describe(pair, *numbers), f"?rule={row + 1}&page=")
            for row, pair, *numbers in zip(some.tolist(), sides, y, x, lift, strict=True)
        ]
        if targets:
            marks.insert(0, Points(x, y, name, color, shape, 0.7, hollow, targets))
            heights += y.tolist()
    for row in rows[(rows + 1 == state.rule) & (rules.fit.tables[rows] > 0)].reshape(-1, 1):
        y, x = (rules.basic(measure, row, state.variants) for measure in BASIC_MEASURES[:2])
        marks.append(Points(x, y, f"rule {state.rule}", size=1.9, hollow=True))
        heights += y[y > 0].tolist()
    low, high = min(heights, default=0), max(max(heights, default=1), 1e-13)
    if 1e-13 < 30 * low < high:
        return Chart(
            Axis("Confidence", 0, 1.02), Axis("Support", low / 1.5, high * 1.5, True), marks
        )
    return Chart(Axis("Confidence", 0, 1.02), Axis("Support", 0, high * 1.1), marks)
