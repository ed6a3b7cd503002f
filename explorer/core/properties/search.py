"""Look for counterexamples: among all small tables exactly, and among large and skewed ones."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

import numpy as np

from explorer.core.errors import require_choice, require_number
from explorer.core.formulas.definition import Measure
from explorer.core.formulas.floating import Floats, Ints, Mask, are_degenerate
from explorer.core.measures.normalization import MeasureForm, find_measure_form
from explorer.core.measures.ranking import SEARCH_N, ranks, small_tables, tables_at
from explorer.core.properties.definitions import (
    PROPERTIES,
    Cells,
    Clause,
    Move,
    Order,
    Sign,
    breaks,
)
from explorer.core.tables.table import Table, table_of, variables

MAX_SEARCH_N = 32
LARGEST_CELL = 10**6
_FACTORS = (2, 3)
_EXACT_CHECKS = 40  # of the suspects that floats find, for each clause


@dataclass(frozen=True)
class SearchResult:
    """``holds`` means that no counterexample exists up to ``max_n``. It is not a proof."""

    holds: bool
    counterexample: tuple[Table, ...]  # a smallest one, empty if the property holds
    max_n: int


def check(
    name: str, measure: str | Measure, normalization: str | None = None, *, max_n: int = SEARCH_N
) -> SearchResult:
    """Search all small tables for a counterexample to a property, in exact arithmetic.

    Parameters
    ----------
    name, measure, normalization
        As for `prove`.
    max_n : int, default 16
        The largest number of cases, up to 32.

    Returns
    -------
    SearchResult
        ``counterexample`` is a smallest one. ``holds`` says only that there is none up to
        ``max_n``, which is also so for a measure without values: `prove` decides for all tables.

    Examples
    --------
    Theorem 1 of Greco, Słowiński and Szczęch (2010) gives Ex₁ to M under Nicod, but two tables tie:

    >>> check("ex1", "M", "nicod").counterexample
    (Table(a=1, b=0, c=0, d=1), Table(a=1, b=0, c=1, d=1))
    """
    require_choice("name", name, PROPERTIES)
    rule = f"a whole number from 2 to {MAX_SEARCH_N}"
    require_number("max_n", max_n, rule, lambda x: x in range(2, MAX_SEARCH_N + 1))
    return search_small(name, find_measure_form(measure, normalization), int(max_n))


@lru_cache(maxsize=4096)
def search_small(key: str, measure_form: MeasureForm, max_n: int = SEARCH_N) -> SearchResult:
    rank = ranks(measure_form, max_n)
    found = [rows for clause in PROPERTIES[key].clauses for rows in _breaches(clause, rank, max_n)]
    smallest = min(found, key=lambda rows: sorted(rows, reverse=True), default=())
    return SearchResult(not found, tables_at(smallest, max_n), max_n)


def is_vacuous(key: str, measure_form: MeasureForm, max_n: int) -> bool:
    """Whether some clause finds no small tables with values to speak of."""
    cells, rank = tuple(small_tables(max_n).T), ranks(measure_form, max_n)

    def has_instances(clause: Clause) -> bool:
        if isinstance(clause, Move):
            first, second = _moves(clause, max_n)
            return bool((~np.isnan(rank[first]) & ~np.isnan(rank[second])).any())
        if isinstance(clause, Sign):
            return all((~np.isnan(rank[_sign_of_k(cells) == s])).any() for s in clause.signs)
        return all((~np.isnan(rank[selects(*cells)])).any() for selects in clause.selections)

    return not all(map(has_instances, PROPERTIES[key].clauses))


def _sign_of_k(cells: Cells) -> Floats:
    return np.sign(variables(cells)["k"])


def _wrong_sign(clause: Sign, cells: Cells, values: Floats) -> Mask:
    of_k = _sign_of_k(cells)
    return np.asarray(np.isin(of_k, clause.signs) & (np.abs(np.sign(values) - of_k) > 0))


def _wrong_order(clause: Order | Move, first: Floats, second: Floats) -> Mask:
    second = clause.second_sign * second
    outcomes = {-1: first < second, 0: first == second, 1: first > second}
    return np.asarray(np.any([outcomes[s] for s in outcomes if s not in clause.allowed], axis=0))


def _breaches(clause: Clause, rank: Floats, max_n: int) -> Iterator[tuple[int, ...]]:
    """The clause's smallest counterexample if it has one, as rows of ``small_tables``."""
    cells = tuple(small_tables(max_n).T)
    if isinstance(clause, Sign):
        for row in np.flatnonzero(_wrong_sign(clause, cells, rank))[:1]:
            yield (int(row),)
    elif isinstance(clause, Move):
        first, second = _moves(clause, max_n)
        for pair in np.flatnonzero(_wrong_order(clause, rank[first], rank[second]))[:1]:
            yield int(first[pair]), int(second[pair])
    else:
        upper, lower = (selects(*cells) & ~np.isnan(rank) for selects in clause.selections)
        above, below = np.where(upper, rank, np.inf), np.where(lower, rank, -np.inf)
        lowest, highest = np.minimum.accumulate(above), np.maximum.accumulate(below)
        for last in np.flatnonzero(_wrong_order(clause, lowest, highest))[:1]:
            if _wrong_order(clause, above[last], highest[last]):
                yield int(last), int(np.argmax(_wrong_order(clause, above[last], below)))
            else:
                yield int(np.argmax(_wrong_order(clause, above, below[last]))), int(last)


