"""Decide what each column of a rule list holds, and gather those that matter."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, TypeAlias

from explorer.core.errors import InputError
from explorer.core.formulas.floating import Floats
from explorer.core.limits import MAX_RULES

Cells: TypeAlias = Any  # a list or an array of texts; a side may be a collection of items instead
SplitLine: TypeAlias = Sequence[Any] | str  # a rule's cells, or why it could not be split

SIDES = ("antecedent", "consequent")
COUNTS = ("count", "premise_count", "conclusion_count", "a", "b", "c", "d")
SAMPLE_ROWS = 200

_USUAL = {
    "antecedent": "antecedent antecedents lhs premise premises left lefthandside body if",
    "consequent": "consequent consequents rhs conclusion conclusions right righthandside head then",
    "rule": "rule rules",
    "support": "support supp sup rulesupport",
    "confidence": "confidence conf",
    "lift": "lift interest",
    "count": "count supportcount",
    "premise_support": "coverage antecedentsupport lhssupport",
    "conclusion_support": "consequentsupport rhssupport",
    "representativity": "representativity",
}
# These count only where no usual heading names the same thing.
_OTHER = {
    "antecedent": "itemsbase",
    "consequent": "itemsadd",
    "support": "relativeitemsetsupport totalsupport supportab",
    "confidence": "ruleconfidence",
    "lift": "rulelift",
    "count": "itemsetsupport absolutesupport rulecount freq frequency",
    "premise_support": "covr relativebodysetsupport premisesupport supportlhs supporta",
    "conclusion_support": "relativeheaditemsupport conclusionsupport supportrhs supportb",
    "premise_count": "absolutebodysetsupport antecedentcount lhscount premisecount",
    "conclusion_count": "absoluteheaditemsupport consequentcount rhscount conclusioncount",
}
# These are read only where the others leave the table open.
_LAST_RESORT = {
    "leverage": "leverage levr",
    "conviction": "conviction",
    "strength": "strength strg",
}
_LAST_RESORT |= {cell: cell for cell in "abcd"}
_USUAL_NAMES, _OTHER_NAMES, _LAST_NAMES = (
    {word: name for name, words in headings.items() for word in words.split()}
    for headings in (_USUAL, _OTHER, _LAST_RESORT)
)
_ORANGE_FLAGS = re.compile(r"^[cmiw]?[CDST]?#")
_NUMBER = re.compile(r"[-+]?[0-9.,]+(e[-+]?[0-9]+)?\s*%?|[-+]?inf(inity)?|nan?|null|none|\?", re.I)
_ROW_NAME = re.compile(r"(?:rule|row|r|#)?[ _]?\[?([0-9]+)[\]:.]?", re.IGNORECASE)
_FORWARD, _BACKWARD = r"=+>|-+>|⇒|→", r"<-+|<==+|⇐|←"
_BETWEEN_SETS = re.compile(rf"(?<=[}}\])])\s*(?:{_FORWARD}|,)\s*(?=[{{\[(]|frozenset)")
_ARROW, _BACK_ARROW = re.compile(_FORWARD), re.compile(_BACKWARD)
_LONE_ARROW = re.compile(f"{_FORWARD}|{_BACKWARD}|<=")


@dataclass(frozen=True)
class RuleText:
    """A rule list by column. A row that could not be split has a problem and empty cells."""

    miner: str
    antecedents: Cells
    consequents: Cells
    texts: dict[str, list[str]]  # of a column that is also in ``parsed``, only the first rows
    parsed: dict[str, Floats]
    percent: frozenset[str]
    problems: dict[int, str]
    notes: list[str]
    decimals: int = 0  # where the miner is known to print this many, less trailing zeros
    stated_n: int | None = None


@dataclass
class ColumnPlan:
    """Where each part of a rule stands in a row."""

    numbers: dict[str, int] = field(default_factory=dict)
    sides: dict[str, list[int]] = field(default_factory=dict)  # or "rule", for both in one cell
    percent: frozenset[str] = frozenset()
    notes: list[str] = field(default_factory=list)

    @property
    def text_places(self) -> list[int]:
        return sorted(chain(*self.sides.values()))

    @property
    def places(self) -> list[int]:
        return sorted([*self.numbers.values(), *self.text_places])

    def gather(self, rows: Iterable[SplitLine]) -> tuple[dict[int, list[Any]], dict[int, str]]:
        columns: dict[int, list[Any]] = {place: [] for place in self.places}
        problems = {}
        for index, row in enumerate(islice(rows, MAX_RULES + 1)):
            if isinstance(row, str):
                problems[index], row = row, ()
            for place, column in columns.items():
                column.append(row[place] if place < len(row) else "")
        return columns, problems

    def rule_text(
        self,
        miner: str,
        columns: Mapping[int, Cells],
        problems: dict[int, str],
        parsed: Mapping[int, Floats],
    ) -> RuleText:
        size = max(map(len, [*columns.values(), *parsed.values()]), default=0)
        if not size:
            raise InputError(NO_RULES)
        if size > MAX_RULES:
            raise InputError(
                f"The file has more than the limit of {MAX_RULES:,} rules. "
                "Split it, or mine with a higher minimum support."
            )
        sides: dict[str, Cells] = {
            "antecedent": ["premise"] * size,
            "consequent": ["conclusion"] * size,
        }
        if "rule" in self.sides:
            halves = list(
                chain.from_iterable(map(split_rule, map(str, columns[self.sides["rule"][0]])))
            )
            sides = {"antecedent": halves[::2], "consequent": halves[1::2]}
        for side in SIDES:
            if len(found := [columns[place] for place in self.sides.get(side, ())]) == 1:
                sides[side] = found[0]
            elif found:
                sides[side] = [tuple(filter(None, items)) for items in zip(*found, strict=True)]
        return RuleText(
            miner,
            sides["antecedent"],
            sides["consequent"],
            {name: list(map(str, columns[place])) for name, place in self.numbers.items()},
            {name: parsed[place] for name, place in self.numbers.items() if place in parsed},
            self.percent,
            problems,
            list(self.notes),
        )


NO_RULES = "The file lists no rules. Mine with lower thresholds, and export again."


def collect(miner: str, headings: Sequence[str], rows: Iterable[SplitLine]) -> RuleText:
    rows = iter(rows)
    sample = list(islice(rows, SAMPLE_ROWS))
    plan = plan_columns(headings, sample)
    return plan.rule_text(miner, *plan.gather(chain(sample, rows)), {})


def split_rule(rule: str) -> Sequence[str]:
    premise, arrow_of_arules, conclusion = rule.partition("} => {")
    if arrow_of_arules:  # the commonest by far, and quicker than a pattern
        return premise + "}", "{" + conclusion
    for arrow, order in (_BETWEEN_SETS, 1), (_ARROW, 1), (_BACK_ARROW, -1):
        if len(sides := arrow.split(rule, 1)) == 2:
            return sides[::order]
    return rule, ""


def _word(heading: str) -> str:
    return re.sub(r"[\W_]", "", _ORANGE_FLAGS.sub("", heading).lower())


def column_name(heading: str) -> str:
    """What a heading stands for, or "" if that is not known."""
    return _USUAL_NAMES.get(_word(heading)) or _OTHER_NAMES.get(_word(heading), "")


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text.strip()))


def plan_columns(headings: Sequence[str], sample: Sequence[SplitLine]) -> ColumnPlan:
    places: dict[str, int] = {}
    for place, heading in enumerate(headings):
        if not (name := _USUAL_NAMES.get(_word(heading))):
            continue
        if name in places and ("%" in heading) == ("%" in headings[places[name]]):
            raise InputError(f"Two columns are headed as {name}. Remove or rename one of them.")
        if name not in places or "%" not in heading:
            places[name] = place
    for names in _OTHER_NAMES, _LAST_NAMES:
        if names is _OTHER_NAMES or not {"lift", "conclusion_support"} & places.keys():
            for place, heading in enumerate(headings):
                if name := names.get(_word(heading)):
                    places.setdefault(name, place)
    plan = ColumnPlan(percent=frozenset(name for name, i in places.items() if "%" in headings[i]))
    for name, place in places.items():
        if name in (*SIDES, "rule"):
            plan.sides[name] = [place]
        else:
            plan.numbers[name] = place
    rows = [row for row in sample if not isinstance(row, str)]
    unnumbered = {
        place: [text for row in rows if place < len(row) and (text := str(row[place]).strip())]
        for place in range(len(headings))
        if place not in plan.numbers.values()
    }
    if plan.sides.keys() >= set(SIDES):
        plan.sides.pop("rule", None)
    else:
        _find_sides(plan, headings, unnumbered)
    _add_numbered_sides(plan, headings)
    return plan


def _find_sides(plan: ColumnPlan, headings: Sequence[str], columns: dict[int, list[str]]) -> None:
    """Find from their cells the columns of the sides that no heading names."""
    named_rule = plan.sides.pop("rule", [])
    free = {i: cells for i, cells in columns.items() if cells and i not in plan.text_places}
    arrows = [cells[0] for cells in free.values() if all(map(_LONE_ARROW.fullmatch, cells))]
    free = {i: cells for i, cells in free.items() if not all(map(_LONE_ARROW.fullmatch, cells))}
    for place, cells in free.items():
        if 2 * sum(bool(split_rule(cell)[1]) for cell in cells) > len(cells):
            plan.sides["rule"] = [place]
            return
    missing = [side for side in SIDES if side not in plan.sides]
    words = [i for i, cells in free.items() if not all(map(is_number, cells))]
    codes = [i for i, cells in free.items() if all(map(str.isdecimal, cells))]
    found = [i for i in words if not _names_rows(headings[i], free[i])]
    if len(found) < len(missing):  # items may be numbers
        found = sorted(found + [i for i in codes if not _names_rows(headings[i], free[i])])
    is_sure = bool(arrows) and len(found) == len(missing)
    for is_likelier in _holds_sets, _varies:
        if len(likelier := [i for i in found if is_likelier(free[i])]) >= len(missing):
            found = likelier
    if arrows and arrows[0].startswith(("<", "⇐", "←")):
        found.reverse()
    if len(found) < len(missing):
        if named_rule:
            plan.sides["rule"] = named_rule
        elif found:
            plan.sides["antecedent"] = found
        if plan.sides:
            plan.notes.append(
                "Only one side of the rules was found. Head their columns “antecedent” and "
                "“consequent”, or write each rule as “A => B”."
            )
        return
    # Columns such as item1 and item2 that come before a last one of another name form one side.
    stems = [re.sub("[0-9]", "", _word(headings[place])) for place in found]
    if len(missing) == 1:
        groups = [[i for i, stem in zip(found, stems, strict=True) if stem == stems[0]]]
    elif len(set(stems[:-1])) == 1:
        groups = [found[:-1], found[-1:]]
    else:
        groups = [found[:1], found[1:2]]
    plan.sides |= dict(zip(missing, groups, strict=True))
    if not is_sure:
        read_as = " and ".join(
            " with ".join(
                f"“{headings[i]:.40}”" if headings[i] else f"column {i + 1}" for i in group
            )
            + f" as the {side}"
            for side, group in zip(missing, groups, strict=True)
        )
        plan.notes.append(
            f"The headings do not name both sides of the rules, so the reading takes {read_as}. "
            "If that is wrong, head the columns “antecedent” and “consequent”."
        )


def _holds_sets(cells: list[str]) -> bool:
    return all(cell.endswith((")", "}", "]")) for cell in cells)


def _varies(cells: list[str]) -> bool:
    return len(set(cells)) > 1


def _names_rows(heading: str, cells: list[str]) -> bool:
    if not all(map(_ROW_NAME.fullmatch, cells)) or len(set(cells)) < len(cells):
        return False
    return bool(re.fullmatch(r"|(row|rule)?s?(id|no|nr|number|index)?|unnamed0|x", _word(heading)))


def _add_numbered_sides(plan: ColumnPlan, headings: Sequence[str]) -> None:
    """Add columns such as “antecedent 2”, which hold further items of a side."""
    for place, heading in enumerate(headings):
        side = _USUAL_NAMES.get(_word(heading).rstrip("0123456789"), "")
        if side in SIDES and side in plan.sides and place not in plan.places:
            plan.sides[side].append(place)
