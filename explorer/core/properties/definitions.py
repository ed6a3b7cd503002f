"""What each property asks of a measure. The searches and the prover all read these clauses.

A clause speaks of tables without an empty row or column on which the measure has a value, where
x/0 is ±infinity. It builds its one or two tables from a seed of counts, which may be numbers,
arrays or polynomials.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np

from explorer.core.formulas import exact
from explorer.core.measures.normalization import MeasureForm
from explorer.core.tables.table import Table, cells_of

Cells: TypeAlias = tuple[Any, ...]
Selection: TypeAlias = Callable[[Any, Any, Any, Any], Any]  # looks only at which cells are empty

# The signs that the first value minus the second may have.
ABOVE, NOT_BELOW, EQUAL, NOT_ABOVE, BELOW = (1,), (0, 1), (0,), (-1, 0), (-1,)


def _any(a: Any, b: Any, c: Any, d: Any) -> Any:
    return a >= 0


def _full(a: Any, b: Any, c: Any, d: Any) -> Any:
    return (a > 0) & (b > 0) & (c > 0) & (d > 0)


@dataclass(frozen=True)
class Sign:
    """The value has the sign of k, wherever that is one of ``signs``."""

    signs: tuple[int, ...]
    selections: ClassVar[tuple[Selection]] = (_any,)

    def tables(self, seed: Cells) -> tuple[Cells, ...]:
        return (seed,)


@dataclass(frozen=True)
class Order:
    """Compares each table of one selection with each of another. The seed is both tables."""

    selections: tuple[Selection, Selection]
    allowed: tuple[int, ...]
    second_sign: ClassVar[int] = 1

    def tables(self, seed: Cells) -> tuple[Cells, ...]:
        return seed[:4], seed[4:]


@dataclass(frozen=True)
class Move:
    """Compares each table with itself reordered, stepped, or with some cells multiplied.

    The seed is the table, less the cases that the step takes away, and then the factor if any.
    """

    allowed: tuple[int, ...]
    order: str = "abcd"
    step: tuple[int, ...] = (0, 0, 0, 0)
    scaled: str = ""
    second_sign: int = 1
    selections: tuple[Selection, Selection] = (_any, _any)

    def tables(self, seed: Cells) -> tuple[Cells, ...]:
        first = tuple(cell + max(-step, 0) for cell, step in zip(seed, self.step, strict=False))
        return first, self.moved(first, *seed[4:])

    def moved(self, cells: Cells, factor: Any = 1) -> Cells:
        named = dict(zip("abcd", cells, strict=True))
        return tuple(
            named[letter] * (factor if letter in self.scaled else 1) + step
            for letter, step in zip(self.order, self.step, strict=True)
        )


Clause: TypeAlias = Sign | Order | Move


@dataclass(frozen=True)
class Property:
    name: str
    short_name: str
    definition: str
    breach: str  # what a counterexample shows
    clauses: tuple[Clause, ...]
    literature: str = "confirmation"
    other_name: str = ""  # in the other literature


def _symmetry(name: str, short_name: str, order: str, sign: int, other_name: str) -> Property:
    minus, relation = ("−", "opposite") if sign < 0 else ("", "equal")
    return Property(
        f"{name} symmetry",
        short_name,
        f"f(a,b,c,d) = {minus}f({','.join(order)})",
        f"The two values should be {relation}.",
        (Move(EQUAL, order, second_sign=sign),),
        other_name=other_name,
    )


_STRICTLY_ABOVE = "The first table should rank strictly above the second."
_NOT_BELOW = "The first table should not rank below the second."
PROPERTIES = {
    "confirmation": Property(
        "confirmation",
        "sign",
        "f has the sign of ad − bc",
        "The value should have the sign of ad − bc.",
        (Sign((-1, 0, 1)),),
    ),
    "ex1": Property(
        "Ex₁",
        "Ex₁",
        "entailment (c = 0) ranks strictly above all other tables, refutation (a = 0) strictly "
        "below",
        _STRICTLY_ABOVE,
        (
            Order((lambda a, b, c, d: c == 0, lambda a, b, c, d: c > 0), ABOVE),
            Order((lambda a, b, c, d: a > 0, lambda a, b, c, d: a == 0), ABOVE),
        ),
    ),
    "weak_ex1": Property(
        "weak Ex₁",
        "wEx₁",
        "b = c = 0 ranks strictly above all other tables, a = d = 0 strictly below",
        _STRICTLY_ABOVE,
        (
            Order((lambda a, b, c, d: b + c == 0, lambda a, b, c, d: b + c > 0), ABOVE),
            Order((lambda a, b, c, d: a + d > 0, lambda a, b, c, d: a + d == 0), ABOVE),
        ),
    ),
    "l": Property(
        "L",
        "L",
        "f is maximal whenever c = 0 and minimal whenever a = 0",
        _NOT_BELOW,
        (
            Order((lambda a, b, c, d: c == 0, _any), NOT_BELOW),
            Order((_any, lambda a, b, c, d: a == 0), NOT_BELOW),
        ),
    ),
    "weak_l": Property(
        "weak L",
        "wL",
        "f is maximal whenever b = c = 0 and minimal whenever a = d = 0",
        _NOT_BELOW,
        (
            Order((lambda a, b, c, d: b + c == 0, _any), NOT_BELOW),
            Order((_any, lambda a, b, c, d: a + d == 0), NOT_BELOW),
        ),
    ),
    "monotonicity": Property(
        "monotonicity",
        "M",
        "f never falls as a or d grows, and never rises as b or c grows",
        "One cell grows by 1, and the value moves the wrong way.",
        (
            Move(NOT_ABOVE, step=(1, 0, 0, 0)),
            Move(NOT_BELOW, step=(0, 1, 0, 0)),
            Move(NOT_BELOW, step=(0, 0, 1, 0)),
            Move(NOT_ABOVE, step=(0, 0, 0, 1)),
        ),
    ),
    "evidence_symmetry": _symmetry(
        "evidence", "ES", "badc", -1, "antisymmetry under row permutation"
    ),
    "hypothesis_symmetry": _symmetry(
        "hypothesis", "HS", "cdab", -1, "antisymmetry under column permutation"
    ),
    "inversion_symmetry": _symmetry(
        "inversion", "IS", "acbd", 1, "symmetry under variable permutation"
    ),
    "evidence_hypothesis_symmetry": _symmetry(
        "evidence-hypothesis", "EHS", "dcba", 1, "inversion invariance"
    ),
    "p1": Property(
        "P1",
        "P1",
        "f is 0 wherever ad = bc",
        "Premise and conclusion are independent, so the value should be 0.",
        (Sign((0,)),),
        "data mining",
    ),
    "p2": Property(
        "P2",
        "P2",
        "f rises with support while the row and column totals stay: f(a+1,b−1,c−1,d+1) > "
        "f(a,b,c,d)",
        "The totals stay and the support grows, so the second table should rank strictly higher.",
        (Move(BELOW, step=(1, -1, -1, 1)),),
        "data mining",
    ),
    # With empty cells almost every measure would fail: lift stays 0 at a = 0, whatever else moves.
    "p3": Property(
        "P3",
        "P3",
        "among tables without an empty cell, f falls as a case moves from d to b or to c",
        "Premise or conclusion is more common at the same support, so the second table should "
        "rank strictly lower.",
        (
            Move(ABOVE, step=(0, 0, 1, -1), selections=(_full, _full)),
            Move(ABOVE, step=(0, 1, 0, -1), selections=(_full, _full)),
        ),
        "data mining",
    ),
    "scaling_invariance": Property(
        "scaling invariance",
        "scale",
        "f stays the same when a row or a column is multiplied",
        "A row or a column is multiplied, so the two values should be equal.",
        tuple(Move(EQUAL, scaled=line) for line in ("ac", "bd", "ab", "cd")),
        "data mining",
    ),
    "null_invariance": Property(
        "null invariance",
        "null",
        "f stays the same as d grows",
        "Only d grows, so the two values should be equal.",
        (Move(EQUAL, step=(0, 0, 0, 1)),),
        "data mining",
    ),
}


def covers(clause: Clause, tables: Sequence[Cells]) -> bool:
    """Whether these tables of numbers are of the kinds that the clause speaks of."""
    return len(tables) == len(clause.selections) and all(
        not exact.is_degenerate(cells) and selects(*cells)
        for selects, cells in zip(clause.selections, tables, strict=True)
    )


def relates(clause: Clause, tables: Sequence[Cells]) -> bool:
    """Whether the clause covers these tables, and the second is what it makes of the first."""
    if not covers(clause, tables) or not isinstance(clause, Move):
        return covers(clause, tables)
    first, second = (exact.point(cells)[:4] for cells in tables)
    scaled = ["abcd".index(letter) for letter in clause.scaled]
    before, after = (sum(cells[place] for place in scaled) for cells in (first, second))
    return clause.moved(first, after / before if scaled else 1) == second


def breaks(clause: Clause, measure_form: MeasureForm, tables: Sequence[Cells]) -> bool:
    """The exact check."""
    if not relates(clause, tables):
        return False
    points = [exact.point(cells) for cells in tables]
    values = [measure_form.exact_value(at) for at in points]
    if isinstance(clause, Sign):
        of_k = exact.compare(points[0][-1], exact.ZERO)
        return of_k in clause.signs and exact.compare(values[0], exact.ZERO) not in (None, of_k)
    outcome = exact.compare(values[0], clause.second_sign * values[1])
    return outcome not in (None, *clause.allowed)


def is_counterexample(key: str, measure_form: MeasureForm, tables: Sequence[Table]) -> bool:
    """Whether these tables, in this order, are related as the property asks and break it."""
    cells = [cells_of(table) for table in tables]
    return any(breaks(clause, measure_form, cells) for clause in PROPERTIES[key].clauses)


def entailment(table: Table) -> int | None:
    """v: 1 if the premise entails the conclusion, −1 if it refutes it, else 0 or None."""
    if np.isnan(table.chi2):
        return None
    return int(table.c == 0) - int(table.a == 0)
