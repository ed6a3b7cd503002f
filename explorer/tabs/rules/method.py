"""How the findings were found, for the end of the page and for the captions."""

from explorer.charts.mathtext import Math, literal
from explorer.charts.numbers import number
from explorer.tabs.files.focus import focus_in_words
from explorer.tabs.rules import sentences
from explorer.tabs.rules.findings import case_noun, compares_alike, group_noun
from explorer.tabs.rules.results import RuleResults
from explorer.tabs.rules.selection import JudgedRules


def source(results: RuleResults, judged: JudgedRules) -> str:
    """The data and the thresholds, as part of a caption."""
    said = f"$n = {number(judged.rules.n)}$ transactions"
    if results.list_file or not (thresholds := results.thresholds):
        return said
    if judged.state.avoids:
        said += f", among the pairs with an expected count $≥ {number(thresholds.min_count)}$"
    else:
        said += f" with {sentences.mined_at(thresholds)}"
    return ", ".join([said, *focus_in_words(judged.state.focus)])


def method(results: RuleResults, judged: JudgedRules) -> list[Math]:
    state, data = judged.state, results.data
    said = [f"The rules come from {source(results, judged)}."]
    if data and data.unknown_note:
        said[0] += f" {literal(data.unknown_note)}"
    said.append(_comparison(results, judged))
    tests = f"Tests are at {sentences.test_in_use(judged)}. {sentences.steps_in_use(judged)}"
    if judged.correction == "bh":
        tests += (
            " Likely findings pass only Benjamini and Hochberg's more lenient rule, which lets "
            f"about ${number(100 * state.alpha)}$% of all findings be chance."
        )
    said.append(tests)
    if not state.avoids:
        said.append("One set of items is one finding. Counts cannot tell which item is the cause.")
    if results.shuffled:
        said.append(
            "As a check, the items were dealt out at random, once, keeping each basket's size and "
            f"each item's count{' in each group' if data and data.within else ''}. "
            f"Findings in that shuffle: {number(len(results.shuffled.findings))}."
        )
        if results.list_file:
            said[-1] += " Its rules have one-item conclusions, and meet the list's lowest values."
    elif results.not_shuffled:
        said.append(f"There is no shuffle to compare with. {literal(results.not_shuffled)}")
    return [Math(" ".join(paragraph.split())) for paragraph in said]


def _comparison(results: RuleResults, judged: JudgedRules) -> str:
    """What the expected count is, and which causes it does not allow for."""
    data = results.data
    alike = ["hold as many other items"] if data and data.sizes_vary else []
    if data and data.within:
        alike.append(f"belong to the same one of {data.group_count:,} {literal(group_noun(data))}")
    said = "The expected count is what chance would give"
    if compares_alike(judged, data):
        said += f" among like {case_noun(data)}: those that {' and '.join(alike)}"
    said += "." if judged.state.avoids else ". A longer premise is held against its shorter parts."
    if data and data.within and compares_alike(judged, data):
        return f"{said} Other common causes were not ruled out."
    return f"{said} A common cause, such as the day, the store or the customer, was not ruled out."
