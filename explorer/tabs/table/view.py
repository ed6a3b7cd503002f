"""The Table tab: one 2×2 table under every measure and normalization."""

from explorer.charts.exportables import Exportable, Figure, Sheet
from explorer.charts.marks import Chart
from explorer.charts.mathtext import Math, literal
from explorer.core.formulas.catalogue import LATER, RIVALS, TYPED, Z, python_source
from explorer.core.formulas.definition import Measure
from explorer.core.lazy import lazy
from explorer.core.measures.normalization import FORMS, NORMALIZATIONS, MeasureForm
from explorer.core.negation import negated
from explorer.core.properties.definitions import entailment
from explorer.core.tables.significance import MIN_EXPECTED
from explorer.core.tables.table import cells_of
from explorer.tabs.base import View
from explorer.tabs.chooser import chooser
from explorer.tabs.compare.card import ComparisonCard, released_comparison
from explorer.tabs.compare.state import compare_link
from explorer.tabs.curve.state import CurveState
from explorer.tabs.measure_choice import EXAMPLE_FORMULA, cells_text, definitions
from explorer.tabs.property_verdicts import PRINTED_KEY
from explorer.tabs.space.state import space_link
from explorer.tabs.table import browser_formulas, filling, sheets
from explorer.tabs.table.evidence import evidence, named_variants
from explorer.tabs.table.figures import measure_chart, mosaic
from explorer.tabs.table.grid import GridRow, families, grid_row
from explorer.tabs.table.presets import preset_links
from explorer.tabs.table.state import TableState
from explorer.tabs.table.working import working


class TableView(View[TableState]):
    state_type = TableState

    @lazy
    def measures(self) -> list[Measure]:
        state = self.state
        measures = [*RIVALS, Z]
        if state.later:
            measures += [state.measure_of(measure.key) for measure in LATER]
        if state.formula != EXAMPLE_FORMULA:  # a typed formula keeps its row when not chosen
            measures.append(state.measure_of(TYPED))
        by_key = {measure.key: measure for measure in (*measures, state.measure_form.measure)}
        return list(by_key.values())

    @lazy
    def rows(self) -> list[GridRow]:
        chosen = self.state.measure_form
        return [grid_row(measure, chosen, self.work) for measure in self.measures]

    @property
    def defined(self) -> Math:
        """A sentence that gives the typed formula and all parameters, if there are any."""
        return definitions(map(MeasureForm, self.measures))

    def content(self) -> dict[str, object]:
        state, table = self.state, self.state.table
        premise, conclusion = state.names
        (chosen,) = (
            row.cells[state.normalization] for row in self.rows if row.measure.key == state.measure
        )
        name = f"{premise} ⇒ {conclusion}" if state.premise or state.conclusion else ""
        return {
            "names": [premise, negated(premise), conclusion, negated(conclusion)],
            "served": filling.FilledTable(table).params,
            "rows": self.rows,
            "defined": self.defined,
            "normalizations": NORMALIZATIONS,
            "families": families().values(),
            "extremes": browser_formulas.EXTREMES,
            "trees": browser_formulas.TREES,
            "least_expected": MIN_EXPECTED,
            "working": working(chosen, table),
            "evidence": None if entailment(table) is None else evidence(table),
            "variants": named_variants(table, premise, conclusion),
            "rounded": filling.rounded(table),
            "fillings": filling.from_rule(state.n, state.support, state.confidence, state.lift),
            "chooser": chooser(state),
            "comparison": self._comparison(),
            "presets": preset_links(state.fractions, state.later, state.families, state.chart),
            "curve_link": self._curve_link(),
            "space_link": space_link(table, state.measure_form),
            "compare_link": compare_link(table, names=[name]),
        }

    def _comparison(self) -> ComparisonCard | None:
        state = self.state
        if not (state.compare or state.breaks):
            return None
        return released_comparison(
            state.tables, state.measure_form, state.breaks, state.fractions, state.later
        )

    def _curve_link(self) -> str:
        """The link to the table's curve. Empty at lift 0 or 1, or if n is not whole."""
        state, table = self.state, self.state.table
        if entailment(table) in (None, -1) or not table.chi2 or table.n % 1:
            return ""
        return CurveState(
            int(table.n),
            table.chi2,
            table.lift,
            conf=table.confidence,
            premise=state.premise,
            conclusion=state.conclusion,
        ).link

    def plots(self) -> list[Chart]:
        return [measure_chart(self.state.table)] if self.state.chart else []

    def exportables(self) -> dict[str, Exportable]:
        state, tables = self.state, self.state.tables
        counts = [f"$(a, b, c, d) = ({cells_text(table)})$" for table in tables]
        subject = f"the rule {' ⇒ '.join(map(literal, state.names))}, with {counts[0]}"
        if state.compare:
            subject += f" in the first table and {counts[1]} in the second"
        titles = [f"The {which} table" if state.compare else "" for which in sheets.ORDINALS]
        panels = list(zip(tables, titles, strict=False))
        measures = f"Confirmation measures of {subject}, raw and under four normalizations."
        return {
            "chart": Figure(
                "The chart of measures",
                Math(measures),
                lambda: [measure_chart(table, title) for table, title in panels],
            ),
            "mosaic": Figure(
                "The mosaic",
                Math(
                    f"Mosaic of {subject}. Area is count. Under independence both rows would split "
                    "at the dashed line."
                ),
                lambda: [mosaic(table, state.names, title) for table, title in panels],
            ),
            "grid": Sheet(
                "The measure grid",
                Math(measures + self.defined),
                lambda: sheets.grid_columns(self.rows, tables, state.fractions),
                lambda: sheets.grid_data(self.rows, tables, state.fractions),
            ),
            "counts": Sheet(
                "The 2×2 table",
                Math(f"Counts for {subject}."),
                lambda: sheets.count_columns(tables, *state.names),
            ),
            "ex1": Sheet(
                "The Ex₁ verdicts",
                Math(
                    f"Whether each measure has property $Ex₁$. {PRINTED_KEY} A star marks a "
                    "verdict that differs from Theorem 1 of Greco et al. (2010), because the "
                    f"measure ties with entailment or refutation.{self.defined}"
                ),
                lambda: sheets.ex1_columns(self.rows),
            ),
        }

    def python(self) -> str:
        measures = ", ".join(map(python_source, self.measures))
        tables = ", ".join(
            "Table(a={!r}, b={!r}, c={!r}, d={!r})".format(*cells_of(table))
            for table in self.state.tables
        )
        names = "Table, confirmation, formula" if "formula(" in measures else "Table, confirmation"
        return (
            ("from fractions import Fraction\n" if "Fraction" in tables else "")
            + f"from explorer import {names}\n\n"
            f"measures = [{measures}]\n"
            f"forms = {[None, *list(FORMS)[1:]]}\n"
            f"for table in [{tables}]:\n"
            "    for measure in measures:\n"
            "        values = [confirmation(table, measure, form) for form in forms]\n"
            '        print(getattr(measure, "name", measure), *values)  # nan also for ±∞\n'
            "    print(table.support, table.confidence, table.lift, table.chi2, table.p_value)\n"
            "    print(table.confidence_interval, table.lift_interval, table.fisher_p())\n"
        )
