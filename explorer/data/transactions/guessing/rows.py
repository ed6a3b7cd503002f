"""Score the layouts in which each row is a basket: lists of items, one-hot columns, attributes."""

from collections import Counter

from explorer.data.transactions.cells import FILLERS, MISSING_MARKS, form_of
from explorer.data.transactions.guessing.columns import LIST_MARKS, WORD_MARKS, Column
from explorer.data.transactions.guessing.headings import ITEM_ROLES, KEY_ROLES
from explorer.data.transactions.guessing.order_lines import Groups
from explorer.data.transactions.guessing.sample import Sample
from explorer.data.transactions.guessing.score import (
    CLOSE,
    HINT,
    MANY,
    MOST,
    Candidate,
    hint,
    often,
    share,
)

Rows = list[tuple[str, ...]]


class Spread:
    """How the values of some columns are spread over the columns and the rows."""

    def __init__(self, columns: list[Column]) -> None:
        rows = list(zip(*(column.cells for column in columns), strict=True))
        nothing = {"", *FILLERS, *padding([tuple(filter(None, row)) for row in rows])}
        held = [tuple(cell for cell in row if cell not in nothing) for row in rows]
        self.total = Counter(cell for row in held for cell in row)
        usual: Counter[str] = Counter()
        for column in columns:
            for value, count in column.values.items():
                usual[value] = max(usual[value], count * (value not in nothing))
        self.repeats = repeats = self.total.total() - len(self.total)
        # Items turn up in any column, while the values of an attribute keep to their own.
        self.mixing = often((self.total.total() - usual.total()) / max(repeats, 1))
        self.without_doubles = share(sum(len(set(row)) == len(row) for row in held), len(rows))
        short = [(x, row) for x, row in zip(held, rows, strict=True) if 0 < len(x) < len(row)]
        packed = sum(row[: len(x)] == x for x, row in short)
        # Baskets end early, while the gaps of a table stand anywhere.
        self.ragged = often(len(short) / max(len(rows), 1)) * (packed >= MOST * len(short))
        self.several = often(share(sum(len(row) > 1 for row in held), len(rows)))
        self.novel = often(share(sum(all(self.total[x] == 1 for x in y) for y in held), len(rows)))


def padding(rows: Rows) -> set[str]:
    """The marks that come only at the ends of rows, and make these equally long."""
    marks = {row[-1] for row in rows if row} & (FILLERS | {"0", "0.0", "-1"})
    padded = [row for row in rows if marks.intersection(row)]
    ends = all(marks.issuperset(row[sum(x not in marks for x in row) :]) for row in padded)
    doubled = any(len(row) > 1 and row[-2] in marks for row in padded)
    even = len({len(row) for row in rows if row}) == 1 and len(rows[0]) > 1
    return marks if ends and even and (doubled or marks <= FILLERS) else set()


def scattered_marks(rows: Rows) -> set[str]:
    """Where each item has a column of its own, the marks stand anywhere, many times in a row."""
    if len({len(row) for row in rows if row}) > 1:
        return set()
    return {x for row in rows for x in MISSING_MARKS.intersection(row) if row.count(x) > 1}


def item_columns(sample: Sample, columns: list[Column], header: bool) -> list[Column]:
    """With a basket on each line: all but the columns of its number, size, date or total."""
    if header and sample.slots:
        first = sample.slots[0]
        return [
            x for x in columns if x.index in sample.slots or (x.index > first and not x.heading)
        ]
    named = [x for x in columns if x.heading]
    if header and named and named[-1].role == "item":
        return [x for x in columns if x.role == "item" or x.index > named[-1].index]
    start = 0
    while start < min(6, len(columns) - 1) and _describes_basket(
        columns[start], columns[start + 1 :]
    ):
        start += 1
    items = columns[start:]
    return [x for x in items if x is items[0] or x.role not in ("amount", "date")]


def _describes_basket(column: Column, rest: list[Column]) -> bool:
    if column.filled < MOST * len(column.cells):
        return False
    if column.role in (*KEY_ROLES, "date") or (column.numbers_rows and len(column.cells) > 4):
        return True
    if column.numeric and any(x.counts(rest[i:]) for i, x in enumerate([column, *rest[:2]])):
        return True
    others = [x for x in rest if not (x.dated or x.numbers_rows)]
    items = Counter(cell for x in others for cell in x.cells if cell in x.values)
    forms = set(map(form_of, column.values))
    alike = sum(count for item, count in items.items() if form_of(item) in forms)
    typed = column.numeric or column.dated or column.coded
    if typed and len(column.cells) > 2 and alike < items.total() / HINT:
        return column.distinct or (len(column.cells) > 4 and Spread(rest).mixing > 1 / HINT)
    apart = 2 * len(items) < items.total() and items.keys().isdisjoint(column.values)
    return column.distinct and apart


def basket_fits(items: list[Column], spread: Spread) -> dict[str, float]:
    cells = sum(column.filled for column in items)
    unnamed = sum(x.filled for x in items if x.fractional or x.dated or x.answered or x.ticked)
    numbers = sum(column.filled for column in items if column.numeric)
    return {
        "an item comes once in a basket": max(spread.without_doubles**2, spread.ragged / 2),
        "items have names": share(cells - unnamed, cells),
        "items are all numbers or all words": hint(numbers in (0, cells) or spread.ragged),
        "items come in any column": hint(
            max(often(spread.mixing), spread.ragged, 1 / (spread.repeats + 1))
        ),
        "baskets hold several items": hint(spread.several),
    }


