"""Write a claim about a measure as an SMT-LIB script that asks for a counterexample.

The script is a translation of the formula and the claim, and uses nothing of the prover. SMT-LIB
leaves x/0 open, so a value is a pair top/bottom with bottom ≥ 0, where x/0 is ±infinity and 0/0 is
undefined.
"""

import textwrap
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from explorer.core.formulas.definition import Measure
from explorer.core.formulas.parser import Node
from explorer.core.formulas.tokens import SPELLED_OUT, VARIABLES
from explorer.core.measures.normalization import NORMALIZATIONS, RAW, MeasureForm
from explorer.core.properties.clauses import Cells, Clause, Comparison
from explorer.core.properties.definitions import Property
from explorer.core.tables.table import Table, cells_of
from explorer.core.verdicts.smtlib_terms import (
    ONE,
    ZERO,
    Inexpressible,
    Scope,
    Term,
    Value,
    all_of,
    cell_terms,
    number,
    relation,
)

_ASCII = str.maketrans(
    {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "¬": "~", "′": "'"} | SPELLED_OUT
)
_READING = (
    "It asks for a counterexample: unsat proves the claim for all tables, of any size. "
    "a counts the cases with premise and conclusion, b with the conclusion only, c with the "
    "premise only and d with neither; k = ad - bc. A value is written as top/bottom with "
    "bottom >= 0: x/0 is infinite, and tables that give 0/0 are left out."
)
_OVER_REALS = (
    "Cells are real numbers here, which include all counts. So sat may show fractional cells."
)


class _Function(NamedTuple):
    """A measure that the script has defined."""

    name: str
    scope: Scope
    value: Value


def smtlib_script(
    claimed: Property, measure_form: MeasureForm, whole: bool, counterexample: Sequence[Table]
) -> str | None:
    """With ``whole``, the cells are integers. None if SMT-LIB cannot express a formula."""
    script = _Script(claimed, measure_form)
    try:
        breaches = [script.breach(own, place) for place, own in enumerate(claimed.clauses, 1)]
    except Inexpressible:
        return None
    tables = " and ".join(str(cells_of(table)) for table in counterexample)
    letters = dict.fromkeys(_name(own) for clause in claimed.clauses for own in clause.letters)
    declaration = "(declare-const {0} Real)"
    if whole:
        declaration = "(declare-const {0}.count Int) (define-fun {0} () Real (to_real {0}.count))"
    lines = [
        _comment(f"Measure: {measure_form.name}. Property: {claimed.name}."),
        _comment(f"Claim: {claimed.text}"),
        _comment(f"It speaks of tables without an empty {_empty_part(claimed)}."),
        _comment(_READING if whole else f"{_READING} {_OVER_REALS}"),
        *(
            [_comment(f"A counterexample in whole counts (a, b, c, d): {tables}.")]
            if tables
            else []
        ),
        f"(set-logic {'QF_NIRA' if whole else 'QF_NRA'})",
        *script.definitions,
        "",
        _comment("The unknown tables. a2 to d2, if any, are the claim's a' to d'."),
        *map(declaration.format, letters),
        *script.statements,
        "",
        f"(assert {breaches[0]})" if len(breaches) == 1 else f"(assert (or {' '.join(breaches)}))",
        "(check-sat)",
    ]
    return "\n".join(lines) + "\n"


def _empty_part(claimed: Property) -> str:
    return "row or column" if claimed.empty_cells else "cell"


def _name(letter: str) -> str:
    return letter.replace("'", "2")


def _comment(text: str) -> str:
    """Line breaks become spaces, so users' text cannot leave the comment."""
    plain = unicodedata.normalize("NFKC", " ".join(text.split())).translate(_ASCII)
    return textwrap.fill(plain, 100, initial_indent="; ", subsequent_indent="; ")


