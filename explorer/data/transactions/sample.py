"""The first rows of a file: its separator, its titles and side notes, and its columns."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median
from typing import TypeAlias

from explorer.core.errors import InputError
from explorer.core.lazy import lazy
from explorer.data.files.source import SEPARATORS, Source
from explorer.data.transactions.cells import DATE, FILLERS, NUMBER, clean_lines, form_of
from explorer.data.transactions.columns import SampledColumn, Spread
from explorer.data.transactions.headings import role_of, slots

Rows: TypeAlias = list[list[str]]

_ROWS = 4000  # enough for orders to repeat even where their lines are shuffled
_CELLS = 40_000
_FEWEST_ROWS = 30
_TITLE_ROWS = 12


def guess_separator(lines: list[str]) -> str:
    bare = [re.sub(r'"[^"]*"', "q", line).strip("\n ") for line in lines]

    def merit(mark: str) -> tuple[int, bool]:
        counts = [line.count(mark) for line in bare]
        return sum(map(bool, counts)), len(set(counts)) == 1

    best = max((mark for mark in SEPARATORS.values() if mark != " "), key=merit)
    if merit(best)[0] > 0.05 * len(bare):
        return best
    codes = [line for line in bare[len(bare) > 2 :] if re.fullmatch(r"[-0-9q. ]*", line)]
    if len(codes) >= 0.9 * (len(bare) - 1) and any(" " in line for line in codes):
        return " "
    starts, _, rests = zip(*(line.partition(" ") for line in bare), strict=True)
    numbered = len(set(starts)) == len(starts) and SampledColumn(0, "", list(starts)).coded
    if SampledColumn(0, "", list(rests) if numbered else bare).lists_items(" "):
        return " "
    return best if merit(best)[0] else ","


class Sample:
    """Rows without their empty ends, each with its line number and its width as written."""

    def __init__(self, rows: Rows, lines: list[int], widths: list[int]) -> None:
        self.rows, self.lines, self.widths = rows, lines, widths

    @classmethod
    def of(cls, source: Source, separator: str, extra_rows: int = 0) -> "Sample":
        sample, widest = cls([], [], []), 0
        for line, row in source.rows(separator):
            sample.rows.append(_trimmed([cell and clean_lines(cell) for cell in row]))
            sample.lines.append(line)
            sample.widths.append(len(row))
            widest, size = max(widest, len(sample.rows[-1])), len(sample.rows) - extra_rows
            if size >= _ROWS or (size >= _FEWEST_ROWS and size * widest > _CELLS):
                break
        if not sample.rows:
            raise InputError("The file has no rows of data. Choose one that holds data.")
        return sample

    def below(self, skip: int) -> "Sample":
        if skip >= len(self.rows):
            raise InputError(f"Skipping {skip} rows leaves no data. Skip fewer.")
        return Sample(self.rows[skip:], self.lines[skip:], self.widths[skip:])

    def margin(self) -> int | None:
        """An empty column with only a few remarks beyond it."""
        used = {index for row in self.rows for index, cell in enumerate(row) if cell}
        gap = next((index for index in range(min(used), max(used)) if index not in used), None)
        if gap is None or len(self.rows) < 4:
            return None
        remarks = [row[gap:] for row in self.rows if len(row) > gap]
        data = {cell for row in self.rows for cell in row[:gap] if not NUMBER.fullmatch(cell)}
        apart = not any(cell in data for row in remarks for cell in row if cell)
        few = len(remarks) <= max(2, 0.3 * len(self.rows))
        return gap if apart and few else None

    def left_of(self, margin: int) -> "Sample":
        kept = [index for index, row in enumerate(self.rows) if any(row[:margin])]
        rows = [_trimmed(self.rows[index][:margin]) for index in kept]
        widths = [min(self.widths[index], margin) for index in kept]
        return Sample(rows, [self.lines[index] for index in kept], widths)

    def titles(self) -> tuple[int, int]:
        """How many rows are titles: if a header follows them, and if baskets do."""
        top = self.rows[:_TITLE_ROWS]
        seen = Counter(cell for row in self.rows for cell in set(row))
        # A title's words never come again.
        once = [all(seen[x] == 1 or NUMBER.fullmatch(x) for x in row if x) for row in top]
        worded = [not all(NUMBER.fullmatch(x) for x in row if x) for row in top]
        most = next((i for i in range(len(top)) if not (once[i] and worded[i])), len(top) - 1)
        most = min(most, len(self.rows) - 2)

        steps = [below - above for above, below in pairwise(self.lines)]
        gaps = [i for i, step in enumerate(steps[: max(most, 0)], 1) if step > median(steps)]
        titled = [i for i in gaps if " " in "".join(top[0]) and len(self.rows) >= i + 4]
        width = median(map(len, self.rows[len(top) // 2 :]))
        for index, row in enumerate(top[: most + 1]):
            roles = {role_of(cell) for cell in row}
            named = roles & {"order", "person", "row"} and roles & {"item", "item code"}
            full = sum(map(bool, row)) >= max(2, width - 1)
            # Rows above a gap are titles even if full, unless they are the header itself.
            if named or slots(row)[1] or (full and not self._heads(max(titled, default=0), index)):
                return index, index if named or slots(row)[1] else max(titled, default=0)
        return (max(titled, default=0),) * 2

    def _heads(self, row: int, above: int) -> bool:
        return row > above and self.below(row).has_new_first_row

    @lazy
    def first(self) -> list[str]:
        """The first row, as headings."""
        row = self.rows[0]
        shifted = len(self.rows) > 1 and set(self.widths[1:]) == {self.widths[0] + 1}
        starts = [other[0] for other in self.rows[1:]]
        if shifted and len(set(starts)) == len(starts) and role_of(row[0]) != "order":
            return ["", *row]  # R leaves out the heading of its row names
        return row

    def columns(self, header: bool) -> list[SampledColumn]:
        return self._headed if header else _columns([], self.rows)

    @lazy
    def _headed(self) -> list[SampledColumn]:
        # Files joined end to end repeat their header.
        body = [row for row in self.rows[1:] if row != self.rows[0]]
        return _columns(self.first, body if self.has_new_first_row else self.rows[1:])

    @lazy
    def body(self) -> list[SampledColumn]:
        """The filled columns below the first row, which may be a header."""
        return [column for column in self._headed if any(column.cells)]

    @lazy
    def spread(self) -> Spread:
        """Of the columns of words, or of all where there are hardly any."""
        words = [x for x in self.body if not (x.numeric or x.dated or x.numbers_rows)]
        if len(words) < 2:
            words = [x for x in self.body if not x.numbers_rows]
        return Spread(words)

    @lazy
    def even(self) -> bool:
        widths = Counter(self.widths[1:])
        return max(widths.values(), default=0) >= 0.9 * widths.total()

    @lazy
    def overflows(self) -> bool:
        """Many rows are longer than the first."""
        longer = sum(len(row) > max(len(self.first), self.widths[0]) for row in self.rows)
        return longer > 0.3 * len(self.rows)

    @lazy
    def recurring(self) -> float:
        """The share of the first row's cells that come again."""
        others = [row for row in self.rows[1:] if row != self.rows[0]]
        if len(others) < 0.8 * (len(self.rows) - 1) or self.rows[1:2] == self.rows[:1]:
            return 1
        later = {cell for row in others for cell in row}
        cells = [cell for cell in self.rows[0] if cell]
        return sum(cell in later for cell in cells) / len(cells)

    @property
    def has_new_first_row(self) -> bool:
        return self.recurring == 0 and not self.all_codes

    @lazy
    def all_codes(self) -> bool:
        """All cells have one form, as numbered items have."""
        cells = (cell for row in self.rows[:_FEWEST_ROWS] for cell in row if cell)
        return len(set(map(form_of, cells))) == 1

    @lazy
    def has_typed_header(self) -> bool:
        """A word stands above a column of numbers or dates."""
        return any(
            (column.numeric or column.dated)
            and column.filled > len(column.cells) / 2
            and column.heading not in {"", *FILLERS}
            and not (NUMBER.fullmatch(column.heading) or DATE.fullmatch(column.heading))
            for column in self.body
        )


def _columns(headings: list[str], rows: Rows) -> list[SampledColumn]:
    width = max([len(headings), *map(len, rows)])
    padded = [row + [""] * (width - len(row)) for row in (headings, *rows)]
    return [
        SampledColumn(index, heading, cells)
        for index, (heading, *cells) in enumerate(zip(*padded, strict=True))
    ]


def _trimmed(cells: list[str]) -> list[str]:
    while not cells[-1]:
        cells.pop()
    return cells
