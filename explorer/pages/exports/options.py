"""The parameters that an export adds to a tab's link."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import TypeAlias

from explorer.tabs.fields import Choice, Field, Number, State, Text, param

FIGURE_TYPES = {"pdf": "application/pdf", "svg": "image/svg+xml", "png": "image/png"}
SHEET_TYPES = {
    "tex": "text/x-tex",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
MEDIA_TYPES = FIGURE_TYPES | SHEET_TYPES | {"html": "text/html"}
SIZES = {"column": "One column", "double": "Two columns", "slide": "A slide"}

Runs: TypeAlias = tuple[range, ...]  # of positions, counted from 0


def runs_of(positions: Iterable[int]) -> Runs:
    groups = groupby(enumerate(positions), lambda pair: pair[1] - pair[0])
    runs = ([position for _, position in group] for _, group in groups)
    return tuple(range(run[0], run[-1] + 1) for run in runs)


def runs_text(runs: Runs, dash: str = "-", comma: str = ",") -> str:
    return comma.join(f"{r.start + 1}{dash}{r.stop}" if len(r) > 1 else f"{r.stop}" for r in runs)


@dataclass(frozen=True)
class Positions(Field):
    rule = "numbers from 1 and ranges, such as 1-20, 25, or blank for all"

    def read(self, text: str) -> Runs:
        runs = []
        for item in re.findall(r"[^,;\s]+", re.sub(r" ?[-–−] ?", "-", " ".join(text.split()))):
            ends = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", item)
            if not ends or not 1 <= int(ends[1]) <= int(ends[2] or ends[1]):
                raise ValueError
            runs.append(range(int(ends[1]) - 1, int(ends[2] or ends[1])))
        return tuple(runs)

    def write(self, value: Runs) -> str:
        return runs_text(value)


@dataclass(frozen=True)
class Options(State):
    part: str = param(Text("Part", 20), "")
    # With no size, a figure is one column wide, and a table as wide as it needs.
    size: str = param(Choice("Size", {"": ""} | SIZES), "")
    color: str = param(Choice("Colour", {"color": "Colour", "grey": "Greyscale"}), "color")
    dpi: int = param(Number("dpi", 50, 1200, whole=True), 300)
    keep_rows: Runs = param(Positions("Rows"), ())
    keep_columns: Runs = param(Positions("Columns"), ())

    def for_type(self, extension: str) -> "Options":
        """Only the options that affect this type of file, so that equal files have equal links."""
        if extension in FIGURE_TYPES:
            size = "" if self.size == "column" else self.size
            return Options(self.part, size, self.color, self.dpi if extension == "png" else 300)
        if extension == "tex":
            return Options(
                self.part, self.size, keep_rows=self.keep_rows, keep_columns=self.keep_columns
            )
        return Options(self.part if extension in SHEET_TYPES else "")

    def query_with(self, state: State, extension: str) -> str:
        return "&".join(filter(None, (state.query, self.for_type(extension).query)))

    def address(self, state: State, extension: str) -> str:
        """Where this file of that view is served, relative to the app's root."""
        return f"export/{state.tab}.{extension}?{self.query_with(state, extension)}"
