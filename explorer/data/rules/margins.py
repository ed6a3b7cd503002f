"""Complete a rule's measures from any that determine its table.

With P(A) the premise's support and P(B) the conclusion's, support = confidence · P(A) and
confidence = lift · P(B). Most lists give three of these five, and the two equations the rest.
"""

from collections.abc import Callable
from itertools import product

import numpy as np

from explorer.core.formulas.floating import Floats
from explorer.core.tables.recovery import Bounds
from explorer.data.rules.precision import PrintedNumbers

SHARE_OF_COUNT = {
    "count": "support",
    "premise_count": "premise_support",
    "conclusion_count": "conclusion_support",
}
_MEASURES = ("support", "confidence", "lift", "premise_support", "conclusion_support")
_NOISE = 1e-13
_VAST = 1e100
# What follows, from what, and how. Each is monotone in every argument.
_DERIVATIONS: list[tuple[str, tuple[str, ...], Callable[..., Floats]]] = [
    ("confidence", ("support", "premise_support"), np.divide),
    ("confidence", ("lift", "conclusion_support"), np.multiply),
    ("support", ("confidence", "premise_support"), np.multiply),
    ("lift", ("confidence", "conclusion_support"), np.divide),
    ("lift", ("support", "leverage"), lambda support, x: support / np.maximum(support - x, 0)),
    ("conclusion_support", ("premise_support", "strength"), np.multiply),
    (
        "conclusion_support",
        ("confidence", "conviction"),
        lambda confidence, x: np.maximum(1 - x * np.maximum(1 - confidence, 0), 0),
    ),
]


def counts_of_cells(columns: dict[str, PrintedNumbers]) -> dict[str, PrintedNumbers]:
    """a, b, c and d as this app writes them, where c is the premise without the conclusion."""
    if not columns.keys() >= set("abc"):
        return {}
    a, b, c = (columns[cell].values for cell in "abc")
    if confidence := columns.get("confidence"):
        with np.errstate(all="ignore"):
            (low, high), own = confidence.interval, a / (a + c)
        if ((own < low) | (own > high)).sum() > np.isfinite(own).sum() / 10:
            return {}  # these letters mean other cells
    return dict(zip(SHARE_OF_COUNT, map(PrintedNumbers.exactly, (a, a + c, a + b)), strict=True))


def _derivations(given: set[str]) -> tuple[list[int], list[str]]:
    """The steps that lead to support, confidence and lift, and those of the three left open."""
    known = given | {SHARE_OF_COUNT[name] for name in given & SHARE_OF_COUNT.keys()}
    steps = []
    for step, (name, needed, _) in [*enumerate(_DERIVATIONS)] * 3:
        if name not in known and known.issuperset(needed) and not known.issuperset(_MEASURES[:3]):
            known.add(name)
            steps.append(step)
    return steps, [name for name in _MEASURES[:3] if name not in known]


def missing_measures(given: set[str]) -> list[str]:
    """Which of support, confidence and lift do not follow from columns of these names."""
    return [] if given >= set("abc") else _derivations(given)[1]


def completed(columns: dict[str, PrintedNumbers], n: int) -> dict[str, PrintedNumbers]:
    """The columns, with support, confidence and lift among them."""
    known = dict(columns)
    for count, share in SHARE_OF_COUNT.items():
        if count in known and share not in known:
            known[share] = _derived(lambda x: x / n, [known[count]])
    for step in _derivations(set(columns))[0]:
        name, needed, formula = _DERIVATIONS[step]
        known[name] = _derived(formula, [known[argument] for argument in needed])
    return known


def _derived(formula: Callable[..., Floats], arguments: list[PrintedNumbers]) -> PrintedNumbers:
    with np.errstate(all="ignore"):
        values = formula(*(argument.values for argument in arguments))
        corners = np.array([formula(*ends) for ends in product(*(x.interval for x in arguments))])
    # A corner with no value, such as 0/0, leaves the result open.
    corners = corners.clip(-_VAST, _VAST)
    low = np.nan_to_num(corners.min(axis=0), nan=0)
    high = np.nan_to_num(corners.max(axis=0), nan=_VAST)
    return PrintedNumbers(values, Bounds(low * (1 - _NOISE), high * (1 + _NOISE)))
