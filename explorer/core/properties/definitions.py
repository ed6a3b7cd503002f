"""The properties that a measure can have: the built-in ones, and claims that users type.

Both are texts in one grammar, and one mechanism decides them.
"""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from explorer.core.errors import InputError, require_choice
from explorer.core.lazy import lazy
from explorer.core.measures.normalization import MeasureForm
from explorer.core.properties.clauses import Clause
from explorer.core.properties.grammar import ParsedClaim, check_typed_claim, parse_claim
from explorer.core.tables.table import Table, cells_of


@dataclass(frozen=True, repr=False)
class Property:
    """A statement about a measure f, for all tables. `claim` makes one.

    Attributes
    ----------
    text : str
        The statement with its conditions, in the grammar of `claim`.
    latex : str
        The same, typeset.
    """

    key: str  # the name of a built-in property, or else the text
    text: str
    name: str
    short_name: str
    definition: str
    breach: str  # what a counterexample shows
    other_name: str = ""  # in the other literature
    literature: str = "confirmation"
    empty_cells: bool = True  # whether it speaks of tables with an empty cell too
    second_measure: MeasureForm | None = None  # the text's g

    @lazy
    def parsed(self) -> ParsedClaim:
        return parse_claim(self.text, "fg" if self.second_measure else "f")

    @lazy
    def clauses(self) -> tuple[Clause, ...]:
        return tuple(
            replace(clause, empty_cells=self.empty_cells, second_measure=self.second_measure)
            for clause in self.parsed.clauses()
        )

    @property
    def latex(self) -> str:
        return self.parsed.latex

    def __repr__(self) -> str:
        restriction = "" if self.empty_cells else ", without empty cells"
        second = f", with g = {self.second_measure!r}" if self.second_measure else ""
        return f"<Property {self.key}{restriction}{second}>"


# For each symmetry: its short name, the order of the cells, its sign and its name in data mining.
_SYMMETRIES = {
    "evidence": ("ES", "badc", "−", "antisymmetry under row permutation"),
    "hypothesis": ("HS", "cdab", "−", "antisymmetry under column permutation"),
    "inversion": ("IS", "acbd", "", "symmetry under variable permutation"),
    "evidence-hypothesis": ("EHS", "dcba", "", "inversion invariance"),
    "evidence-inversion": ("EIS", "bdac", "−", ""),
    "hypothesis-inversion": ("HIS", "cadb", "−", ""),
    "evidence-hypothesis-inversion": ("EHIS", "dbca", "", ""),
}


def _symmetry(kind: str) -> Property:
    short_name, order, minus, other_name = _SYMMETRIES[kind]
    text = f"f(a,b,c,d) = {minus}f({','.join(order)})"
    breach = f"The two values should be {'opposite' if minus else 'equal'}."
    key = f"{kind.replace('-', '_')}_symmetry"
    return Property(key, text, f"{kind} symmetry", short_name, text, breach, other_name)


def _signed_symmetry(kind: str, confirming: bool) -> Property:
    whole, prefix = _symmetry(kind), "" if confirming else "dis"
    text = f"{whole.text} where k {'>' if confirming else '<'} 0"
    return Property(
        f"{whole.key}_{prefix}confirming",
        text,
        f"{whole.name} under {prefix}confirmation",
        whole.short_name + ("+" if confirming else "−"),
        text,
        whole.breach,
    )


_STRICTLY_ABOVE = "The first table should rank strictly above the second."
_NOT_BELOW = "The first table should not rank below the second."
_OF_CONFIRMATION = (
    Property(
        "confirmation",
        "f > 0 where k > 0; f = 0 where k = 0; f < 0 where k < 0",
        "confirmation",
        "sign",
        "f has the sign of ad − bc",
        "The value should have the sign of ad − bc.",
    ),
    Property(
        "ex1",
        "f > f' where c = 0 and c' > 0; f > f' where a > 0 and a' = 0",
        "Ex₁",
        "Ex₁",
        "entailment (c = 0) ranks strictly above all other tables, refutation (a = 0) strictly "
        "below",
        _STRICTLY_ABOVE,
    ),
    Property(
        "weak_ex1",
        "f > f' where b = c = 0 and b'+c' > 0; f > f' where a+d > 0 and a' = d' = 0",
        "weak Ex₁",
        "wEx₁",
        "b = c = 0 ranks strictly above all other tables, a = d = 0 strictly below",
        _STRICTLY_ABOVE,
    ),
    Property(
        "l",
        "f ≥ f' where c = 0 or a' = 0",
        "L",
        "L",
        "f is maximal whenever c = 0 and minimal whenever a = 0",
        _NOT_BELOW,
    ),
    Property(
        "weak_l",
        "f ≥ f' where b = c = 0 or a' = d' = 0",
        "weak L",
        "wL",
        "f is maximal whenever b = c = 0 and minimal whenever a = d = 0",
        _NOT_BELOW,
    ),
    Property(
        "monotonicity",
        "f(a+1,b,c,d) ≥ f; f(a,b+1,c,d) ≤ f; f(a,b,c+1,d) ≤ f; f(a,b,c,d+1) ≥ f",
        "monotonicity",
        "M",
        "f never falls as a or d grows, and never rises as b or c grows",
        "One cell grows by 1, and the value moves the wrong way.",
    ),
    *map(_symmetry, ("evidence", "hypothesis", "inversion", "evidence-hypothesis")),
)
_OF_DATA_MINING = (
    Property(
        "p1",
        "f = 0 where k = 0",
        "P1",
        "P1",
        "f is 0 wherever ad = bc",
        "Premise and conclusion are independent, so the value should be 0.",
    ),
    Property(
        "p2",
        "f(a+1,b−1,c−1,d+1) > f",
        "P2",
        "P2",
        "f rises with support while the row and column totals stay: f(a+1,b−1,c−1,d+1) > "
        "f(a,b,c,d)",
        "The totals stay and the support grows, so the second table should rank strictly higher.",
    ),
    # With empty cells almost every measure would fail: lift stays 0 at a = 0, whatever else moves.
    Property(
        "p3",
        "f(a,b,c+1,d−1) < f and f(a,b+1,c,d−1) < f where abc > 0 and d > 1",
        "P3",
        "P3",
        "among tables without an empty cell, f falls as a case moves from d to b or to c",
        "Premise or conclusion is more common at the same support, so the second table should "
        "rank strictly lower.",
    ),
    Property(
        "scaling_invariance",
        "f(ta,b,tc,d) = f; f(a,tb,c,td) = f; f(ta,tb,c,d) = f; f(a,b,tc,td) = f",
        "scaling invariance",
        "scale",
        "f stays the same when a row or a column is multiplied",
        "A row or a column is multiplied, so the two values should be equal.",
    ),
    Property(
        "null_invariance",
        "f(a,b,c,d+1) = f",
        "null invariance",
        "null",
        "f stays the same as d grows",
        "Only d grows, so the two values should be equal.",
    ),
)
PROPERTIES = {own.key: own for own in _OF_CONFIRMATION}
PROPERTIES |= {own.key: replace(own, literature="data mining") for own in _OF_DATA_MINING}
# Crupi, Tentori and Gonzalez (2007) ask for each symmetry under each sign of k separately.
CRUPI = {
    own.key: own
    for kind in _SYMMETRIES
    for own in (_signed_symmetry(kind, True), _signed_symmetry(kind, False))
}
BUILT_IN = PROPERTIES | CRUPI


