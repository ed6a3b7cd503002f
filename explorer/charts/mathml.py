"""Formulas as MathML, which browsers typeset themselves."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from markupsafe import Markup

from explorer.charts.numbers import measure_value, number
from explorer.core.formulas.definition import Case, Measure
from explorer.core.formulas.exact import is_degenerate, point
from explorer.core.formulas.typeset import latex


@lru_cache(maxsize=512)
def tex(source: str) -> Markup:
    """Only for the app's own LaTeX, or that of a parsed formula."""
    from latex2mathml.converter import convert

    inside = re.sub("</?math[^>]*>", "", convert(source))
    return Markup(f'<math displaystyle="true">{inside}</math>')


@lru_cache(maxsize=512)
def formula(case: Case) -> Markup:
    return tex(latex(case.tree))


def arithmetic(measure: Measure, cells: Sequence[Fraction | float]) -> Markup | None:
    """The formula that applies to these cells, if one does, with them in place of the letters."""
    if len(measure.cases) > 1 and is_degenerate(cells):
        return None
    written = str(tex(latex(measure.branch_at(point(cells)), dots=True)))
    for letter, value in zip("abcdn", [*cells, sum(cells)], strict=True):
        exact = isinstance(value, Fraction) and value.denominator != 1
        text = measure_value(value, fractions=True) if exact else number(value, 6)
        text = f"({text})" if exact or text.startswith("−") else text
        written = written.replace(f"<mi>{letter}</mi>", f"<mn>{text}</mn>")
    return Markup(written)
