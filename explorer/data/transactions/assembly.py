"""Make transactions of what was read, and report all that was left out or looks doubtful."""

import re
from typing import Any

import numpy as np
from scipy import sparse

from explorer.core import progress
from explorer.core.errors import InputError
from explorer.core.formulas.floating import Ints
from explorer.core.limits import MAX_ENTRIES, MAX_ITEMS, MAX_N
from explorer.data.files.source import Source
from explorer.data.transactions.cells import MISSING_MARKS
from explorer.data.transactions.data_set import Transactions
from explorer.data.transactions.doubts import doubts, empty_baskets_warning, folded
from explorer.data.transactions.grid import Codes
from explorer.data.transactions.incidence import SHOWN_BASKETS, Incidence, read_incidence
from explorer.data.transactions.reading import Answer, Choices, Reading, Report, ShownBasket
from explorer.data.transactions.side_columns import add_groups, add_ranges

_SHOWN_ITEMS = 8


def read_as_planned(
    source: Source, reading: Reading, choices: Choices
) -> tuple[Transactions, Report]:
    with progress.stage(0, 0.85):
        incidence = read_incidence(source, reading)
    if reading.layout in ("long", "attributes") and choices.missing_marks is None:
        _ask_about_marks(incidence, reading)
    if reading.layout != "long":
        _count_empty_rows(incidence, source, reading, choices)
    if choices.within:
        add_groups(incidence, reading, choices.within)
    for column, bins in choices.bins:
        add_ranges(incidence, reading.names[column], column, bins)
    incidence.warnings[:0] = [*source.notes, *reading.warnings]
    incidence.notes[:0] = reading.notes
    data, report = assemble(incidence, choices)
    data.numbered = {x: folded(y) if choices.ignore_case else y for x, y in source.numbered.items()}
    return data, report


def _ask_about_marks(incidence: Incidence, reading: Reading) -> None:
    """Ask whether a common NA is a missing value, since it could also be North America."""
    values = incidence.names
    if reading.layout == "attributes":
        values = [name.rpartition("=")[2] for name in values]
    marked = np.fromiter(map(MISSING_MARKS.__contains__, values), bool, len(values))
    found = incidence.items[marked[incidence.items]]
    if len(found) > 0.005 * len(incidence.weights):
        reading.ask(
            f"Does “{values[found[0]]}” mark a missing value?",
            Answer("No, it is an item", {"missing_marks": False}),
            Answer("Yes, leave it out", {"missing_marks": True}),
        )
    elif len(found):
        incidence.warnings.append(
            f"“{values[found[0]]}” counts as an item, unless you read such marks as missing values "
            "(missing_marks=True)."
        )


def _count_empty_rows(
    incidence: Incidence, source: Source, reading: Reading, choices: Choices
) -> None:
    """Skip empty rows, unless a blank cell means that an item is absent: then they are baskets."""
    text, start = source.text, 0
    for _ in range(reading.lines_above_data):
        start = text.index(b"\n", start) + 1
    blank_bytes = b'\n "' + reading.separator.encode()
    tail = text[-100_000:]
    end = len(text) - len(tail) + len(tail.rstrip(blank_bytes))
    only_separators = re.compile(rb'\n[ "%s]+(?=\n)' % re.escape(reading.separator.encode()))
    start = max(start - 1, 0)
    if source.every_row_counts:
        end = len(text)
    inner = sum(1 for _ in only_separators.finditer(text, start, end))
    while text[start : start + 1] == b"\n":  # blank lines above the data are not counted
        start += 1
    blank = sum(1 for _ in re.compile(rb"\n(?=\n)").finditer(text, start, end))
    if blank >= len(incidence.weights) - 1:  # the file has a blank line after each row
        blank = 0
    counted = 0
    if source.every_row_counts:
        counted, blank = inner, 0
    elif choices.empty_baskets:
        counted = inner + blank
    elif incidence.blank_is_absent and reading.margin is None:  # a side note may stand far below
        counted = inner
    incidence.weights = np.append(incidence.weights, np.ones(counted, np.int64))
    if choices.empty_baskets is None:
        incidence.warn(
            "Empty rows, skipped unless you count them as baskets (empty_baskets=True)",
            inner + blank - counted,
        )


