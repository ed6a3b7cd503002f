"""The one grammar for numbers, as people type them and as files hold them."""

import re
from collections.abc import Iterable
from fractions import Fraction

from explorer.core.errors import InputError

_LONGEST = 60
_PLAIN = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]{1,3})?")
_GROUPED = re.compile(r"([+-]?[1-9][0-9]{0,2}(?:([ ,.'’_])[0-9]{3})(?:\2[0-9]{3})*)([.,][0-9]+)?")


def read_number(text: str, *, counting: bool = False, decimal: str = "") -> Fraction | None:
    """The value of 2.5, 2,5, 1 000, 1e7, 10^7, 5% or 1/3; None if the text is no number.

    A lone mark before three digits could go either way, unless the ``decimal`` mark is known. In
    a count, 1,200 is 1200 and 1.200 is refused; elsewhere 1.200 is 1.2 and 1,200 is refused.
    """
    text = _tidy(text)
    if len(text) > _LONGEST:
        return None
    if text.endswith("%"):
        percent = _read_decimal(text[:-1].strip(), False, decimal)
        return None if percent is None else percent / 100
    if "/" in text:
        parts = text.split("/", 1)
        top, bottom = (_read_decimal(part.strip(), counting, decimal) for part in parts)
        return top / bottom if top is not None and bottom else None
    return _read_decimal(re.sub(r"^10\^", "1e", text), counting, decimal)


def is_number(text: str) -> bool:
    """Whether the text is a number, be its value clear or, like that of 1,200, open."""
    return bool(_PLAIN.fullmatch(text)) or read_number(text, decimal=".") is not None


def decimal_mark(texts: Iterable[str]) -> str:
    """The decimal mark that numbers from one source show: "" if none shows one, or they differ.

    >>> [decimal_mark(["1,200", other]) for other in ("0,5", "1,200,000", "7")]
    [',', '.', '']
    """
    marks: set[str] = set()
    for text in texts:
        text = _tidy(text).rstrip("% ")
        if grouped := _GROUPED.fullmatch(text):
            whole, mark, decimals = grouped.groups("")
            if decimals and not decimals.startswith(mark):
                marks.add(decimals[0])
            elif mark in ",." and whole.count(mark) > 1:
                marks.add("," if mark == "." else ".")
        elif _PLAIN.fullmatch(text.replace(",", ".")):
            marks.update(mark for mark in ",." if mark in text)
    return marks.pop() if len(marks) == 1 else ""


def plain_digits(text: str, counting: bool = False, decimal: str = "") -> str:
    """The same digits, with no marks between thousands and with a point for the decimal mark."""
    if grouped := _GROUPED.fullmatch(text):
        whole, mark, decimals = grouped.groups("")
        digits = whole.replace(mark, "")
        lone = mark in ",." and whole.count(mark) == 1 and not decimals
        if lone and not decimal and counting == (mark == "."):
            point = whole.replace(mark, ".") + ("0" if counting else "")
            raise InputError(f"“{text}” could mean {digits} or {point}. Write one of those.")
        if not (lone and mark == (decimal or ".")) and not decimals.startswith(mark):
            text = digits + decimals
    return text.replace(",", ".")


def _tidy(text: str) -> str:
    return " ".join(text.split()).lower().replace("−", "-")


def _read_decimal(text: str, counting: bool, decimal: str) -> Fraction | None:
    text = plain_digits(text, counting, decimal)
    return Fraction(text) if _PLAIN.fullmatch(text) else None
