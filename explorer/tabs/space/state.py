"""The state of the Space tab."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from explorer.core.lazy import lazy
from explorer.core.measures.normalization import FORMS, RAW, MeasureForm
from explorer.core.properties.definitions import CRUPI, PROPERTIES, Property, find_property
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


CLAIMS = ("claim", "claim2", "claim3", "claim4", "claim5", "claim6")  # the fields of typed claims
_NAMES = (*PROPERTIES, *CRUPI, *CLAIMS)  # by which a link speaks of a property or a claim


@dataclass(frozen=True)
class ClaimText(Field):
    def read(self, text: str) -> str:
        text = " ".join(text.split())
        return text and find_property(text).text


@dataclass(frozen=True)
class PropertyList(Field):
    rule = f"some of {', '.join(PROPERTIES)}, claim, claim2…, separated by commas"

    def read(self, text: str) -> tuple[str, ...]:
        keys = [key.strip().lower() for key in text.split(",") if key.strip()]
        if not set(keys) <= set(_NAMES):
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
    claim: str = param(ClaimText("Claim"), "")
    claim2: str = param(ClaimText("Claim 2"), "")
    claim3: str = param(ClaimText("Claim 3"), "")
    claim4: str = param(ClaimText("Claim 4"), "")
    claim5: str = param(ClaimText("Claim 5"), "")
    claim6: str = param(ClaimText("Claim 6"), "")
    crupi: bool = param(Flag("Crupi's symmetries, for each sign of k"), False)
    no_empty_cells: bool = param(Flag("Only tables without an empty cell"), False)
    proof: str = param(Choice("Proof", dict.fromkeys(("", *_NAMES), "")), "")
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

    @lazy
    def properties(self) -> dict[str, Property]:
        """All that get a verdict, by their names in the link. Typed claims go by their numbers."""
        asked = {*self.columns, *self.having}
        keys = [*PROPERTIES, *(key for key in CRUPI if self.crupi or key in asked)]
        found = {key: find_property(key, not self.no_empty_cells) for key in keys}
        for number, name in enumerate(CLAIMS, 1):
            if text := getattr(self, name):
                claim = find_property(text, not self.no_empty_cells)
                found[name] = replace(claim, name=f"claim {number}", short_name=f"claim {number}")
        return found

    @property
    def filter(self) -> list[str]:
        return [name for name in self.having if name in self.properties]

    @property
    def in_columns(self) -> dict[str, Property]:
        """The chosen columns, with the filter's properties and every typed claim."""
        names = *(self.columns or self.properties), *self.filter, *CLAIMS
        return {name: self.properties[name] for name in names if name in self.properties}

    @property
    def free_claim(self) -> str:
        """The first field that holds no claim, or "" if all do."""
        return next((name for name in CLAIMS if not getattr(self, name)), "")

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
