"""Settle what a layout leaves open: the columns in use, padding, quantities and second keys."""

import math
import re
from collections import Counter
from dataclasses import replace
from itertools import permutations

from explorer.core.errors import InputError
from explorer.data.transactions.cells import (
    FILLERS,
    MISSING_MARKS,
    WITH_QUANTITY,
    day_of,
    is_numeric,
    split_cell,
)
from explorer.data.transactions.guessing.basket_lines import Rows, padding
from explorer.data.transactions.guessing.columns import CELL_MARKS, Column
from explorer.data.transactions.guessing.headings import KEY_ROLES
from explorer.data.transactions.guessing.order_lines import order_line_candidates
from explorer.data.transactions.guessing.score import CLOSE, HINT, MOST, Candidate, close_to_best
from explorer.data.transactions.guessing.tables import attribute_columns, onehot_columns
from explorer.data.transactions.reading import NO_COLUMN, Answer, Choices, Reading

_SHORTENED = re.compile(r"[1-9][.,]?[0-9]{0,6}E\+[12][0-9]")


def plan_baskets(
    reading: Reading, best: Candidate, columns: list[Column], choices: Choices
) -> None:
    others = [x for x in columns if best.items and any(x.cells) and x.index not in best.items]
    if not best.split:  # the first row may be longer than those below it
        others = [x for x in others if reading.header or x.index < best.items[0]]
    left_out = {column.index for column in others}
    reading.basket_column = tuple(x.index for x in others if x.distinct)[:1]
    if choices.basket_column is not None:
        reading.basket_column = choices.basket_column
        left_out = set(choices.basket_column) | (left_out if best.split else set())
    chosen = choices.columns
    used = [x.index for x in columns if x.index not in left_out] if chosen is None else chosen
    reading.columns = tuple(index for index in used if index not in choices.side_columns)
    others = [column for column in others if column.index not in choices.side_columns]
    if others and chosen is None and choices.basket_column is None:
        first = others[0]
        evident = len(others) == 1 and (
            (first.distinct and first.coded) or first.counts(columns[1:])
        )
        said = reading.notes if reading.header or evident else reading.warnings
        said.append(f"Not read as items: {_listed(reading, others)}.")
    reading.split = best.split if choices.split is None else choices.split
    rows = list(zip(*(columns[index].cells for index in reading.columns), strict=True))
    if reading.split:
        rows = [tuple(x for cell in row for x in split_cell(cell, reading.split)) for row in rows]
    rows = [tuple(filter(None, row)) for row in rows]
    _plan_padding(reading, rows, choices)
    _plan_quantities(reading, rows, choices)


def _listed(reading: Reading, columns: list[Column]) -> str:
    names = ", ".join(f"“{reading.names[column.index]}”" for column in columns[:10])
    return names + (f" and {len(columns) - 10:,} more" if len(columns) > 10 else "")


def _plan_padding(reading: Reading, rows: Rows, choices: Choices) -> None:
    marks = padding(rows)
    # Where each item has a column of its own, the marks stand anywhere, many times in a row.
    scattered = {x for row in rows for x in MISSING_MARKS.intersection(row) if row.count(x) > 1}
    even = len({len(row) for row in rows if row}) == 1
    if choices.missing_marks is not None:
        if choices.missing_marks:
            reading.marks = MISSING_MARKS | marks | ({row[-1] for row in rows if row} & FILLERS)
    elif marks := marks or (scattered if even else set()):
        reading.marks = frozenset(marks)
        listed = ", ".join(f"“{mark}”" for mark in sorted(marks))
        if any(sum(cell in marks for cell in row) > 1 for row in rows):
            reading.notes.append(f"{listed} is read as padding, not as an item.")
        else:
            reading.ask(
                f"{listed} comes only at the end of a row. Is it padding or an item?",
                Answer("Padding", {"missing_marks": True}),
                Answer("An item", {"missing_marks": False}),
            )


def _plan_quantities(reading: Reading, rows: Rows, choices: Choices) -> None:
    """Orange writes tea=2 for two of an item. An attribute such as age=30 is in most rows."""
    if choices.item_quantities is not None:
        reading.item_quantities = choices.item_quantities
        return
    words = Counter(word for row in rows for word in row)
    matches = {word: WITH_QUANTITY.fullmatch(word) for word in words if "=" in word}
    names: Counter[str] = Counter()
    for word, match in matches.items():
        if not match:
            return
        names[match[1]] += words[word]
    never_bare = words.keys().isdisjoint(names)
    if not names or (never_bare and names.total() > MOST * len(names) * len(rows)):
        return
    reading.item_quantities = True
    if never_bare:
        reading.ask(
            f"Is “{next(iter(matches))}” an item with its quantity, as Orange writes it?",
            Answer("An item and its quantity", {"item_quantities": True}),
            Answer("All of it is the item's name", {"item_quantities": False}),
        )
    else:
        reading.notes.append("Cells such as item=2 are read as Orange's item and quantity.")


