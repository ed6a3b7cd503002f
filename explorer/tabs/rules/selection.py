"""The rules that the filters keep, in the order of the grid."""

from dataclasses import dataclass

import numpy as np

from explorer.core.curve.thresholds import SLACK
from explorer.core.formulas.floating import Floats, Ints
from explorer.core.lazy import lazy
from explorer.core.tables.recovery import Bounds
from explorer.core.tables.table import cells_of
from explorer.data.mining.sieving import SievedRules
from explorer.data.rules.recovered import BASIC_MEASURES, RecoveredRules
from explorer.data.rules.verdicts import RuleVerdicts, decide_verdicts
from explorer.tabs.rules.loading import RuleOrigin, p_values, recovered_rules, sieved_rules
from explorer.tabs.rules.state import VERDICT_FILTERS, RulesState
from explorer.tabs.work import DataFile

MEASURED = (*BASIC_MEASURES, "measure")


@dataclass(frozen=True)
class Selection:
    ordered: Ints
    reverse: Ints | None  # on a shortlist, the row of the reverse that each rule stands for, or −1


@dataclass(frozen=True)
class JudgedRules:
    """Rules with their p-values: from the link's test, or from the sieve if ``sieved`` is set."""

    rules: RecoveredRules
    state: RulesState
    p: Bounds
    sieved: SievedRules | None = None

    @lazy
    def verdicts(self) -> RuleVerdicts:
        rules, state = self.rules, self.state
        negative = rules.negative & (not state.variants)
        unfit = rules.fit.tables == 0
        return decide_verdicts(self.p, negative, unfit, state.alpha, state.correction, state.tests)

    @lazy
    def failures(self) -> Ints:
        """The position in ``state.steps`` of the step that drops each rule, or −1."""
        assert self.sieved
        return self.sieved.first_failures(self.state.steps)

    def values(self, name: str, rows: Ints, variant: bool) -> Floats:
        if name != "measure":
            return self.rules.basic(name, rows, variant)
        measure_form = self.state.measure_form
        return self.rules.estimate(
            lambda t: measure_form.extended_values(cells_of(t)), rows, variant
        )

    def select(self) -> Selection:
        rows, reverse = self._filtered(), None
        if self.sieved and self.state.outcome == "kept":
            rows, reverse = self.rules.findings(rows)
        column, descending = self.state.order
        key = self._sort_key(column, rows)
        return Selection(rows[np.argsort(-key if descending else key, kind="stable")], reverse)

    def _filtered(self) -> Ints:
        rules, state = self.rules, self.state
        keep = rules.has_variant.copy() if state.shows_variants else np.ones(len(rules), bool)
        if not self.sieved:
            if codes := VERDICT_FILTERS[state.show][1]:
                keep &= np.isin(self.verdicts.codes, codes)
        elif state.outcome in ("kept", "dropped"):
            keep &= (self.failures < 0) == (state.outcome == "kept")
        elif state.outcome != "all":
            steps = state.steps
            keep &= state.outcome in steps and self.failures == steps.index(state.outcome)
        if wanted := state.search.casefold():
            found = np.array([wanted in name.casefold() for name in rules.names], bool)
            keep &= found[rules.antecedent] | found[rules.consequent]
        rows = np.flatnonzero(keep)
        for name, least in state.least_values.items():
            rows = rows[self.values(name, rows, state.shows_variants) >= least * (1 - SLACK)]
        return rows

    def _sort_key(self, column: str, rows: Ints) -> Floats | Ints:
        rules = self.rules
        if column in MEASURED:
            return self.values(column, rows, self.state.shows_variants)
        if column == "rule":
            rank = np.argsort(sorted(range(len(rules.names)), key=rules.names.__getitem__))
            return rank[rules.antecedent[rows]] * len(rank) + rank[rules.consequent[rows]]
        return {"p": self.p.high[rows], "chi2": rules.fit.chi2.low[rows]}.get(column, rows)


def select_rules(
    file: DataFile, origin: RuleOrigin, state: RulesState, transactions: DataFile | None
) -> Selection:
    """The job for a list that is too long to filter and sort within a request."""
    rules = file.derived(recovered_rules, origin)
    if not state.sieves:
        return JudgedRules(rules, state, file.derived(p_values, origin, state.test_in_use)).select()
    sieved = file.derived(sieved_rules, origin, state.alpha, state.items, transactions)
    return JudgedRules(rules, state, sieved.p, sieved).select()
