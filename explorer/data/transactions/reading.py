"""What the user may decide about a file of transactions, and how it is then read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

LAYOUTS = {
    "baskets": "a basket a line",
    "long": "order-and-item lines",
    "onehot": "one-hot columns",
    "attributes": "attribute table",
}
NO_COLUMN = -1


@dataclass(frozen=True)
class Choices:
    """What the user has decided. None leaves it to the guess. Columns and sheets count from 0."""

    sheet: int | str | None = None
    encoding: str | None = None
    layout: str | None = None
    separator: str | None = None
    header: bool | None = None
    skip: int | None = None  # rows above the header or the data, empty ones not counted
    basket_column: tuple[int, ...] | None = None  # together, these name a basket
    item_column: int | None = None
    count_column: int | None = None
    columns: tuple[int, ...] | None = None
    split: str | None = None  # what parts the items in a cell; "" keeps cells whole
    missing_marks: bool | None = None
    item_quantities: bool | None = None
    fill_down: bool | None = None
    empty_baskets: bool | None = None
    ignore_case: bool = False
    min_item_count: int = 1


@dataclass(frozen=True)
class Answer:
    label: str
    changes: Mapping[str, Any]  # fields of Choices; they settle the question


@dataclass(frozen=True)
class Question:
    """Several readings are plausible. The first answer is the one in use."""

    text: str
    answers: tuple[Answer, ...]


@dataclass
class Reading:
    """How the file will be read: each choice, as made or as guessed."""

    layout: str
    separator: str
    header: bool
    skip: int
    lines_above_data: int
    names: list[str]
    width: int  # of the rows as written, with empty cells and side notes
    margin: int | None  # the empty column that parts side notes from the data
    preview: list[list[str]]
    basket_column: tuple[int, ...] = ()
    item_column: int = NO_COLUMN
    count_column: int = NO_COLUMN
    columns: tuple[int, ...] = ()
    split: str = ""
    marks: frozenset[str] = frozenset()  # the words that stand for an empty cell
    item_quantities: bool = False
    fill_down: bool = False
    day_column: int = NO_COLUMN  # a key whose time of day is ignored
    questions: list[Question] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def ask(self, text: str, *answers: Answer) -> None:
        self.questions.append(Question(text, answers))


@dataclass(frozen=True)
class ShownBasket:
    label: str  # its order, or how often it counts
    items: list[str]  # the first few
    size: int


@dataclass(frozen=True)
class Report:
    """The counts of a reading. The library issues its warnings, and the page adds its notes."""

    n: int
    item_count: int
    empty_baskets: int
    duplicates: int
    missing: int
    largest_basket: int
    first_baskets: list[ShownBasket]
    warnings: list[str]
    notes: list[str]


def arguments_text(changes: Mapping[str, Any], names: list[str]) -> str:
    """Fields of Choices as keyword arguments of ``read_transactions``."""

    def name(column: int) -> str:
        unique = column < len(names) and names.count(names[column]) == 1
        return names[column] if unique else f"column {column + 1}"

    def value(key: str, choice: Any) -> Any:
        if key in ("item_column", "count_column"):
            return False if choice == NO_COLUMN else name(choice)
        if key in ("basket_column", "columns"):
            return list(map(name, choice))
        return False if choice == "" else choice

    return ", ".join(f"{key}={value(key, choice)!r}" for key, choice in changes.items())