def plan_table(reading: Reading, columns: list[Column], choices: Choices) -> None:
    count = next((column.index for column in columns if column.counts_rows), NO_COLUMN)
    reading.count_column = count = count if choices.count_column is None else choices.count_column
    taken = {count, *(choices.basket_column or ()), *choices.side_columns}
    others = [x for x in columns if x.index not in taken and (x.heading or x.filled)]
    if reading.layout == "onehot":
        used = onehot_columns([column for column in others if column.filled])[0] or others
        used = used + [column for column in others if not column.filled]
    else:
        used = [x for x in attribute_columns(others) if not (reading.header and x.is_remark)]
        used += [x for x in others if x.counts_rows and not x.measures]
    in_use = {column.index for column in used}
    ids = [x for x in others if x.names_rows and x.distinct and x.index not in in_use]
    reading.basket_column = choices.basket_column or tuple(column.index for column in ids[:1])
    reading.columns = tuple(sorted(in_use))
    if choices.columns is not None:
        reading.columns = tuple(
            index for index in choices.columns if index not in (count, *choices.side_columns)
        )
    elif unused := [x for x in others if x.filled and x.index not in in_use and x not in ids]:
        reading.warnings.append(
            f"Left out as identifiers, measurements or remarks: {_listed(reading, unused)}. "
            "Choose the columns to change that."
        )
    if not reading.header and choices.header is None and not reading.questions:
        reading.warnings.append(
            "This table has no header, so its items are named after their columns."
        )
    if reading.layout == "attributes" and others and choices.count_column is None and count < 0:
        _ask_for_count(reading, others)


def _ask_for_count(reading: Reading, columns: list[Column]) -> None:
    """A table of frequencies lists nearly each combination once, and then a whole number."""
    *attributes, last = columns
    rows = len(last.cells)
    if len(attributes) < 2 or last.share(str.isdecimal) < 1 or len(last.values) < max(4, rows / 2):
        return
    combinations = set(zip(*(column.cells for column in attributes), strict=True))
    if rows == len(combinations) and math.prod(len(x.values) for x in attributes) <= 1.5 * rows:
        name = reading.names[last.index]
        reading.ask(
            f"Does “{name}” say how often each row occurs?",
            Answer("Each row counts once", {"count_column": NO_COLUMN}),
            Answer(f"Each row counts as often as {name} says", {"count_column": last.index}),
        )


def plan_order_lines(
    reading: Reading, best: Candidate, columns: list[Column], choices: Choices
) -> None:
    keys = choices.basket_column if choices.basket_column is not None else (best.key,)
    item = choices.item_column if choices.item_column is not None else next(iter(best.items), -1)
    if not keys or None in keys or item == NO_COLUMN or item in keys:
        raise InputError(
            "Order-and-item lines need one column for the order and another for the item. "
            "Choose two different columns, another separator or another layout."
        )
    reading.basket_column, reading.item_column = tuple(x for x in keys if x is not None), item
    filled = [column for column in columns if column.filled]
    rest = [column for column in filled if column.index not in (*keys, item)]
    quantities = [x.index for x in rest if x.role == "quantity" and x.share(is_numeric) > 0.5]
    reading.count_column = quantities[0] if quantities else NO_COLUMN
    rivals = [best]
    if rest and not (columns[reading.basket_column[0]].role == "order" and columns[item].role):
        rivals = order_line_candidates(filled, replace(choices, layout="long"), {})
    if choices.basket_column is None:
        _ask_for_key(reading, columns[reading.basket_column[0]], rest, rivals)
    if choices.count_column is not None:
        reading.count_column = choices.count_column
    elif not quantities:
        _ask_for_quantity(reading, rest)
    _ask_for_item(reading, columns, [x for x in rivals if x.key == keys[0]])
    _plan_keys(reading, [columns[index] for index in reading.basket_column], choices)
    fit, mark = columns[item].lists(CELL_MARKS)
    reading.split = choices.split or ""
    if choices.split is None and fit > 0.5:
        ask_about_split(reading, mark, f"a cell of “{reading.names[item]}”")


