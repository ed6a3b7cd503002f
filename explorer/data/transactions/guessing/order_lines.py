"""Score a table as order lines: one column names the order, and another the item."""

from itertools import pairwise

from explorer.data.transactions.cells import day_of
from explorer.data.transactions.guessing.columns import LIST_MARKS, Column
from explorer.data.transactions.guessing.headings import ITEM_ROLES, KEY_ROLES
from explorer.data.transactions.guessing.score import (
    HINT,
    MANY,
    MOST,
    Candidate,
    hint,
    often,
    share,
)
from explorer.data.transactions.reading import Choices

_TRIED = 4  # the likeliest columns for the order, and for the item, that get a full score
_KEY_HEADINGS = {"order": HINT, "person": HINT**0.5, "row": 1, "date": 1, "": 1}
_ITEM_HEADINGS = {"item": HINT, "item code": HINT**0.5, "row": 1, "": 1}


class Groups:
    """The lines of a sample, grouped by a key. An empty key belongs to no group."""

    def __init__(self, keys: list[str]) -> None:
        self.keys = keys
        filled = list(filter(None, keys))
        self.lines, self.count = len(filled), len(set(filled))
        self.repeats = self.lines - self.count
        self.adjacent = sum(above == below for above, below in pairwise(filled))
        self.in_runs = self.adjacent >= max(MOST * self.repeats, 2)

    def by_day(self, dates: Column) -> "Groups":
        days = map(day_of, dates.keys)
        return Groups([x and f"{x} {day}" for x, day in zip(self.keys, days, strict=True)])

    def news(self, cells: list[str]) -> int:
        """How many lines, after the first of their group, bring a value that is new to it."""
        return len({pair for pair in zip(self.keys, cells, strict=True) if pair[0]}) - self.count

    def determines(self, column: Column) -> bool:
        """Whether the column has one value in each group, as an order has one date."""
        last = dict(zip(self.keys, column.keys, strict=True))
        others = sum(last[x] != cell for x, cell in zip(self.keys, column.keys, strict=True) if x)
        return others <= (1 - MOST) * self.repeats

    def numbers_lines(self, column: Column) -> bool:
        """Whether the column starts again in each group: 1, 2, 3, 1, 2."""
        starts = dict(zip(reversed(self.keys), reversed(column.cells), strict=True))
        ones = sum(start in ("0", "1", "10") for start in starts.values())
        return len(starts) > 2 and ones > MOST * len(starts) and not column.ticked

    def coverage(self, column: Column) -> float:
        """The share of the column's values that an average group holds."""
        return (self.news(column.cells) + self.count) / max(self.count * len(column.values), 1)


def order_line_candidates(columns: list[Column], choices: Choices) -> list[Candidate]:
    """The likeliest pairs of an order's and an item's column, among those that the user allows."""
    chosen_keys = choices.basket_column or ()
    keys = [x for x in columns if x.index in chosen_keys[:1]] or [
        x for place, x in enumerate(columns) if place < MANY or x.role in KEY_ROLES
    ]
    keys = [x for x in keys if x.index not in (choices.item_column, *dict(choices.bins))]
    scored = [(x, _key_fits(x, columns)) for x in keys]
    # Of two keys that fit equally, such as the day and the receipt, the finer one comes first.
    runs = [x for x, fits in scored if x.coded and _score(fits) > 0.5 and Groups(x.keys).in_runs]
    for key, fits in scored:
        fits["an order's lines adjoin"] = hint(
            1 - (bool(runs) and key not in runs and not key.role) / 2
        )
    scored.sort(key=lambda x: (-_score(x[1]), -len(x[0].values)))
    dates = next((column for column in columns if column.dated), None)
    candidates = []
    for key, key_fits in scored[:_TRIED]:
        groups = baskets = Groups(key.keys)
        if dates and dates is not key and key.role != "order" and (key.coded or key.role):
            baskets = groups.by_day(dates)  # a customer buys the same things again on other days
        others = [x for x in columns if x is not key and x.index not in chosen_keys]
        items = [x for x in others if x.index == choices.item_column]
        items = items or [x for x in others if x.index not in choices.side_columns]
        fitted = [(x, _item_fits(x, key, groups, baskets, len(columns))) for x in items]
        # Names are preferred to the codes that stand for them.
        fitted.sort(
            key=lambda x: (-_score(x[1]), x[0].numeric, x[0].coded, -baskets.news(x[0].cells))
        )
        loose = [x for x in others if not _belongs_to_line(x, baskets)]
        for item, item_fits in fitted[:_TRIED]:
            fits = (
                key_fits
                | item_fits
                | _other_fits(
                    item,
                    loose,
                    baskets,
                    len(columns),
                    _evident(key, groups)
                    and (not item.numeric or item.long_coded or bool(item.role)),
                )
            )
            # A customer that groups the baskets can name one only together with a date.
            if key.index in choices.within and baskets.count == groups.count:
                fits["the order is no group"] = hint(0) ** 2
            candidates.append(Candidate("long", fits, (item.index,), key.index))
    return candidates


