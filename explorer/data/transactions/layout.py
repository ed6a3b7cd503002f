"""Plan from its first rows how a file will be read. A choice overrides any guess."""

from explorer.core.errors import InputError
from explorer.data.files.names import item_name
from explorer.data.files.source import Source
from explorer.data.transactions.basket_lines import plan_basket_lines
from explorer.data.transactions.cells import MISSING_MARKS
from explorer.data.transactions.columns import SampledColumn
from explorer.data.transactions.order_lines import plan_order_lines
from explorer.data.transactions.reading import Answer, Choices, Reading
from explorer.data.transactions.sample import Sample, guess_separator
from explorer.data.transactions.shapes import FileShape, plausible_shapes
from explorer.data.transactions.tables import plan_table

_DESCRIBED = {
    "baskets": "A basket on each line",
    "long": "Order lines, several to a basket",
    "onehot": "One-hot columns, where only a tick is an item",
    "attributes": "An attribute table, where each value is an item",
}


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
    shapes = plausible_shapes(sample, source, choices)
    if above_header != above_baskets and not (shapes[0].header and len(shapes) == 1):
        skip, sample = above_baskets, whole.below(above_baskets)
        shapes = plausible_shapes(sample, source, choices)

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
    _plan_columns(reading, sample, columns, choices)
    return reading


def _plan_columns(
    reading: Reading, sample: Sample, columns: list[SampledColumn], choices: Choices
) -> None:
    chosen = [*(choices.basket_column or ()), *(choices.columns or ())]
    last = max([*chosen, choices.item_column or 0, choices.count_column or 0])
    if last >= len(columns):
        raise InputError(f"The file has no column {last + 1}. Choose one of its columns.")
    if reading.layout == "baskets":
        plan_basket_lines(reading, sample, columns, choices)
        return
    if reading.header:
        width = max(sample.widths[0], len(sample.first))
        for line, row in zip(sample.lines, sample.rows, strict=True):
            if len(row) > width:
                raise too_many_cells(line, len(row), width)
    if reading.layout == "long":
        plan_order_lines(reading, columns, choices)
        if choices.count_column is not None:
            reading.count_column = choices.count_column
        _plan_split(reading, columns[reading.item_column], choices)
    else:
        plan_table(reading, columns, choices)
    if choices.missing_marks:
        reading.marks = MISSING_MARKS


def too_many_cells(line: int, cells: int, width: int) -> InputError:
    return InputError(
        f"Line {line} has {cells} cells, but the table has {width} columns. Put quotes around a "
        "value that holds the separator, or choose the layout of one basket a line."
    )


def _plan_split(reading: Reading, items: SampledColumn, choices: Choices) -> None:
    if choices.split is not None:
        reading.split = choices.split
    elif (mark := items.inner_separator) and mark in ",;|":
        reading.split = mark
        reading.ask(
            f"Does a cell of “{reading.names[items.index]}” hold several items?",
            Answer(f"Several, with “{mark}” between them", {"split": mark}),
            Answer("One", {"split": ""}),
        )


def _ask_for_shape(reading: Reading, shapes: list[FileShape]) -> None:
    about_header = len({shape.header for shape in shapes}) > 1
    answers = []
    for shape in shapes:
        label = _DESCRIBED[shape.layout]
        if about_header:
            label += ", below a header" if shape.header else ", with no header"
        answers.append(Answer(label, {"layout": shape.layout, "header": shape.header}))
    text = "Is the first row a header or data?" if about_header else "How is the file laid out?"
    reading.ask(text, *answers)
