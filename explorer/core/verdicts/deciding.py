"""Whether a measure has a property, and how surely that is known."""

import importlib
import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, TypeAlias

import numpy as np

from explorer.core import progress
from explorer.core.errors import require_choice, require_number
from explorer.core.formulas.catalogue import MEASURES
from explorer.core.formulas.definition import Measure
from explorer.core.measures.normalization import MeasureForm, find_measure_form
from explorer.core.measures.ranking import SEARCH_N, ranks
from explorer.core.properties.definitions import PROPERTIES
from explorer.core.properties.search import (
    LARGEST_CELL,
    is_vacuous,
    large_tables,
    search_large,
    search_small,
)
from explorer.core.tables.table import Table, table_of

Status: TypeAlias = Literal["proved", "refuted", "searched", "undefined"]

TIME_LIMIT = 5.0  # the budget for the proof of one property, in an idle machine's seconds
STORE = Path(__file__).with_name("verdicts.json")
_NO_SOLVER = "the solver is not installed: it needs z3-solver 5 or later, and python-flint"


@dataclass(frozen=True)
class Verdict:
    """What `prove` found.

    Attributes
    ----------
    status : {"proved", "refuted", "searched", "undefined"}
    counterexample : tuple of Table
        One or two tables of whole counts if refuted, else empty.
    reason : str
        In words: how far the search went and why there is no proof, or why there is no verdict.
    max_n : int
        Every table up to this size was tried.
    """

    status: Status
    counterexample: tuple[Table, ...] = ()
    reason: str = ""
    max_n: int = SEARCH_N


def prove(
    name: str,
    measure: str | Measure,
    normalization: str | None = None,
    *,
    time_limit: float = TIME_LIMIT,
) -> Verdict:
    """Decide whether a measure has a property on all tables without an empty row or column.

    Parameters
    ----------
    name : str
        "confirmation", "ex1", "weak_ex1", "l", "weak_l", "monotonicity", "evidence_symmetry",
        "hypothesis_symmetry", "inversion_symmetry", "evidence_hypothesis_symmetry", "p1", "p2",
        "p3", "scaling_invariance" or "null_invariance".
    measure : str or Measure
        A key of the catalogue, one of `measures`, or a `formula`.
    normalization : {"nicod", "bayesian", "likelihoodist", "crupi"}, optional
    time_limit : float, default 5
        The budget for the proof: the work that an idle machine does in about so many seconds. The
        verdict does not depend on how fast or busy the machine is.

    Returns
    -------
    Verdict
        "proved" for all tables, "refuted" by tables that were checked exactly, only "searched",
        or "undefined" because the measure has too few values. x/0 ranks as ±infinity, and tables
        on which the measure has no value are left out.

    References
    ----------
    Greco, Słowiński and Szczęch (2012) and Tan, Kumar and Srivastava (2004) for the properties.
    The solver is Z3, by de Moura and Bjørner (2008).

    Examples
    --------
    >>> from explorer import check, formula
    >>> prove("ex1", "Z").status
    'proved'
    >>> mix = formula("0.9 @Z + 0.1 @S")
    >>> check("ex1", mix).holds, prove("ex1", mix).status
    (True, 'refuted')
    """
    require_choice("name", name, PROPERTIES)
    rule = "a number of seconds above 0, and at most 86,400"
    seconds = require_number("time_limit", time_limit, rule, lambda x: 0 < x <= 86_400)
    measure_form = find_measure_form(measure, normalization)
    return stored_verdict(name, measure_form) or derive_verdict(name, measure_form, seconds)


def prove_all(measure_form: MeasureForm, keys: Collection[str] = PROPERTIES) -> dict[str, Verdict]:
    verdicts = {}
    for key in keys:
        verdicts[key] = stored_verdict(key, measure_form) or derive_verdict(key, measure_form)
        progress.report(len(verdicts) / len(keys))
    return verdicts


def quick_verdict(key: str, measure_form: MeasureForm, max_n: int = SEARCH_N) -> Verdict:
    """The stored verdict, or else that of a search of small tables. It needs no solver."""
    return stored_verdict(key, measure_form) or _from_small_tables(key, measure_form, max_n)


def derive_verdict(key: str, measure_form: MeasureForm, seconds: float = TIME_LIMIT) -> Verdict:
    """Search and prove, without reading the stored verdicts."""
    verdict = _from_small_tables(key, measure_form, SEARCH_N)
    if verdict.status != "searched":
        return verdict
    counterexample, obstacle = (), _NO_SOLVER
    if prover := load_prover():
        counterexample, obstacle = prover.attempt_proof(key, measure_form, seconds)
    if not (counterexample or obstacle):
        return Verdict("proved", reason=_proved_for(measure_form))
    if counterexample := counterexample or search_large(key, measure_form):
        return _refuted(key, counterexample, SEARCH_N)
    return Verdict(
        "searched",
        reason=f"No counterexample was found among all tables up to n = {SEARCH_N}, or among "
        f"{len(large_tables()):,} large and skewed ones with cells up to {LARGEST_CELL:,}. "
        f"There is no proof, because {obstacle}.",
    )


def load_prover() -> ModuleType | None:
    """The prover, or None where its compiled libraries are not installed. Loading them is slow."""
    try:
        return importlib.import_module("explorer.core.prover.attempts")
    except ImportError:
        return None


def _from_small_tables(key: str, measure_form: MeasureForm, max_n: int) -> Verdict:
    if counterexample := search_small(key, measure_form, max_n).counterexample:
        return _refuted(key, counterexample, max_n)
    searched = f"tables up to n = {max_n}"
    if np.isnan(ranks(measure_form, max_n)).mean() > 0.5:
        reason = f"The measure has no value on most {searched}, so there is no verdict."
    elif is_vacuous(key, measure_form, max_n):
        reason = f"Among {searched}, the measure has no value on a kind that this property needs."
    else:
        reason = f"No counterexample was found among all {searched}. There is no proof yet."
        return Verdict("searched", reason=reason, max_n=max_n)
    return Verdict("undefined", reason=reason, max_n=max_n)


def _refuted(key: str, counterexample: tuple[Table, ...], max_n: int) -> Verdict:
    return Verdict("refuted", counterexample, PROPERTIES[key].breach, max_n)


def _proved_for(measure_form: MeasureForm) -> str:
    if np.isnan(ranks(measure_form, SEARCH_N)).any():
        return "Proved for all tables on which the measure has a value. On some it has none."
    return "Proved for all tables without an empty row or column."


def stored_verdict(key: str, measure_form: MeasureForm) -> Verdict | None:
    measure = measure_form.measure
    record = _store().get(f"{measure.key} {measure_form.form}")
    if record is None or measure != MEASURES[measure.key]:
        return None
    status, detail = record[key]
    if status == "refuted":
        return _refuted(key, tuple(map(table_of, detail)), SEARCH_N)
    return Verdict(status, reason=_store()["reasons"][detail])


@cache
def _store() -> dict[str, Any]:
    """The catalogue's verdicts, as storing.py wrote them."""
    return dict(json.loads(STORE.read_text(encoding="utf-8")))
