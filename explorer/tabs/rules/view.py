"""The rules tab: which of a miner's rules are significant, and which are worth showing."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.charts.exportables import Exportable, Figure, Sheet
from explorer.charts.marks import Chart
from explorer.charts.mathtext import Math
from explorer.charts.numbers import number
from explorer.core.curve.thresholds import tests_up_to
from explorer.core.errors import InputError
from explorer.core.lazy import lazy
from explorer.core.measures.agreement import Agreement
from explorer.core.tables.intervals import CONFIDENCE_METHOD, LIFT_METHOD
from explorer.data.rules.verdicts import VERDICTS
from explorer.tabs.base import View
from explorer.tabs.chooser import chooser
from explorer.tabs.compare.state import compare_link
from explorer.tabs.files.baskets import reading_code
from explorer.tabs.files.chooser import file_chooser
from explorer.tabs.files.examples import EXAMPLES
from explorer.tabs.files.reading_state import READING_PARAMETERS
from explorer.tabs.files.source import MISSING_FILE
from explorer.tabs.measure_choice import definitions, label
from explorer.tabs.rules import loading, sentences
from explorer.tabs.rules.funnel import funnel_chart, funnel_columns, funnel_steps, widest
from explorer.tabs.rules.grid import PAGE, RuleRow, rule_rows
from explorer.tabs.rules.plane import plane_chart, plane_note
from explorer.tabs.rules.results import RuleResults
from explorer.tabs.rules.selection import JudgedRules, Selection
from explorer.tabs.rules.sheets import rule_sheet
from explorer.tabs.rules.snippet import python_lines
from explorer.tabs.rules.state import SORTS, VIEWS, RulesState

_OF_ONE_FILE = (
    *("n", "tests", "items", "rules_sheet", "rules_encoding", "transactions", *READING_PARAMETERS),
    *("min_support", "min_count", "min_confidence", "min_lift", "max_length"),
    *("search", "show", "outcome", "variants", "rule", "page"),
)
_EXAMPLE_SETTINGS = {
    key: f"min_count={example.least_count}&max_length=3" for key, example in EXAMPLES.items()
}
_EXAMPLE_SETTINGS["shop"] += "&min_confidence=0.25&min_lift=1.5"
_SHOP = f"example=shop&{_EXAMPLE_SETTINGS['shop']}"


class RulesView(View[RulesState]):
    state_type = RulesState

    @lazy
    def results(self) -> RuleResults:
        return RuleResults(self.state, self.files, self.work)

    def content(self) -> dict[str, object]:
        state, results = self.state, self.results
        opens = "" if state.view else "view=shortlist"
        content: dict[str, Any] = {
            "rules_chooser": file_chooser(self, _OF_ONE_FILE, "upload", _EXAMPLE_SETTINGS, opens),
            "data_chooser": file_chooser(self, READING_PARAMETERS, "transactions", {}),
            "results": results,
            "shop_link": f"rules?{_SHOP}",
            "views": VIEWS,
            "summary": None,
        }
        if results.judged and results.selection:
            content["summary"] = self._summary(results.judged, results.selection)
            content |= self._grid(results.judged, results.selection)
        return content

    def _summary(self, judged: JudgedRules, selection: Selection) -> dict[str, object]:
        rules, listed = judged.rules, self.results.listed
        unfit = np.flatnonzero(rules.fit.tables == 0)
        summary: dict[str, object] = {
            "size": len(rules),
            "n": rules.n,
            "test": sentences.test_in_use(judged),
            "unfit": len(unfit),
            "problems": [listed.problem(row, rules.n) for row in unfit[:5].tolist() if listed],
        }
        if judged.sieved:
            funnel, kept = funnel_steps(judged, self.results.shuffled), judged.failures < 0
            last = [step for step in funnel if step.left is not None][-1]
            unsettled = [judged.sieved.unsettled[step] for step in sentences.checked_steps(judged)]
            return summary | {
                "unsettled": int((kept & np.any(unsettled, axis=0)).sum()),
                "funnel": funnel,
                "widest": widest(funnel),
                "last": last,
                "findings": len(rules.findings(np.flatnonzero(kept))[0]),
                "item_count": judged.sieved.item_count,
                "has_data": judged.sieved.thresholds is not None,
            }
        return summary | {
            "counts": dict(zip(VERDICTS, judged.verdicts.counts, strict=True)),
            "tests": judged.verdicts.tests,
            "testable": judged.verdicts.testable,
            "tried": self._rules_tried(),
            "overlooked": int(rules.overlooked.sum()),
            "thinning": plane_note(judged, selection.ordered),
        }

    def _rules_tried(self) -> int | None:
        origin, reading = self.results.origin, self.results.reading
        if not (origin and origin.thresholds and reading and reading.transactions):
            return None
        tried = tests_up_to(
            len(reading.transactions.items), origin.thresholds.max_length or 2, False
        )
        return min(tried, 10**50)

    def _grid(self, judged: JudgedRules, selection: Selection) -> dict[str, object]:
        state, rules, ordered = self.state, judged.rules, selection.ordered
        pages = max(1, math.ceil(len(ordered) / PAGE))
        with_rule = np.flatnonzero(ordered + 1 == state.rule) // PAGE + 1
        page = min(state.page or with_rule.max(initial=1), pages)
        shown = ordered[(page - 1) * PAGE :][:PAGE]
        rows = rule_rows(judged, shown, state.shows_variants, selection.reverse)
        headings = SORTS | {
            "measure": state.measure_form.name,
            "test": "Test",
            "verdict": "Verdict",
        }
        if state.sieves:
            del headings["chi2"], headings["test"]
            headings["verdict"] = "Outcome"
            if all(row.cells["verdict"] == "kept" for row in rows):
                del headings["verdict"]
        elif not state.variants and any(row.cells["variant"] for row in rows):
            headings["variant"] = "For higher lift"
        return {
            "rows": rows,
            "headings": headings,
            "shows_intervals": "verdict" not in headings,
            "sortable": [key for key in SORTS if key != "row" or not state.sieves],
            "listed_count": len(ordered),
            "page": page,
            "pages": pages,
            "is_rounded": bool((rules.fit.tables[shown] > 1).any()),
            "compare_link": self._compare_link([row for row in rows if row.tables]),
            "card": self._card(judged),
            "measure_chooser": chooser(state),
            "agreements": self._agreements() if state.nearest else None,
            "download": f"{state.query}&part={self._list_part}",
            "interval_methods": (CONFIDENCE_METHOD, LIFT_METHOD),
        }

    def _agreements(self) -> list[Agreement] | None:
        arguments = self.results.file, self.results.origin, self.state.measure_form
        return self.work.result("Ranking by every measure", loading.nearest_on_rules, *arguments)

    @property
    def _list_part(self) -> str:
        return "shortlist" if self.state.sieves and self.state.outcome == "kept" else "rules"

    def _compare_link(self, rows: list[RuleRow]) -> str:
        if not rows:
            return ""
        basic = [
            replace(self.state, measure=key, normalization="raw") for key in ("confidence", "lift")
        ]
        measure_forms = [state.measure_form for state in (*basic, self.state)]
        names = [row.name if row.tables == 1 else f"{row.name} (a typical table)" for row in rows]
        return compare_link(*(row.table for row in rows), names=names, measure_forms=measure_forms)

    def _card(self, judged: JudgedRules) -> dict[str, object] | None:
        """The chosen rule, and its higher-lift variant if it has one."""
        rules, listed = judged.rules, self.results.listed
        if not self.state.rule or self.state.rule > len(rules):
            return None
        row = np.array([self.state.rule - 1])
        (rule,) = rule_rows(judged, row, False)
        return {
            "rule": rule,
            "is_one_sided": self.state.sieves or self.state.test_in_use == "fisher_greater",
            "variants": rule_rows(judged, row[rules.has_variant[row]], True),
            "problem": listed.problem(row[0], rules.n) if listed and not rule.tables else "",
            "compare_link": self._compare_link([rule] if rule.tables else []),
        }

    def plots(self) -> list[Chart]:
        judged, selection = self.results.judged, self.results.selection
        if not judged or not selection or judged.sieved:
            return []
        return [plane_chart(judged, selection.ordered)]

    def _finished(self) -> tuple[JudgedRules, Selection]:
        results = self.results
        if results.judged and results.selection:
            return results.judged, results.selection
        if problem := results.problem or (results.reading and results.reading.problem):
            raise InputError(problem)
        if results.is_missing:
            raise InputError(MISSING_FILE)
        needed = "Give n, the number of transactions." if results.listed else "Choose a rule list."
        raise InputError(f"There are no tested rules to export yet. {needed}")

    def exportables(self) -> dict[str, Exportable]:
        judged, selection = self._finished()
        state, origin = self.state, self.results.origin
        size, shown = len(judged.rules), len(selection.ordered)
        mined = f"mined from $n = {number(judged.rules.n)}$ transactions"
        if origin and origin.thresholds:
            mined += f" with {sentences.mined_at(origin.thresholds)}"
        mined += f", at {sentences.test_in_use(judged)}."
        if judged.sieved:
            mined = f"{mined} {sentences.steps_in_use(judged)}".strip()
        what = "Higher-lift negated variants of the rules" if state.shows_variants else "Rules"
        caption = f"{what} {mined}"
        if filters := sentences.filters_in_use(state):
            caption += f" Shown are {number(shown)} of {number(size)}: {'; '.join(filters)}."
        if selection.reverse is not None:
            caption += " A rule and its reverse count as one, in the more confident direction."
        about_columns = ""
        if state.sort == "measure":
            about_columns += f" They are ranked by {label(state.measure_form)}."
        if judged.sieved:
            about_columns += (
                f" Intervals: {CONFIDENCE_METHOD} for confidence; for lift, {LIFT_METHOD}."
            )
        if (judged.rules.fit.tables[selection.ordered] > 1).any():
            about_columns += (
                " Ranges and $≈$ cover the tables that fit the miner's rounded numbers."
            )
        about_columns += definitions([state.measure_form])
        listing = Math(caption + about_columns), judged, selection
        if not judged.sieved:
            note = plane_note(judged, selection.ordered)
            return {
                "figure": Figure("The plot", Math(f"{caption} {note}".strip()), self.plots),
                "rules": rule_sheet("Every rule that passes the filters", *listing),
            }
        funnel = funnel_steps(judged, self.results.shuffled)
        left = f"Rules left after each step of the sieve, of those {mined}"
        if self.results.shuffled:
            left += " The shuffled data is one random deal that keeps basket sizes and item counts."
            if self.results.list_file:
                left += " Its rules have one-item conclusions, and meet the list's lowest values."
        title = "The shortlist" if state.outcome == "kept" else "The listed rules, with reasons"
        return {
            "funnel": Figure("The funnel", Math(left), lambda: [funnel_chart(funnel)]),
            self._list_part: rule_sheet(title, *listing),
            "steps": Sheet("The funnel's counts", Math(left), lambda: funnel_columns(funnel)),
        }

    def python(self) -> str:
        judged, _ = self._finished()
        results, read_rules, read_transactions = self.results, "", ""
        assert results.origin
        if results.list_file and results.listed:
            arguments = f"{results.list_file.name!r}, n={results.origin.n}"
            if results.origin.sheet is not None:
                arguments += f", sheet={results.listed.sheet!r}"
            if results.origin.encoding:
                arguments += f", encoding={results.origin.encoding!r}"
            read_rules = f"read_rules({arguments})"
        if results.data_file and results.reading and (results.added or not read_rules):
            is_example = not self.state.transactions
            read_transactions = reading_code(results.data_file, results.reading, is_example)
        return python_lines(judged, read_rules, read_transactions, results.origin.thresholds)
