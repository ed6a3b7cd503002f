"""How a file of transactions is read: the link's parameters, and the job that reads it."""

import re
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from explorer.charts.numbers import counted
from explorer.core import progress
from explorer.core.errors import InputError
from explorer.core.limits import MAX_N
from explorer.data.transactions.reading import (
    LAYOUTS,
    NO_COLUMN,
    Answer,
    Choices,
    Question,
    Reading,
    Report,
    arguments_text,
)
from explorer.tabs.fields import Choice, Field, Flag, Number, param
from explorer.tabs.files.source import DataState
from explorer.tabs.work import DataFile

if TYPE_CHECKING:
    from explorer.data.files.source import Source
    from explorer.data.transactions.data_set import Transactions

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
_TRIED_BYTES = 10 * 2**20  # of a larger file, an answer's sample is read from the top alone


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


@dataclass(frozen=True)
class TriedAnswer:
    label: str
    query: str  # the parameters that choose it
    report: Report | None
    whole: bool  # the report covers the whole file
    problem: str = ""


@dataclass(frozen=True)
class OpenQuestion:
    text: str
    answers: list[TriedAnswer]


@dataclass(frozen=True)
class FileReading:
    """With a problem, as much as is known stays available, so that the user can change it."""

    choices: Choices = field(default_factory=Choices)
    reading: Reading | None = None
    transactions: "Transactions | None" = None
    report: Report | None = None
    question: OpenQuestion | None = None
    problem: str = ""
    unusable: bool = False  # no other choices would help
    is_rule_list: bool = False
    sheets: tuple[str, ...] = ()
    sheet: str = ""
    encoding: str = ""  # only where it is not Unicode

    @property
    def settled(self) -> bool:
        return self.transactions is not None and self.question is None

    @property
    def grouping(self) -> str:
        """What follows the number of baskets."""
        reading, report = self.reading, self.report
        if not reading or not report:
            return ""
        keys = " and ".join(reading.names[index] for index in reading.basket_column)
        if reading.layout != "long" and reading.count_column != NO_COLUMN:
            text = f"each row as often as its {reading.names[reading.count_column]} says"
        elif keys and (reading.layout == "long" or not keys.startswith("column ")):
            text = f"one per {keys}"
        else:
            text = "one per line" if reading.layout == "baskets" else "one per row"
        text += f", with {counted(report.item_count, 'item')}"
        if reading.layout == "long":
            text += f" from {reading.names[reading.item_column]}"
        if len(self.sheets) > 1:
            text += f", in the sheet {self.sheet}"
        if self.encoding and self.choices.encoding:
            text += f", read as {ENCODINGS.get(self.encoding, self.encoding)}"
        return text

    @property
    def guesses(self) -> dict[str, str]:
        """For the parameters left open, the values that would give the same reading."""
        if not self.reading:
            return {}
        guessed = vars(self.reading) | {"missing_marks": bool(self.reading.marks)}
        names = ("layout", *_WORDED)
        open_names = [x for x in names if x in guessed and getattr(self.choices, x) is None]
        return {name: _parameter(name, guessed[name]) for name in open_names}

    @property
    def warnings(self) -> list[str]:
        """Without the library's arguments, for which the page has controls."""
        said = self.report.warnings if self.report else []
        return [re.sub(r" \((such as )?[a-z_]+=[^()]*\)", "", warning) for warning in said]

    @property
    def sheet_position(self) -> int:
        return self.sheets.index(self.sheet)

    @property
    def undoing_query(self) -> str:
        return "&".join(f"{name}=" for name in _made(self.choices))