def _score(fits: dict[str, float]) -> float:
    return round(Candidate("long", fits, ()).score, 1)


def _evident(key: Column, groups: Groups) -> bool:
    """Whether the column is headed or shaped so like an order's that other signs matter less."""
    named = key.role == "order" or (key.role in KEY_ROLES and groups.count > 2)
    return named or key.long_coded or (groups.in_runs and groups.count > HINT)


def _key_fits(key: Column, columns: list[Column]) -> dict[str, float]:
    groups = Groups(key.keys)
    named = key.role in KEY_ROLES and (
        key.coded or groups.in_runs or groups.count > MANY or len(columns) == 2
    )
    recurring = often(share(groups.repeats, groups.lines))
    if not groups.repeats:
        # In a file that is sorted by item, no order need come twice in the sample.
        words = sum(not (x.fractional or x.dated or x.numbers_rows) for x in columns)
        unseen = len(columns) == 2 or (key.role == "order" and words <= 3 and not key.numbers_rows)
        items = any(column.role in ITEM_ROLES for column in columns)
        recurring = 1 if named and unseen and items else recurring / HINT**2
    elif named:
        recurring = often(recurring)
    else:  # a few repeats may be chance, but many in adjacent lines are not
        recurring *= groups.repeats / (groups.repeats + 1)
        recurring = max(recurring, groups.adjacent / (groups.adjacent + HINT))
    many = min(1, groups.count / MANY) * key.coded
    signs = (named or key.coded) + max(named or key.long_coded or groups.in_runs, many)
    return {
        "each line has an order": often(share(groups.lines, len(key.cells))),
        "orders have several lines": recurring,
        "there are several orders": hint(min(groups.count - 1, 2) / 2),
        "orders have identifiers": hint(signs / 2) * hint(not (key.fractional or key.ticked)),
        "the order's heading": _KEY_HEADINGS.get(key.role, 1 / HINT)
        if named or key.role not in KEY_ROLES
        else 1,
    }


def _item_fits(
    item: Column, key: Column, groups: Groups, baskets: Groups, width: int
) -> dict[str, float]:
    named = item.role in ITEM_ROLES
    measured = item.dated or item.ticked or item.answered or item.numbers_rows
    unnamed = (item.fractional and not item.lists(",")[0]) or (
        not named and (measured or (item.numeric and groups.numbers_lines(item)))
    )
    short = item.numeric and not (item.long_coded or named) and width > 2
    shared = 0 if key.numeric else sum(item.values[value] for value in key.values)
    recurring = often(often(share(item.filled - len(item.values), item.filled)))
    lists = item.lists(LIST_MARKS)[0]
    once = share(baskets.news(item.cells), baskets.repeats)
    return {
        "each line has an item": often(share((1 - item.absent) * len(item.cells), len(item.cells))),
        "items have names": hint(not unnamed) ** 2 * hint(1 - short / 2),
        "a cell holds one item": hint(1 - (lists > 0.5) / 2) if groups.repeats else 1 - lists,
        "items are no orders": share(item.filled - shared, item.filled),
        "an item comes once in an order": often(once) if _evident(key, groups) else once,
        "items come in several orders": 1 if named else hint(recurring),
        "orders differ": hint(often(often(1 - baskets.coverage(item)))),
        "the item's heading": _ITEM_HEADINGS.get(item.role, 1 / HINT),
    }


def _belongs_to_line(column: Column, baskets: Groups) -> bool:
    if column.role in ("quantity", "amount") or column.dated or column.numbers_rows:
        return True
    return baskets.determines(column) or baskets.numbers_lines(column)


def _other_fits(
    item: Column, loose: list[Column], baskets: Groups, width: int, evident: bool
) -> dict[str, float]:
    by_item = Groups(item.keys)
    loose = [
        x for x in loose if x is not item and not (by_item.repeats > 1 and by_item.determines(x))
    ]
    # A quantity and an amount are usual, whatever their headings.
    unexplained = len(loose) - len({x.fractional for x in loose if x.numeric})
    # In a panel or a table of frequencies, each group has each value of some column once.
    panel = baskets.repeats >= baskets.count > 1 and any(
        baskets.coverage(x) * baskets.news(x.cells) > MOST * baskets.repeats
        for x in [item, *loose[:MANY]]
    )
    return {
        "other columns describe the order or the item": share(width - unexplained, width)
        ** (1 if evident else HINT),
        "it is no panel": hint(not panel),
    }
