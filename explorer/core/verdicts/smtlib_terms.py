"""The arithmetic of formulas/exact.py in SMT-LIB terms, with ±infinity and undefined values."""

from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

_MAX_EXPONENT = 64
_LONG = 90  # characters, past which a term gets a name of its own
_ARGUMENTS = "§"  # stands for a scope's parameters until they are all known
# The sets of cells that can be empty in a table without an empty row or column.
_EMPTY_CELLS = frozenset({"", "a", "b", "c", "d", "ad", "bc"})
_OPERATORS = {"=": "=", "≠": "distinct", "<": "<", "≤": "<=", ">": ">", "≥": ">="}


class Inexpressible(Exception):
    """The formula needs a logarithm, an exponential, or a power that is not a fixed fraction."""


@dataclass(frozen=True)
class Term:
    """A real term, with what is evident about its sign, so that needless cases are left out."""

    text: str
    zero_on: frozenset[str] | None = None  # if it is never negative: the empty cells that allow 0
    constant: Fraction | None = None

    def __str__(self) -> str:
        return self.text

    def __add__(self, other: "Term | int") -> "Term":
        other = other if isinstance(other, Term) else number(other)
        if self.constant is not None and other.constant is not None:
            return number(self.constant + other.constant)
        if ZERO in (self, other):
            return other if self == ZERO else self
        is_known = self.zero_on is not None and other.zero_on is not None
        return Term(_flat("+", self, other), self.zero_on & other.zero_on if is_known else None)

    def __mul__(self, other: "Term | int") -> "Term":
        other = other if isinstance(other, Term) else number(other)
        if self.constant is not None and other.constant is not None:
            return number(self.constant * other.constant)
        if ZERO in (self, other) or ONE in (self, other):
            return ZERO if ZERO in (self, other) else other if self == ONE else self
        if self.zero_on is None or other.zero_on is None:
            return Term(_flat("*", self, other), _EMPTY_CELLS if self == other else None)
        return Term(_flat("*", self, other), self.zero_on | other.zero_on)

    __rmul__ = __mul__

    def __neg__(self) -> "Term":
        return Term(f"(- {self})") if self.constant is None else number(-self.constant)

    def __sub__(self, other: "Term") -> "Term":
        is_plain = self.constant is None or other.constant is None
        return Term(f"(- {self} {other})") if is_plain and other != ZERO else self + -other

    def __abs__(self) -> "Term":
        if self.constant is not None:
            return number(abs(self.constant))
        if self.zero_on is not None:
            return self
        return Term(ite(f"(< {self} 0.0)", -self, self).text, _EMPTY_CELLS)

    @property
    def is_positive(self) -> bool:
        return self.zero_on == frozenset()

    @property
    def is_not_zero(self) -> str:
        return "true" if self.is_positive or self.constant else f"(distinct {self} 0.0)"

    def elsewhere(self, text: str) -> "Term":
        """The same term on another table, whose empty cells need not be those of this one."""
        return Term(text, self.zero_on and _EMPTY_CELLS)


def _flat(operator: str, first: Term, second: Term) -> str:
    start = f"({operator} "
    parts = (x.text[3:-1] if x.text.startswith(start) else x.text for x in (first, second))
    return f"{start}{' '.join(parts)})"


def number(value: Fraction | int) -> Term:
    top, bottom = abs(value.numerator), value.denominator
    size = f"{top}.0" if bottom == 1 else f"(/ {top}.0 {bottom}.0)"
    if value < 0:
        return Term(f"(- {size})", None, Fraction(value))
    return Term(size, frozenset() if value else _EMPTY_CELLS, Fraction(value))


ZERO, ONE = number(0), number(1)


def cell_terms() -> tuple[Term, ...]:
    """The cells of a table without an empty row or column."""
    return tuple(Term(x, frozenset(own for own in _EMPTY_CELLS if x in own)) for x in "abcd")


def all_of(*tests: str) -> str:
    kept = [test for test in dict.fromkeys(tests) if test != "true"] or ["true"]
    return kept[0] if len(kept) == 1 else f"(and {' '.join(kept)})"


def ite(test: str, then: Term, otherwise: Term) -> Term:
    if test == "true" or then == otherwise:
        return then
    if then.zero_on is None or otherwise.zero_on is None:
        return Term(f"(ite {test} {then} {otherwise})")
    return Term(f"(ite {test} {then} {otherwise})", then.zero_on | otherwise.zero_on)


def _sign(x: Term) -> Term:
    return ite(f"(> {x} 0.0)", ONE, ite(f"(< {x} 0.0)", -ONE, ZERO))


class Value(NamedTuple):
    top: Term
    bottom: Term  # never negative

    @property
    def is_defined(self) -> str:
        tests = self.bottom.is_not_zero, self.top.is_not_zero
        return "true" if "true" in tests else f"(or {' '.join(tests)})"


def _both_infinite(x: Value, y: Value) -> str | None:
    """The test that neither is finite, or None if one of them evidently is."""
    is_possible = not (x.bottom.is_positive or y.bottom.is_positive)
    return f"(= {x.bottom} {y.bottom} 0.0)" if is_possible else None


