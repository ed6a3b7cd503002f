"""The changes that the buttons of the Compare tab make to its list of tables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from explorer.core.errors import InputError
from explorer.core.measures.comparison import VARIATIONS
from explorer.tabs.compare.pasting import pasted_tables
from explorer.tabs.compare.state import MAX_TABLES, TABLES, CompareState, ListedTable
from explorer.tabs.table.state import table_link

_NEW_COUNTS = "25", "25", "25", "25"
_LONGEST_SIDES = 30


@dataclass(frozen=True)
class TableEditor:
    number: int
    listed: ListedTable
    sides: tuple[str, str]  # the names of premise and conclusion
    variants: list[tuple[str, str, bool]]  # each one's name, change, and whether it is there
    removal: str
    link: str  # to the Table tab; empty while a count is bad


@dataclass(frozen=True)
class PastePreview:
    tables: list[ListedTable]
    problem: str = ""
    addition: str = ""  # empty if there is no room
    replacement: str = ""


def _change(tables: Sequence[ListedTable], chosen: int, **more: str) -> str:
    # An empty value would bring back the default tables, so an empty list is a lone comma.
    params = {"tables": TABLES.write(tables) or ",", "chosen": chosen if chosen > 1 else ""}
    return urlencode(params | more)


def _room(tables: Sequence[ListedTable]) -> int:
    return MAX_TABLES - sum(1 + len(table.variations) for table in tables)


def table_editor(state: CompareState) -> TableEditor | None:
    if not state.tables:
        return None
    number = min(state.chosen, len(state.tables))
    before, own, after = state.tables[: number - 1], state.tables[number - 1], state.tables[number:]
    variants = []
    for key, variation in VARIATIONS.items():
        is_there = key in own.variations
        if is_there or _room(state.tables):
            keys = [k for k in own.variations if k != key] if is_there else [*own.variations, key]
            toggled = replace(own, variations=tuple(keys))
            variants.append((variation.name, _change([*before, toggled, *after], number), is_there))
    premise, _, conclusion = own.name.partition(" ⇒ ")
    names = (premise, conclusion) if conclusion else ("", "")
    link = table_link(own.table, names=names) if own.table else ""
    sides = names if conclusion and len(own.name) <= _LONGEST_SIDES else ("premise", "conclusion")
    removal = _change([*before, *after], number - 1)
    return TableEditor(number, own, sides, variants, removal, link)


def new_table(state: CompareState) -> str:
    if not _room(state.tables):
        return ""
    return _change([*state.tables, ListedTable(_NEW_COUNTS)], len(state.tables) + 1)


def paste_preview(state: CompareState) -> PastePreview | None:
    if not state.paste.strip():
        return None
    try:
        tables = pasted_tables(state.paste)
    except InputError as error:
        return PastePreview([], str(error))
    if len(tables) > MAX_TABLES:
        return PastePreview([], f"These are {len(tables)} tables. Paste at most {MAX_TABLES}.")
    both = [*state.tables, *tables]
    addition = _change(both, len(state.tables) + 1, paste="") if _room(both) >= 0 else ""
    return PastePreview(tables, "", addition, _change(tables, 1, paste="", breaks=""))
