"""Which layouts the shape of the first rows allows.

The thresholds leave room for a few odd rows. tests/data/transaction_files.py has the kinds of file
that they must tell apart.
"""

from dataclasses import dataclass, replace

from explorer.data.files.source import Source
from explorer.data.transactions.basket_lines import list_column
from explorer.data.transactions.cells import ANSWERS, NUMBER
from explorer.data.transactions.columns import SampledColumn
from explorer.data.transactions.first_row import has_slots, header_guesses
from explorer.data.transactions.headings import role_of, slots
from explorer.data.transactions.order_lines import OrderLines, find_order_lines
from explorer.data.transactions.reading import Choices
from explorer.data.transactions.sample import Sample
from explorer.data.transactions.tables import Ticks, are_numbered_items


@dataclass(frozen=True)
class FileShape:
    layout: str
    header: bool


def plausible_shapes(sample: Sample, source: Source, choices: Choices) -> list[FileShape]:
    """The plausible layouts that agree with the choices, the likeliest first."""
    header = True if source.has_header and choices.header is None else choices.header
    layout = choices.layout or source.layout
    if not layout and choices.item_column is not None:
        layout = "long"
    if not layout and choices.split:
        layout = "long" if _guess(sample, header, source)[0].layout == "long" else "baskets"
    if layout:
        shapes = [FileShape(layout, x) for x in header_guesses(sample, layout)]
    else:
        shapes = _guess(sample, header, source)
        keys = [x for x in sample.body if x.index in (choices.basket_column or ())]
        if keys and shapes[0].layout == "attributes" and not any(key.distinct for key in keys):
            shapes = [FileShape("long", shapes[0].header)]
        if keys or choices.columns:
            shapes = [shape for shape in shapes if shape.layout == shapes[0].layout]
    if header is None:
        return shapes
    agreeing = [shape for shape in shapes if shape.header == header]
    return agreeing or [replace(shapes[0], header=header)]


def _guess(sample: Sample, header: bool | None, source: Source) -> list[FileShape]:
    """From the most telling shape to the least: order lines, ticks, lists, columns of values."""
    if len(sample.rows) < 2 or not sample.body:
        named = {"order", "item"} <= set(map(role_of, sample.first))
        return [FileShape("attributes", True) if header or named else FileShape("baskets", False)]
    baskets = [FileShape("baskets", x) for x in header_guesses(sample, "baskets")]
    in_slots = has_slots(sample) and slots(sample.first)[1]
    listed = _lists_baskets(sample)
    holder = None if listed or in_slots else list_column(sample.body)
    lines = None if in_slots else _order_lines(sample, header, listed, holder)
    long = [FileShape("long", header_guesses(sample, "long")[0])] if lines else []
    in_one_cell = lines and holder and holder.index == lines.items[0].index
    if lines and in_one_cell and lines.grouping.column.role in ("person", "row"):
        return [baskets[0], *long]  # a customer may come again, with another whole basket
    if lines and lines.sure:
        return long
    if shapes := _as_onehot(sample, source):
        return shapes
    if in_slots:  # R and pandas name the columns of any table in this way
        doubled = sample.spread.doubled > (0.25 if sample.spread.ragged else 0.05)
        return [FileShape("attributes", True), *baskets] if doubled else baskets
    lined_up = sample.even or (len(sample.rows) > 20 and sample.spread.straying < 0.02)
    shapes = _table_or_baskets(sample, header, baskets) if lined_up and not listed else baskets
    if holder:
        others = [x for x in sample.body if not (x is holder or x.distinct or x.numeric or x.dated)]
        if not others or len(sample.body) == 2 or holder.role in ("item", "item code"):
            return baskets
        if shapes[0].layout == "attributes":
            return [FileShape("baskets", shapes[0].header), shapes[0]]
    if not lines or (shapes[0].header and not long[0].header):
        return shapes
    return long + shapes[:1] if lines.likely else shapes + long


def _lists_baskets(sample: Sample) -> bool:
    """The rows run on for as long as their baskets do."""
    columns, spread = sample.body, sample.spread
    if sample.overflows or spread.like_baskets:
        return True
    if any(column.counts(columns[place + 1 :]) for place, column in enumerate(columns[:3])):
        return True
    numbers = len(columns) > 2 and all(x.numeric for x in columns) and not sample.has_typed_header
    return numbers and columns[-2].absent > 0 and are_numbered_items(columns)


