"""Choosing measures in a link: from the catalogue or typed, with their parameters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from markupsafe import Markup

from explorer.charts.mathtext import Math, equation, literal, note, symbols
from explorer.charts.numbers import measure_value, number
from explorer.core.errors import InputError
from explorer.core.formulas.catalogue import (
    KEYS,
    MAX_NAME,
    MAX_PARAMETER,
    MEASURES,
    TYPED,
    typed_measure,
)
from explorer.core.formulas.definition import Measure, numeral
from explorer.core.formulas.tokens import SPELLED_OUT
from explorer.core.formulas.typeset import latex, parameter_symbol
from explorer.core.measures.normalization import FORMS, NORMALIZATIONS, RAW, MeasureForm
from explorer.core.numerals import read_number
from explorer.core.tables.table import Table, cells_of, table_of
from explorer.tabs.fields import Choice, Count, Field, PartlyWrongError, State, Text, param

SECOND_TYPED = f"{TYPED}2"
MEASURE_NAMES = {key: measure.name for key, measure in MEASURES.items()} | {TYPED: "your formula"}
WITH_SECOND = MEASURE_NAMES | {SECOND_TYPED: "your second formula"}
EXAMPLE_FORMULA = "(ad-bc)/((a+c)(c+d))"


@dataclass(frozen=True)
class MeasureKey(Choice):
    @property
    def rule(self) -> str:
        return "the key of a measure, such as Z, lift or odds_ratio"

    def read(self, text: str) -> str:
        return super().read(KEYS.get(text.strip().lower(), text))


@dataclass(frozen=True)
class MeasureList(Field):
    """Keys separated by commas. A normalization follows its measure after a dot: lift,D.nicod."""

    def read(self, text: str) -> tuple[str, ...]:
        keys, wrong = [], []
        for entry in filter(None, map(str.strip, text.split(","))):
            measure, _, form = entry.partition(".")
            try:
                key = MeasureKey("", WITH_SECOND).read(measure)
                keys.append(list_key(key, Choice("", FORMS).read(form or RAW)))
            except ValueError:
                wrong.append(f"“{entry:.40}”")
        if wrong:
            error = PartlyWrongError(
                f"No measure is called {' or '.join(wrong[:3])}. Write keys such as lift,Z,D.nicod."
            )
            error.kept = tuple(dict.fromkeys(keys))
            raise error
        return tuple(dict.fromkeys(keys))

    def write(self, value: Sequence[str]) -> str:
        return ",".join(value)


def list_key(measure: str, form: str) -> str:
    return measure if form == RAW else f"{measure}.{form}"


@dataclass(frozen=True)
class FormulaText(Field):
    optional: bool = False

    def read(self, text: str) -> str:
        if text.strip() or not self.optional:
            typed_measure(text)
        return " ".join(text.split())


class Setting(NamedTuple):
    """A parameter's value, and the ends of its slider."""

    name: str
    value: Fraction
    low: Fraction = Fraction(0)
    high: Fraction = Fraction(1)


@dataclass(frozen=True)
class Settings(Field):
    """name_value or name_value_low_high, separated by commas."""

    rule = "a list such as w_0.8,alpha_2_0_5"

    def read(self, text: str) -> tuple[Setting, ...]:
        settings = {}
        for entry in filter(None, text.split(",")):
            name, *numbers = entry.strip().split("_")
            if len(numbers) not in (1, 3) or not name.isidentifier():
                raise ValueError
            name = SPELLED_OUT.get(name, name)
            setting = Setting(name, *(self._number(name, own) for own in numbers))
            if setting.low >= setting.high:
                raise InputError(
                    f"the slider of {parameter_symbol(name)} must start below its end."
                )
            settings[name] = setting
        return tuple(settings.values())

    def _number(self, name: str, text: str) -> Fraction:
        text = text.replace("%2C", ",")
        value = read_number(text)
        if value is None or abs(value) > MAX_PARAMETER or value.denominator > 10**18:
            found = f"got “{text:.40}”" if text.strip() else "it is blank"
            raise InputError(
                f"{parameter_symbol(name)} must be a number from −10⁹ to 10⁹, with at most 18 "
                f"decimals; {found}."
            )
        return value

    def write(self, value: Sequence[Setting]) -> str:
        def entry(setting: Setting) -> str:
            name, x, low, high = setting
            numbers = [x] if low == 0 and high == 1 else [x, low, high]
            return "_".join([name, *map(numeral, numbers)])

        return ",".join(map(entry, value))


@dataclass(frozen=True)
class TypedFormula(State):
    formula: str = param(FormulaText("Formula"), EXAMPLE_FORMULA)
    disconfirmation: str = param(FormulaText("Formula for disconfirmation", optional=True), "")
    formula_name: str = param(Text("Name", MAX_NAME), "")
    parameters: tuple[Setting, ...] = param(Settings("Parameters"), ())

    def measure_of(self, key: str, suffix: str = "") -> Measure:
        """The measure with this key. One of the catalogue takes ``parameters`` + ``suffix``."""
        if key not in MEASURES:
            suffix = "2" if key == SECOND_TYPED else ""
        values = {own.name: own.value for own in getattr(self, f"parameters{suffix}")}
        if key in MEASURES:
            return MEASURES[key].with_parameters(values) if values else MEASURES[key]
        text, otherwise = (
            getattr(self, f"formula{suffix}"),
            getattr(self, f"disconfirmation{suffix}"),
        )
        name = getattr(self, f"formula_name{suffix}") or ("g" if suffix else "f")
        return typed_measure(text, "" if self.joint_problem(suffix) else otherwise, name, values)

    def joint_problem(self, suffix: str = "") -> str:
        """A message if the two branches of a formula exceed a limit only together, else ""."""
        try:
            typed_measure(
                getattr(self, f"formula{suffix}"), getattr(self, f"disconfirmation{suffix}")
            )
        except InputError as error:
            return f"{error} The formula for disconfirmation is left out."
        return ""


