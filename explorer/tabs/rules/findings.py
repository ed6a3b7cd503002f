"""The findings in words and numbers, as a picture, and as a table to send."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.charts.exportables import Column
from explorer.charts.marks import Axis, Chart, Line, Mark, Points
from explorer.charts.mathtext import formula
from explorer.charts.numbers import number, number_cell, p_value
from explorer.core.formulas.floating import Ints
from explorer.core.tables.intervals import confidence_interval
from explorer.data.mining.findings import Findings
from explorer.data.transactions.data_set import Transactions
from explorer.tabs.rules.selection import JudgedRules
from explorer.tabs.rules.sentences import open_steps, rule_name

MOST_DRAWN = 20
MANY = 12  # with more findings than this, their families are shown
_LONGEST_LABEL = 40
_GROUP_NOUNS = {"date|day": "days", "customer|client|member|user": "customers"}
_GROUP_NOUNS |= {"store|shop|branch": "stores"}


@dataclass(frozen=True)
class WordedFinding:
    number: int  # of its rule, from 1
    name: str
    sentence: str
    remarks: list[str]  # what it rests on, and what is in doubt
    observed: int
    baskets: int  # with the premise
    expected: float
    interval: tuple[float, float]  # of the observed share
    p: float
    groups: int | None
    is_strict: bool
    family: int

    @property
    def shares(self) -> tuple[float, float]:
        """The observed and the expected share of the baskets with the premise."""
        return self.observed / self.baskets, self.expected / self.baskets

    @property
    def excess(self) -> str:
        difference = self.observed - self.expected
        return f"{'+' if difference > 0 else '−'}{_roughly(abs(difference))}"


def _roughly(count: float) -> str:
    return number(round(count)) if count >= 3 else number(count, 2 if count >= 1 else 1)


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def case_noun(data: Transactions | None) -> str:
    return "cases" if data and data.item_columns is not None else "baskets"


def group_noun(data: Transactions) -> str:
    """What the groups of ``within`` are called, in the plural."""
    if len(data.within) > 1:
        return f"combinations of {_listed(data.within)}"
    (column,) = data.within
    nouns = (noun for words, noun in _GROUP_NOUNS.items() if re.search(_whole(words), column))
    return next(nouns, f"values of {column}")


def _whole(words: str) -> str:
    """Matches "Date", "order_date" and "CustomerID", but not "weekday" or "customer type"."""
    return rf"(?i)^(order|invoice|sales?)?[ _]?({words})[ _]?(id|no|number|name)?$"


def compares_alike(judged: JudgedRules, data: Transactions | None) -> bool:
    """Whether the expected counts allow for basket size or for the groups."""
    is_on = judged.state.beyond_size or judged.state.avoids
    return bool(is_on and data and (data.sizes_vary or data.within))


def worded(judged: JudgedRules, rows: Ints, data: Transactions | None) -> list[WordedFinding]:
    """``data`` is None for a miner's list without its transactions."""
    found, noun = judged.findings.take(judged.places[rows]), case_noun(data)
    observed, baskets = np.rint(found.table.a), np.rint(found.table.a + found.table.c)
    lows, highs = confidence_interval(found.table)
    alike, result = compares_alike(judged, data), []
    strict = found.strict
    for i, (row, *sides) in enumerate(zip(rows.tolist(), *judged.rules.sides(rows), strict=True)):
        lead = "Only " if found.negative else "" if judged.rules.exact[row] else "About "
        others = f"like {noun}" if alike else "chance"
        if found.compared_with[i]:
            others += (
                f" {'with' if alike else 'among those with'} {_listed(found.compared_with[i])}"
            )
        sentence = (
            f"{lead if observed[i] else ''}{number(observed[i])} of {number(baskets[i])} {noun} "
            f"with {_listed(found.premises[i])} had {_listed(found.conclusions[i])}; "
            f"{others} would give about {_roughly(found.expected[i])}."
        )
        groups = None if found.groups is None else int(found.groups[i])
        remarks = [] if strict[i] else ["Likely, not certain."]
        if groups is not None and data:
            remarks.append(
                f"It rests on {number(groups)} of {number(data.group_count)} {group_noun(data)}."
            )
        if judged.sieved and open_steps(judged, row):
            remarks.append("Not fully checked.")
        result.append(
            WordedFinding(
                row + 1,
                " avoids ".join(sides) if found.negative else rule_name(*sides),
                sentence,
                remarks,
                int(observed[i]),
                int(baskets[i]),
                float(found.expected[i]),
                (float(lows[i]), float(highs[i])),
                float(found.p[i]),
                groups,
                bool(strict[i]),
                int(found.family[i]),
            )
        )
    return result


def families(found: Findings) -> list[tuple[tuple[str, ...], int]]:
    """Where there are many findings: each family's items, and its number of findings if above 1."""
    sized = zip(found.families(), np.bincount(found.family).tolist(), strict=True)
    return [(items, size) for items, size in sized if size > 1 and len(found) > MANY]


def widest_share(findings: Sequence[WordedFinding]) -> float:
    """The end of the scale that the findings share, in whole tenths."""
    widest = max((max(x.interval[1], *x.shares) for x in findings), default=1)
    return float(min(1, np.ceil(widest * 10) / 10))


def findings_chart(findings: Sequence[WordedFinding]) -> Chart:
    drawn = findings[:MOST_DRAWN]
    places = range(len(drawn))
    observed, expected = 100 * np.reshape([x.shares for x in drawn], (-1, 2)).T
    marks: list[Mark] = [
        Line(100 * np.array(x.interval), [i, i], "" if i else "95% interval", "blue")
        for i, x in enumerate(drawn)
    ]
    marks.append(Points(observed, places, "observed", "blue", size=0.8))
    marks.append(Points(expected, places, "expected", "orange", "diamond", 0.8, hollow=True))
    names = [
        x.name if len(x.name) <= _LONGEST_LABEL else f"{x.name[:_LONGEST_LABEL]}…" for x in drawn
    ]
    across = Axis("% with the conclusion", 0, 102 * widest_share(drawn))
    return Chart(across, Axis("", max(len(drawn), 1) - 0.4, -0.6, names=names), marks)


def printed_columns(findings: Sequence[WordedFinding]) -> list[Column]:
    whole = number_cell()
    return [
        Column(
            "rule", [x.name + ("" if x.is_strict else " (likely)") for x in findings], "Finding"
        ),
        Column("baskets", [x.baskets for x in findings], "With premise", whole),
        Column("observed", [x.observed for x in findings], "Observed", whole),
        Column("expected", [x.expected for x in findings], "Expected", number_cell(3)),
        Column("p", [x.p for x in findings], formula("p"), lambda p: formula(p_value(p)), True),
    ]


def plain_columns(
    findings: Sequence[WordedFinding], found: Findings, data: Transactions | None
) -> list[Column]:
    """For a spreadsheet that is read by people, not by a program."""
    columns = [
        Column("Finding", [x.name for x in findings]),
        Column("In words", [" ".join([x.sentence, *x.remarks]) for x in findings]),
        Column("Observed", [x.observed for x in findings], show=str),
        Column("Expected", [round(x.expected, 1) for x in findings], show=str),
        Column("Difference", [round(x.observed - x.expected, 1) for x in findings], show=str),
    ]
    if data and data.within:
        columns.append(
            Column(group_noun(data).capitalize(), [x.groups for x in findings], show=str)
        )
    if families(found):
        columns.append(Column("Family", [x.family + 1 for x in findings], show=str))
    return columns
