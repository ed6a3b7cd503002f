"""The four verdicts on a property, shown alike in every tab and export."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.core.measures.normalization import MeasureForm
from explorer.core.measures.ranking import SEARCH_N
from explorer.core.properties.definitions import PROPERTIES, Property
from explorer.core.verdicts.deciding import Verdict, prove_all, quick_verdict, stored_verdict
from explorer.tabs.compare.state import compare_link
from explorer.tabs.measure_choice import cells_text
from explorer.tabs.work import Work

MARKS = {"proved": "✓", "refuted": "✗", "searched": "?", "undefined": "–"}
_PRINTED = {"proved": "yes", "refuted": "no", "searched": "?", "undefined": "n/a"}
PRINTED_KEY = (
    "Yes: proved for all tables on which the measure has a value. No: refuted by a "
    "counterexample. A question mark: only searched, with no counterexample and no proof. "
    "N/a: undefined, as the measure has too few values."
)


@dataclass(frozen=True)
class ShownVerdict:
    property: Property
    status: str
    mark: str
    words: str
    reason: str
    tables: list[str]  # its counterexample
    link: str  # to its counterexample, in Compare
    printed: str  # in a LaTeX table, which PRINTED_KEY explains
    in_full: str  # in a CSV file


def shown_verdict(key: str, measure_form: MeasureForm, verdict: Verdict) -> ShownVerdict:
    tables = [f"({cells_text(table)})" for table in verdict.counterexample]
    words, in_full = {
        "proved": ("proved", "no counterexample: proved"),
        "refuted": (
            f"refuted by {' and '.join(tables)}",
            f"fails on {' and '.join(tables).replace(',', '')}: refuted",
        ),
        "searched": (
            f"only searched, up to n = {verdict.max_n}",
            f"no counterexample up to n = {verdict.max_n}: only searched",
        ),
        "undefined": ("undefined", "undefined"),
    }[verdict.status]
    link = ""
    if tables:
        link = compare_link(
            *verdict.counterexample, measure_forms=[measure_form], breaks=key, fractions=True
        )
    status = verdict.status
    return ShownVerdict(
        PROPERTIES[key],
        status,
        MARKS[status],
        words,
        verdict.reason,
        tables,
        link,
        _PRINTED[status],
        in_full,
    )


def verdicts_of(
    measure_form: MeasureForm,
    work: Work,
    keys: Sequence[str] = tuple(PROPERTIES),
    max_n: int = SEARCH_N,
) -> dict[str, ShownVerdict]:
    """Stored verdicts; or else a search up to ``max_n`` at once, and the proofs when they come."""
    proofs = None
    if not all(stored_verdict(key, measure_form) for key in keys):
        label = f"Proving the properties of {measure_form.name}"
        proofs = work.result(label, prove_all, measure_form, tuple(keys))
    return {
        key: shown_verdict(
            key, measure_form, proofs[key] if proofs else quick_verdict(key, measure_form, max_n)
        )
        for key in keys
    }
