"""List the ways to read a sample, each with and without a header, and keep the best."""

from dataclasses import replace

from explorer.data.files.source import Source
from explorer.data.transactions.cells import DATE, FILLERS, TRUTHS, form_of, is_numeric, sign
from explorer.data.transactions.guessing.columns import Column
from explorer.data.transactions.guessing.order_lines import order_line_candidates
from explorer.data.transactions.guessing.rows import (
    Spread,
    basket_fits,
    item_columns,
    list_candidate,
    table_candidates,
)
from explorer.data.transactions.guessing.sample import Sample
from explorer.data.transactions.guessing.score import HINT, Candidate, hint, often, share
from explorer.data.transactions.reading import Choices


def candidates(sample: Sample, source: Source, choices: Choices) -> list[Candidate]:
    """Every reading that agrees with what the format declares and the user has chosen."""
    header = True if source.has_header and choices.header is None else choices.header
    layout = choices.layout or source.layout or (None if choices.item_column is None else "long")
    if len(sample.rows) < 2 or not sample.body:
        named = {"order", "item"} <= {column.role for column in sample.columns(True)}
        layout = layout or ("attributes" if header or named else "baskets")
        return [Candidate(layout, {}, (), header=layout != "baskets" if header is None else header)]
    columns = [x for x in sample.body if x.index not in choices.within] or sample.body
    items = item_columns(sample, columns, header is not False)
    spread = Spread(items)
    shapes = _shapes(sample, columns, items, spread, source, choices)
    allowed = {layout} if layout else _allowed_layouts(sample, choices, header)
    shapes = [x for x in shapes if x.layout in allowed] or [Candidate(layout or "baskets", {}, ())]
    return [
        replace(shape, header=headed, fits=shape.fits | fits)
        for shape in shapes
        for headed, fits in _first_row_fits(sample, shape, spread)
        if header in (None, headed)
    ]


def _allowed_layouts(sample: Sample, choices: Choices, header: bool | None) -> set[str]:
    if choices.split:
        return {"baskets", "long"}
    keys = [column for column in sample.body if column.index in (choices.basket_column or ())]
    if keys and not any(key.distinct for key in keys):
        return {"baskets", "long", "onehot"}
    if len(sample.first) == 1 and not (header and not sample.body[0].role):
        return {"baskets", "onehot"}
    return {"baskets", "long", "onehot", "attributes"}


def _shapes(
    sample: Sample,
    columns: list[Column],
    items: list[Column],
    spread: Spread,
    source: Source,
    choices: Choices,
) -> list[Candidate]:
    # Some programs leave out the empty cells at the end of a row, and nothing else is amiss then.
    even = max(
        sample.even, (1 - often(spread.mixing)) * sample.within_first * (len(sample.rows) > 20)
    )
    lined_up = {"rows line up": even**2 * hint(not sample.slots_for_items)}
    baskets = Candidate("baskets", basket_fits(items, spread), tuple(x.index for x in items))
    listed = list_candidate(columns) if choices.split != "" else None
    if any(index in baskets.items for index, _ in choices.bins):
        baskets = _with(baskets, {"items are not cut into ranges": hint(0) ** 2})
    tables = table_candidates(
        columns,
        spread,
        source.every_row_counts,
        listed.items[0] if listed and listed.score > 0.5 else -1,
    )
    lines = [_with(x, lined_up) for x in order_line_candidates(sample.body, choices)]
    lines = [
        _with(x, {"rows are no baskets": hint(1 - spread.ragged * spread.mixing)}) for x in lines
    ]
    best = max(lines, key=lambda x: round(x.score, 1), default=None)
    grouped = min(best.score, 1 - 1 / HINT**2) if best else 0
    shapes = [
        baskets,
        _with(tables[0], lined_up),
        _with(tables[1], {"rows line up": sample.within_first}),
    ]
    shapes = [_with(x, {"rows are no order lines": 1 - grouped}) for x in shapes]
    if listed:
        listed = _with(
            listed, lined_up | {"rows are no baskets": 1 - spread.ragged * spread.mixing}
        )
        fit = min(listed.score, 1)
        shapes[0] = _with(shapes[0], {"cells are no lists": 1 - fit})
        shapes[1] = _with(shapes[1], {"cells are no lists": hint(1 - fit / 2)})
        if best and best.items != listed.items:
            listed = _with(listed, {"rows are no order lines": 1 - grouped})
    return [x for x in (listed, best, *shapes) if x]


