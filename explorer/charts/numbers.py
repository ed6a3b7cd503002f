"""Numbers and labels as people read them. assets/math/numbers.js repeats what follows a drag."""

import math
from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction

from explorer.charts.mathtext import SUPERSCRIPTS, UNDEFINED, formula

_SMALLEST_P = 1e-300
_RAISE = str.maketrans("0123456789-", SUPERSCRIPTS)


def number(value: float | Fraction, digits: int = 4, in_full_below: float = 1e15) -> str:
    """To so many significant digits, though a whole part is kept whole."""
    x = float(value)
    if math.isnan(x):
        return UNDEFINED
    if math.isinf(x):
        return "+∞" if x > 0 else "−∞"
    if x == 0:
        return "0"
    if 1e-4 <= abs(x) < in_full_below:
        text = f"{x:,.{max(0, digits - 1 - math.floor(math.log10(abs(x))))}f}"
        text = text.rstrip("0").rstrip(".") if "." in text else text
    else:
        mantissa, exponent = f"{x:.{digits - 1}e}".split("e")
        text = f"{float(mantissa):g}×10{str(int(exponent)).translate(_RAISE)}"
    return text.replace("-", "−")


def measure_value(value: float | Fraction, fractions: bool = False) -> str:
    if fractions and isinstance(value, Fraction) and max(value.as_integer_ratio()) < 10**40:
        return str(value).replace("-", "−")
    x = float(value)
    # ±1 means entailment or refutation, so a value that only rounds to it says so.
    text = number(x, 3)
    return f"≈{text}" if text in ("1", "−1") and abs(value) != 1 else text


def p_value(p: float) -> str:
    return "< 10⁻³⁰⁰" if p < _SMALLEST_P else number(p, 3)


def p_equals(p: float) -> str:
    return f"p {'' if p < _SMALLEST_P else '= '}{p_value(p)}"


def percent(share: float | Fraction) -> str:
    """Only the whole is 100%: 9,999 of 10,000 is 99.99%."""
    for digits in range(3, 16):
        text = number(100 * share, digits)
        if text != "100" or share == 1:
            return f"{text}%"
    return "≈100%"


def between(low: float, high: float, digits: int = 3) -> str:
    """A range, rounded outward so that it still holds every value."""
    low, high = (
        float(Context(digits, rounding).create_decimal(f"{x:.12g}"))
        for x, rounding in ((low, ROUND_FLOOR), (high, ROUND_CEILING))
    )
    return number(low, digits) + (f" to {number(high, digits)}" if high > low else "")


def p_between(low: float, high: float) -> str:
    if high < _SMALLEST_P:
        return p_value(high)
    text = between(low, high, 2)
    return text.replace("0 to ", "up to ", 1) if low == 0 else text


def number_cell(digits: int = 4) -> Callable[[float], str]:
    """How a column of numbers is typeset."""
    return lambda x: formula(number(x, digits))


def counted(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"
