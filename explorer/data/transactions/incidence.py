"""Read each layout into the same form: which basket holds which item."""

import re
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse

from explorer.core import progress
from explorer.core.errors import InputError
from explorer.core.formulas.floating import Ints, Mask
from explorer.data.files.names import item_name
from explorer.data.files.source import Source
from explorer.data.transactions.cells import (
    FILLERS,
    MISSING_MARKS,
    TRUTHS,
    WHOLE_NUMBER,
    WITH_QUANTITY,
    clean_lines,
    day_of,
    sign,
    split_cell,
)
from explorer.data.transactions.grid import Codes, Grid, Vocabulary, check_entries
from explorer.data.transactions.notations import heading_of
from explorer.data.transactions.reading import NO_COLUMN, Reading

SHOWN_BASKETS = 3


@dataclass
class Incidence:
    baskets: Codes
    items: Codes  # indices into names; the name "" stands for no item
    names: list[str]
    weights: Ints  # one for each basket
    labels: list[str] = field(default_factory=list)  # of the first baskets
    name_columns: list[int] | None = None  # in an attribute table, the column of each name
    blank_is_absent: bool = False
    missing: int = 0
    unknown: list[tuple[Ints, Ints]] = field(default_factory=list)  # baskets, and their open items
    quantities: frozenset[str] = frozenset()  # one-hot columns that hold more than ticks
    sides: dict[int, Codes] = field(default_factory=dict)  # each basket's cell, in side_words
    side_words: list[str] = field(default_factory=list)
    groups: Ints | None = None
    within: tuple[str, ...] = ()
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def warn(self, what: str, count: int | np.integer) -> None:
        if count:
            self.warnings.append(f"{what}: {count:,}.")

    def side_column(self, column: int) -> tuple[Codes, list[str]]:
        """A code for each basket, and the word for each code. Empty rows come last."""
        cells = self.sides[column]
        codes, found = pd.factorize(np.pad(cells, (0, len(self.weights) - len(cells))))
        return codes, [self.side_words[code] for code in found]


def read_incidence(source: Source, reading: Reading) -> Incidence:
    if reading.layout == "baskets":
        incidence = _basket_lines(source, reading)
    else:
        read = {"long": _order_lines, "onehot": _onehot, "attributes": _attributes}[reading.layout]
        grid = Grid(source, reading)
        incidence = read(grid)
        incidence.side_words = grid.words
        if reading.layout != "long":
            incidence.sides = dict(zip(reading.side_columns, grid.sides.T, strict=True))
        incidence.warn("Repeats of the header, skipped", grid.repeated_headers)
    if reading.layout in ("baskets", "long"):
        _interpret_names(incidence, reading)
    return incidence


def of_baskets(baskets: Iterable[Iterable[object]]) -> Incidence:
    """Lists of items, as mlxtend's TransactionEncoder takes them."""

    def words(number: int, basket: Iterable[object]) -> list[str]:
        if isinstance(basket, str | bytes) or not isinstance(basket, Iterable):
            raise InputError(
                f"Each basket must be a list of items, such as ['tea', 'milk']; basket {number} is "
                f"{basket!r:.60}."
            )
        return [x if isinstance(x, str) else _word(x) for x in basket]

    incidence = _of_rows(words(*numbered) for numbered in enumerate(baskets, 1))
    incidence.names = list(map(item_name, incidence.names))
    return incidence


def of_ticks(frame: pd.DataFrame) -> Incidence:
    """A DataFrame of True and False, dense or sparse, which is too large to go through text."""
    holders = [np.flatnonzero(np.asarray(column)).astype(np.int32) for _, column in frame.items()]
    check_entries(sum(map(len, holders)))
    items = np.repeat(np.arange(len(holders), dtype=np.int32), list(map(len, holders)))
    names = [item_name(heading_of(label)) for label in frame.columns]
    return Incidence(np.concatenate(holders), items, names, np.ones(len(frame), np.int64))


def _word(item: object) -> str:
    if item is None or item is pd.NA or item != item:
        return ""
    return str(int(item) if isinstance(item, float) and item.is_integer() else item)


def _of_rows(rows: Iterable[list[str]]) -> Incidence:
    vocabulary = Vocabulary()
    items, sizes = array("i"), array("i")
    for row in rows:
        items.extend(map(vocabulary.__getitem__, filter(None, row)))
        sizes.append(len(row) - row.count(""))
        check_entries(len(items) + len(sizes))
    baskets = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    return Incidence(baskets, np.asarray(items), list(vocabulary), np.ones(len(sizes), np.int64))