def assemble(incidence: Incidence, choices: Choices) -> tuple[Transactions, Report]:
    weights = incidence.weights
    if not 0 < weights.sum(dtype=float) <= MAX_N:
        raise InputError("The data must hold from 1 to 10^12 baskets. Check the columns in use.")
    occurring = np.zeros(len(incidence.names), bool)
    occurring[incidence.items] = True
    occurs = np.flatnonzero(occurring)
    found = [incidence.names[code] for code in occurs.tolist()]
    if choices.ignore_case:
        found = list(map(folded, found))
    names = sorted({"", *found})
    position = {name: index for index, name in enumerate(names)}
    renumbered = np.zeros(len(incidence.names), np.int32)
    renumbered[occurs] = [position[name] for name in found]
    items = renumbered[incidence.items]
    matrix = sparse.csr_array(
        (np.ones(len(items), bool), (incidence.baskets, items)), shape=(len(weights), len(names))
    )
    duplicates = int(np.count_nonzero(items) - np.count_nonzero(matrix.indices))
    del items

    counts = weights @ matrix
    counts[0] = 0
    kept = np.flatnonzero(counts >= choices.min_item_count)
    incidence.warn("Rare items left out", np.count_nonzero(counts) - len(kept))
    if not 0 < len(kept) <= MAX_ITEMS:
        raise InputError(
            f"The data has {len(kept):,} different items, and it must have from 1 to "
            f"{MAX_ITEMS:,}. Check the layout and the columns, or leave out rare items "
            "(min_item_count)."
        )
    empty = ~(matrix @ (counts > 0))
    if choices.empty_baskets is False:
        incidence.warn("Baskets with no item, left out", weights[empty].sum())
        weights = np.where(empty, 0, weights)
    item_columns = None
    if incidence.name_columns is not None:
        item_columns = np.zeros(len(names), np.int64)
        item_columns[renumbered] = incidence.name_columns
        item_columns = item_columns[kept]
    data = Transactions(
        matrix[:, kept],
        weights,
        [names[x] for x in kept.tolist()],
        item_columns,
        groups=incidence.groups,
        within=incidence.within,
        unknown=_unknown(incidence, renumbered, kept),
    )
    labels = [x for x, weight in zip(incidence.labels, weights, strict=False) if weight]
    report = Report(
        data.n,
        len(data.items),
        int(weights[empty].sum()),
        duplicates,
        incidence.missing,
        int(data.sizes.max()),
        [_shown(data, row, labels) for row in range(min(SHOWN_BASKETS, len(data.sizes)))],
        incidence.warnings + doubts(data, incidence),
        incidence.notes,
    )
    if report.has_many_empty and choices.empty_baskets is None:
        report.warnings.append(empty_baskets_warning(report.empty_baskets, report.n))
    return data, report


def _unknown(incidence: Incidence, renumbered: Codes, kept: Ints) -> Any:
    """A matrix of baskets by items, which marks where a blank cell leaves the item open."""
    rows, columns, size = [], [], 0
    for baskets, names in sorted(incidence.unknown, key=lambda pair: len(pair[0]) * len(pair[1])):
        items = np.searchsorted(kept, np.intersect1d(renumbered[names], kept)).astype(np.int32)
        size += len(baskets) * len(items)
        if size > MAX_ENTRIES:
            incidence.warnings.append("Too many cells are blank, so some of them count as absent.")
            break
        rows.append(np.repeat(baskets.astype(np.int32), len(items)))
        columns.append(np.tile(items, len(baskets)))
    if not sum(map(len, rows)):
        return None
    places = np.concatenate(rows), np.concatenate(columns)
    shape = len(incidence.weights), len(kept)
    return sparse.csr_array((np.ones(len(places[0]), bool), places), shape=shape)


def _shown(data: Transactions, row: int, labels: list[str]) -> ShownBasket:
    label = labels[row] if row < len(labels) else ""
    if data.weights[row] > 1:
        label = f"{data.weights[row]:,} ×"
    items = np.sort(data.matrix[[row]].indices)
    return ShownBasket(label, [data.items[item] for item in items[:_SHOWN_ITEMS]], len(items))
