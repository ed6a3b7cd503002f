"""Columns that describe a basket: they put it in a group, or give it an item for a range."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from explorer.core.errors import InputError
from explorer.core.formulas.floating import Floats, Ints
from explorer.core.numerals import decimal_mark, read_number
from explorer.data.transactions.cells import FILLERS, bare_number, day_of
from explorer.data.transactions.guessing.headings import role_of
from explorer.data.transactions.incidence import Incidence
from explorer.data.transactions.reading import Bins, Reading

_UNIX_TIME = re.compile("[0-9]{9,10}")
_SECONDS_A_DAY = 86_400


def add_groups(incidence: Incidence, reading: Reading, within: tuple[int, ...]) -> None:
    """Number each basket's group. A time counts by its day, and blank cells form one group."""
    groups = np.zeros(len(incidence.weights), np.int64)
    for column in within:
        codes, words = incidence.side_column(column)
        if role_of(reading.names[column]) == "date":
            words = [str(int(x) // _SECONDS_A_DAY) if _UNIX_TIME.fullmatch(x) else x for x in words]
        days = pd.factorize(np.array(list(map(day_of, words)), object))[0]
        groups = pd.factorize(groups * len(words) + days[codes])[0]
    incidence.groups, incidence.within = groups, tuple(reading.names[x] for x in within)
    alone = np.count_nonzero(np.bincount(groups, incidence.weights) == 1)
    if 2 * alone > incidence.weights.sum():
        incidence.warnings.append(
            f"{alone:,} baskets are alone in their group, and cannot be compared with any other. "
            "Choose a column with fewer different values to compare within."
        )


def add_ranges(incidence: Incidence, name: str, column: int, bins: Bins) -> None:
    """Give each basket the item for the range that its number lies in."""
    codes, words = incidence.side_column(column)
    values = _numbers(words, name)[codes]
    known = ~np.isnan(values)
    cuts = bins if isinstance(bins, tuple) else _equal_cuts(values, incidence.weights, bins)
    if not cuts:
        raise InputError(f"“{name}” has fewer than two different numbers, so it has no ranges.")
    texts = [f"{cut:.15g}" for cut in cuts]
    inner = [f"{low}≤{name}<{high}" for low, high in pairwise(texts)]
    names = [f"{name}<{texts[0]}", *inner, f"{name}≥{texts[-1]}"]
    items = len(incidence.names) + np.searchsorted(cuts, values[known], side="right")
    incidence.baskets = np.append(incidence.baskets, np.flatnonzero(known))
    incidence.items = np.append(incidence.items, items)
    incidence.unknown.append((np.flatnonzero(~known), len(incidence.names) + np.arange(len(names))))
    incidence.names = incidence.names + names
    incidence.missing += int(np.count_nonzero(~known))
    if incidence.name_columns is not None:
        incidence.name_columns += [max(incidence.name_columns, default=-1) + 1] * len(names)


def _numbers(words: list[str], name: str) -> Floats:
    """The value of each word, and NaN for an empty cell or a mark such as NA."""
    bare = ["" if word in FILLERS else bare_number(word) for word in words]
    decimal = decimal_mark(bare[:1000])
    values = np.full(len(words), np.nan)
    if decimal != ",":  # pandas reads plain numbers far faster
        values[:] = pd.to_numeric(np.array(bare, object), errors="coerce")
    for place in np.flatnonzero(~np.isfinite(values)):
        value = read_number(bare[place], decimal=decimal)
        if bare[place] and (value is None or abs(value) > 1e300):
            raise InputError(
                f"“{name}” holds “{words[place]:.40}”, which is no number, so it cannot be cut "
                "into ranges. Correct or empty that cell, or choose another column."
            )
        values[place] = np.nan if value is None else value
    return values


def _equal_cuts(values: Floats, weights: Ints, ranges: int) -> tuple[float, ...]:
    """Cut points for ranges that are as equally full as ties allow."""
    known = ~np.isnan(values) & (weights > 0)
    distinct, places = np.unique(values[known], return_inverse=True)
    if len(distinct) < 2:
        return ()
    below = np.bincount(places, weights[known]).cumsum()
    nearest = {np.abs(below[:-1] - below[-1] * k / ranges).argmin() for k in range(1, ranges)}
    return tuple(float(distinct[place + 1]) for place in sorted(nearest))
