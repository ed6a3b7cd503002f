"""Labels that can be placed only once a figure's layout is known."""

from itertools import pairwise

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.contour import ContourSet
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from explorer.charts.mathtext import formula
from explorer.charts.numbers import number
from explorer.charts.paper.painter import typeset
from explorer.core.formulas.floating import Floats

_SPOTS_A_CONTOUR = 25
_POINTS_A_LINE = 300
_BACKING = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 0.4}


def close_up_lines(within: Artist) -> None:
    """Tighten the line spacing, which the STIX font sets wide enough for displayed formulas."""
    for text in within.findobj(Text):
        if "\n" in text.get_text():
            text.set_linespacing(1.15)


def keep_inside(axes: Axes, text: Text) -> None:
    box, room = text.get_window_extent(), axes.bbox.padded(-8)
    shift = max(room.x0 - box.x0, 0) + min(room.x1 - box.x1, 0)
    x, y = axes.transData.transform(text.get_position())
    text.set_x(axes.transData.inverted().transform((x + shift, y))[0])


def names_collide(axes: Axes) -> bool:
    boxes = [label.get_window_extent().padded(2) for label in axes.get_xticklabels()]
    return any(box.overlaps(after) for box, after in pairwise(boxes))


def _drawn_points(axes: Axes) -> Floats:
    """Where the lines and markers are, in pixels."""
    points = [np.empty((0, 2))]
    for line in axes.lines:
        path = line.get_path()
        if line.get_linestyle() != "None":
            path = path.interpolated(1 + _POINTS_A_LINE // max(len(path), 1))
        points.append(axes.transData.transform(path.vertices))
    return np.concatenate(points)


def number_contours(axes: Axes, contours: ContourSet) -> None:
    """Every second level gets its number, as near the middle of its line as there is room."""
    levels = np.asarray(contours.levels)
    steps = np.rint(levels / (levels[1] - levels[0]))
    taken: list[Bbox] = [text.get_window_extent() for text in axes.texts]
    marks, room = _drawn_points(axes), axes.bbox
    numbered = {
        level: np.asarray(path.vertices)
        for level, step, path in zip(levels, steps, contours.get_paths(), strict=True)
        if step % 2 == 0 and len(path) >= 8
    }
    for level, spots in numbered.items():
        text = axes.text(0, 0, typeset(formula(number(level, 3))), ha="center", va="center")
        text.set(in_layout=False, zorder=4, bbox=_BACKING)
        # A number that touched another numbered line could be taken for that line's.
        others = [line for other, line in numbered.items() if other != level]
        drawn = np.concatenate([marks, *map(axes.transData.transform, others)])
        shares = sorted(np.linspace(0.04, 0.96, _SPOTS_A_CONTOUR), key=lambda x: abs(x - 0.5))
        for share in shares:
            text.set_position(spots[int(share * len(spots))])
            box = text.get_window_extent().padded(1)
            covers = ((drawn > box.p0) & (drawn < box.p1)).all(axis=1).any()
            inside = room.contains(*box.p0) and room.contains(*box.p1)
            if inside and not covers and not box.count_overlaps(taken):
                taken.append(box)
                break
        else:
            text.remove()
