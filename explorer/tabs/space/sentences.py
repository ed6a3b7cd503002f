"""What a picture of the space shows, in the same words on the page and in its caption."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.charts.mathtext import Math
from explorer.charts.numbers import counted, number
from explorer.charts.solid import KEY
from explorer.core.measures.space import cut_at
from explorer.tabs.measure_choice import cells_text, definitions
from explorer.tabs.space import maps
from explorer.tabs.space.maps import Drawing
from explorer.tabs.space.state import SpaceState

_DOTS = "Dots mark tables that tie with or pass one that entails or refutes, which $Ex₁$ forbids."


class Span(NamedTuple):
    """The range of the values in one picture, which may be narrower than that of all tables."""

    name: str
    low: float
    high: float
    undefined: float  # a share of its points


def spans(drawings: Sequence[Drawing]) -> list[Span]:
    return [
        Span(own.picture.title, np.fmin.reduce(x), np.fmax.reduce(x), np.isnan(x).mean())
        for own, x in ((drawing, drawing.values) for drawing in drawings)
    ]


def _fixed(state: SpaceState, share: str) -> str:
    return f"$P(${state.fixed}$) = {share}$"


def _removed(state: SpaceState) -> str:
    """Say what is cut and peeled away as drawn: a cut lies at a whole count, or is peeled off."""
    clauses = []
    if cut := cut_at(maps.skin(state), state.fixed):
        decimal = number(cut / state.n, 6)
        is_exact = float(decimal) * state.n == cut
        clauses.append(f"cut open at {_fixed(state, decimal if is_exact else f'{cut}/{state.n}')}")
    if state.layers:
        clauses.append(f"with {counted(state.layers, 'layer')} peeled off")
    return "".join(f", {clause}" for clause in clauses)


def opening(state: SpaceState, drawings: Sequence[Drawing]) -> Math:
    cases = f"{number(state.n)} cases"
    if state.view == "solid":
        return Math(f"Every table of {cases} is a point in this tetrahedron{_removed(state)}.")
    if state.view == "section":
        return Math(
            f"These are all tables with {_fixed(state, number(state.share, 12))}. "
            "Below the diagonal the premise confirms the conclusion."
        )
    dots = f" {_DOTS}" if any(drawing.has_dots for drawing in drawings) else ""
    return Math(f"These are the tables of {cases} with an empty cell.{dots}")


def _omissions(state: SpaceState, drawings: Sequence[Drawing]) -> list[str]:
    view, notes = state.view, []
    if (
        view != "section"
        and state.n - (4 * state.layers if view == "solid" else 0) > maps.MOST_STEPS
    ):
        notes.append(f"The picture samples {maps.MOST_STEPS} steps along each edge.")
    for drawing in drawings:
        scale = drawing.picture.scale
        if scale and scale.clipped:
            which = f" of {drawing.picture.title}" if state.own_scales else ""
            notes.append(
                f"The colour scale{which} is clipped to ${number(scale.low)}$ and "
                f"${number(scale.high)}$; values beyond take its last colour."
            )
    if view != "faces" and state.surfaces and not maps.critical_phi(state):
        notes.append(f"At this $n$, no table's $χ²$ reaches $α = {number(state.alpha)}$.")
    return list(dict.fromkeys(notes))


def notes(state: SpaceState, drawings: Sequence[Drawing]) -> list[Math]:
    """What the picture leaves out, and which settings have no effect on it."""
    found = _omissions(state, drawings)
    if state.view == "solid":
        is_cut = cut_at(maps.skin(state), state.fixed) > 0
        if state.peel > state.layers:
            found.append(f"At this n, only {counted(state.layers, 'layer')} can be peeled.")
        if state.cut and not is_cut:
            why = "lies in the peeled layers" if state.layers else "is too close to the edge"
            found.append(f"Nothing is cut away, because the chosen probability {why}.")
        if state.surfaces and not is_cut and not state.layers:
            found.append("The surfaces lie inside. Cut it open to see them.")
    if state.view != "section":
        found.append(KEY)  # a small picture has no room for these words
    return list(map(Math, found))


def caption(state: SpaceState, drawings: Sequence[Drawing], *, on_paper: bool) -> Math:
    view = state.view
    what = " and ".join(drawing.picture.title for drawing in drawings)
    which = {
        "solid": _removed(state),
        "section": f" and {_fixed(state, number(state.share, 12))}",
        "faces": " and an empty cell, unfolded",
    }[view]
    pieces = [f"{what} over the tables with $n = {number(state.n)}${which}."]
    if len(drawings) > 1:
        pieces.append(
            "Each has its own colour scale." if state.own_scales else "They share one scale."
        )
    pieces += _omissions(state, drawings)
    if on_paper and view == "solid" and state.surfaces:
        pieces.append("Broken lines show where the surfaces meet the solid.")
        if _removed(state):
            pieces.append("The mesh is independence.")
    if any(drawing.has_dots for drawing in drawings):
        pieces.append(_DOTS)
    if drawings[0].has_table:
        mark = "star" if on_paper or view == "section" else "marked point"
        pieces.append(f"The {mark} is the table $(a, b, c, d)$ = ({cells_text(state.table)}).")
    if on_paper and view != "section":
        pieces.append(KEY)
    return Math(" ".join(pieces) + definitions(state.measure_forms))