class _Script:
    def __init__(self, claimed: Property, measure_form: MeasureForm) -> None:
        self.definitions: list[str] = []
        self.statements: list[str] = []
        self._measure_form = measure_form
        self._names = {claimed.second_measure: "g", measure_form: "f"}
        self._functions: dict[MeasureForm, _Function] = {}

    def breach(self, clause: Clause, place: int) -> str:
        """Define that the unknown tables break this clause, and return that definition's name."""
        scope = Scope(f"breach{place}")
        seed = tuple(Term(_name(letter)) for letter in clause.letters)
        calls: dict[tuple[MeasureForm, Cells], Value] = {}

        def value_on(of: MeasureForm, cells: Cells) -> Value:
            if (of, cells) not in calls:
                calls[of, cells] = self._call(scope, of, cells)
            return calls[of, cells]

        def holds(comparison: Comparison, wanted: bool) -> str:
            sides = clause.sides(comparison, self._measure_form, seed, value_on, scope.apply)
            test = relation(comparison.relation, *sides)
            defined = (side.is_defined for side in sides)
            return all_of(*defined, test if wanted else f"(not {test})")

        parts = [
            f"(>= {own} 1.0)" if own.text == "t" else _is_count(own, least)
            for own, least in zip(seed, clause.least_counts, strict=True)
        ]
        for a, b, c, d in clause.tables(seed):
            cells = (f"({'>=' if clause.empty_cells else '>'} {own} 0.0)" for own in (a, b, c, d))
            parts += [all_of(*cells), _has_margins(a, b, c, d)]
        parts += [holds(condition, True) for condition in clause.conditions]
        parts.append(holds(clause.statement, False))
        body = "\n  ".join([*parts[:-1], *scope.constraints, parts[-1]])
        self.statements += [
            "",
            _comment(f"The tables break: {clause.statement.text}{clause.where}"),
            *(f"(declare-const {root} Real)" for root in scope.roots),
            *scope.definitions((), {scope.name: ("Bool", f"(and\n  {body})")}),
        ]
        return scope.name

    def _call(self, scope: Scope, measure_form: MeasureForm, cells: Cells) -> Value:
        if measure_form not in self._names and not measure_form.measure.tree.operands:
            return _value(scope, measure_form.measure.tree, cells)
        name, own, value = self._function(measure_form)
        arguments = " ".join([*map(str, cells), *(scope.new_root() for _ in own.roots)])
        if own.roots:
            scope.constraints.append(f"({name}.roots {arguments})")
        top, bottom = (
            term if term == ONE else term.elsewhere(f"({name}.{part} {arguments})")
            for part, term in zip(Value._fields, value, strict=True)
        )
        return Value(top, bottom)

    def _function(self, measure_form: MeasureForm) -> _Function:
        if measure_form in self._functions:
            return self._functions[measure_form]
        name = self._names.get(measure_form) or f"m{len(self._functions) + 1}"
        scope, measure = Scope(name), measure_form.measure
        value = _value(scope, measure.tree, cell_terms())
        described = [f"{name} = {measure.definition}"]
        described += [f"@{key} = {own.definition}" for key, own in _used(measure).items()]
        if measure_form.form != RAW:
            value = _normalized(scope, measure_form, value)
            described.append(f"{name} is then divided by its size on an extreme table")
        bodies = {f"{name}.top": ("Real", value.top.text)}
        if value.bottom != ONE:
            bodies[f"{name}.bottom"] = "Real", value.bottom.text
        if scope.roots:
            bodies[f"{name}.roots"] = "Bool", all_of(*scope.constraints)
        parameters = (*"abcd", *scope.roots)
        self.definitions += ["", *map(_comment, described), *scope.definitions(parameters, bodies)]
        return self._functions.setdefault(measure_form, _Function(name, scope, value))


def _used(measure: Measure) -> dict[str, Measure]:
    inner = (pair for _, own in measure.uses for pair in _used(own).items())
    return dict([*measure.uses, *inner])


def _is_count(cell: Term, least: int) -> str:
    return f"(or (= {cell} {number(least)}) (>= {cell} {number(least + 1)}))"


def _has_margins(a: Term, b: Term, c: Term, d: Term) -> str:
    return all_of(*(own.is_not_zero for own in (a + b, a + c, b + d, c + d)))


def _value(scope: Scope, tree: Node, cells: Cells) -> Value:
    a, b, c, d = cells
    letters = dict(zip(VARIABLES, (a, b, c, d, a + b + c + d, a * d - b * c), strict=True))

    def value(node: Node) -> Value:
        match node.symbol, node.operands:
            case leaf, ():
                return Value(letters[leaf] if leaf in letters else number(Fraction(leaf)), ONE)
            case "by_sign", (up, down):
                chosen = scope.choose(f"(< {letters['k']} 0.0)", value(down), value(up))
                return scope.only_if(_has_margins(a, b, c, d), chosen)
            case "if_zero", (test, then, otherwise):
                top, bottom = value(test)
                is_zero = all_of(f"(= {top} 0.0)", bottom.is_not_zero)
                return scope.choose(is_zero, value(then), value(otherwise))
        return scope.apply(node.symbol, [value(operand) for operand in node.operands])

    return value(tree)


def _normalized(scope: Scope, measure_form: MeasureForm, raw: Value) -> Value:
    normalization = NORMALIZATIONS[measure_form.form]
    a, b, c, d = cells = cell_terms()
    k = a * d - b * c

    def divided(extreme: Cells) -> Value:
        size = scope.apply("abs", [_value(scope, measure_form.measure.tree, extreme)])
        is_usable = all_of(size.top.is_not_zero, size.bottom.is_not_zero)
        return scope.only_if(is_usable, scope.apply("/", [raw, size]))

    above, below = divided(normalization.maximum(*cells)), divided(normalization.minimum(*cells))
    return scope.choose(
        f"(= {k} 0.0)", Value(ZERO, ONE), scope.choose(f"(> {k} 0.0)", above, below)
    )
