"""The parsed formulas as evaluate.js reads them, so that no measure is written twice."""

import json
from functools import lru_cache

from explorer.core.formulas.catalogue import MEASURES, typed_measure
from explorer.core.formulas.parser import Node
from explorer.core.measures.normalization import NORMALIZATIONS
from explorer.core.properties.extremes import extreme_weights


def _nested(node: Node) -> object:
    return [node.symbol, *map(_nested, node.operands)] if node.operands else node.symbol


@lru_cache(maxsize=256)
def tree_json(tree: Node) -> str:
    return json.dumps(_nested(tree), separators=(",", ":"))


EXTREMES = json.dumps(
    {
        form: {"maximum": extreme_weights(form, True), "minimum": extreme_weights(form, False)}
        for form in NORMALIZATIONS
    },
    separators=(",", ":"),
)
TREES = {key: tree_json(MEASURES[key].tree) for key in ("support", "confidence", "lift", "chi2")}
TREES |= {
    total: tree_json(typed_measure(total).tree) for total in ("a+c", "b+d", "a+b", "c+d", "n")
}
TREES["smallest expected"] = tree_json(typed_measure("min(a+c, b+d) min(a+b, c+d)/n").tree)
