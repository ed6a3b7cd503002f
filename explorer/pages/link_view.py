"""The view that a link names, with no server: for a notebook and for the export command.

``import explorer`` loads this module, so the tabs and renderers load only when they are used.
"""

import io
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias
from urllib.parse import parse_qsl, urlencode, urlsplit

from explorer.core.errors import InputError, require_choice

if TYPE_CHECKING:
    import matplotlib.figure
    import plotly.graph_objects

    from explorer.charts.exportables import Figure
    from explorer.charts.paper.figure import Paper

OptionalPath: TypeAlias = str | os.PathLike[str] | None


class LinkedView:
    """What a tab shows at one link. ``view`` makes one."""

    def __init__(self, link: str, data: OptionalPath, transactions: OptionalPath) -> None:
        from explorer.pages.exports.options import Options
        from explorer.tabs.fields import read_form
        from explorer.tabs.registry import TABS
        from explorer.tabs.work import LocalFile

        self._tab, self._query = _tab_and_query(link)
        self._files = {}
        given = ("upload", "data", data), ("transactions", "transactions", transactions)
        for name, argument, path in given:
            if path is not None:
                self._files[name] = LocalFile.as_it_is_now(path, argument)
                self._query += f"&{name}=file"
            elif dict(parse_qsl(self._query)).get(name):
                raise InputError(
                    "This link was made with an uploaded file. "
                    f"Name that file with --{argument}, or in Python with {argument}=."
                )
        view_type = TABS[require_choice("The tab", self._tab, TABS)]
        self._view = view_type(read_form(view_type.state_type, self._query).checked(), self._files)
        self._options = read_form(Options, self._query).checked()
        self._view.exportables()  # settings that have no picture are refused here, not on display

    def figure(self) -> "matplotlib.figure.Figure":
        """A new matplotlib figure, as it is exported, to restyle or save."""
        from explorer.charts.paper.figure import draw, print_style

        with print_style(self._paper):
            return draw(self._chosen_figure().charts(), self._paper)

    def plotly(self, panel: int = 0) -> "plotly.graph_objects.Figure":
        """A new Plotly figure. Where two pictures stand side by side, ``panel=1`` is the second."""
        from explorer.charts.solid import Solid
        from explorer.pages.notebook_output import portable_figure

        solids = [plot for plot in self._view.plots() if isinstance(plot, Solid)]
        on_screen = solids and not self._options.part
        panels: Any = solids if on_screen else self._chosen_figure().charts()
        if panel not in range(len(panels)):
            raise InputError(f"panel must be from 0 to {len(panels) - 1}; got {panel!r}.")
        return portable_figure(panels[panel])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file that the export command would. Its extension chooses the format."""
        from explorer.pages.exports.files import write_export

        target = Path(path)
        try:
            write_export(self._tab, target.suffix[1:].lower(), self._query, self._files, target)
        except OSError as error:
            raise InputError(f"Cannot write {target}: {error.strerror or error}.") from None

    @property
    def _paper(self) -> "Paper":
        from explorer.charts.paper.figure import Paper

        return Paper(self._options.size or "column", self._options.color == "grey")

    def _chosen_figure(self) -> "Figure":
        from explorer.charts.exportables import Figure

        figures = {k: v for k, v in self._view.exportables().items() if isinstance(v, Figure)}
        return figures[require_choice("part", self._options.part or next(iter(figures)), figures)]

    def _repr_png_(self) -> bytes:
        from explorer.charts.paper.figure import print_style

        picture = io.BytesIO()
        with print_style(self._paper):
            self.figure().savefig(picture, format="png", dpi=170)
        return picture.getvalue()

    def _repr_html_(self) -> str | None:
        """A table, where the view is one. For None, a notebook shows the picture."""
        from explorer.charts.exportables import Figure
        from explorer.pages.notebook_output import portable_table

        offered = self._view.exportables()
        shown = offered[require_choice("part", self._options.part or next(iter(offered)), offered)]
        return None if isinstance(shown, Figure) else portable_table(shown)

    def __repr__(self) -> str:
        return f"view({self._tab + '?' + self._query!r})"


def _tab_and_query(link: object) -> tuple[str, str]:
    try:
        address = urlsplit(link.strip())  # type: ignore[attr-defined]
        return address.path.rstrip("/").rpartition("/")[2].partition(".")[
            0
        ] or "curve", address.query
    except (ValueError, AttributeError, TypeError):
        raise InputError(f"“{link!s:.60}” is not a link. Copy it from the address bar.") from None


def _as_text(value: object) -> str:
    """A list of tables or pins is written as in a link: a_b_c_d,a_b_c_d."""
    from explorer.core.tables.table import Table, cells_of
    from explorer.tabs.fields import Count

    def entry(item: object) -> str:
        cells = cells_of(item) if isinstance(item, Table) else item
        return "_".join(map(_as_text, cells)) if isinstance(cells, list | tuple) else _as_text(item)

    if isinstance(value, list | tuple):
        return ",".join(map(entry, value))
    return Count("").write(value) if isinstance(value, float) else str(value)


def _choosing(name: str, value: Any) -> dict[str, str]:
    """The parameters that choose these measures, which may be keys or made by ``formula``."""
    from explorer.core.measures.normalization import find_measure_form
    from explorer.tabs import measure_choice as choice

    if name == "measure":
        chosen = choice.MeasureChoice(**choice.measure_params(find_measure_form(value, None)))
        return dict(parse_qsl(chosen.query)) | {name: chosen.measure}
    forms = [m.partition(".")[::2] if isinstance(m, str) else (m, "") for m in value]
    keys, formulas = choice.list_params([find_measure_form(m, form or None) for m, form in forms])
    return dict(parse_qsl(choice.TwoFormulas(**formulas).query)) | {name: ",".join(keys)}


def view(
    link: str, *, data: OptionalPath = None, transactions: OptionalPath = None, **parameters: object
) -> LinkedView:
    """A tab of the app at one setting, with no server. In a notebook it shows itself.

    Parameters
    ----------
    link : str
        The name of a tab, or an address copied from the app. Its host is never contacted.
    data : path, optional
        The file to use in place of an upload.
    transactions : path, optional
        For the Rules tab, the transactions behind the rules.
    **parameters
        Those of the tab's link and of an export, such as ``size`` or ``part``. They override
        those in ``link``. ``measure`` and ``measures`` take formulas as well as keys.

    Returns
    -------
    LinkedView
        With ``figure()`` for matplotlib, ``plotly()`` and ``save(path)``.

    Examples
    --------
    Fig. 1 of Alvarez (2003):

    >>> view("curve", n=100, chi2=6, lift=2.5).figure().axes[0].get_xlabel()
    'Confidence'
    """
    from dataclasses import fields

    from explorer.pages.exports.options import Options
    from explorer.tabs.registry import TABS

    tab, query = _tab_and_query(link)
    state_type = TABS[require_choice("The tab", tab, TABS)].state_type
    known = [field.name for field in (*fields(state_type), *fields(Options))]
    given = dict(parse_qsl(query, keep_blank_values=True))
    for name, value in parameters.items():
        require_choice("A parameter", name, known)
        if value is None:
            continue
        if name in ("measure", "measures") and not isinstance(value, str):
            given |= _choosing(name, value)
        else:
            given[name] = _as_text(value)
    return LinkedView(f"{tab}?{urlencode(given, safe=',')}", data, transactions)
