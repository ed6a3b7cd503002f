"""The control by which a tab takes a file or an example."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from explorer.core.limits import FILE_TOO_LARGE, MAX_FILE_BYTES
from explorer.tabs.base import View
from explorer.tabs.files.examples import EXAMPLES
from explorer.tabs.work import UPLOAD_MINUTES


@dataclass(frozen=True)
class ExampleButton:
    title: str
    sets: str
    pressed: bool


@dataclass(frozen=True)
class FileChooser:
    parameter: str  # which holds the file's key
    key: str = ""
    file_name: str = ""
    credit: str = ""  # of the example in use
    resets: str = ""  # removes the settings that belong to one file
    examples: tuple[ExampleButton, ...] = ()
    opens: str = ""  # the settings with which a new file opens
    pasted: bool = False  # the baskets in the link are in use

    most_bytes = MAX_FILE_BYTES
    too_large = FILE_TOO_LARGE
    minutes = UPLOAD_MINUTES


def file_chooser(
    view: View[Any],
    bound: Iterable[str],
    parameter: str = "upload",
    examples: Mapping[str, str] | None = None,
    opens: str = "",
) -> FileChooser:
    """``bound`` names the settings that belong to one file, and go when another replaces it.

    ``examples`` gives those on offer, each with the settings that it opens with. None offers all.
    """
    file, chosen = view.files.get(parameter), view.state.example
    offered = dict.fromkeys(EXAMPLES, "") if examples is None else examples
    resets = "&".join(f"{name}=" for name in bound)
    pasted = bool(offered and view.state.baskets and not file)
    in_use = chosen if offered and not file and not pasted else ""
    buttons = (
        ExampleButton(
            EXAMPLES[key].title,
            f"example={key}&baskets=&{parameter}=&{resets}&{settings}",
            key == in_use,
        )
        for key, settings in offered.items()
    )
    return FileChooser(
        parameter,
        getattr(view.state, parameter) if file else "",
        file.name if file else "",
        EXAMPLES[in_use].credit if in_use else "",
        resets,
        tuple(buttons),
        f"baskets=&{resets}&{opens}" if pasted else opens,
        pasted,
    )