def _basket_lines(source: Source, reading: Reading) -> Incidence:
    left_out = sorted(set(range(len(reading.names))) - set(reading.columns), reverse=True)
    # Baskets further down may be longer than any in the sample.
    end = None if len(reading.names) - 1 in reading.columns else len(reading.names)
    margin, total = reading.margin, source.text.count(b"\n") + 1
    labels: list[str] = []
    repeated_headers = 0
    side_words, sides = Vocabulary(), {column: array("i") for column in reading.side_columns}

    def rows() -> Iterable[list[str]]:
        nonlocal repeated_headers
        header = None
        for line, row in source.rows(reading.separator):
            if line <= reading.lines_above_data:
                header = row if reading.header else None
                continue
            if row == header:
                repeated_headers += 1
                continue
            if margin is not None and len(row) > margin and not row[margin].strip():
                del row[margin:]
                if not any(row):
                    continue
            if len(labels) < SHOWN_BASKETS:
                labels.append(", ".join(row[i] for i in reading.basket_column if i < len(row)))
            if not line % 20_000:
                progress.report(line / total)
            for column, cells in sides.items():
                cells.append(side_words[item_name(row[column]) if column < len(row) else ""])
            if left_out:
                row = row[:end]
                for index in left_out:
                    del row[index : index + 1]
            yield row

    incidence = _of_rows(rows())
    incidence.names = list(map(clean_lines, incidence.names))
    broken = next((name for name in incidence.names if "\n" in name), None)
    if broken and reading.split != "\n":
        raise InputError(
            f"The item that starts “{broken.splitlines()[0]:.40}” runs over several lines. "
            'Close or remove its opening quote (").'
        )
    # pandas writes 7.0 for 7 in a column that has empty cells.
    if all(WHOLE_NUMBER.fullmatch(x) for x in incidence.names if x and x not in reading.marks):
        incidence.names = [name.removesuffix(".0") for name in incidence.names]
    incidence.labels, incidence.side_words = labels, list(side_words)
    incidence.sides = {column: np.asarray(cells) for column, cells in sides.items()}
    incidence.warn("Repeats of the header, skipped", repeated_headers)
    return incidence


def _interpret_names(incidence: Incidence, reading: Reading) -> None:
    """Split cells into items, and take off padding and quantities."""

    def item(word: str) -> str:
        if reading.item_quantities and (match := WITH_QUANTITY.fullmatch(word)):
            return match[1] if float(match[2]) > 0 else ""
        return "" if word in reading.marks or f"{word}.0" in reading.marks else word

    if reading.split:
        cells = _of_rows(split_cell(name, reading.split) for name in incidence.names)
        sizes = np.bincount(cells.baskets, minlength=len(incidence.names))
        check_entries(int(sizes[incidence.items].sum()))
        starts = np.append(0, sizes.cumsum())
        lists = sparse.csr_array(
            (np.ones(len(cells.items), bool), cells.items, starts),
            shape=(len(sizes), len(cells.names)),
        )
        chosen = lists[incidence.items]
        incidence.baskets = np.repeat(incidence.baskets, np.diff(chosen.indptr))
        incidence.items, incidence.names = chosen.indices.astype(np.int32), cells.names
    if reading.marks or reading.item_quantities:
        incidence.names = list(map(item, incidence.names))


def _order_lines(grid: Grid) -> Incidence:
    reading = grid.reading
    *keys, items = grid.cells.T
    if reading.fill_down:
        # A second key, such as the date, may change while the first stays unwritten.
        rows = np.arange(len(items), dtype=np.int32)
        keys = [key[np.maximum.accumulate(np.where(key > 0, rows, 0))] for key in keys]
    if reading.day_column != NO_COLUMN:
        place = reading.basket_column.index(reading.day_column)
        days = pd.factorize(np.array(list(map(day_of, grid.words)), object))[0]
        first_of_day = np.unique(days, return_index=True)[1]
        keys[place] = first_of_day[days][keys[place]]
    no_item = grid.holds({"", *reading.marks}, items)
    no_key = np.logical_or.reduce([grid.holds({"", *MISSING_MARKS}, key) for key in keys])
    remarks = _remarks(grid, keys[0], no_item & ~no_key)
    orders = keys[0]
    for key in keys[1:]:
        orders = pd.factorize(orders)[0] * len(grid.words) + key
    placed = ~(no_key | remarks)
    baskets, distinct = pd.factorize(orders[placed])
    firsts = np.flatnonzero(placed)[
        [np.argmax(baskets == x) for x in range(len(distinct[:SHOWN_BASKETS]))]
    ]
    labels = [", ".join(grid.words[key[row]] for key in keys) for row in firsts]

    kept = placed & ~no_item
    key_names = " or ".join(f"“{reading.names[index]}”" for index in reading.basket_column)
    dropped = {
        f"with no {key_names}": no_key,
        "with a remark or a total": remarks,
        f"with no “{reading.names[reading.item_column]}”": placed & no_item,
    }
    missing = no_key.sum() + no_item.sum()
    if reading.count_column != NO_COLUMN:
        name = reading.names[reading.count_column]
        signs = grid.signs(np.where(kept, grid.counts, 0)[:, None], [reading.count_column])[:, 0]
        blank = kept & grid.holds({"", *FILLERS}, grid.counts)
        dropped[f"with a blank “{name}”"] = blank
        dropped[f"with a “{name}” of 0"] = kept & ~blank & (signs == 0)
        dropped[f"with a negative “{name}”"] = signs < 0
        kept, missing = signs > 0, missing + blank.sum()

    weights = np.ones(len(distinct), np.int64)
    incidence = Incidence(
        baskets[kept[placed]].astype(np.int32), items[kept], grid.words, weights, labels
    )
    incidence.missing = int(missing)
    for column, cells in zip(reading.side_columns, grid.sides[placed].T, strict=True):
        _describe_orders(incidence, grid, column, baskets, cells)
    if causes := [f"{rows.sum():,} {cause}" for cause, rows in dropped.items() if rows.any()]:
        incidence.warnings.append(
            f"{len(kept) - kept.sum():,} of {len(kept):,} lines were left out: {', '.join(causes)}."
        )
    if reading.fill_down:
        incidence.notes.append(f"A line with no {key_names} belongs to the basket above it.")
    return incidence


