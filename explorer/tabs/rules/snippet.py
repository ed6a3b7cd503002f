"""Python that prints the tab's counts and its grid, with public names alone."""

from explorer.core.curve.thresholds import Thresholds
from explorer.core.formulas.catalogue import python_source
from explorer.core.measures.normalization import RAW
from explorer.data.rules.verdicts import VERDICTS
from explorer.tabs.rules.selection import JudgedRules
from explorer.tabs.rules.state import VERDICT_FILTERS, RulesState

_SORTED_BY = {"rule": '["antecedent", "consequent"]', "chi2": '"chi2_low"'}
_P_VALUES = {
    "auto": "np.where(table.chi2_is_reliable, table.p_value, table.fisher_p())",
    "chi2": "table.p_value",
    "fisher": "table.fisher_p()",
    "fisher_greater": 'table.fisher_p("greater")',
}
_TABLE = 'table = Table(**{cell: known[cell].to_numpy("int64") for cell in "abcd"})'
_VARIANTS = f"""\
known = rules.dropna(subset="a")  # a rounded rule has no one table
{_TABLE}
not_conclusion, _, neither = negated_variants(table)
negative = known.lift < 1
rules = known.assign(
    antecedent=known.antecedent.where(negative, "not (" + known.antecedent + ")"),
    consequent="not (" + known.consequent + ")",
    verdict=known.verdict.str.removesuffix(", negative"),
)
for name in "a", "b", "c", "d", "support", "confidence", "lift":
    first, second = (getattr(variant.table, name) for variant in (not_conclusion, neither))
    rules[name] = np.where(negative, first, second)
rules = rules[(rules.chi2 > 0) & (negative | neither.overlooked)]"""


def python_lines(
    judged: JudgedRules, read_rules: str, read_transactions: str, thresholds: Thresholds | None
) -> str:
    """The two calls are empty where there is no such file. ``thresholds`` are for mining."""
    state = judged.state
    lines = [read_transactions] if read_transactions else []
    if limits := thresholds or (judged.sieved and judged.sieved.thresholds):
        lines.append(
            f"limits = dict(min_support={limits.min_count}, "
            f"min_confidence={limits.min_confidence!r}, "
            f"min_lift={limits.min_lift!r}, max_length={limits.max_length})"
        )
    if judged.sieved:
        lines += _sieving(state, read_rules, bool(read_transactions))
    else:
        lines += _testing(state, read_rules or "data.rules(**limits)")
    lines += [*_filtering(state), *_measuring(state), "print(rules.to_string())"]
    body = "\n".join(lines)
    return f"{_imports(body)}\n\n{body}\n"


def _imports(body: str) -> str:
    lines = []
    if "np.where(" in body:
        lines.append("import numpy as np")
    for module, names in {
        "explorer": ("Table", "confirmation", "formula", "negated_variants"),
        "explorer.data": ("judge", "read_rules", "sieve_rules"),
    }.items():
        if used := [name for name in names if f"{name}(" in body]:
            lines.append(f"from {module} import {', '.join(used)}")
    return "\n".join(lines)


def _testing(state: RulesState, rules: str) -> list[str]:
    lines = [
        f"rules = {rules}",
        f'rules = judge(rules, alpha={state.alpha!r}, correction="{state.correction}", '
        f'tests={state.tests}, test="{state.test_in_use}")',
    ]
    lines.append("print(rules.verdict.value_counts())")
    if state.variants:
        lines.append(_VARIANTS)
    if codes := VERDICT_FILTERS[state.show][1]:
        lines.append(f"rules = rules[rules.verdict.isin({[VERDICTS[code] for code in codes]})]")
    return lines


def _sieving(state: RulesState, read_rules: str, has_data: bool) -> list[str]:
    alpha = f"alpha={state.alpha!r}"
    rules = f"data.sieve(**limits, {alpha})"
    if read_rules:
        rules = (
            f"sieve_rules({read_rules}, {'data' if has_data else f'items={state.items}'}, {alpha})"
        )
    lines = [
        f"rules = {rules}",
        f"steps = {state.steps}",
        "left = rules[steps].fillna(True).astype(bool).cummin(axis=1)",
        'print("real:", len(rules), *left.sum())',
    ]
    if has_data:
        lines += [
            f"shuffled = data.shuffled(seed=0).sieve(**limits, {alpha})",
            'print("shuffled:", len(shuffled), *shuffled[steps].cummin(axis=1).sum())',
        ]
    if state.outcome in state.steps:
        position = state.steps.index(state.outcome)
        lines.append(f"rules = rules[left.sum(axis=1) == {position}]")
    elif state.outcome != "all":
        kept = {"kept": "left.all(axis=1)", "dropped": "~left.all(axis=1)"}
        lines.append(f"rules = rules[{kept.get(state.outcome, ':0')}]")
    return lines


def _filtering(state: RulesState) -> list[str]:
    lines = []
    if state.search:
        lines += [
            'text = (rules.antecedent + "\\n" + rules.consequent).str.casefold()',
            f"rules = rules[text.str.contains({state.search.casefold()!r}, regex=False)]",
        ]
    for name, least in state.least_values.items():
        lines.append(f"rules = rules[rules.{name}.round(12) >= {least!r}]")
    if state.sieves and state.outcome == "kept":
        lines += [
            "# A rule and its reverse are one finding.",
            'rules = rules.sort_values("confidence", ascending=False, kind="stable")',
            'sides = rules[["antecedent", "consequent"]].to_numpy()',
            'rules = rules.assign(pair=list(map(frozenset, sides))).drop_duplicates("pair")',
            'rules = rules.drop(columns="pair").sort_index()',
        ]
    return lines


def _measuring(state: RulesState) -> list[str]:
    measure_form, (column, descending) = state.measure_form, state.order
    arguments = python_source(measure_form.measure)
    if measure_form.form != RAW:
        arguments += f', "{measure_form.form}"'
    lines = [
        'known = rules.dropna(subset="a")',
        _TABLE,
        f"measure = confirmation(table, {arguments})",
        f"p = {_P_VALUES['fisher_greater' if state.sieves else state.test_in_use]}",
        "added = known[[]].assign(measure=measure, p=p)",
        'added["confidence_low"], added["confidence_high"] = table.confidence_interval',
        'added["lift_low"], added["lift_high"] = table.lift_interval',
        "rules = rules.join(added)",
    ]
    if column == "row":
        return [*lines, "rules = rules[::-1]"] if descending else lines
    by = _SORTED_BY.get(column, f'"{column}"')
    return [*lines, f'rules = rules.sort_values({by}, ascending={not descending}, kind="stable")']
