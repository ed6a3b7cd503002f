"""Evaluate a formula on arrays of floats. Division by zero gives ±inf or nan, as in IEEE 754."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from explorer.core.formula import Node

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]

_NOISE = 4 * np.finfo(float).eps
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": lambda x, y: difference(x, y),
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "neg": lambda x: 0.0 - x,  # never −0.0, which would flip the sign of an infinity
    "sqrt": np.sqrt,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "abs": np.abs,
    "min": lambda *values: reduce(np.minimum, values),
    "max": lambda *values: reduce(np.maximum, values),
}


def difference(x: Floats, y: Floats) -> Floats:
    """x − y, and exactly 0 where the two differ by rounding alone."""
    result = x - y
    return np.where(np.abs(result) < _NOISE * np.abs(x), 0.0, result)


def evaluate(tree: Node, variables: Mapping[str, Floats]) -> Floats:
    def value(node: Node) -> Any:
        if node.operands:
            return _OPERATIONS[node.symbol](*map(value, node.operands))
        return variables[node.symbol] if node.symbol in variables else float(node.symbol)

    with np.errstate(all="ignore"):
        return np.asarray(value(tree), dtype=float)