def relation(symbol: str, x: Value, y: Value) -> str:
    """The comparison of two values that are both defined."""
    operator = _OPERATORS[symbol]
    crosswise = f"({operator} {x.top * y.bottom} {y.top * x.bottom})"
    if test := _both_infinite(x, y):
        return f"(ite {test} ({operator} {_sign(x.top)} {_sign(y.top)}) {crosswise})"
    return crosswise


class Scope:
    """The terms of one measure or one clause, with the roots and named steps that they need."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.roots: list[str] = []
        self.constraints: list[str] = []  # these give the roots their values
        self._steps: dict[str, str] = {}  # from a term's text to its name
        self._roots_of: dict[tuple[Term, int], Term] = {}

    def definitions(
        self, parameters: tuple[str, ...], bodies: dict[str, tuple[str, str]]
    ) -> list[str]:
        """Define the steps, and then each name in ``bodies`` by its sort and text."""
        steps = {name: ("Real", text) for text, name in self._steps.items()}
        declared = " ".join(f"({parameter} Real)" for parameter in parameters)
        return [
            f"(define-fun {name} ({declared}) {sort}\n  {text})".replace(
                _ARGUMENTS, " ".join(parameters)
            )
            for name, (sort, text) in (steps | bodies).items()
        ]

    def new_root(self) -> str:
        self.roots.append(f"{self.name}.root{len(self.roots) + 1}")
        return self.roots[-1]

    def _named(self, term: Term) -> Term:
        if len(term.text) <= _LONG or term.constant is not None:
            return term
        name = self._steps.setdefault(term.text, f"{self.name}.step{len(self._steps) + 1}")
        return Term(name if self.name.startswith("breach") else f"({name} §)", term.zero_on)

    def _value(self, top: Term, bottom: Term) -> Value:
        if bottom.constant and top.constant is not None:
            return Value(number(top.constant / bottom.constant), ONE)
        if bottom.zero_on is None:
            bottom = Term(bottom.text, _EMPTY_CELLS)
        return Value(self._named(top), self._named(bottom))

    def choose(self, test: str, then: Value, otherwise: Value) -> Value:
        return self._value(*(ite(test, x, y) for x, y in zip(then, otherwise, strict=True)))

    def only_if(self, test: str, value: Value) -> Value:
        return self.choose(test, value, Value(ZERO, ZERO))

    def apply(self, symbol: str, operands: list[Value]) -> Value:
        match symbol, operands:
            case "+" | "-", [x, y]:
                first, second = x.top * y.bottom, y.top * x.bottom
                top = first + second if symbol == "+" else first - second
                if test := _both_infinite(x, y):  # the sum of like infinities is one of them
                    is_like = f"({'>' if symbol == '+' else '<'} {x.top * y.top} 0.0)"
                    top = ite(all_of(test, is_like), x.top, top)
                return self._value(top, x.bottom * y.bottom)
            case "*", [x, y]:
                return self._value(x.top * y.top, x.bottom * y.bottom)
            case "/", [x, y]:
                top = x.top * y.bottom
                if y.top.zero_on is None:
                    top = ite(f"(< {y.top} 0.0)", -top, top)
                return self._value(top, x.bottom * abs(y.top))
            case "neg" | "abs", [x]:
                return self._value(-x.top if symbol == "neg" else abs(x.top), x.bottom)
            case "sign", [x]:
                return self.only_if(x.is_defined, Value(_sign(x.top), ONE))
            case "sqrt", [x]:
                return self._power(x, Fraction(1, 2))
            case "^", [x, Value(Term(constant=Fraction() as exponent), bottom)] if bottom == ONE:
                return self._power(x, exponent)
            case "min" | "max", _:
                return reduce(lambda x, y: self._extreme(symbol, x, y), operands)
        raise Inexpressible

    def _extreme(self, symbol: str, x: Value, y: Value) -> Value:
        chosen = self.choose(relation("<" if symbol == "min" else ">", x, y), x, y)
        return self.only_if(all_of(x.is_defined, y.is_defined), chosen)

    def _power(self, x: Value, exponent: Fraction) -> Value:
        if max(abs(exponent.numerator), exponent.denominator) > _MAX_EXPONENT:
            raise Inexpressible
        if exponent.denominator > 1:
            is_allowed = "true" if x.top.zero_on is not None else f"(>= {x.top} 0.0)"
            top, bottom = (self._root(side, exponent.denominator) for side in x)
            x = self.only_if(is_allowed, Value(top, bottom))
        if exponent == 0:
            return self.only_if(x.is_defined, Value(ONE, ONE))
        x = self._value(*(reduce(Term.__mul__, [side] * abs(exponent.numerator)) for side in x))
        return x if exponent > 0 else self.apply("/", [Value(ONE, ONE), x])

    def _root(self, term: Term, degree: int) -> Term:
        """The root of the term's absolute value."""
        if term != ONE and (term, degree) not in self._roots_of:
            root = self._roots_of[term, degree] = Term(self.new_root(), abs(term).zero_on)
            raised = reduce(Term.__mul__, [root] * degree)
            self.constraints.append(f"(and (>= {root} 0.0) (= {raised} {abs(term)}))")
        return self._roots_of.get((term, degree), ONE)
