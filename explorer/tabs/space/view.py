"""The Space tab: a measure over all tables, beside another, and against every property."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import ClassVar, TypeVar

from markupsafe import Markup

from explorer.charts.exportables import Exportable, Figure
from explorer.charts.marks import Chart
from explorer.charts.solid import Solid, projected
from explorer.core.formulas.catalogue import TYPED, python_source
from explorer.core.lazy import lazy
from explorer.core.measures.agreement import SMALL_N
from explorer.core.measures.normalization import RAW, MeasureForm
from explorer.core.measures.ranking import SEARCH_N
from explorer.core.properties.definitions import PROPERTIES
from explorer.core.tables.table import Table
from explorer.tabs.base import View
from explorer.tabs.chooser import (
    Chooser,
    chooser,
    formula_box,
    list_options,
    measure_options,
    offered_forms,
    sliders,
)
from explorer.tabs.compare.state import compare_link
from explorer.tabs.measure_choice import SECOND_TYPED
from explorer.tabs.property_verdicts import verdicts_of
from explorer.tabs.space import maps, sentences
from explorer.tabs.space.matrix import matrix, matrix_sheet
from explorer.tabs.space.neighbours import ShownDisagreement, neighbours, shown_disagreement
from explorer.tabs.space.ranges import Ranges, Sweep, range_exports, ranges_chart, sweep_of
from explorer.tabs.space.state import PLAIN, VIEWS, SpaceState
from explorer.tabs.table.grid import extreme_letters
from explorer.tabs.table.state import table_link
from explorer.tabs.work import Work

T = TypeVar("T")

_PICTURES = {"solid": "The tetrahedron", "section": "The cross-section", "faces": "The four faces"}
_GRAPHS = "space-plot", "versus-plot"
_SLIDING_SEARCH_N = 6


class _Postponed:
    def result(
        self, label: str, job: Callable[..., T], *arguments: object, long: bool = False
    ) -> T | None:
        return None


class SpaceView(View[SpaceState]):
    title = "Space"
    state_type = SpaceState
    start = PLAIN.query
    graphs: ClassVar = {
        "space-plot": "The measure over all tables",
        "versus-plot": "The second measure over all tables",
    }

    @property
    def _jobs(self) -> Work:
        return _Postponed() if self.state.sliding else self.work

    @property
    def _search_n(self) -> int:
        return _SLIDING_SEARCH_N if self.state.sliding else SEARCH_N

    @lazy
    def _drawings(self) -> list[maps.Drawing]:
        return maps.drawings(self.state) if self.state.view in _PICTURES else []

    @lazy
    def _sweep(self) -> Sweep | None:
        return sweep_of(self.state)

    @lazy
    def _ranges(self) -> Ranges | None:
        sweep = self._sweep
        return sweep.ranges(self.work) if sweep and self.state.view == "ranges" else None

    def content(self) -> dict[str, object]:
        state, drawings = self.state, self._drawings
        distinct = list(dict.fromkeys(state.measure_forms))
        has_ranges = self._sweep or state.view == "ranges"
        return {
            "views": {key: name for key, name in VIEWS.items() if key != "ranges" or has_ranges},
            "choosers": [self._first_chooser(), self._second_chooser()],
            "opening": sentences.opening(state, drawings) if drawings else "",
            "spans": sentences.spans(drawings),
            "notes": sentences.notes(state, drawings) if drawings else [],
            "opens": dict(zip(_GRAPHS, self._links_of_points(), strict=False)),
            "disagreement": self._disagreement(),
            "studies": [self._study(measure_form) for measure_form in distinct],
            "properties": PROPERTIES,
            "matrix": matrix(state, self._jobs, self._search_n) if state.view == "matrix" else None,
            "listed": list(zip(state.rows, state.listed_measure_forms(state.rows), strict=True)),
            "options": list_options(),
            "sweep": self._sweep,
            "ranges": self._ranges,
            "search_n": SEARCH_N,
            "small_n": SMALL_N,
        }

    def _first_chooser(self) -> Chooser:
        state = self.state
        if state.versus != TYPED:
            return chooser(state)
        own = sliders(
            [measure_form.measure for measure_form in state.measure_forms], state.parameters
        )
        return replace(chooser(state), sliders=own, box=formula_box(state, TYPED, True))

    def _second_chooser(self) -> Chooser:
        state = self.state
        measure_form = state.measure_forms[1] if state.versus else None
        nothing = Markup('<option value=""{}>nothing</option>').format(
            "" if measure_form else " selected"
        )
        has_own = (
            measure_form and state.versus != TYPED
        )  # the first formula has the first's sliders
        return Chooser(
            "versus",
            "versus_normalization",
            measure_form,
            nothing + measure_options(state.versus, (TYPED, SECOND_TYPED)),
            offered_forms(measure_form) if measure_form else {},
            sliders([measure_form.measure], state.parameters2) if measure_form and has_own else [],
            formula_box(state, SECOND_TYPED, state.versus == SECOND_TYPED),
        )

    def _links_of_points(self) -> list[str]:
        """What a click on each picture opens, with {0} to {3} for the cells."""
        measure_forms, table = self.state.measure_forms, Table(a=0, b=1, c=2, d=3)
        if self.state.difference and len(measure_forms) > 1:
            link = compare_link(table, measure_forms=measure_forms)
            return [link.replace("tables=0_1_2_3", "tables={0}_{1}_{2}_{3}", 1)]
        links = [table_link(table, measure_form=measure_form) for measure_form in measure_forms]
        return [link.replace("a=0&b=1&c=2&d=3", "a={0}&b={1}&c={2}&d={3}", 1) for link in links]

    def _disagreement(self) -> ShownDisagreement | None:
        if not self.state.versus:
            return None
        return self._jobs.result(
            "Comparing the two rankings", shown_disagreement, *self.state.measure_forms
        )

    def _study(self, measure_form: MeasureForm) -> dict[str, object]:
        # Jobs start in the order asked for, and the proofs matter most.
        verdicts, near = verdicts_of(measure_form, self._jobs, max_n=self._search_n), None
        if measure_form.measure.key == TYPED or self.state.nearest:
            near = self._jobs.result(
                f"Finding the measures nearest to {measure_form.name}", neighbours, measure_form
            )
        form = measure_form.form
        return {
            "measure_form": measure_form,
            "extremes": [] if form == RAW else [extreme_letters(form, up) for up in (True, False)],
            "verdicts": verdicts,
            "neighbours": near,
        }

    def plots(self) -> Sequence[Chart | Solid]:
        if self._sweep and self._ranges:
            return [ranges_chart(self._sweep, self._ranges)]
        return [drawing.picture for drawing in self._drawings]

    def _figure(self, view: str) -> Figure:
        state = replace(self.state, view=view)
        drawings = maps.drawings(state)

        def charts() -> list[Chart]:
            pictures = (drawing.picture for drawing in drawings)
            return [
                projected(p, state.turn, state.tilt) if isinstance(p, Solid) else p
                for p in pictures
            ]

        printed, shown = (sentences.caption(state, drawings, on_paper=own) for own in (True, False))
        return Figure(_PICTURES[view], printed, charts, screen_caption=shown)

    def exportables(self) -> dict[str, Exportable]:
        offered: dict[str, Exportable] = {view: self._figure(view) for view in _PICTURES}
        offered["matrix"] = matrix_sheet(self.state, self.work, SEARCH_N)
        if self._sweep:
            offered |= range_exports(self._sweep, self.work)
        view = self.state.view
        return {view: offered[view]} | offered if view in offered else offered

    def python(self) -> str:
        state = self.state
        titled, keys = [(own.name, own) for own in state.measure_forms], list(PROPERTIES)
        if state.view == "matrix":
            shown = matrix(state, self.work, SEARCH_N)
            titled = [(row.measure_form.name, row.measure_form) for row in shown.rows]
            keys = list(shown.keys)
        elif state.view == "ranges" and self._sweep:
            titled, keys = self._sweep.samples, list(self._sweep.keys)
        rows = "".join(
            f"    ({title!r}, {python_source(own.measure)}, "
            f"{None if own.form == RAW else own.form!r}),\n"
            for title, own in titled
        )
        return (
            f"from explorer import {'formula, ' if 'formula(' in rows else ''}prove\n\n"
            f"measures = [\n{rows}]\n"
            "for title, measure, form in measures:\n"
            f"    for name in {keys}:\n"
            "        verdict = prove(name, measure, form)\n"
            '        print(title, name, verdict.status, *verdict.counterexample, sep="\\t")\n'
        )