def ask_about_split(reading: Reading, mark: str, cell: str) -> None:
    reading.split = mark
    reading.ask(
        f"Does {cell} hold several items?",
        Answer(f"Several, with “{mark}” between them", {"split": mark}),
        Answer("One", {"split": ""}),
    )


def _plan_keys(reading: Reading, keys: list[Column], choices: Choices) -> None:
    first, name = keys[0], reading.names[keys[0].index]
    if first.share(_SHORTENED.fullmatch):
        reading.warnings.append(
            f"“{name}” holds numbers such as 1.2E+11, as a spreadsheet shortens them, so different "
            "orders may have become one. Export them as text."
        )
    reading.fill_down = first.named_once if choices.fill_down is None else choices.fill_down
    if reading.fill_down and choices.fill_down is None and len(first.values) < MOST * first.filled:
        reading.ask(
            f"Where does a line with no “{name}” belong?",
            Answer("To the basket above it", {"fill_down": True}),
            Answer("To none", {"fill_down": False}),
        )
    for key, dates in permutations(keys[:3], 2):
        groups = key.groups.by_day(dates)
        if dates.dated and groups.news(dates.cells) > MOST * groups.repeats:
            reading.day_column = dates.index
            reading.notes.append(
                f"Each line has a time of its own, so “{reading.names[dates.index]}” counts by the "
                "day."
            )


def _ask_for_key(
    reading: Reading, key: Column, rest: list[Column], rivals: list[Candidate]
) -> None:
    """A customer may come on many days, and a receipt's number may come again in another shop."""
    groups = key.groups

    def varies(cells: list[str]) -> bool:
        return groups.news(cells) > (1 - MOST) / 2 * groups.repeats

    dates = [
        x
        for x in rest
        if x.dated or (x.role == "date" and 2 * groups.by_day(x).repeats > groups.repeats)
    ]
    seconds = [column for column in dates if varies(list(map(day_of, column.keys)))]
    if key.role != "order":
        close = {x.key for x in close_to_best(rivals) if x.items == (reading.item_column,)}
        seconds += [
            x
            for x in rest
            if (
                (x.index in close and (x.role in KEY_ROLES or (x.long_coded and not x.role)))
                or x.role == "order"
            )
            and varies(x.keys)
        ]
    elif groups.in_runs or len(seconds) < len(dates):
        return
    if not seconds:
        return
    second = seconds[0]
    options = [(key.index, second.index), (key.index,)]
    if key.role == "order":
        options.reverse()
    if second not in dates:
        options.append((second.index,))
    reading.basket_column = options[0]
    labels = ("One per " + " and ".join(reading.names[index] for index in x) for x in options)
    reading.ask(
        f"One “{reading.names[key.index]}” comes with several "
        f"{'dates' if second in dates else 'values'} in “{reading.names[second.index]}”. "
        "What makes one basket?",
        *(Answer(label, {"basket_column": x}) for label, x in zip(labels, options, strict=True)),
    )


def _ask_for_item(reading: Reading, columns: list[Column], candidates: list[Candidate]) -> None:
    item = columns[reading.item_column]
    by_item = item.groups
    rivals = [
        other
        for other in (columns[candidate.items[0]] for candidate in close_to_best(candidates))
        if other.index not in (item.index, *reading.basket_column)
        and other.numeric == item.numeric
        and HINT * len(other.values) > len(item.values)
        and not (other.distinct or by_item.determines(other))  # its code, price or category
    ]
    if rivals and not item.role:
        reading.ask(
            "Which column holds the items?",
            *(
                Answer(f"Items from {reading.names[x.index]}", {"item_column": x.index})
                for x in (item, *rivals[:2])
            ),
        )


def _ask_for_quantity(reading: Reading, rest: list[Column]) -> None:
    """Whole numbers of which a few are negative may be quantities, with returns among them."""
    for column in rest:
        returns = column.share(re.compile("-[0-9]+").fullmatch)
        whole = column.share(re.compile("-?[0-9]+").fullmatch) == 1
        if whole and not column.role and 0 < returns < CLOSE:
            name = reading.names[column.index]
            reading.ask(
                f"Is “{name}” a quantity, which is negative where an item was returned?",
                Answer("No, every line counts", {"count_column": NO_COLUMN}),
                Answer("Yes, leave out returns", {"count_column": column.index}),
            )
            return
