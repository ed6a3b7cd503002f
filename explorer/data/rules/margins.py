"""Complete a rule's measures from any that determine its table.

With P(A) the premise's support and P(B) the conclusion's, support = confidence · P(A) and
confidence = lift · P(B). Most lists give three of these five, and the two equations the rest.
"""

from collections.abc import Callable
from itertools import product

import numpy as np

from explorer.core.errors import InputError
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
    return dict(zip(SHARE_OF_COUNT, map(PrintedNumbers.exactly, (a, a + c, a + b)), strict=True))


def derivations(given: set[str]) -> list[int]:
    """The steps that give support, confidence and lift. Raises InputError if none do."""
    known = given | {SHARE_OF_COUNT[name] for name in given & SHARE_OF_COUNT.keys()}
    steps = []
    for step, (name, needed, _) in [*enumerate(_DERIVATIONS)] * 3:
        if name not in known and known.issuperset(needed) and not known.issuperset(_MEASURES[:3]):
            known.add(name)
            steps.append(step)
    if missing := [name for name in _MEASURES[:3] if name not in known]:
        raise InputError(
            f"The rules have no {' and no '.join(missing)}. Export them again with support, "
            "confidence and lift, which together with n give each rule's table. The supports of "
            "the antecedent and the consequent will do in place of confidence and lift."
        )
    return steps


def completed(columns: dict[str, PrintedNumbers], n: int) -> dict[str, PrintedNumbers]:
    """The columns, with support, confidence and lift among them."""
    known = dict(columns)
    for count, share in SHARE_OF_COUNT.items():
        if count in known and share not in known:
            known[share] = _derived(lambda x: x / n, [known[count]])
    for step in derivations(set(columns)):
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
