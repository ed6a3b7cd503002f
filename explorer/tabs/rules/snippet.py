"""Python that gives the tab's list, with public names alone."""

from explorer.data.mining.sieve import STEPS
from explorer.tabs.files.baskets import reading_code
from explorer.tabs.files.focus import focus_arguments
from explorer.tabs.rules.results import RuleResults
from explorer.tabs.rules.selection import JudgedRules


def python_lines(results: RuleResults, judged: JudgedRules) -> str:
    """The list comes without the page's search, filters and order, which pandas does better."""
    state, lines, functions = judged.state, [], []
    if results.data_file and results.reading and (results.added or not results.list_file):
        lines.append(reading_code(results.data_file, results.reading, state.is_example).strip())
    if results.list_file:
        functions.append("read_rules")
        rules = f"read_rules({_list_arguments(results)})"
    elif limits := results.thresholds:
        rules = "data.rules(**limits)"
        lines.append(
            f"limits = dict(min_support={limits.min_count}, "
            f"min_confidence={limits.min_confidence!r}, min_lift={limits.min_lift!r}, "
            f"max_length={limits.max_length}{focus_arguments(state.focus)})"
        )
    alpha = f"alpha={state.alpha!r}"
    if not state.sieves:
        functions.insert(0, "judge")
        lines += [
            f'rules = judge({rules}, {alpha}, correction="{state.correction}", '
            f'tests={state.tests}, test="{state.test_in_use}")',
            "print(rules.verdict.value_counts())",
        ]
    elif results.list_file:
        functions.append("sieve_rules")
        given = "data" if results.added else f"items={state.items}"
        lines += [f"rules = sieve_rules({rules}, {given}, {alpha})", *_passing(judged)]
    elif state.avoids or (state.lists_findings and state.steps == list(STEPS)):
        lines += [
            f'limits.update({alpha}, correction="{judged.correction}", negative={state.avoids})',
            "rules = data.findings(**limits)",
        ]
    else:
        lines += [f"rules = data.sieve(**limits, {alpha})", *_passing(judged)]
    imports = [f"from explorer.data import {', '.join(functions)}"] if functions else []
    return "\n".join([*imports, *lines, "print(rules.to_string())\n"])


def _list_arguments(results: RuleResults) -> str:
    assert results.origin and results.listed
    sheet, encoding, *headings = results.origin.list_choices
    sheet = sheet is not None and results.listed.sheet
    given = {"n": results.origin.n, "sheet": sheet, "encoding": encoding, "columns": dict(headings)}
    return ", ".join([repr(results.file.name), *(f"{k}={x!r}" for k, x in given.items() if x)])


def _passing(judged: JudgedRules) -> list[str]:
    if not judged.state.lists_findings:
        return []
    return [
        "# The rules behind the strict findings. A set of items may have several.",
        f"rules = rules[rules[{judged.state.steps}].fillna(True).all(axis=1)]",
    ]
