"""The templates, and the names that they may use."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

import jinja2

from explorer import uploads
from explorer.core import catalogue, limits
from explorer.core.normalization import FORMS
from explorer.core.properties import PROPERTIES
from explorer.core.significance import TABLE_3_LEVELS, critical_value
from explorer.core.table import cells_of
from explorer.ui import mathml
from explorer.ui.grid_cells import grid_cells, symbol
from explorer.views import functions, matrix, text
from explorer.views.curve import MAX_PINS
from explorer.views.datasets import EXAMPLES
from explorer.views.fields import Count
from explorer.views.grid import extreme_letters
from explorer.views.presets import preset_links
from explorer.views.rules_state import VERDICTS
from explorer.views.screening import GROUPS
from explorer.views.table_state import table_link

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.PackageLoader("explorer.ui"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    auto_reload=False,
    lstrip_blocks=True,
    extensions=["jinja2.ext.do"],
)
_FILTERS = text.number, text.measure_value, text.p_value, text.p_equals, text.percent, text.counted
_ENVIRONMENT.filters |= {function.__name__: function for function in _FILTERS} | {
    "plain": text.plain,
    "symbol": symbol,
    "negated": text.negated,
    "cells": cells_of,
    "cells_text": functions.cells_text,
}


def _cell_params(table: Any, suffix: str = "") -> str:
    cells = zip("abcd", cells_of(table), strict=True)
    return urlencode({letter + suffix: Count(letter).write(cell) for letter, cell in cells})


_ENVIRONMENT.globals |= {
    "EXAMPLES": EXAMPLES,
    "FORMS": FORMS,
    "GROUPS": GROUPS,
    "MAX_PINS": MAX_PINS,
    "PROPERTIES": PROPERTIES,
    "TABLE_3_LEVELS": TABLE_3_LEVELS,
    "VERDICTS": VERDICTS,
    "catalogue": catalogue,
    "cell_params": _cell_params,
    "critical_value": critical_value,
    "extreme_letters": extreme_letters,
    "functions": functions,
    "grid_cells": grid_cells,
    "limits": limits,
    "mathml": mathml,
    "matrix": matrix,
    "preset_links": preset_links,
    "table_link": table_link,
    "uploads": uploads,
}


def render(name: str, /, **context: object) -> str:
    return _ENVIRONMENT.get_template(name).render(context)


def render_regions(name: str, regions: Iterable[str], /, **context: object) -> dict[str, str]:
    """A tab's template sets one variable for each region that it fills."""
    module = _ENVIRONMENT.get_template(name).make_module(context)
    return {region: str(getattr(module, region, "")) for region in regions}
