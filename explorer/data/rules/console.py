"""Rules as pandas and R print them: aligned by blanks, and perhaps wrapped into blocks."""

import re
from collections import defaultdict
from collections.abc import Iterator

from explorer.data.rules.columns import RuleText, SplitLine, collect, is_number, split_rule
from explorer.data.rules.headings import SIDES, column_name

_ROW_NUMBER = re.compile(r"\s*\[?([0-9]+)[\]:]?\s+")
_BETWEEN_SIDES = re.compile(r"(?<=[}\])])\s+(?=[{\[(]|frozenset)")
_NO_RULE = re.compile(r"\s*(?:>|\[ reached|\[[0-9]+ rows x|<[a-z]+>|-+\s*$|$)")
_TWO_WORDS = re.compile(r"(?:antecedent|consequent|left hand|right hand) (?:support|side|len)|\S+")


def read_console(lines: list[str]) -> RuleText:
    """``lines`` start with the header."""
    lines = [line.replace("\xa0", " ") for line in lines if not _NO_RULE.match(line)]
    header_lines, rules = _unwrapped(lines)
    header = "  ".join(line.strip(" \n\\") for line in header_lines)
    headings = _TWO_WORDS.findall(header)
    named = [i for i, h in enumerate(headings) if column_name(h) in (*SIDES, "rule")]
    first = rules[0].split() if rules else []
    if named:
        before, after = named[0], len(headings) - named[-1] - 1
    else:  # the sides have other headings, so the first rule shows where they are
        words = [i for i, word in enumerate(first) if not is_number(word)]
        before, after = (words[0], len(first) - words[-1] - 1) if words else (len(headings), 0)
    texts = len(headings) - before - after

    def rows() -> Iterator[SplitLine]:
        for rule in rules:
            *left, rest = [*rule.split(None, before), *[""] * (before + 1)][: before + 1]
            middle, *right = rest.rsplit(None, after) or [""]
            cells = [*left, *_sides(middle, texts), *right]
            if len(cells) == len(headings) and all(map(is_number, right[:1])):
                yield cells
            else:
                yield (
                    "its cells do not match the headings; save the rules with "
                    'rules.to_csv("rules.csv") in pandas, or write(rules, file) in R'
                )

    return collect("arules" if "lhs" in headings else "a printed table", headings, rows())


def _sides(text: str, count: int) -> list[str]:
    if count != 2:
        return [text][:count]
    for sides in _BETWEEN_SIDES.split(text), split_rule(text), re.split(r"\s\s+", text):
        if len(sides) == 2 and sides[1]:
            return list(sides)
    return text.split()


def _unwrapped(lines: list[str]) -> tuple[list[str], list[str]]:
    """The header of each block, and each rule on one line without its number."""
    numbers = [_ROW_NUMBER.match(line) for line in lines]
    first = numbers[1] if len(lines) > 1 else None
    width = len(_TWO_WORDS.findall(lines[0].strip("\n\\"))) if lines else 0
    if not first or ("[" not in first[0] and len(lines[1].split()) <= width):
        return lines[:1], [line.strip() for line in lines[1:]]
    headers: list[str] = []
    pieces: dict[tuple[str, int], list[str]] = defaultdict(list)
    seen: dict[str, int] = defaultdict(int)  # a number repeats where lists were put together
    current: list[str] = []
    for line, number, following in zip(lines, numbers, [*numbers[1:], None], strict=True):
        if number:
            current = pieces[number[1], seen[number[1]]]
            seen[number[1]] += 1
            current.append(line[number.end() :].strip())
        elif following and following[1] == first[1]:
            headers.append(line)
            seen.clear()
        elif line.startswith(" ") and current:  # the items go on, between the others' numbers
            current[-1] += " " + line.strip()
    return headers, ["  ".join(piece) for piece in pieces.values()]
