"""The state of the Space tab."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from explorer.core.measures.normalization import FORMS, RAW, MeasureForm
from explorer.core.properties.definitions import PROPERTIES
from explorer.core.tables.table import Table, cells_of
from explorer.tabs.fields import Choice, Field, Flag, Number, Text, param
from explorer.tabs.measure_choice import (
    MEASURE_NAMES,
    WITH_SECOND,
    MeasureKey,
    MeasureList,
    TableAndMeasure,
    TwoFormulas,
    measure_params,
)

MAX_N = 1024
VIEWS = {
    "solid": "Tetrahedron",
    "section": "Section",
    "faces": "Faces",
    "matrix": "Properties",
    "ranges": "Parameters",
}


@dataclass(frozen=True)
class PropertyList(Field):
    rule = f"some of {', '.join(PROPERTIES)}, separated by commas"

    def read(self, text: str) -> tuple[str, ...]:
        keys = [key.strip().lower() for key in text.split(",") if key.strip()]
        if not set(keys) <= set(PROPERTIES):
            raise ValueError
        return tuple(dict.fromkeys(keys))

    def write(self, value: Sequence[str]) -> str:
        return ",".join(value)


@dataclass(frozen=True)
class SpaceState(TwoFormulas, TableAndMeasure):
    tab = "space"

    measure: str = param(MeasureKey("Measure", MEASURE_NAMES), "Z", always=True)
    n: int = param(Number("n", 4, MAX_N, whole=True), 32, always=True)
    view: str = param(Choice("View", VIEWS), "solid")
    fixed: str = param(
        Choice("Cut at a fixed", {"premise": "P(premise)", "conclusion": "P(conclusion)"}),
        "premise",
    )
    share: float = param(Number("Probability at the cut", 1e-6, 0.999999), 0.5)
    cut: bool = param(Flag("Cut it open"), True)
    peel: int = param(Number("Layers peeled", 0, MAX_N // 4, whole=True), 0)
    surfaces: bool = param(Flag("Independence and χ² surfaces"), True)
    alpha: float = param(Number("α", 0, 1, exclusive=True), 0.05)
    turn: float = param(Number("Turn", 0, 360), 115.0)
    tilt: float = param(Number("Tilt", -89, 89), -10.0)
    versus: str = param(MeasureKey("Compare with", {"": "nothing"} | WITH_SECOND), "")
    versus_normalization: str = param(Choice("Its normalization", FORMS), RAW)
    difference: bool = param(Flag("Show the difference"), False)
    own_scales: bool = param(Flag("A colour scale for each"), False)
    nearest: bool = param(Flag("List the nearest known measures"), False)
    rows: tuple[str, ...] = param(MeasureList("Rows"), ())
    columns: tuple[str, ...] = param(PropertyList("Columns"), ())
    having: tuple[str, ...] = param(PropertyList("Filter"), ())
    varied: str = param(Text("Parameter to vary", 20), "")
    # Sent only while a parameter's slider moves, so that no job starts for a passing value.
    sliding: bool = param(Flag("Sliding"), False)

    @property
    def query(self) -> str:
        return replace(self, sliding=False).query if self.sliding else super().query

    @property
    def measure_forms(self) -> list[MeasureForm]:
        if not self.versus:
            return [self.measure_form]
        second = MeasureForm(self.measure_of(self.versus, "2"), self.versus_normalization)
        return [self.measure_form, second]

    @property
    def most_layers(self) -> int:
        return (self.n - 1) // 4

    @property
    def layers(self) -> int:
        return min(self.peel, self.most_layers)


PLAIN = SpaceState(cut=False, surfaces=False)


def space_link(table: Table, measure_form: MeasureForm) -> str:
    """The plain tetrahedron of this function, with the table marked in it."""
    cells = dict(zip("abcd", cells_of(table), strict=True))
    return replace(PLAIN, **cells | measure_params(measure_form)).link