def list_candidate(columns: list[Column]) -> Candidate | None:
    """The reading in which the cells of one column each hold a whole basket."""
    full = [column for column in columns if 2 * column.filled > len(column.cells)]
    alone = len(columns) == 1 or (len(columns) == 2 and columns[0].distinct)
    candidates = []
    for column in full[:MANY]:
        named = column.role in ITEM_ROLES
        # Among other columns, words are more likely a name or a sentence.
        fit, mark = column.lists(LIST_MARKS + WORD_MARKS * (len(columns) <= 2 or named))
        if alone and not (column.dated or (column.fractional and not named)):
            common = [(often(often(column.share(lambda x, y=y: y in x))), y) for y in ",;|"]
            fit, mark = max([(fit, mark), *(x for x in common if x[0] == 1)], key=lambda x: x[0])
        fits = {"cells are lists": fit, "the item's heading": HINT if named and fit > 0.5 else 1}
        candidates += [Candidate("baskets", fits, (column.index,), split=mark)] * (fit > 0)
    return max(candidates, key=lambda candidate: candidate.score, default=None)


def is_remark(column: Column) -> bool:
    return not column.heading and column.filled <= max(1, (1 - MOST) * len(column.cells))


def onehot_columns(columns: list[Column]) -> tuple[list[Column], list[Column]]:
    """The columns that say whether a basket holds an item, and the categories beside them."""
    ticks = [x for x in columns if (x.ticked or x.answered) and not x.counts_rows]
    rest = [
        x
        for x in columns
        if not (x.ticked or x.answered or x.names_rows or x.dated or x.counts_rows or is_remark(x))
    ]
    numbers = [x for x in rest if x.numeric and not (x.role == "amount" and not x.absent)]
    absent = sorted(column.absent for column in ticks + numbers)
    usual = absent[len(absent) // 2] if absent else 0
    # An hour or a code is hardly ever 0, while an item is missing from many baskets.
    usual_values = {value for x in ticks + numbers if x.absent >= usual for value in x.values}
    amounts = [
        x
        for x in numbers
        if (x.absent * HINT > usual and (x.absent > CLOSE or not x.fractional))
        or (
            x.share(usual_values.__contains__) > 0.5
            and not (x.measures or x.fractional)
            and (x.absent or not (x.role or usual * x.filled > 2 * HINT))
        )
    ]
    if len(amounts) < min(HINT, len(ticks)):
        amounts = [x for x in amounts if x.role != "amount" and not x.counts(ticks)]
    categories = [
        x
        for x in rest
        if not (x in amounts or x.measures or x.role == "amount" or (x.index == 0 and x.distinct))
        and not (x.numeric and CLOSE * len(ticks + amounts) >= len(numbers) - len(amounts))
    ]
    return sorted(ticks + amounts, key=lambda column: column.index), categories


def attribute_columns(columns: list[Column]) -> list[Column]:
    return [x for x in columns if not (x.measures or x.names_rows or x.counts_rows)]


def _identifies(column: Column) -> float:
    """How much the column looks like the dates or the identifiers of groups of rows."""
    groups = Groups(column.keys)
    return column.dated or (column.coded + groups.in_runs) / 2 * (groups.count > HINT)


def table_candidates(
    columns: list[Column], spread: Spread, weka: bool, listed: int
) -> list[Candidate]:
    """The one-hot and the attribute reading. Weka itself names a ticked item bread=t."""
    ticks, categories = onehot_columns(columns)
    answers = [column for column in ticks if column.answered]
    amounts = [column for column in ticks if not (column.ticked or column.answered)]
    absent = sum(column.absent for column in amounts or ticks) / max(len(amounts or ticks), 1)
    # Quantities are often 0, unlike measurements, and their zeros do not fill up the row.
    quantities = min(1, absent / CLOSE) * hint(1 - spread.ragged * spread.without_doubles) ** 2
    # A category that is left out loses more than a tick that is read as an attribute.
    measures = [
        x
        for x in columns
        if x.numeric
        and not (
            x in ticks
            or x in categories
            or x.names_rows
            or x.counts_rows
            or x.role
            or x.counts(ticks)
        )
    ]
    weighed = len(ticks) + HINT * len(categories) + len(measures)
    ticked = (len(ticks) - (1 - quantities) * len(amounts)) / max(weighed, 1)
    if weka and any("t" in x.values for x in ticks) and not any(x.numeric for x in ticks):
        ticked = 0
    # Yes and no are two values of an attribute, but they may be ticks if there is little else.
    doubted = len(answers) > 2 and (not categories or absent > 2 / 3)
    onehot = {
        "columns hold ticks or quantities": ticked * hint(len(ticks) >= min(2, len(columns))) ** 2,
        "ticks are no answers": hint(doubted / 2 if answers else 1),
    }
    used = attribute_columns(columns)
    cells, values = sum(x.filled for x in used), sum(len(x.values) for x in used)
    attributes = {
        "there are several attributes": hint(
            min(1, max(0, sum(1 - _identifies(x) for x in used[:MANY] if x.index != listed) - 1))
        ),
        "values recur": hint(
            bool(answers) or often(often((cells - values) / max(cells - len(used), 1)))
        ),
        "values are no ticks": hint(1 - ticked * (not answers)),
        "values keep to their columns": hint(
            bool(answers) or 1 - spread.mixing * spread.without_doubles**HINT
        ),
        "gaps stand anywhere": hint(1 - spread.ragged * often(spread.mixing)),
    }
    return [
        Candidate("attributes", attributes, tuple(column.index for column in used)),
        Candidate("onehot", onehot, tuple(column.index for column in ticks)),
    ]