def _order_lines(
    sample: Sample, header: bool | None, listed: bool, holder: SampledColumn | None
) -> OrderLines | None:
    if sample.overflows or ((listed or not sample.even) and not any(map(role_of, sample.first))):
        return None
    if header is None:
        header = header_guesses(sample, "long")[0]
    found = find_order_lines([column for column in sample.columns(header) if column.filled])
    if not found:
        return None
    grouping, item = found[0].grouping, found[0].items[0]
    if sample.all_codes and not header and not grouping.rises:
        return None
    if grouping.column.role and item.role and grouping.repeats:
        return found[0]
    in_one_cell = holder and holder.index == item.index and not grouping.repeats
    return found[0] if sample.even and not listed and not in_one_cell else None


def _as_onehot(sample: Sample, source: Source) -> list[FileShape]:
    header = source.has_header or header_guesses(sample, "onehot")[0]
    ticks = Ticks(sample.body, header)
    if len(ticks.columns) < min(2, len(sample.body)):
        return []
    worded = header and any(x.heading and not NUMBER.fullmatch(x.heading) for x in ticks.columns)
    if (sample.recurring > 0.5) if worded else not sample.even:
        return []
    # Quantities are often 0, unlike measurements and the numbers of items.
    numbered = len(ticks.amounts) > len(ticks.flags) and are_numbered_items(ticks.columns)
    if numbered or (ticks.amounts and ticks.absent < 0.1):
        return []
    if not header and not any(
        {"0", "0.0", "False", "FALSE", "false"} & x.values.keys() for x in ticks.columns
    ):
        return []
    if source.every_row_counts and "t" in ticks.words and not ticks.words & {"0", "1"}:
        return []  # Weka itself names such items bread=t
    onehot, attributes = FileShape("onehot", header), FileShape("attributes", header)
    if not ticks.categories:
        coded = ticks.amounts and ticks.absent < 0.3 and len(sample.rows) > 10
        return [onehot, attributes] if coded else [onehot]
    share = len(ticks.flags) / (len(ticks.columns) + len(ticks.categories))
    if len(ticks.columns) >= 4 * len(ticks.categories) and (share > 0.5 or ticks.absent > 0.5):
        return [onehot, attributes]
    return [attributes, onehot] if share > 0.5 else []


def _table_or_baskets(
    sample: Sample, header: bool | None, baskets: list[FileShape]
) -> list[FileShape]:
    spread, rows = sample.spread, len(sample.rows)
    table = FileShape("attributes", True)
    if len(sample.body) == 1 and len(sample.first) == 1:
        return [table] if header and not role_of(sample.first[0]) else baskets
    answers = all(word.lower() in ANSWERS for x in sample.body for word in x.values)
    columnar = answers or spread.doubled > 0.05 or (spread.repeats > 0 and spread.straying < 0.3)
    spans = len(sample.first) >= len(sample.body) - 1 and len(sample.first) > 1
    numbers = all(NUMBER.fullmatch(cell) for cell in sample.first if cell)
    if header or sample.has_typed_header or (sample.has_new_first_row and spans and not numbers):
        measured = sample.has_typed_header and any(x.fractional for x in sample.body)
        if columnar or measured or not spread.packed:
            return [table]
        if has_slots(sample):
            return baskets
        if spread.ragged and not header:
            return baskets
        mixed = spread.repeats > 2 and not (header or sample.has_typed_header)
        return [baskets[0], table] if mixed else [table, baskets[0]]
    # One heading may well be a value too.
    if columnar and spans and sample.recurring <= 0.5 and rows > 4 and not numbers:
        own = sum(len(x.values) <= x.filled / 2 and x.heading not in x.values for x in sample.body)
        if own >= len(sample.body) / 2:
            return [table] if own > 2 else [table, FileShape("baskets", False)]
    measured = columnar and len(sample.body) > 3 and any(x.numeric for x in sample.body[1:])
    if (spread.doubled > 0.12 or measured) and rows > 4 and not numbers:
        return [FileShape("attributes", False), FileShape("baskets", False)]
    return baskets
