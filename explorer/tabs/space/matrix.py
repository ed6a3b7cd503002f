"""The property matrix: the chosen rows and columns, on the page and as a file."""

from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlencode

from explorer.charts.exportables import Column, Sheet
from explorer.charts.mathtext import Math, symbols
from explorer.core.formulas.catalogue import MEASURES
from explorer.core.measures.normalization import MeasureForm
from explorer.core.measures.ranking import known_measure_forms
from explorer.core.properties.definitions import PROPERTIES
from explorer.core.verdicts.deciding import stored_verdict
from explorer.tabs.measure_choice import definitions, label
from explorer.tabs.property_verdicts import PRINTED_KEY, ShownVerdict, verdicts_of
from explorer.tabs.space.state import SpaceState
from explorer.tabs.work import AtOnce, Work


@dataclass(frozen=True)
class MatrixRow:
    measure_form: MeasureForm
    verdicts: list[ShownVerdict]
    is_chosen: bool
    choice: str  # the change that chooses it; empty unless it is in the catalogue


@dataclass(frozen=True)
class Matrix:
    keys: tuple[str, ...]
    rows: list[MatrixRow]
    unfiltered: int
    unproved: int  # rows that pass the filter on a mere search


@lru_cache(maxsize=256)
def _stored_row(measure_form: MeasureForm) -> dict[str, ShownVerdict] | None:
    is_stored = all(stored_verdict(key, measure_form) for key in PROPERTIES)
    return verdicts_of(measure_form, AtOnce()) if is_stored else None


def _measure_forms(state: SpaceState) -> list[MeasureForm]:
    """Unless rows are given: the chosen functions, then every known one."""
    if state.rows:
        return state.listed_measure_forms(state.rows)
    return list(dict.fromkeys([*state.measure_forms, *known_measure_forms()]))


def _keys(state: SpaceState) -> tuple[str, ...]:
    """The filter's own properties are always shown, since a mere search passes it too."""
    return tuple(dict.fromkeys((*(state.columns or PROPERTIES), *state.having)))


def matrix(state: SpaceState, work: Work, max_n: int) -> Matrix:
    measure_forms, keys, chosen = _measure_forms(state), _keys(state), state.measure_forms
    rows, unproved = [], 0
    for measure_form in measure_forms:
        verdicts = _stored_row(measure_form) or verdicts_of(measure_form, work, max_n=max_n)
        statuses = {verdicts[key].status for key in state.having}
        if statuses <= {"proved", "searched"}:
            key = measure_form.measure.key
            params = {"measure": key, "normalization": measure_form.form} if key in MEASURES else {}
            shown = [verdicts[key] for key in keys]
            rows.append(MatrixRow(measure_form, shown, measure_form in chosen, urlencode(params)))
            unproved += "searched" in statuses
    return Matrix(keys, rows, len(measure_forms), unproved)


def _caption(state: SpaceState) -> Math:
    text = "Computed properties of the measures"
    if state.having:
        names = " and ".join(symbols(PROPERTIES[key].name) for key in state.having)
        among = f"the {len(_measure_forms(state))} {'chosen' if state.rows else 'known'}"
        text += f", listing those of {among} for which {names} is proved or not refuted"
    names = "; ".join(
        f"{own.short_name}, {own.name}" + (f" ({own.other_name})" if own.other_name else "")
        for own in map(PROPERTIES.__getitem__, _keys(state))
        if own.short_name != own.name
    )
    shown = [
        own for own in _measure_forms(state) if own.measure.parameters or own in state.measure_forms
    ]
    shown += state.listed_measure_forms(state.rows)
    return Math(
        f"{text}. {PRINTED_KEY}{f' {symbols(names)}.' if names else ''}{definitions(shown)}"
    )


def matrix_sheet(state: SpaceState, work: Work, max_n: int) -> Sheet:
    def columns(in_full: bool) -> list[Column]:
        found = matrix(state, work, max_n)
        result = [Column("measure", [label(row.measure_form) for row in found.rows], "Measure")]
        for place, key in enumerate(found.keys):
            verdicts = [row.verdicts[place] for row in found.rows]
            texts = [own.in_full if in_full else own.printed for own in verdicts]
            result.append(Column(key, texts, symbols(PROPERTIES[key].short_name)))
        return result

    return Sheet(
        "The property matrix", _caption(state), lambda: columns(False), lambda: columns(True)
    )
