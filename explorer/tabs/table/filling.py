"""Counts to put into the table: from a rule's values, or rounded."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from urllib.parse import urlencode

from explorer.core.errors import InputError
from explorer.core.tables.table import Table, cells_of, nearest_whole, table_of
from explorer.tabs.fields import Count

_LONGEST_FRACTION = 6  # characters, which a count's box shows whole


@dataclass(frozen=True)
class Filling:
    table: Table
    note: str = ""

    @property
    def params(self) -> str:
        cells = zip("abcd", cells_of(self.table), strict=True)
        return urlencode({letter: Count(letter).write(cell) for letter, cell in cells})


def rounded(table: Table) -> Filling | None:
    """The nearest whole counts, unless the table has whole counts."""
    is_whole = all(isinstance(cell, int) for cell in cells_of(table))
    return None if is_whole else Filling(nearest_whole(table), "the nearest whole counts")


def _legible(cell: int | Fraction) -> int | Fraction:
    if cell.denominator == 1 or len(str(cell)) <= _LONGEST_FRACTION:
        return cell
    return round(Fraction(cell), min(max(0, 5 - math.floor(math.log10(cell))), 20))


@lru_cache(maxsize=64)
def from_rule(n: int, *values: float) -> list[Filling] | str:
    """The tables for n, support, confidence and lift, or why there is none."""
    support, confidence, lift = (Fraction(x).limit_denominator(10**10) for x in values)
    try:
        table = Table.from_rule(n=n, support=support, confidence=confidence, lift=lift)
    except InputError as error:
        return f"No table has these values: {error}"
    legible = table_of(map(_legible, cells_of(table)))
    closest = Filling(legible, "exact" if legible == table else "to six digits")
    return [closest, *filter(None, [rounded(legible)])]