def claim(text: str, /, where: str | None = None) -> Property:
    """A property of your own, to pass to `prove` or `check` in place of a property's name.

    Parameters
    ----------
    text : str
        A comparison of two formulas with ``= != < <= > >=``. They may use all that `formula` does
        except parameters, and also the measure: ``f`` on the table (a, b, c, d), or on another, as
        in ``f(a+1,b,c,d)``. There ``t`` is any whole number from 1 up. ``f'`` and ``a'`` to ``d'``
        belong to any second table. Join several statements with ``;``.
    where : str, optional
        The condition under which all of it should hold: comparisons joined by ``and`` and ``or``.
        A statement may also end in a ``where`` of its own.

    Returns
    -------
    Property

    Examples
    --------
    >>> from explorer import prove
    >>> prove(claim("f(a,c,b,d) = f(a,b,c,d)", where="k < 0"), "Z").status
    'proved'
    >>> prove(claim("f(a+1,b,c,d) > f"), "confidence").counterexample
    (Table(a=1, b=0, c=0, d=1), Table(a=2, b=0, c=0, d=1))
    """
    for argument, value in ("text", text), ("where", "" if where is None else where):
        if not isinstance(value, str):
            raise InputError(f"{argument} must be a string; got {value!r:.60}.")
    if where and where.strip():
        if ";" in where or "where" in text:
            raise InputError("Give one condition: either in the text after “where”, or in where=.")
        statements = re.split(r";(?![^(]*\))", text.strip("; "))  # but not inside min(a; b)
        text = "; ".join(f"{own} where {where}" for own in statements)
    found = _typed(text)
    for warning in found.parsed.warnings:
        warnings.warn(warning, stacklevel=2)
    return found


@lru_cache(maxsize=256)
def _typed(text: str) -> Property:
    check_typed_claim(text)
    text = " ".join(text.split())
    return Property(text, text, text, text, text, f"It should hold that {text}.", literature="")


def find_property(named: str | Property, empty_cells: bool = True) -> Property:
    """A property by its key or its text, perhaps restricted to tables without an empty cell."""
    if not isinstance(named, Property):
        is_text = isinstance(named, str) and not named.strip().replace("_", "").isalnum()
        if is_text:
            named = _typed(named)
        else:
            is_crupi = isinstance(named, str) and named in CRUPI
            named = BUILT_IN[named if is_crupi else require_choice("name", named, PROPERTIES)]
    return named if empty_cells else _without_empty_cells(named)


@lru_cache(maxsize=256)
def _without_empty_cells(whole: Property) -> Property:
    return replace(whole, empty_cells=False)


def is_counterexample(
    named: str | Property, measure_form: MeasureForm, tables: Sequence[Table]
) -> bool:
    """Whether these tables, in this order, are related as the property asks and break it."""
    found, cells = find_property(named), [cells_of(table) for table in tables]
    # Invariance under whole factors implies it under their ratios.
    fractional_t = found.key == "scaling_invariance"
    return any(
        clause.is_broken_by(measure_form, seed)
        for clause in found.clauses
        for seed in clause.seeds_of(cells, fractional_t)
    )


def entailment(table: Table) -> int | None:
    """v: 1 if the premise entails the conclusion, −1 if it refutes it, else 0 or None."""
    if np.isnan(table.chi2):
        return None
    return int(table.c == 0) - int(table.a == 0)
