"""From a link to a file. The routes and the command line both come through here."""

from dataclasses import replace
from pathlib import Path

from explorer.core.errors import require_choice
from explorer.export.options import FIGURE_TYPES, MEDIA_TYPES, Options
from explorer.uploads import DataFile
from explorer.views.datasets import DataState
from explorer.views.fields import read_form
from explorer.views.parts import Figure, Part
from explorer.views.tabs import TABS


def _choose_part(parts: dict[str, Part], asked: str, extension: str) -> str:
    fitting = [
        k for k, part in parts.items() if isinstance(part, Figure) == (extension in FIGURE_TYPES)
    ]
    return require_choice(f"For a .{extension} file, part", asked or fitting[0], fitting)


def write_export(
    tab: str, extension: str, query: str, upload: DataFile | None, target: Path
) -> None:
    kind = TABS[require_choice("The tab", tab, TABS)]
    require_choice("The file's extension", extension, MEDIA_TYPES)
    state, options = read_form(kind.kind, query).checked(), read_form(Options, query).checked()
    parts = kind(state, upload).parts()
    key = _choose_part(parts, options.part, extension)
    part = parts[key]
    # The link is rebuilt from the state, without a host or an upload's key, so that the same view
    # gives the same bytes everywhere.
    shared = state
    if isinstance(state, DataState) and state.upload:
        shared = replace(state, upload="file")
    link = "/" + replace(options, part=key).address(shared, extension)
    if isinstance(part, Figure):
        from explorer.export.figure import write_figure  # matplotlib loads only now

        write_figure(part, options, link, extension, target)
    elif extension == "tex":
        from explorer.export.latex import latex_table

        target.write_bytes(latex_table(part, link).encode())
    else:
        from explorer.export.spreadsheet import write_csv

        write_csv((part.csv_columns or part.columns)(), target)