def read_file(file: DataFile, choices: Choices) -> FileReading:
    from explorer.data.files.source import ChoiceError, open_source
    from explorer.data.transactions.assembly import read_as_planned
    from explorer.data.transactions.layout import plan_reading
    from explorer.data.transactions.notations import plain_table
    from explorer.data.transactions.opening import RuleListError, refuse_rule_list, sheet_question

    opening = 0.8 if file.name.lower().endswith((".xlsx", ".xls")) else 0.1
    try:
        with progress.stage(0, opening):
            source = open_source(file.path, choices.sheet, choices.encoding)
    except InputError as error:
        return FileReading(choices, problem=str(error), unusable=not isinstance(error, ChoiceError))
    result = FileReading(
        choices, sheets=tuple(source.sheets), sheet=source.sheet, encoding=source.encoding
    )
    question = sheet_question(source) if choices.sheet is None else None
    reading = None
    try:
        refuse_rule_list(source)
        source = plain_table(source)
        reading = plan_reading(source, choices)
        with progress.stage(opening, 1):
            transactions, report = read_as_planned(source, reading, choices)
        result = replace(result, transactions=transactions, report=report)
    except RuleListError as error:
        unusable = choices.sheet is None and question is None
        result = replace(result, problem=str(error), unusable=unusable, is_rule_list=True)
    except InputError as error:
        result = replace(result, problem=str(error))
    if question is None and reading and reading.questions:
        question = reading.questions[0]
    asked = _tried(question, source, choices) if question else None
    return replace(result, reading=reading, question=asked)


def transactions_of(file: DataFile, choices: Choices) -> "Transactions":
    """For other jobs. It blocks until the file is read."""
    result = file.derived(read_file, choices)
    if result.transactions is None:
        raise InputError(result.problem)
    return result.transactions


def read_call(file_name: str, result: FileReading) -> str:
    """The call of the library that reads the file in the same way."""
    changed = _made(result.choices)
    if "sheet" in changed and result.sheet:
        changed["sheet"] = result.sheet
    if result.reading and result.reading.layout == "long":
        changed.pop("columns", None)  # which the page ignores there, and the library does not
    arguments = arguments_text(changed, result.reading.names if result.reading else [])
    return f"read_transactions({', '.join(filter(None, (repr(file_name), arguments)))})"


def _made(choices: Choices) -> dict[str, Any]:
    return {
        choice.name: value
        for choice in fields(Choices)
        if (value := getattr(choices, choice.name)) != choice.default
    }


def _tried(question: Question, source: "Source", choices: Choices) -> OpenQuestion:
    with progress.reporting_to(lambda _: None):
        return OpenQuestion(question.text, [_try(x, source, choices) for x in question.answers])


def _try(answer: Answer, source: "Source", choices: Choices) -> TriedAnswer:
    from explorer.data.files.source import TOP_ROWS
    from explorer.data.transactions.assembly import read_as_planned
    from explorer.data.transactions.layout import plan_reading
    from explorer.data.transactions.notations import plain_table

    changes, whole = dict(answer.changes), len(source.text) <= _TRIED_BYTES
    if "sheet" in changes:
        name = changes["sheet"]
        changes["sheet"] = list(source.sheets).index(name)
        source = plain_table(source.sheets[name])
        whole = source.text.count(b"\n") < TOP_ROWS - 1
    elif not whole:
        source = replace(source, text=source.text[: source.text.rfind(b"\n", 0, _TRIED_BYTES) + 1])
    query = urlencode({name: _parameter(name, value) for name, value in changes.items()}, safe=",")
    choices = replace(choices, **changes)
    try:
        _, report = read_as_planned(source, plan_reading(source, choices), choices)
    except InputError as error:
        return TriedAnswer(answer.label, query, None, whole, str(error))
    return TriedAnswer(answer.label, query, report, whole)


def _parameter(name: str, choice: Any) -> str:
    """A choice as the link writes it."""
    if name in _WORDED:
        return next((word for word, value in _WORDED[name].items() if value == choice), "")
    if isinstance(choice, tuple):
        return ",".join(str(index + 1) for index in choice)
    return str(choice + 1) if isinstance(choice, int) else str(choice)
