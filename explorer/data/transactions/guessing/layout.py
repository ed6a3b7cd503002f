"""Plan from a sample how a file will be read. A choice overrides any guess."""

import re

from explorer.core.errors import InputError
from explorer.data.files.names import item_name
from explorer.data.files.source import Source
from explorer.data.transactions.cells import MISSING_MARKS, day_of
from explorer.data.transactions.guessing.candidates import candidates
from explorer.data.transactions.guessing.columns import Column, Groups
from explorer.data.transactions.guessing.details import plan_baskets, plan_order_lines, plan_table
from explorer.data.transactions.guessing.headings import names_place
from explorer.data.transactions.guessing.sample import Sample, guess_separator
from explorer.data.transactions.guessing.score import MANY, Candidate, close_to_best
from explorer.data.transactions.reading import Answer, Choices, Reading

_DESCRIBED = {
    "baskets": "A basket on each line",
    "long": "Order lines, several to a basket",
    "onehot": "One-hot columns, where only a tick is an item",
    "attributes": "An attribute table, where each value is an item",
}
_TIME_OF_DAY = re.compile("[0-9]{1,2}:[0-9]{2}")
_MARKS = {" ": "spaces", "\n": "line breaks"}


def plan_reading(source: Source, choices: Choices) -> Reading:
    separator = choices.separator or source.separator or guess_separator(source.head())
    whole = Sample.of(source, separator, choices.skip or 0)
    width, margin = max(whole.widths), whole.margin()
    if margin is not None:
        whole = whole.left_of(margin)
    above_header, above_baskets = (0, 0) if source.has_header else whole.titles()
    if choices.skip is not None:
        above_header = above_baskets = choices.skip
    skip, sample = above_header, whole.below(above_header)
    shapes = close_to_best(candidates(sample, source, choices))
    if above_header != above_baskets and not (shapes[0].header and len(shapes) == 1):
        skip, sample = above_baskets, whole.below(above_baskets)
        shapes = close_to_best(candidates(sample, source, choices))

    layout, header = shapes[0].layout, shapes[0].header
    if header and len(sample.rows) < 2:
        raise InputError("The file has a header but no rows of data below it.")
    columns = sample.columns(header)
    names = [item_name(column.heading) or f"column {column.index + 1}" for column in columns]
    above = whole.lines[skip + header - 1] if skip + header else 0
    preview = sample.rows[header : header + 6]
    reading = Reading(layout, separator, header, skip, above, names, width, margin, preview)
    if skip and choices.skip is None:
        reading.warnings.append(f"{skip} title {'row was' if skip == 1 else 'rows were'} skipped.")
    if margin is not None:
        reading.warnings.append(f"Side notes to the right of column {margin} were skipped.")
    if len(shapes) > 1:
        _ask_for_shape(reading, shapes)
    _plan_columns(reading, shapes[0], sample, columns, choices)
    _offer_side_columns(reading, columns)
    return reading


def _plan_columns(
    reading: Reading, best: Candidate, sample: Sample, columns: list[Column], choices: Choices
) -> None:
    chosen = [*(choices.basket_column or ()), *(choices.columns or ()), *choices.side_columns]
    reading.side_columns = choices.side_columns
    last = max([*chosen, choices.item_column or 0, choices.count_column or 0])
    if last >= len(columns):
        raise InputError(f"The file has no column {last + 1}. Choose one of its columns.")
    if reading.layout == "baskets":
        plan_baskets(reading, best, columns, choices)
        return
    if reading.header:
        width = max(sample.widths[0], len(sample.first))
        for line, row in zip(sample.lines, sample.rows, strict=True):
            if len(row) > width:
                raise too_many_cells(line, len(row), width)
    if reading.layout == "long":
        plan_order_lines(reading, best, columns, choices)
    else:
        plan_table(reading, columns, choices)
    if choices.missing_marks:
        reading.marks = MISSING_MARKS


def _offer_side_columns(reading: Reading, columns: list[Column]) -> None:
    """Find the columns that could group the baskets, and those that could be cut into ranges."""
    taken = {reading.item_column, reading.count_column}
    if reading.layout in ("baskets", "onehot"):
        taken.update(reading.columns)
    if len(reading.basket_column) == 1:
        taken.update(reading.basket_column)
    others = [x for x in columns if x.index not in taken and len(x.values) > 1][: 2 * MANY]
    baskets = len(columns[0].cells)
    if reading.layout == "long":
        keys = (map(day_of, columns[index].keys) for index in reading.basket_column)
        orders = Groups([" ".join(key).strip() for key in zip(*keys, strict=True)])
        others, baskets = [x for x in others if x.dated or orders.determines(x)], orders.count

    kinds = [
        [x for x in others if x.dated or x.role == "date"],
        [x for x in others if names_place(x.heading)],
        [x for x in others if x.role == "person"],
    ]
    known = [column for kind in kinds for column in kind]
    unused = [x for x in others if not (x.index in reading.columns or x.role)]
    reading.likely_groups = tuple(
        x.index
        for x in dict.fromkeys(known + [x for x in unused if x.long_coded or not x.numeric])
        if 1 < len(set(map(day_of, x.values))) < baskets and not x.share(_TIME_OF_DAY.match)
    )
    reading.numeric_columns = tuple(
        x.index
        for x in others
        if x.numeric and len(x.values) > 2 and not (x.names_rows or x in known)
    )


def too_many_cells(line: int, cells: int, width: int) -> InputError:
    return InputError(
        f"Line {line} has {cells} cells, but the table has {width} columns. Put quotes around a "
        "value that holds the separator, or choose the layout of one basket a line."
    )


def _ask_for_shape(reading: Reading, shapes: list[Candidate]) -> None:
    about_header = len({shape.header for shape in shapes}) > 1
    about_split = any(shape.split for shape in shapes)
    answers = []
    for shape in shapes:
        label = _DESCRIBED[shape.layout]
        changes: dict[str, object] = {"layout": shape.layout, "header": shape.header}
        if about_split and shape.layout == "baskets":
            changes["split"] = shape.split
        if shape.split:
            marks = _MARKS.get(shape.split, f"“{shape.split}”")
            label = f"A basket in one cell, with {marks} between the items"
        if about_header:
            label += ", below a header" if shape.header else ", with no header"
        answers.append(Answer(label, changes))
    text = "Is the first row a header or data?" if about_header else "How is the file laid out?"
    reading.ask(text, *answers)