@cache
def _moves(clause: Move, max_n: int) -> Ints:
    """The rows of ``small_tables`` before and after each move that stays among them, in order."""
    cells = tuple(small_tables(max_n).T)
    row_of = np.full((max_n + 2,) * 4, -1, dtype=np.int32)
    row_of[cells] = np.arange(len(cells[0]))
    afters = []
    for factor in _FACTORS if clause.scaled else (1,):
        moved = clause.moved(cells, factor)
        # A cell of −1, or one that is too large, lands on the last index, where no table is.
        rows = row_of[tuple(np.minimum(moved, max_n + 1))]
        afters.append(np.where(_covered(clause, (cells, moved)), rows, -1))
    after = np.stack(afters, axis=1)
    return np.stack([np.nonzero(after >= 0)[0], after[after >= 0]])


def _covered(clause: Clause, tables: tuple[Cells, ...]) -> Mask:
    fits = [
        selects(*cells) & ~are_degenerate(dict(zip("abcd", cells, strict=True)))
        for selects, cells in zip(clause.selections, tables, strict=True)
    ]
    return np.asarray(np.all(fits, axis=0))


@cache
def large_tables() -> Ints:
    """A grid of very unequal cells, seeded random tables, and tables at and near independence."""
    random = np.random.default_rng(0)
    grid = np.array(list(product((0, 1, 2, 5, 20, 100, 1000, 30_000, LARGEST_CELL), repeat=4)))
    sizes = LARGEST_CELL ** random.random((10_000, 1))
    scattered = np.rint(sizes ** random.random((10_000, 4))) * (random.random((10_000, 4)) > 0.1)
    premise, absent, conclusion, other = np.floor(999 ** random.random((4, 1000)))
    independent = np.stack(
        [premise * conclusion, absent * conclusion, premise * other, absent * other], axis=1
    )
    near = independent + random.integers(0, 2, independent.shape)
    cells = np.concatenate([grid, scattered, independent, near]).astype(np.int64)
    cells = np.unique(cells[~are_degenerate(dict(zip("abcd", cells.T, strict=True)))], axis=0)
    return np.asarray(cells[np.argsort(cells.sum(axis=1), kind="stable")])


def search_large(key: str, measure_form: MeasureForm) -> tuple[Table, ...]:
    """Floats pick the suspects, and exact arithmetic decides."""
    for clause in PROPERTIES[key].clauses:
        for seed in _suspects(clause, measure_form)[:_EXACT_CHECKS].tolist():
            if breaks(clause, measure_form, clause.tables(tuple(seed))):
                return smaller_counterexample(clause, measure_form, tuple(seed))
    return ()


def _suspects(clause: Clause, measure_form: MeasureForm) -> Ints:
    """Seeds that break the clause in floats, the plainest breach first."""
    seeds = large_tables()
    if isinstance(clause, Order):
        values = measure_form.extended_values(tuple(seeds.T))
        order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
        upper, lower = (seeds[order][s(*seeds[order].T)] for s in clause.selections)
        pairs = product(upper[:6], lower[::-1][:6])
        return np.array([np.concatenate(pair) for pair in pairs], dtype=np.int64)
    if isinstance(clause, Sign):
        values = measure_form.extended_values(tuple(seeds.T))
        wrong, size = _wrong_sign(clause, tuple(seeds.T), values), np.abs(values)
    else:
        if clause.scaled:
            seeds = np.column_stack([seeds, np.resize((2, 3, 10), len(seeds))])
        tables = clause.tables(tuple(seeds.T))
        first, second = map(measure_form.extended_values, tables)
        wrong = _covered(clause, tables) & _wrong_order(clause, first, second)
        with np.errstate(all="ignore"):
            size = np.abs(first - clause.second_sign * second) / (1 + np.abs(first))
    return seeds[wrong][np.argsort(-np.nan_to_num(size[wrong], nan=np.inf), kind="stable")]


def smaller_counterexample(
    clause: Clause, measure_form: MeasureForm, seed: Cells
) -> tuple[Table, ...]:
    """The tables of a seed that breaks the clause, with counts lowered for as long as it does."""
    lowerings: list[Callable[[int], int]] = [
        lambda count: min(count, 1),
        lambda count: (count + 1) // 2,
        lambda count: count - (count + 6) // 8,
    ]
    places = [range(4), range(4, len(seed)), *([place] for place in range(len(seed)))]
    before = None
    while seed != before:
        before = seed
        for lower, chosen in product(lowerings, places):
            tried = tuple(lower(count) if i in chosen else count for i, count in enumerate(seed))
            if tried != seed and breaks(clause, measure_form, clause.tables(tried)):
                seed = tried
    return tuple(map(table_of, clause.tables(seed)))