def _describe_orders(
    incidence: Incidence, grid: Grid, column: int, baskets: Codes, cells: Codes
) -> None:
    """An order takes its day, customer or age from its first line that has one."""
    filled = np.flatnonzero(cells)
    orders, firsts = np.unique(baskets[filled], return_index=True)
    incidence.sides[column] = values = np.zeros(len(incidence.weights), cells.dtype)
    values[orders] = cells[filled[firsts]]
    lines = filled[cells[filled] != values[baskets[filled]]]
    pairs = zip(baskets[lines].tolist(), cells[lines].tolist(), strict=True)
    day = cache(lambda code: day_of(grid.words[code]))
    incidence.warn(
        f"Orders with several values of “{grid.reading.names[column]}”, of which the first is used",
        len({order for order, cell in pairs if day(cell) != day(values[order])}),
    )


def _remarks(grid: Grid, keys: Codes, bare: Mask) -> Mask:
    """Find lines such as “17 Total”: they have no item, and a key unlike that of any order."""

    def form(code: int) -> tuple[bool, int]:
        return bool(re.search("[0-9]", grid.words[code])), grid.words[code].count(" ")

    if not bare.any():
        return bare
    orders = np.unique(keys[~bare])
    forms = set(map(form, orders[:: len(orders) // 1000 + 1]))
    odd = [code for code in np.setdiff1d(keys[bare], orders) if form(code) not in forms]
    return bare & np.isin(keys, odd)


def _onehot(grid: Grid) -> Incidence:
    signs = grid.signs(grid.cells, grid.used)
    check_entries(int(np.count_nonzero(signs)))
    ticks = sparse.coo_array(signs > 0)
    names = [grid.reading.names[column] for column in grid.used]
    baskets, items = (np.asarray(index, np.int32) for index in ticks.coords)
    incidence = Incidence(baskets, items, names, grid.weights())
    blanks = grid.holds({"", *FILLERS}, grid.cells)
    blank = int(np.count_nonzero(blanks))
    incidence.blank_is_absent = blank > 0 and blank >= 0.9 * (signs.size - len(items))
    incidence.missing = 0 if incidence.blank_is_absent else blank
    if incidence.missing:
        incidence.unknown = [
            (np.flatnonzero(blanks[:, item]), np.array([item]))
            for item in np.flatnonzero(blanks.any(axis=0))
        ]
    amounts = ~grid.holds({*TRUTHS, "", *FILLERS, *filter(str.isalpha, grid.words)}, grid.cells)
    incidence.quantities = frozenset(names[item] for item in np.flatnonzero(amounts.any(axis=0)))
    incidence.warn("Negative quantities, read as absent", np.count_nonzero(signs < 0))
    incidence.warn("Missing cells, read as absent", incidence.missing)
    return incidence


def _attributes(grid: Grid) -> Incidence:
    check_entries(grid.cells.size)
    missing = grid.holds({"", *grid.reading.marks}, grid.cells)
    names: list[str] = []
    name_columns: list[int] = []
    items = np.empty(grid.cells.shape, np.int32)
    unknown = []
    for place, column in enumerate(grid.used):
        local, codes = pd.factorize(np.where(missing[:, place], 0, grid.cells[:, place]))
        items[:, place] = local + len(names)
        heading = grid.reading.names[column]
        # Where the only value is a tick, as in Weka's baskets, a blank means absent.
        if codes.min(initial=1) == 0 and (len(codes) != 2 or sign(grid.words[codes.max()]) != 1):
            unknown.append((np.flatnonzero(missing[:, place]), len(names) + np.flatnonzero(codes)))
        names += [f"{heading}={grid.words[code]}" if code else "" for code in codes]
        name_columns += [place] * len(codes)
        Vocabulary.check(len(names))
    baskets = np.repeat(np.arange(len(items), dtype=np.int32), len(grid.used))
    incidence = Incidence(baskets, items.ravel(), names, grid.weights(), name_columns=name_columns)
    incidence.missing, incidence.unknown = int(missing.sum()), unknown
    return incidence
