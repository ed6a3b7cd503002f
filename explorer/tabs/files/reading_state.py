"""The link's parameters that say how a file of transactions is read."""

from dataclasses import dataclass, fields
from typing import Any

from explorer.core.limits import MAX_N
from explorer.data.transactions.reading import LAYOUTS, Choices
from explorer.tabs.fields import Choice, Field, Flag, Number, param
from explorer.tabs.files.source import DataState

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
}
_GUESS = {"": "guess"}
_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_SPLITS = {"none": "", "comma": ",", "semicolon": ";", "bar": "|", "space": " "}
_SPLITS |= {"plus": "+", "slash": "/", "newline": "\n"}
_SWITCH = {"yes": True, "no": False}
_WORDED: dict[str, dict[str, Any]] = {"separator": _SEPARATORS, "split": _SPLITS} | dict.fromkeys(
    ("header", "missing_marks", "item_quantities", "fill_down", "empty_baskets"), _SWITCH
)


@dataclass(frozen=True)
class ColumnNumbers(Field):
    least: int = 1

    @property
    def rule(self) -> str:
        return f"column numbers from {self.least}, separated by commas"

    def read(self, text: str) -> tuple[int, ...] | None:
        numbers = tuple(sorted({int(part) for part in text.split(",") if part.strip()}))
        if min(numbers, default=1) < self.least:
            raise ValueError
        return numbers if numbers or self.least else None

    def write(self, value: tuple[int, ...] | None) -> str:
        return ",".join(map(str, value or ()))


def _column(label: str) -> Number:
    return Number(label, 0, 10**6, whole=True, optional=True)


def _switch(label: str, yes: str, no: str) -> Choice:
    return Choice(label, _GUESS | {"yes": yes, "no": no})


@dataclass(frozen=True)
class ReadingState(DataState):
    # Sheets and columns count from 1, and 0 is none. A link holds numbers, since names are data.
    sheet: int | None = param(Number("Sheet", 1, 10**4, whole=True, optional=True), None)
    encoding: str = param(Choice("Encoding", _GUESS | ENCODINGS), "")
    layout: str = param(Choice("Layout", _GUESS | LAYOUTS), "")
    separator: str = param(Choice("Separator", _GUESS | {key: key for key in _SEPARATORS}), "")
    header: str = param(_switch("First row", "a header", "data"), "")
    skip: int | None = param(Number("Title rows", 0, 1000, whole=True, optional=True), None)
    basket_column: tuple[int, ...] | None = param(ColumnNumbers("Order column", 0), None)
    item_column: int | None = param(_column("Item column"), None)
    count_column: int | None = param(_column("Count column"), None)
    columns: tuple[int, ...] | None = param(ColumnNumbers("Columns"), None)
    split: str = param(Choice("Split cells at", _GUESS | {key: key for key in _SPLITS}), "")
    missing_marks: str = param(_switch("NA, NaN, NULL, ?", "are empty cells", "are items"), "")
    item_quantities: str = param(_switch("tea=2 is", "2 of tea", "an item's name"), "")
    fill_down: str = param(_switch("Lines with no order", "join the one above", "are left out"), "")
    empty_baskets: str = param(
        Choice("Empty baskets", {"": "count if named", "yes": "all count", "no": "none count"}), ""
    )
    ignore_case: bool = param(Flag("Ignore letter case"), False)
    min_item_count: int = param(Number("Least count of an item", 1, MAX_N, whole=True), 1)

    def choices(self) -> Choices:
        given: dict[str, Any] = {}
        for name in READING_PARAMETERS:
            value = getattr(self, name)
            if value is None or value == "":
                continue
            if name in _WORDED:
                value = _WORDED[name][value]
            elif isinstance(value, tuple):
                value = tuple(number - 1 for number in value if number)
            elif name in ("sheet", "item_column", "count_column"):
                value -= 1
            given[name] = value
        return Choices(**given)


READING_PARAMETERS = tuple(choice.name for choice in fields(Choices))


def parameter_text(name: str, choice: Any) -> str:
    """A choice as the link writes it."""
    if name in _WORDED:
        return next((word for word, value in _WORDED[name].items() if value == choice), "")
    if isinstance(choice, tuple):
        return ",".join(str(index + 1) for index in choice)
    return str(choice + 1) if isinstance(choice, int) else str(choice)
