"""The thresholds tab: how many rules a miner will return, and what its thresholds keep and miss."""

from functools import partial
from typing import ClassVar
from urllib.parse import parse_qsl, urlencode

from explorer.charts.exportables import Exportable
from explorer.charts.marks import Chart
from explorer.core.curve.thresholds import Thresholds, reliable_count
from explorer.core.errors import InputError
from explorer.core.lazy import lazy
from explorer.data.mining.miners import MINERS
from explorer.tabs.base import View
from explorer.tabs.files.chooser import file_chooser
from explorer.tabs.files.examples import EXAMPLES
from explorer.tabs.files.reading import READING_PARAMETERS
from explorer.tabs.files.source import MISSING_FILE, data_file
from explorer.tabs.scatter import thinning_note
from explorer.tabs.table.state import table_link
from explorer.tabs.thresholds import sentences
from explorer.tabs.thresholds.exports import forecast_exports, pair_exports
from explorer.tabs.thresholds.pictures import forecast_chart, plane_chart
from explorer.tabs.thresholds.results import PlannedRun
from explorer.tabs.thresholds.snippets import library_snippet, miner_snippets
from explorer.tabs.thresholds.state import VIEWS, WITH_NEW_DATA, ThresholdsState


def _opening(example: str) -> str:
    return f"{WITH_NEW_DATA}&max_length=3&min_support={EXAMPLES[example].least_count}"


class ThresholdsView(View[ThresholdsState]):
    title = "Thresholds"
    state_type = ThresholdsState
    graphs: ClassVar = {"thresholds-plot": "The rules that the thresholds keep"}
    start = f"example=shop&{_opening('shop')}"

    def _planned_run(self, may_ask: bool) -> PlannedRun:
        return PlannedRun(self.state, data_file(self.state, self.upload), self.work, may_ask)

    @lazy
    def _shown(self) -> PlannedRun:
        return self._planned_run(may_ask=True)

    def _shows_forecast(self, run: PlannedRun) -> bool:
        return bool(run.file) and self.state.view == "forecast"

    def content(self) -> dict[str, object]:
        state, run = self.state, self._shown
        data, thresholds, outlook = run.data, run.thresholds, run.outlook
        shows_forecast = self._shows_forecast(run)
        shuffled = run.shuffled if shows_forecast else None
        pairs = run.pairs
        is_attribute_table = bool(data and data.item_columns is not None)
        bound = *READING_PARAMETERS, "tests", "min_support", "about"
        length = "&max_length=4" if state.max_length == 2 else ""
        examples = {key: _opening(key) for key in EXAMPLES}
        return {
            "chooser": file_chooser(self, bound, examples=examples, opens=WITH_NEW_DATA + length),
            "file_reading": run.reading,
            "has_file": bool(run.file),
            "has_results": bool(data or not run.file),
            "has_data": bool(data),
            "views": VIEWS,
            "shows_forecast": shows_forecast,
            "problems": run.problems,
            "n": run.n,
            "count": thresholds.min_count if thresholds else None,
            "tests": run.tests,
            "possible_tests": run.possible_tests,
            "plan": run.plan,
            "plan_problem": run.plan_problem,
            "reliable_count": reliable_count(state.min_lift),
            "miners": MINERS,
            "miner": run.miner,
            "outlook": outlook,
            "shuffled": shuffled,
            "top_item": data and (data.items[data.counts.argmax()], int(data.counts.max())),
            "pairs": pairs,
            "group_names": sentences.group_names(state.only_wanted),
            "thinning": thinning_note(pairs.sizes if pairs else []),
            "rules_link": thresholds and self._rules_link(thresholds),
            "snippets": thresholds and miner_snippets(run.n, thresholds, is_attribute_table),
            "words": sentences,
            "table_link": table_link,
        }

    def _rules_link(self, thresholds: Thresholds) -> str:
        state = self.state
        source = {"transactions": state.upload} if self.upload else {"example": state.example}
        shared = *READING_PARAMETERS, "alpha", "min_confidence", "min_lift"
        settings = {name: text for name, text in parse_qsl(state.query, True) if name in shared}
        limits = {"min_count": thresholds.min_count, "max_length": state.max_length}
        return f"rules?{urlencode(source | settings | limits, safe=',')}"

    def _forecast_chart(self, run: PlannedRun) -> Chart:
        thresholds, outlook = run.thresholds, run.outlook
        chosen = (thresholds.min_count, outlook.returned) if thresholds and outlook else None
        guarantee = run.plan.count if run.plan else None
        real, shuffled = run.sweep(shuffled=False), run.sweep(shuffled=True)
        if chosen and shuffled and run.shuffled:
            shuffled = shuffled | {chosen[0]: run.shuffled}
        return forecast_chart(real, shuffled, chosen, guarantee, run.n)

    def _plane_chart(self, run: PlannedRun, thresholds: Thresholds) -> Chart:
        samples = run.pairs.samples if run.pairs else []
        groups = list(zip(sentences.group_names(self.state.only_wanted), samples, strict=False))
        return plane_chart(run.n, thresholds, run.plan, groups)

    def plots(self) -> list[Chart]:
        run = self._shown
        if run.file and not run.data:
            return []
        if self._shows_forecast(run):
            return [self._forecast_chart(run)]
        return [self._plane_chart(run, run.thresholds)] if run.thresholds else []

    def exportables(self) -> dict[str, Exportable]:
        run = self._planned_run(may_ask=False)
        if self.state.upload and not run.file:
            raise InputError(MISSING_FILE)
        if not run.file and run.plan_problem:
            raise InputError(run.plan_problem)
        if (run.file and not run.data) or not run.thresholds:
            problem = run.reading.problem if run.reading else ""
            raise InputError(problem or " ".join(run.problems.values()) or "Nothing is ready.")
        plane = partial(self._plane_chart, run, run.thresholds)
        parts = pair_exports(run, run.thresholds, plane)
        if self._shows_forecast(run):
            return forecast_exports(run, partial(self._forecast_chart, run)) | parts
        if run.problems:
            raise InputError(" ".join(run.problems.values()))
        return parts

    def python(self) -> str:
        return library_snippet(self._planned_run(may_ask=False))
