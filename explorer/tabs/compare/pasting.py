"""Tables as people paste them: one a line, one a column, or as 2×2 blocks."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from explorer.core.errors import InputError
from explorer.core.numerals import is_number, read_number
from explorer.tabs.compare.state import LONGEST_NAME, MAX_TABLES, ListedTable

_SEPARATORS = "\t;|, "
# Tan's f₁₀ and a confusion matrix's false positives are premise without conclusion, our c.
_PREMISE, _CONCLUSION = "(premise|antecedent|lhs)", "(conclusion|consequent|rhs)"
_HEADINGS = {
    "a": "a|f11|n11|tp|true.?positives?|both",
    "b": f"b|f01|n01|fn|false.?negatives?|{_CONCLUSION}.?only|only.?{_CONCLUSION}",
    "c": f"c|f10|n10|fp|false.?positives?|{_PREMISE}.?only|only.?{_PREMISE}",
    "d": "d|f00|n00|tn|true.?negatives?|neither|none",
}
_ANY_HEADING = re.compile(rf"\b({'|'.join(_HEADINGS.values())})\b", re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?(totals?|sum|all|Σ):?", re.IGNORECASE)
_HOW = "Give each table a line with a name and the counts a, b, c and d."


def pasted_tables(text: str) -> list[ListedTable]:
    """The tables in the text. Raises InputError with the line that fails and the reason."""
    lines = text.replace("\0", "").splitlines()
    readings = [_rows(lines, separator) for separator in _SEPARATORS]
    tables = _tables(max(readings, key=_separator_score))
    for place, table in enumerate(tables, 1):
        if messages := table.messages(place):
            raise InputError(messages[0])
    if not tables:
        raise InputError(f"There are no counts in this text. {_HOW}")
    if len(tables) > MAX_TABLES:
        raise InputError(f"These are {len(tables)} tables. Paste at most {MAX_TABLES}.")
    return tables


def _rows(lines: Sequence[str], separator: str) -> list[list[str]]:
    if separator == " ":  # a heading of two words must stay one cell
        lines = [_ANY_HEADING.sub(lambda m: m[0].replace(" ", "-"), line) for line in lines]
    rows = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines)
    return [[_without_brackets(cell.strip()) for cell in row] for row in rows]


def _without_brackets(cell: str) -> str:
    bare = cell.strip("()[] ")
    return bare if is_number(bare) or _letter(bare) else cell


def _separator_score(rows: list[list[str]]) -> tuple[int, int]:
    """How many lines have at least four numbers, and how many at least two."""
    counts = [len(_numbers(row)) for row in rows]
    return sum(count >= 4 for count in counts), sum(count >= 2 for count in counts)


def _letter(cell: str) -> str:
    """The count that a heading such as f₁₀, “Premise only” or “both (a)” names, or "" if none."""
    words = unicodedata.normalize("NFKC", cell).lower().replace("_", "")
    words = re.sub(r"(?<=.)\(.*\)$", "", words).strip(" :")
    return next((key for key, pattern in _HEADINGS.items() if re.fullmatch(pattern, words)), "")


def _numbers(row: Sequence[str]) -> list[str]:
    return [cell for cell in row if is_number(cell)]


def _named(counts: Sequence[str], words: Sequence[str]) -> ListedTable:
    return ListedTable(tuple(counts), " ".join(" ".join(words).split())[:LONGEST_NAME])


def _words(row: Sequence[str]) -> list[str]:
    return [cell for cell in row if not is_number(cell)]


def _tables(rows: list[list[str]]) -> list[ListedTable]:
    for place, row in enumerate(rows):
        if set(map(_letter, row)) >= set("abcd"):
            return _under_headings(row, rows[place + 1 :])
    filled = [row for row in rows if any(row)]
    lettered = [row for row in filled if _letter(row[0])]
    if sorted(_letter(row[0]) for row in lettered) == list("abcd") and len(lettered[0]) != 5:
        width = len(lettered[0])
        names = [["", *row][-width:] for row in filled[: filled.index(lettered[0])][-1:]]
        headings, *body = map(list, zip(*names, *lettered, strict=False))
        return _under_headings(headings, body)
    _refuse_unknown_headings(filled)
    return _without_headings(rows)


def _refuse_unknown_headings(rows: list[list[str]]) -> None:
    """Headings such as “tea only” may give any order, so a, b, c, d would be a guess."""
    for above, row in pairwise(rows):
        headings = [cell for cell in above if cell]
        if len(_numbers(row)) == 4 <= len(headings) <= len(row) and not _numbers(above):
            unknown = ", ".join(f"“{cell:.30}”" for cell in headings[-4:] if not _letter(cell))
            raise InputError(
                f"The headings {unknown or 'above the counts'} do not say which count is which. "
                "Write “both”, “premise only”, “conclusion only” and “neither”, or delete that "
                "line to read the counts as a, b, c and d."
            )


def _under_headings(headings: list[str], rows: list[list[str]]) -> list[ListedTable]:
    letters = list(map(_letter, headings))
    tables = []
    for row in filter(_numbers, rows):
        # Names may have no heading, or spill over several cells.
        spilled = max(len(row) - len(headings), 0)
        cells = row[spilled:] + [""] * (len(headings) - len(row))
        first = min(map(letters.index, "abcd"))
        words = row[: spilled + first] or _words(
            [c for c, k in zip(cells, letters, strict=True) if not k]
        )
        if not _TOTAL.fullmatch(" ".join(words)):
            tables.append(_named([cells[letters.index(letter)] for letter in "abcd"], words))
    return tables


def _ends_in_total(numbers: Sequence[str]) -> bool:
    first, second, total = (read_number(text, counting=True) or 0 for text in numbers)
    return first + second == total


def _are_column_totals(numbers: Sequence[str], above: ListedTable) -> bool:
    a, b, c, d = above.counts
    return _ends_in_total((a, b, numbers[0])) and _ends_in_total((c, d, numbers[1]))


def _without_headings(rows: list[list[str]]) -> list[ListedTable]:
    tables: list[ListedTable] = []
    upper: list[str] = []  # the first line of a 2×2 block
    for line, row in enumerate(rows, 1):
        numbers, words = _numbers(row), _words(row)
        if not numbers or _TOTAL.fullmatch("".join(words)) or (len(numbers) == 1 and not tables):
            continue
        if len(numbers) == 3 and _ends_in_total(numbers):
            numbers = numbers[:2]
            if not upper and tables and _are_column_totals(numbers, tables[-1]):
                continue
        if len(numbers) == 4 and not upper:
            tables.append(_named(numbers, words))
        elif len(numbers) != 2:
            raise InputError(
                f"Line {line} has {len(numbers)} numbers. {_HOW} If there are other numbers, put "
                "the headings a, b, c and d above the counts."
            )
        elif upper:
            (a, c), (b, d) = _numbers(upper)[:2], numbers
            tables.append(_named((a, b, c, d), _words(upper)))
            upper = []
        else:
            upper = row
    if upper:
        raise InputError(
            f"The 2×2 table that starts with {_numbers(upper)[0]} lacks its second line. {_HOW}"
        )
    return tables