@dataclass(frozen=True)
class TwoFormulas(TypedFormula):
    formula2: str = param(FormulaText("Second formula"), "w @Z + (1-w) @S")
    disconfirmation2: str = param(FormulaText("Formula for disconfirmation", optional=True), "")
    formula_name2: str = param(Text("Name", MAX_NAME), "")
    parameters2: tuple[Setting, ...] = param(Settings("Parameters"), ())

    def listed_measure_forms(self, keys: Iterable[str]) -> list[MeasureForm]:
        pairs = (key.partition(".") for key in keys)
        return [MeasureForm(self.measure_of(key), form or RAW) for key, _, form in pairs]


@dataclass(frozen=True)
class _KeyAndForm(State):
    measure: str = param(MeasureKey("Measure", MEASURE_NAMES), "Z")
    normalization: str = param(Choice("Normalization", FORMS), RAW)


@dataclass(frozen=True)
class MeasureChoice(TypedFormula, _KeyAndForm):
    """One measure, in one form."""

    @classmethod
    def implied(cls, given: dict[str, str]) -> dict[str, str]:
        return {"measure": TYPED} if "formula" in given else {}

    @property
    def query(self) -> str:
        query = super().query
        # A formula that is put aside must not come back as the measure.
        is_implied = "&formula=" in f"&{query}" and "&measure=" not in f"&{query}"
        return f"{query}&measure={self.measure}" if is_implied else query

    @property
    def measure_form(self) -> MeasureForm:
        return MeasureForm(self.measure_of(self.measure), self.normalization)


@dataclass(frozen=True)
class _Cells(State):
    a: int | Fraction = param(Count("a"), 90)
    b: int | Fraction = param(Count("b"), 405)
    c: int | Fraction = param(Count("c"), 45)
    d: int | Fraction = param(Count("d"), 360)


@dataclass(frozen=True)
class TableAndMeasure(MeasureChoice, _Cells):
    @property
    def table(self) -> Table:
        return table_of((self.a, self.b, self.c, self.d))


def _is_custom(measure: Measure) -> bool:
    return measure != MEASURES.get(measure.key)


def _formula_params(measure: Measure, suffix: str = "") -> dict[str, Any]:
    params: dict[str, Any] = {}
    if _is_custom(measure):
        params["parameters"] = tuple(Setting(*own) for own in measure.parameters)
    if measure.key == TYPED:
        texts = [case.formula for case in measure.cases]
        params |= dict(zip(("formula", "disconfirmation"), texts, strict=False))
    elif suffix:
        params["formula"] = f"@{measure.key}"
    if "formula" in params and measure.name != ("g" if suffix else "f"):
        params["formula_name"] = measure.name
    return {name + suffix: value for name, value in params.items()}


def measure_params(measure_form: MeasureForm) -> dict[str, Any]:
    """The fields of a MeasureChoice that choose this function."""
    chosen = {"measure": measure_form.measure.key, "normalization": measure_form.form}
    return chosen | _formula_params(measure_form.measure)


def list_params(measure_forms: Sequence[MeasureForm]) -> tuple[tuple[str, ...], dict[str, Any]]:
    """The keys of a MeasureList, and the fields of TwoFormulas that they need."""
    custom = [
        measure_form.measure for measure_form in measure_forms if _is_custom(measure_form.measure)
    ]
    params = _formula_params(custom[0]) if custom else {}
    first, keys = TypedFormula(**params), []
    for measure_form in measure_forms:
        key = measure_form.measure.key
        if first.measure_of(key).definition != measure_form.measure.definition:
            key = SECOND_TYPED
            params |= _formula_params(measure_form.measure, "2")
        keys.append(list_key(key, measure_form.form))
    return tuple(dict.fromkeys(keys)), params


def label(measure_form: MeasureForm) -> Math:
    name = measure_form.measure.name
    if measure_form.measure.key != TYPED or (len(name) == 1 and name.isascii() and name.isalpha()):
        return symbols(measure_form.name) if name != "g" else Math(f"$g${measure_form.name[1:]}")
    return Math(literal(measure_form.name))


def symbol(measure_form: MeasureForm) -> Markup:
    """The short name as HTML, such as D with the subscript N for D under Nicod."""
    name = Markup.escape(measure_form.measure.name)
    if measure_form.form == RAW:
        return name
    return Markup(f"{name}<sub>{NORMALIZATIONS[measure_form.form].subscript}</sub>")


def definitions(measure_forms: Iterable[MeasureForm], free: str = "") -> Math:
    """A caption's note with each typed formula, and the value of each parameter but ``free``."""
    clauses = []
    for measure in dict.fromkeys(measure_form.measure for measure_form in measure_forms):
        name = label(MeasureForm(measure))
        values = " and ".join(
            f"${parameter_symbol(own)} = {numeral(value)}$"
            for own, value in measure.parameters
            if own != free
        )
        if measure.key == TYPED:
            first, *others = (equation(case.formula, latex(case.tree)) for case in measure.cases)
            text = f"{first} if $ad ≥ bc$, else {others[0]}" if others else first
            clauses.append(f"{name} = {text}, with {values}" if values else f"{name} = {text}")
        elif values:
            clauses.append(f"{name} has {values}")
    return note(f"Here {'; '.join(clauses)}." if clauses else "")


def cells_text(table: Table) -> str:
    return ", ".join(number(cell, 6).replace(",", "") for cell in cells_of(table))


def ranked_value(measure_form: MeasureForm, table: Table) -> str:
    return measure_value(measure_form.extended_value(table), fractions=True)