def _with(candidate: Candidate, fits: dict[str, float]) -> Candidate:
    return replace(candidate, fits=candidate.fits | fits)


def _first_row_fits(
    sample: Sample, shape: Candidate, spread: Spread
) -> list[tuple[bool, dict[str, float]]]:
    """What the first row adds to the score, as data and as a header."""
    headed = [column for column in sample.columns(True) if column.heading]
    plain = shape.layout == "baskets" and not shape.split
    new = [x for x in headed if not _comes_again(x, shape, spread)]
    unlike = [x for x in headed if _unlike_its_column(x, plain and x.index in shape.items)]
    # R and pandas leave the corner above their row names empty.
    corner = sample.body[0].numbers_rows and not sample.body[0].heading
    familiar = corner or bool(sample.slots) or any(column.role for column in new)
    worded = {x.heading for x in new if x in unlike or not any(map(str.isdigit, x.heading[:1]))}
    worded -= {
        x.heading
        for x in new
        if x not in unlike and x.coded and form_of(x.heading) == form_of(x.cells[0])
    }
    headings = 1 if sample.slots or corner else share(len(worded), len(headed))
    # Where many baskets hold only items that never come again, the first is nothing special.
    novelty = (len(new) / len(headed)) ** 2 * (1 - spread.novel * plain)
    as_data = {
        "the first row's values come again": hint(1 - novelty),
        "the first row is like the others": hint(not unlike) * hint(not familiar),
    }
    needed = [x for x in sample.body if not (x.index == 0 or x.numbers_rows)]
    spanning = share(sum(bool(x.heading) for x in needed), len(needed))
    as_header = {
        "headings are new words": headings**2,
        "each column has a heading": 1 if plain and (unlike or familiar) else spanning**2,
    }
    if plain:
        # Columns of items have one heading between them, or numbered ones.
        own = [x for x in headed if x.index in shape.items and x.role != "item"]
        apart = len(own) > 1 and (
            not sample.slots or (bool(unlike) and not spread.ragged and own[-1].numeric)
        )
        as_header["baskets have no header"] = hint(not apart and (familiar or bool(unlike)))
        as_header["items have no headings"] = hint(not (apart and unlike))
    elif shape.layout == "attributes":
        # Values that are all different words need no column's name, and may as well be baskets.
        shape_is_baskets = spread.without_doubles**HINT * (
            len({x.numeric for x in sample.body}) == 1 or len(sample.body) < HINT
        )
        as_data["attributes have a header"] = hint(0) * hint(1 - shape_is_baskets)
    elif shape.layout == "onehot":
        zeros = any(sign(value) == 0 for x in sample.body for value in x.values)
        as_data["ticks have a header"] = hint(zeros) * hint(0.5)
    return [(False, as_data), (True, as_header)]


def _comes_again(column: Column, shape: Candidate, spread: Spread) -> bool:
    if shape.split and column.index in shape.items:
        return shape.split in column.heading or any(
            column.heading in map(str.strip, x.split(shape.split)) for x in column.values
        )
    return column.heading in column.cells or (
        column.heading in spread.total and shape.layout != "onehot"
    )


def _unlike_its_column(column: Column, among_items: bool) -> bool:
    """Whether the first cell is of another kind than those below, as a word is above numbers."""
    heading = column.heading
    if heading in column.cells or (among_items and 2 * column.filled < len(column.cells)):
        return False
    if column.ticked or column.answered:
        return (
            sign(heading) is None
            or (is_numeric(heading) != column.numeric)
            or (is_numeric(heading) and heading not in TRUTHS)
        )
    if column.numeric or column.dated:
        return heading not in FILLERS and not is_numeric(heading) and not DATE.fullmatch(heading)
    return column.coded and not among_items and not any(map(str.isdigit, heading))
