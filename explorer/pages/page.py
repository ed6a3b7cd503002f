"""From a tab and a query string to the HTML of each region and the figures."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl

from explorer.charts.screen.common import Json
from explorer.charts.screen.flat import flat_figure
from explorer.charts.screen.solid import solid_figure
from explorer.charts.solid import Solid
from explorer.core.errors import InputError
from explorer.pages.rendering import render, render_regions
from explorer.tabs.base import FILE_PARAMETERS
from explorer.tabs.fields import read_form
from explorer.tabs.files.chooser import FileChooser
from explorer.tabs.registry import TABS
from explorer.tabs.work import DataFile, Work

if TYPE_CHECKING:
    from explorer.pages.lessons.current_step import CurrentStep

REGIONS = ("notices", "controls", "lead", "says", "more")


@dataclass(frozen=True)
class Page:
    regions: dict[str, str]
    figures: dict[str, Json]
    query: str  # the parameters in use, with each invalid one replaced by its last valid value


def _lesson_step(query: str, lessons: Path | None) -> tuple["CurrentStep | None", str]:
    """The step that the link names, if any, or else a message on why it cannot be shown."""
    params = dict(parse_qsl(query))
    if "lesson" not in params:
        return None, ""
    # Only a page with a lesson loads the Markdown parser.
    from explorer.pages.lessons.current_step import current_step

    try:
        return current_step(params, lessons), ""
    except InputError as error:
        return None, str(error)


def build_page(
    tab: str,
    query: str,
    earlier: str = "",
    files: Mapping[str, DataFile] | None = None,
    work: Work | None = None,
    lessons: Path | None = None,
    is_saved: bool = False,
) -> Page:
    """``earlier`` is the last valid query, and ``is_saved`` marks a page for an exported file."""
    step, lesson_problem = _lesson_step(query, lessons)
    if step and tab == "table" and (exercise := step.exercise):
        if step.open_exercise:
            regions = render_regions("table/exercise.html", REGIONS, exercise=exercise)
            regions["notices"] = step.card(exercise.state, is_saved)
            return Page(regions, {}, exercise.state.query)
        if "a" not in dict(parse_qsl(query)):  # a short link that names only the step
            query = f"{exercise.state.query}&{query}"
    form = read_form(TABS[tab].state_type, query, earlier)
    view = TABS[tab](form.state, files, work)
    placed: set[str] = set()  # the fields whose problems the template shows beside them
    regions = render_regions(
        f"{tab}/page.html", REGIONS[1:], form=form, placed=placed, **view.content()
    )
    problems = render("notices.html", form=form, placed=placed, lesson_problem=lesson_problem)
    regions["notices"] = problems.strip() + (step.card(form.state, is_saved) if step else "")
    missing = [p for p in FILE_PARAMETERS if getattr(form.state, p, "") and p not in view.files]
    if missing:  # ask for the file, since results without it would be about other data
        lead = render("files/missing.html", chooser=FileChooser(missing[0]))
        return Page(regions | {"lead": lead, "says": "", "more": ""}, {}, form.state.query)
    figures = [solid_figure(p) if isinstance(p, Solid) else flat_figure(p) for p in view.plots()]
    return Page(regions, dict(zip(TABS[tab].graphs, figures, strict=False)), form.state.query)
