"""The findings in words and numbers, as a picture, and as a table to send."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.charts.exportables import Column
from explorer.charts.marks import Axis, Chart, Line, Mark, Points
from explorer.charts.mathtext import formula
from explorer.charts.numbers import number, number_cell, p_value
from explorer.core.formulas.floating import Floats
from explorer.core.tables.intervals import confidence_interval
from explorer.data.mining.findings import Findings
from explorer.data.transactions.data_set import Transactions
from explorer.tabs.rules.selection import JudgedRules
from explorer.tabs.rules.sentences import open_steps, rule_name

MOST_DRAWN = 20
MANY = 12  # with more findings than this, their families are shown
# A column called "Date", "order_date" or "CustomerID" holds these. One called "weekday" does not.
_GROUP_COLUMN = re.compile(
    r"(?i)(order|invoice|sales?)?[ _]?"
    r"((?P<days>date|day)|(?P<customers>customer|client|member|user)|(?P<stores>store|shop|branch))"
    r"[ _]?(id|no|number|name)?"
)


class Wording(NamedTuple):
    name: str
    sentence: str
    excess: str


def _roughly(count: float) -> str:
    return number(round(count)) if count >= 3 else number(count, 2 if count >= 1 else 1)


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def case_noun(data: Transactions | None) -> str:
    return "cases" if data and data.item_columns is not None else "baskets"


def group_noun(data: Transactions) -> str:
    """What the groups of ``within`` are called, in the plural."""
    named = _listed(data.within)
    if match := _GROUP_COLUMN.fullmatch(named):
        return next(noun for noun, word in match.groupdict().items() if word)
    return f"values of {named}"


def compares_alike(judged: JudgedRules, data: Transactions | None) -> bool:
    """Whether the expected counts allow for basket size or for the groups."""
    is_on = judged.state.beyond_size or judged.state.avoids
    return bool(is_on and data and (data.sizes_vary or data.within))


def worded(judged: JudgedRules, found: Findings, data: Transactions | None) -> list[Wording]:
    """Some of the findings of ``judged``. A miner's list may come without its ``data``."""
    noun, alike = case_noun(data), compares_alike(judged, data)
    observed, _, rest, _ = np.rint(found.cells)
    strict, sides, result = found.strict, zip(*judged.rules.sides(found.rows), strict=True), []
    for i, (row, names) in enumerate(zip(found.rows.tolist(), sides, strict=True)):
        lead = "Only " if found.negative and observed[i] else ""
        others = f"like {noun}" if alike else "chance"
        if found.compared_with[i]:
            others += (
                f" {'with' if alike else 'among those with'} {_listed(found.compared_with[i])}"
            )
        sentence = (
            f"{lead if judged.rules.exact[row] else 'About '}{number(observed[i])} of "
            f"{number(observed[i] + rest[i])} {noun} with {_listed(found.premises[i])} had "
            f"{_listed(found.conclusions[i])}; {others} would give about "
            f"{_roughly(found.expected[i])}."
        )
        if found.groups is not None and data:
            sentence += (
                f" It rests on {found.groups[i]:,} of {data.group_count:,} {group_noun(data)}."
            )
        if not strict[i]:
            sentence += " Likely, not certain."
        if judged.sieved and open_steps(judged, row):
            sentence += " Not fully checked."
        name = " avoids ".join(names) if found.negative else rule_name(*names)
        excess = observed[i] - found.expected[i]
        result.append(
            Wording(name, sentence, f"{'+' if excess > 0 else '−'}{_roughly(abs(excess))}")
        )
    return result


def families(found: Findings) -> list[tuple[tuple[str, ...], int]]:
    """Where there are many findings: each family's items, and its number of findings if above 1."""
    sized = zip(found.families(), np.bincount(found.family).tolist(), strict=True)
    return [(items, size) for items, size in sized if size > 1 and len(found) > MANY]


def percentages(found: Findings) -> tuple[Floats, int]:
    """Of the baskets with each premise: the observed share, the expected, and the ends of the
    observed one's 95% interval. Then the end of a scale that holds them all."""
    table = found.table
    shares = [table.confidence, found.expected / (table.a + table.c), *confidence_interval(table)]
    return 100 * np.array(shares), min(100, 10 * math.ceil(10 * np.max(shares, initial=0.1)))


def findings_chart(found: Findings, words: Sequence[Wording]) -> Chart:
    (observed, expected, *ends), widest = percentages(found.take(slice(MOST_DRAWN)))
    places = range(len(observed))
    marks: list[Mark] = [
        Line(interval, [i, i], "" if i else "95% interval", "blue")
        for i, interval in enumerate(np.transpose(ends))
    ]
    marks.append(Points(observed, places, "observed", "blue", size=0.8))
    marks.append(Points(expected, places, "expected", "orange", "diamond", 0.8, hollow=True))
    names = [x.name for x in words[:MOST_DRAWN]]
    across = Axis("% with the conclusion", 0, 1.02 * widest)
    return Chart(across, Axis("", max(len(names), 1) - 0.4, -0.6, names=names), marks)


def printed_columns(found: Findings, words: Sequence[Wording]) -> list[Column]:
    names = [x.name + ("" if y else " (likely)") for x, y in zip(words, found.strict, strict=True)]
    return [
        Column("rule", names, "Finding"),
        Column("baskets", found.table.a + found.table.c, "With premise", number_cell()),
        Column("observed", found.table.a, "Observed", number_cell()),
        Column("expected", found.expected, "Expected", number_cell(3)),
        Column("p", found.p, formula("p"), lambda p: formula(p_value(p)), spare=True),
    ]


def plain_columns(found: Findings, words: Sequence[Wording]) -> list[Column]:
    """For a spreadsheet that is read by people, not by a program."""
    numbers = {"Observed": found.table.a, "Expected": found.expected.round(1)}
    numbers["Difference"] = (found.table.a - found.expected).round(1)
    if families(found):
        numbers["Family"] = found.family + 1
    return [
        Column("Finding", [x.name for x in words]),
        Column("In words", [x.sentence for x in words]),
        *(Column(heading, values, show=str) for heading, values in numbers.items()),
    ]
