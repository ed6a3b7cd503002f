"""Prove a property for all tables, or find whole counts that break it.

Each clause is evaluated on unknown counts, once for each choice of empty cells. It is proved when
the solver shows every branch that breaks it to be impossible. A solution is only a candidate,
until whole counts near it pass the exact check.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import count, product
from typing import NamedTuple

from explorer.core.formulas.parser import Node
from explorer.core.measures.normalization import MeasureForm
from explorer.core.properties.definitions import (
    PROPERTIES,
    Cells,
    Clause,
    Move,
    Order,
    Sign,
    breaks,
    covers,
    relates,
)
from explorer.core.properties.search import smaller_counterexample
from explorer.core.prover.polynomials import (
    FACTOR,
    FIRST,
    ONE,
    PARAMETER,
    SECOND,
    VARIABLE,
    ZERO,
    Unprovable,
)
from explorer.core.prover.signs import Branch, Workspace
from explorer.core.prover.solver import Answer, Solver
from explorer.core.prover.symbolic import Arithmetic, Ratio, constant
from explorer.core.tables.table import MAX_CELL, Table, cells_of

_FIRST_TRY_WORK = 250_000
_WHOLE_WORK = 500_000
_SCALES = (*range(1, 11), *(round(1.6**power) for power in range(6, 70)))


class Attempt(NamedTuple):
    """Proved if it has neither a counterexample nor an obstacle."""

    counterexample: tuple[Table, ...] = ()
    obstacle: str = ""  # finishes the sentence "There is no proof, because …"


def attempt_proof(key: str, measure_form: MeasureForm, seconds: float) -> Attempt:
    tree, obstacle = measure_form.measure.tree, ""
    try:
        solver = Solver(seconds)
        workspace = Workspace(solver)
        for clause, names in _patterns(key):
            broken = _breaking(clause, _unknown_tables(clause, names), tree, measure_form.form, {})
            for branch, answer in _possible(workspace, broken):
                seed = _confirmed(clause, measure_form, names, answer)
                if not seed and branch.guesses_logarithms:
                    raise Unprovable("its logarithms are beyond the solver")
                if not seed:
                    answer = solver.solve(branch.conditions, _WHOLE_WORK, whole=True)
                    seed = _confirmed(clause, measure_form, names, answer)
                if seed:
                    return Attempt(smaller_counterexample(clause, measure_form, seed))
                if answer != "impossible":
                    obstacle = (
                        "it fails for some fractional counts, though no whole ones were found"
                    )
    except Unprovable as error:
        obstacle = obstacle or str(error)
    return Attempt(obstacle=obstacle)


def holds_between(
    key: str,
    measure_form: MeasureForm,
    parameter: str,
    ends: tuple[Fraction, Fraction],
    seconds: float,
) -> bool:
    """Whether the property is proved for every value of the parameter strictly between the ends."""
    tree, leaves = _opened(measure_form, parameter, ends)
    return _never(
        (
            _breaking(clause, _unknown_tables(clause, names), tree, measure_form.form, leaves)
            for clause, names in _patterns(key)
        ),
        seconds,
    )


def fails_between(
    key: str,
    measure_form: MeasureForm,
    parameter: str,
    ends: tuple[Fraction, Fraction],
    counterexample: tuple[Table, ...],
    seconds: float,
) -> bool:
    """Whether this counterexample is one for every value strictly between the ends."""
    tree, leaves = _opened(measure_form, parameter, ends)
    counts = [cells_of(table) for table in counterexample]
    tables = tuple(tuple(ONE * cell for cell in cells) for cells in counts)

    def is_kept(clause: Clause, branch: Branch) -> bool:
        return not _breaking(clause, tables, tree, measure_form.form, leaves)(branch)

    return any(
        _never([partial(is_kept, clause)], seconds)
        for clause in PROPERTIES[key].clauses
        if relates(clause, counts)
    )


def _opened(
    measure_form: MeasureForm, parameter: str, ends: tuple[Fraction, Fraction]
) -> tuple[Node, dict[str, Ratio]]:
    """The tree with the parameter as (low + high·u)/(1 + u), which is between them for u > 0."""
    low, high = (constant(end).top for end in ends)
    variable = VARIABLE[PARAMETER]
    tree = measure_form.measure.expanded({parameter: Node(parameter)})
    return tree, {parameter: Ratio(low + high * variable, 1 + variable)}


def _never(conditions: Iterable[Callable[[Branch], bool]], seconds: float) -> bool:
    """Whether it is proved that no counts meet any of the conditions."""
    try:
        workspace = Workspace(Solver(seconds))
        return not any(next(_possible(workspace, condition), None) for condition in conditions)
    except Unprovable:
        return False


def _patterns(key: str) -> Iterator[tuple[Clause, tuple[str, ...]]]:
    """Each clause with each seed that it covers, as names of variables; "" is an empty cell."""
    for clause in PROPERTIES[key].clauses:
        cells = FIRST + SECOND if isinstance(clause, Order) else FIRST
        factor = (FACTOR,) if isinstance(clause, Move) and clause.scaled else ()
        for chosen in product(*(("", name) for name in cells)):
            names = chosen + factor
            if covers(clause, clause.tables(tuple(int(bool(name)) for name in names))):
                yield clause, names


def _unknown_tables(clause: Clause, names: tuple[str, ...]) -> tuple[Cells, ...]:
    return clause.tables(tuple(VARIABLE[name] if name else ZERO for name in names))


def _breaking(
    clause: Clause, tables: tuple[Cells, ...], tree: Node, form: str, leaves: Mapping[str, Ratio]
) -> Callable[[Branch], bool]:
    """A test of whether the tables break the clause on a branch, as `breaks` is for numbers."""

    def is_broken(branch: Branch) -> bool:
        arithmetic = Arithmetic(branch, leaves)
        if isinstance(clause, Sign):
            of_k = arithmetic.sign_of_k(tables[0])
            if of_k not in clause.signs:
                return False
            return arithmetic.sign(arithmetic.value(tree, form, tables[0])) not in (None, of_k)
        first, second = (arithmetic.value(tree, form, cells) for cells in tables)
        return arithmetic.compare(first, second, clause.second_sign) not in (None, *clause.allowed)

    return is_broken


def _possible(
    workspace: Workspace, condition: Callable[[Branch], bool]
) -> Iterator[tuple[Branch, Answer]]:
    """The branches that meet the condition and that some real counts take."""
    for branch, is_met in workspace.branches(condition):
        if not is_met:
            continue
        for seed in count():
            answer = workspace.solver.solve(
                branch.conditions, _FIRST_TRY_WORK * 1.1**seed, seed=seed
            )
            if answer != "unknown":
                break
        if isinstance(answer, dict):
            yield branch, answer


def _confirmed(
    clause: Clause, measure_form: MeasureForm, names: tuple[str, ...], answer: Answer
) -> Cells:
    """A seed of whole counts, near the solution or in proportion to it, that breaks the clause."""
    if not isinstance(answer, dict):
        return ()
    cells = [answer.get(name, Fraction(1)) if name else 0 for name in names if name != FACTOR]
    factor = (max(2, round(answer.get(FACTOR, 2))),) if FACTOR in names else ()
    smallest = min((cell for cell in cells if cell), default=1)
    common = math.lcm(*(cell.denominator for cell in cells))
    for scale in 1, *(scale / Fraction(smallest) for scale in _SCALES), common:
        seed = (*(round(cell * scale) for cell in cells), *factor)
        tables = clause.tables(seed)
        if max(map(max, tables)) <= MAX_CELL and breaks(clause, measure_form, tables):
            return seed
    return ()
