"""Run a computation on unknown counts, once for each way in which the signs it asks for can fall.

A sign is settled by algebra where that is possible. Otherwise the run branches on the sign of an
irreducible polynomial, and each branch carries its assumption as a condition for the solver.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

from explorer.core.prover.polynomials import (
    AUXILIARY,
    ONE,
    VARIABLE,
    ZERO,
    Polynomial,
    Substitution,
    Unprovable,
    absorbing,
    coefficients,
    plain_sign,
    power,
    product,
    substituted,
    variables_in,
)
from explorer.core.prover.solver import Condition, Solver, Term, term_of

T = TypeVar("T")
Factors: TypeAlias = tuple[Polynomial, list[tuple[Polynomial, int]]]
# Changes of variables under which some of a branch's assumptions hold by themselves.
_Chain: TypeAlias = tuple[Substitution, ...]

_MAX_CHAINS = 3
_PRUNING_WORK = 125_000  # for ruling out a branch before following it further
# Our own algebra counts towards the solver's budget too, in its units.
_WORK_PER_BRANCH = 2000
_WORK_PER_TERM = 60


class _ImpossibleBranch(Exception):
    pass


@dataclass(frozen=True)
class _Root:
    radicand: Polynomial  # above 0
    degree: int


@dataclass(frozen=True)
class _Logarithm:
    top: Polynomial  # above the bottom, which is above 0
    bottom: Polynomial


@dataclass(frozen=True)
class _Exponential:
    """exp(top/bottom) − 1, where both are above 0."""

    top: Polynomial
    bottom: Polynomial


_Meaning: TypeAlias = _Root | _Logarithm | _Exponential
_PLURALS = {_Logarithm: "logarithms", _Exponential: "exponentials"}


@dataclass
class Workspace:
    """The solver and the factorizations that all branches of one proof share."""

    solver: Solver
    factors: dict[str, Factors] = field(default_factory=dict)
    terms: dict[str, Term] = field(default_factory=dict)

    def branches(self, compute: Callable[["Branch"], T]) -> Iterator[tuple["Branch", T]]:
        """Every branch that is not shown to be impossible, with its result."""
        waiting: list[tuple[int, ...]] = [()]
        while waiting:
            self.solver.spend(_WORK_PER_BRANCH)
            branch = Branch(self, waiting.pop(), waiting)
            try:
                result = compute(branch)
            except _ImpossibleBranch:
                continue
            yield branch, result


class Branch:
    """One run of the computation, under one set of assumed signs.

    It first repeats ``choices``, the signs that an earlier run assumed. For each further sign it
    assumes +, and adds the choices that end in 0 and in − to ``waiting`` for later runs.
    """

    def __init__(
        self, workspace: Workspace, choices: tuple[int, ...], waiting: list[tuple[int, ...]]
    ) -> None:
        self.conditions: list[Condition] = []
        self.guessed = ""  # "logarithms" or "exponentials", if the solver cannot check their signs
        self._workspace = workspace
        self._choices = choices
        self._waiting = waiting
        self._chosen = 0
        self._signs: dict[str, int] = {}
        self._chains: list[_Chain] = []
        self._meanings: dict[str, _Meaning] = {}

    def sign(self, polynomial: Polynomial) -> int:
        if (plain := plain_sign(polynomial)) is not None:
            return plain
        constant, factors = self.factors(polynomial)
        sign = self.sign(constant)
        for factor, exponent in factors:
            sign = sign and sign * self._sign_of_factor(factor) ** exponent
        return sign

    def known_sign(self, polynomial: Polynomial) -> int | None:
        """The sign if it is known without a further assumption, else None."""
        _, factors = self.factors(polynomial)
        is_known = all(plain_sign(factor) or str(factor) in self._signs for factor, _ in factors)
        return self.sign(polynomial) if is_known else None

    def positive(self, polynomial: Polynomial) -> Polynomial:
        """The absolute value of a polynomial that is known not to be 0."""
        sign = self.sign(polynomial)
        if sign == 0:
            raise _ImpossibleBranch
        return sign * polynomial

    def factors(self, polynomial: Polynomial) -> Factors:
        known, text = self._workspace.factors, str(polynomial)
        self._workspace.solver.spend(_WORK_PER_TERM * len(polynomial))
        if text not in known:
            constant, factors = polynomial.factor()
            known[text] = ONE * constant, factors
        return known[text]

    def root(self, radicand: Polynomial, degree: int) -> Polynomial:
        """A variable for the root of a polynomial that is above 0."""
        return ONE if radicand.is_one() else self._variable_for(_Root(radicand, degree))

    def logarithm(self, top: Polynomial, bottom: Polynomial) -> Polynomial:
        """A variable for the natural logarithm of a ratio that is above 1."""
        return self._variable_for(_Logarithm(top, bottom))

    def exponential(self, top: Polynomial, bottom: Polynomial) -> Polynomial:
        """A variable for exp(top/bottom) − 1, where both are above 0."""
        return self._variable_for(_Exponential(top, bottom))

    def _variable_for(self, meaning: _Meaning) -> Polynomial:
        for name in AUXILIARY:
            if self._meanings.setdefault(name, meaning) == meaning:
                return VARIABLE[name]
        raise Unprovable("it has too many roots and logarithms for the solver")

    def _sign_of_factor(self, factor: Polynomial) -> int:
        if (plain := plain_sign(factor)) is not None:
            return plain
        last = variables_in(factor)[-1]
        meaning = self._meanings.get(last)
        if isinstance(meaning, _Root) and meaning.degree == 2:
            return self._sign_by_squaring(factor, last, meaning.radicand)
        if isinstance(meaning, _Logarithm):
            return self._sign_of_logarithms(factor)
        if isinstance(meaning, _Exponential):
            return self._sign_of_exponentials(factor, last, meaning)
        return self._sign_given_assumptions(factor)

    def _sign_given_assumptions(self, factor: Polynomial) -> int:
        if (text := str(factor)) in self._signs:
            return self._signs[text]
        images: list[tuple[_Chain, Polynomial]] = []
        for chain in self._chains:
            with suppress(Unprovable):
                images.append((chain, substituted(factor, chain)))
                if (sign := plain_sign(images[-1][1])) is not None:
                    return self._signs.setdefault(text, sign)
        self._workspace.solver.spend(_WORK_PER_TERM * sum(len(image) for _, image in images))
        sign = self._assume(factor)
        self._tell_solver(factor, sign)
        chains = [chain + self._absorbing(image, sign) for chain, image in images]
        # An assumption may imply earlier ones, and is then simpler by itself.
        alone = self._absorbing(factor, sign)
        self._chains = [*chains[: _MAX_CHAINS - 1], alone] if alone else chains
        return sign

    def _absorbing(self, image: Polynomial, sign: int) -> _Chain:
        constant, factors = self.factors(image)
        unsettled = [(factor, times) for factor, times in factors if plain_sign(factor) != 1]
        if len(unsettled) != 1 or unsettled[0][1] != 1:
            return ()
        substitution = absorbing(unsettled[0][0], sign * self.sign(constant))
        return (substitution,) if substitution else ()

    def _sign_by_squaring(self, factor: Polynomial, name: str, radicand: Polynomial) -> int:
        """The sign of p + q√r follows from those of p, q and p² − q²r."""
        halves = [ZERO, ZERO]
        for exponent, coefficient in enumerate(coefficients(factor, name)):
            halves[exponent % 2] += product(coefficient, power(radicand, exponent // 2))
        p, q = halves
        of_p, of_q = self.sign(p), self.sign(q)
        if of_p * of_q >= 0:
            return of_p or of_q
        return of_p * self.sign(power(p, 2) - product(power(q, 2), radicand))

    def _sign_of_logarithms(self, factor: Polynomial) -> int:
        """Whole multiples of logarithms add up to one logarithm. Any other sign is left open."""
        weights = {name: factor.derivative(name) for name in variables_in(factor)}
        has_constant = not any(factor.monoms()[-1])
        above = below = ONE
        for name, weight in weights.items():
            meaning = self._meanings.get(name)
            is_whole = weight.is_constant() and weight.leading_coefficient().q == 1
            if has_constant or not is_whole or not isinstance(meaning, _Logarithm):
                self.guessed = _PLURALS[_Logarithm]
                return self._assume(factor)
            times = int(weight.leading_coefficient().p)
            top, bottom = (meaning.top, meaning.bottom)[:: 1 if times > 0 else -1]
            above = product(above, power(top, abs(times)))
            below = product(below, power(bottom, abs(times)))
        return self.sign(above - below)

    def _sign_of_exponentials(self, factor: Polynomial, name: str, second: _Exponential) -> int:
        """Two exponentials are in the order of their exponents. Any other sign is left open."""
        other = variables_in(factor)[0]
        first = self._meanings.get(other)
        if isinstance(first, _Exponential) and factor == VARIABLE[other] - VARIABLE[name]:
            return self.sign(product(first.top, second.bottom) - product(second.top, first.bottom))
        self.guessed = _PLURALS[_Exponential]
        return self._assume(factor)

    def _assume(self, factor: Polynomial) -> int:
        text = str(factor)
        if text not in self._signs:
            if self._chosen == len(self._choices):
                self._leave_if_impossible()
                self._waiting += [(*self._choices, 0), (*self._choices, -1)]
                self._choices += (1,)
            self._signs[text] = self._choices[self._chosen]
            self._chosen += 1
        return self._signs[text]

    def _leave_if_impossible(self) -> None:
        # Assumptions that a chain has absorbed can all be met, so they need no solver.
        is_in_doubt = len(self.conditions) > max(map(len, self._chains), default=0)
        solver = self._workspace.solver
        if is_in_doubt and solver.solve(self.conditions, _PRUNING_WORK) == "impossible":
            raise _ImpossibleBranch

    def _tell_solver(self, polynomial: Polynomial, sign: int) -> None:
        terms, text = self._workspace.terms, str(polynomial)
        if text not in terms:
            terms[text] = term_of(polynomial)
        if (terms[text], sign) in self.conditions:
            return
        self.conditions.append((terms[text], sign))
        for name in sorted(terms[text].variables & self._meanings.keys()):
            meaning = self._meanings[name]
            if isinstance(meaning, _Root):
                self._tell_solver(VARIABLE[name] ** meaning.degree - meaning.radicand, 0)
            else:
                self.guessed = _PLURALS[type(meaning)]
