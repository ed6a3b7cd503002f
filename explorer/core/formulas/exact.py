"""Evaluate a formula on one table without letting rounding decide anything.

Rational formulas are computed in exact fractions. A root, a logarithm or a huge power moves to
256-bit floats, where values that agree to 160 bits count as equal. x/0 and log 0 are ±infinity and
0/0 is nan, so that a measure which is infinite at entailment can still be ranked.
"""

import math
import operator
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

import gmpy2
from gmpy2 import mpfr, mpq

from explorer.core.formulas.parser import Node
from explorer.core.formulas.tokens import VARIABLES

Exact: TypeAlias = Any  # gmpy2's mpq or mpfr; it ships no types
Point: TypeAlias = tuple[Exact, ...]  # the values of VARIABLES, in that order

NAN = mpfr("nan")
ZERO = mpq(0)
_INFINITY = mpfr("inf")
_TIE = mpfr(2) ** -160
_LARGEST_EXACT_POWER_BITS = 512


def precision() -> AbstractContextManager[Any]:
    """The context in which compiled formulas must run."""
    context: AbstractContextManager[Any] = gmpy2.context(precision=256, emax=2**16, emin=-(2**16))
    return context


def point(cells: Sequence[Any]) -> Point:
    a, b, c, d = map(mpq, cells)
    return a, b, c, d, a + b + c + d, a * d - b * c


def is_degenerate(at: Sequence[Any]) -> bool:
    a, b, c, d = at[:4]
    return not (a + b and a + c and b + d and c + d)


def is_finite(value: Exact) -> bool:
    return type(value) is mpq or bool(gmpy2.is_finite(value))


def tied(x: Exact, y: Exact) -> bool:
    if x == y:
        return True
    return not (type(x) is mpq and type(y) is mpq) and bool(abs(x - y) < abs(x) * _TIE)


def compare(x: Exact, y: Exact) -> int | None:
    """The sign of x − y, or None if either is undefined."""
    if x != x or y != y:
        return None
    if tied(x, y):
        return 0
    return 1 if x > y else -1


def to_python(value: Exact) -> Fraction | float:
    if not abs(value) < 1e300:
        return math.nan
    if type(value) is mpq:
        return Fraction(int(value.numerator), int(value.denominator))
    rounded = float(value)
    if abs(rounded) == 1 and not tied(abs(value), mpq(1)):
        # ±1 is what a normalized measure reaches at entailment, so rounding must not give it.
        return math.nextafter(rounded, 0 if abs(value) < 1 else 2 * rounded)
    return rounded


def to_extended(value: Exact) -> Fraction | float:
    """Like ``to_python``, but an infinity stays one."""
    return to_python(value) if is_finite(value) else float(value)


def _add(x: Exact, y: Exact) -> Exact:
    total = x + y
    return total if type(total) is mpq or not tied(x, -y) or not is_finite(x) else ZERO


def _divide(x: Exact, y: Exact) -> Exact:
    return x / y if y != 0 else x * _INFINITY


def _power(x: Exact, y: Exact) -> Exact:
    if x == 0 and y < 0:
        return _INFINITY
    if type(x) is mpq and type(y) is mpq and y.denominator == 1:
        bits = x.numerator.bit_length() + x.denominator.bit_length()
        if bits * abs(y) <= _LARGEST_EXACT_POWER_BITS:
            return x ** int(y)
    return mpfr(x) ** mpfr(y)


def _logarithm(function: Callable[[Exact], Exact]) -> Callable[[Exact], Exact]:
    return lambda x: ZERO if tied(x, mpq(1)) else function(x)


def _extreme(choose: Callable[[Sequence[Exact]], Exact]) -> Callable[..., Exact]:
    return lambda *values: NAN if any(x != x for x in values) else choose(values)


OPERATIONS: dict[str, Callable[..., Exact]] = {
    "+": _add,
    "-": lambda x, y: _add(x, -y),
    "*": operator.mul,
    "/": _divide,
    "^": _power,
    "neg": operator.neg,
    "sqrt": gmpy2.sqrt,
    "log": _logarithm(gmpy2.log),
    "log2": _logarithm(gmpy2.log2),
    "log10": _logarithm(gmpy2.log10),
    "abs": abs,
    "min": _extreme(min),
    "max": _extreme(max),
}


@lru_cache(maxsize=1024)
def compiled(node: Node) -> Callable[[Point], Exact]:
    """The formula as nested closures, several times faster than walking the tree per table."""
    if not node.operands:
        if node.symbol in VARIABLES:
            return operator.itemgetter(VARIABLES.index(node.symbol))
        constant = mpq(Fraction(node.symbol))
        return lambda _: constant
    operands = [compiled(operand) for operand in node.operands]
    if node.symbol == "by_sign":
        up, down = operands
        return lambda at: NAN if is_degenerate(at) else (down if at[-1] < 0 else up)(at)
    if node.symbol == "if_zero":
        test, then, otherwise = operands
        return lambda at: (then if test(at) == 0 else otherwise)(at)
    operation = OPERATIONS[node.symbol]
    if len(operands) == 2:
        left, right = operands
        return lambda at: operation(left(at), right(at))
    return lambda at: operation(*[operand(at) for operand in operands])
