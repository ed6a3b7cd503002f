"""The words for a test, a filter, a step of the sieve and a rule's outcome."""

from explorer.charts.mathtext import Math, literal
from explorer.charts.numbers import counted, number
from explorer.core.curve.thresholds import Thresholds
from explorer.core.tables.significance import CORRECTIONS
from explorer.data.rules.itemsets import JOINER
from explorer.tabs.rules.selection import JudgedRules
from explorer.tabs.rules.state import OUTCOMES, STEP_NAMES, VERDICT_FILTERS, RulesState

STEP_SENTENCES = {
    "improves": "Its confidence beats every rule with only part of its premise, or none.",
    "significant": "Too strong for chance, given all the rules that could have been tried.",
    "productive": "Each item of its premise raises the confidence significantly.",
    "beyond_size": "It holds among like baskets, and not just because large ones hold more.",
}
_TESTS = {
    "auto": "$χ²$ test, or Fisher's two-sided test where an expected count is 5 or less",
    "chi2": "$χ²$ test",
    "fisher": "Fisher's two-sided test",
    "fisher_greater": "Fisher's one-sided test for lift above 1",
}


def rule_name(premise: str, conclusion: str) -> str:
    return f"{premise or '(always)'} ⇒ {conclusion}"


def test_in_use(judged: JudgedRules) -> Math:
    state, alpha = judged.state, f"$α = {number(judged.state.alpha)}$"
    if state.avoids:
        return Math(f"{alpha}, divided among all pairs of items (one-sided, among like baskets)")
    if judged.sieved:
        return Math(
            f"{alpha}, divided among all rules that could have been tried with "
            f"${number(judged.sieved.item_count)}$ items (one-sided, at Webb's layered levels)"
        )
    correction = CORRECTIONS[state.correction]
    if state.correction != "none":
        correction += f" correction for ${number(judged.verdicts.tests)}$ tests"
    return Math(f"{alpha} with {correction} ({_TESTS[state.test_in_use]})")


def mined_at(thresholds: Thresholds) -> str:
    limits = [f"count $≥ {number(thresholds.min_count)}$"]
    for name, least in ("confidence", thresholds.min_confidence), ("lift", thresholds.min_lift):
        if least:
            limits.append(f"{name} $≥ {number(least)}$")
    return f"{', '.join(limits)} and at most {thresholds.max_length} items"


def filters_in_use(state: RulesState) -> list[str]:
    """The filters in words, for a caption. Mathematics is between dollar signs."""
    filters = []
    if state.lists_findings and state.family:
        filters.append(f"in the family of “{literal(state.family)}”")
    if state.sieves and not state.lists_findings and state.outcome != "all":
        filters.append(OUTCOMES[state.outcome])
    if not state.sieves and state.show != "all":
        filters.append(f"verdict “{VERDICT_FILTERS[state.show][0]}”")
    if state.search:
        filters.append(f"containing “{literal(state.search)}”")
    return filters + [f"{name} $≥ {number(x)}$" for name, x in state.least_values.items()]


def steps_in_use(judged: JudgedRules) -> str:
    """For a caption: the steps that were off, not possible, or not settled for some rules."""
    if not judged.sieved:
        return ""
    said = []
    for step, name in STEP_NAMES.items():
        unsettled = int((judged.sieve.unsettled[step] & (judged.failures < 0)).sum())
        if step not in judged.state.steps:
            said.append(f"“{name}” is switched off.")
        elif why := why_not_done(judged, step):
            said.append(f"“{name}”: {why[0].lower()}{why[1:]}")
        elif unsettled:
            said.append(f"“{name}” could not be checked for {counted(unsettled, 'kept rule')}.")
    return " ".join(said)


def why_not_done(judged: JudgedRules, step: str) -> str:
    if step != "beyond_size" or not judged.sieved:
        return ""
    if not judged.sieved.thresholds:
        return "Not done, as it needs the transactions."
    if not judged.sieve.size_applies:
        return "Not needed, as these baskets are all about one size."
    return ""


def open_steps(judged: JudgedRules, row: int) -> list[str]:
    """The steps that were tried for a rule, but that the list's own counts could not settle."""
    tried = [step for step in judged.state.steps if not why_not_done(judged, step)]
    return [step for step in tried if judged.sieve.unsettled[step][row]]


def outcome(judged: JudgedRules, row: int) -> str:
    """Why the sieve dropped a rule, or what it left open about one that it kept."""
    if not judged.sieved:
        return "they avoid each other"
    rules, sieve, steps = judged.rules, judged.sieve, judged.state.steps
    if not rules.fit.tables[row]:
        return "fits no table"
    if judged.failures[row] < 0:
        unsettled = open_steps(judged, row)
        return f"kept; not checked: {', '.join(unsettled)}" if unsettled else "kept"
    step, conclusion = steps[judged.failures[row]], rules.names[rules.consequent[row]]
    if step == "beyond_size":
        return "could be chance among like baskets"
    rival = JOINER.join(sieve.rival(row, step)[0]) if step in sieve.rivals else ""
    if step == "improves":
        return f"no better than {rule_name(rival, conclusion)}" if rival else "lift is not above 1"
    if rival:
        return f"not significantly better than {rule_name(rival, conclusion)}"
    return f"could be chance: p is above {number(sieve.level[row], 2)}"
