"""Ask Z3 whether polynomials can have given signs at once."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import z3

from explorer.core.prover.polynomials import FIRST, NAMES, SECOND, Polynomial, variables_in

_RELATIONS = {-1: "<", 0: "=", 1: ">"}


class OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Term:
    """A polynomial in the solver's language."""

    text: str
    variables: frozenset[str]
    changes_with_scale: frozenset[tuple[str, ...]]  # the tables in which it is not homogeneous


Condition: TypeAlias = tuple[Term, int]  # a term and its sign
Solution: TypeAlias = dict[str, Fraction]
Answer: TypeAlias = Solution | Literal["impossible", "unknown"]


def term_of(polynomial: Polynomial) -> Term:
    products = []
    degrees: dict[tuple[str, ...], set[int]] = {FIRST: set(), SECOND: set()}
    for powers, coefficient in polynomial.terms():
        letters = [name for name, power in zip(NAMES, powers, strict=True) for _ in range(power)]
        products.append(f"(* 1 {_numeral(Fraction(str(coefficient)))} {' '.join(letters)})")
        for table, seen in degrees.items():
            seen.add(sum(letter in table for letter in letters))
    return Term(
        f"(+ 0 {' '.join(products)})",
        frozenset(variables_in(polynomial)),
        frozenset(table for table, seen in degrees.items() if len(seen) > 1),
    )


def _numeral(value: Fraction) -> str:
    size = f"(/ {abs(value.numerator)} {value.denominator})"
    size = size if value.denominator > 1 else str(abs(value))
    return f"(- {size})" if value < 0 else size


class Solver:
    """Remembers its answers, and raises OutOfTime once its time is used up."""

    def __init__(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        self._context = z3.Context()  # Z3's shared one is not safe across threads
        self._answers: dict[tuple[frozenset[Condition], bool], Answer] = {}

    def seconds_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise OutOfTime
        return left

    def solve(
        self, conditions: Collection[Condition], seconds: float, whole: bool = False, seed: int = 0
    ) -> Answer:
        """Over real cells, which include all counts, or over ``whole`` ones."""
        key = frozenset(conditions), whole
        if key in self._answers:
            return self._answers[key]
        if whole:
            solver = z3.Solver(ctx=self._context)
        else:
            # The order of the variables decides how long this takes, so a seed shuffles them.
            tactic = z3.Tactic("qfnra-nlsat", ctx=self._context)
            solver = z3.With(tactic, seed=seed, shuffle_vars=seed > 0).solver()
        solver.set("timeout", int(1000 * min(seconds, self.seconds_left())) + 1)
        solver.from_string(_script(conditions, whole))
        outcome = solver.check()
        if outcome == z3.unknown:
            return "unknown"
        self._answers[key] = "impossible" if outcome == z3.unsat else _solution(solver.model())
        return self._answers[key]


def _script(conditions: Collection[Condition], whole: bool) -> str:
    used = {name for term, _ in conditions for name in term.variables}
    bounds = dict.fromkeys(sorted(used), "(> {} 0)")
    for table in FIRST, SECOND:
        cells = [name for name in table if name in used]
        if whole or any(table in term.changes_with_scale for term, _ in conditions):
            bounds |= dict.fromkeys(cells, "(>= {} 1)")
        else:
            # Scaling this table changes no sign, so one of its cells may as well be 1.
            bounds |= dict.fromkeys(cells[:1], "(= {} 1)")
    lines = []
    for name, bound in bounds.items():
        sort = "Int" if whole and name in FIRST + SECOND else "Real"
        lines.append(f"(declare-const {name} {sort}) (assert {bound.format(name)})")
    lines += [f"(assert ({_RELATIONS[sign]} {term.text} 0))" for term, sign in conditions]
    return "\n".join(lines)


def _solution(model: Any) -> Solution:
    def fraction(value: Any) -> Fraction:
        return Fraction((value.approx(20) if z3.is_algebraic_value(value) else value).as_string())

    return {name.name(): fraction(model[name]) for name in model.decls() if name.name() in NAMES}
