"""What the controls of chooser.html show."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from markupsafe import Markup

from explorer.core.formulas.catalogue import GROUPS, MEASURES, RIVALS, TYPED
from explorer.core.formulas.definition import Measure, numeral
from explorer.core.formulas.typeset import parameter_symbol
from explorer.core.measures.normalization import FORMS, NORMALIZATIONS, RAW, MeasureForm
from explorer.core.verdicts.deciding import quick_verdict
from explorer.tabs.measure_choice import (
    SECOND_TYPED,
    WITH_SECOND,
    MeasureChoice,
    Setting,
    TypedFormula,
    list_key,
)

_SLIDER_STEPS = 100
_GLANCE_N = 6
_NOT_REFUTED = "proved", "searched"


class Slider(NamedTuple):
    name: str
    symbol: str
    value: str
    low: str
    high: str
    positions: tuple[float, float, float, float]  # value, low, high and step, for the browser


@dataclass(frozen=True)
class FormulaBox:
    key: str
    suffix: str  # of its fields' names
    measure: Measure
    in_use: bool
    problem: str


@dataclass(frozen=True)
class Chooser:
    field: str
    form_field: str
    measure_form: MeasureForm | None
    options: Markup
    forms: dict[str, str]  # empty where a normalization would mean nothing
    sliders: list[Slider]
    box: FormulaBox


def settings_of(measures: Sequence[Measure], given: Sequence[Setting]) -> list[Setting]:
    """A setting for each parameter of the measures, with a range widened to hold its value."""
    known = {setting.name: setting for setting in given}
    values = dict(parameter for measure in measures for parameter in measure.parameters)
    settings = (known.get(name, Setting(name, value)) for name, value in values.items())
    return [Setting(name, x, min(low, x), max(high, x)) for name, x, low, high in settings]


def sliders(measures: Sequence[Measure], given: Sequence[Setting]) -> list[Slider]:
    def slider(name: str, value: Fraction, low: Fraction, high: Fraction) -> Slider:
        positions = float(value), float(low), float(high), float((high - low) / _SLIDER_STEPS)
        texts = numeral(value), numeral(low), numeral(high)
        return Slider(name, parameter_symbol(name), *texts, positions)

    return [slider(*setting) for setting in settings_of(measures, given)]


def formula_box(state: TypedFormula, key: str, in_use: bool) -> FormulaBox:
    suffix = "2" if key == SECOND_TYPED else ""
    return FormulaBox(key, suffix, state.measure_of(key), in_use, state.joint_problem(suffix))


def chooser(state: MeasureChoice) -> Chooser:
    measure_form = state.measure_form
    return Chooser(
        "measure",
        "normalization",
        measure_form,
        measure_options(state.measure, (TYPED,)),
        offered_forms(measure_form),
        sliders([measure_form.measure], state.parameters),
        formula_box(state, TYPED, state.measure == TYPED),
    )


def offered_forms(measure_form: MeasureForm) -> dict[str, str]:
    """The normalizations to offer. They mean something only for a measure with the sign of k."""
    measure = measure_form.measure
    if measure.key == TYPED:
        meaningful = (
            quick_verdict("confirmation", MeasureForm(measure), _GLANCE_N).status in _NOT_REFUTED
        )
    else:
        meaningful = measure.normalizable
    return dict(FORMS) if meaningful or measure_form.form != RAW else {}


def _option(measure: Measure, chosen: str) -> Markup:
    words = measure.plain_name
    text = words if measure.name.lower() in words.lower() else f"{measure.name}: {words}"
    return Markup('<option value="{}" title="{}"{}{}{}>{}</option>').format(
        measure.key,
        measure.summary,
        Markup(' data-aliases="{}"').format(" ".join(measure.aliases)) if measure.aliases else "",
        " data-normalizable" if measure.normalizable else "",
        " selected" if measure.key == chosen else "",
        text,
    )


def _group(title: str, options: Sequence[Markup]) -> Markup:
    return Markup('<optgroup label="{}">{}</optgroup>').format(title, Markup().join(options))


@lru_cache(maxsize=256)
def measure_options(chosen: str, typed: tuple[str, ...]) -> Markup:
    """The <option>s of all measures. They are cached, since three tabs send them in every page."""
    groups = [
        _group(title, [_option(m, chosen) for m in MEASURES.values() if m.group == group])
        for group, title in GROUPS.items()
    ]
    own = Markup('<option value="{}" data-normalizable{}>{}</option>')
    yours = [
        own.format(key, " selected" if key == chosen else "", WITH_SECOND[key]) for key in typed
    ]
    return Markup().join([*groups, _group("Typed", yours)])


@cache
def list_options() -> Markup:
    """The <option>s of a MeasureList, which also offers normalized rivals and whole groups."""
    option = Markup('<option value="{}">{}</option>')
    forms = [MeasureForm(measure, form) for measure in RIVALS for form in NORMALIZATIONS]
    normalized = [option.format(list_key(f.measure.key, f.form), f.name) for f in forms]
    groups = [
        option.format(",".join(m.key for m in MEASURES.values() if m.group == group), title)
        for group, title in GROUPS.items()
    ]
    return (
        measure_options("", (TYPED, SECOND_TYPED))
        + _group("The rivals, normalized", normalized)
        + _group("A whole group", groups)
    )
