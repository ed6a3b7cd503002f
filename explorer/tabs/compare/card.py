"""What a Table link with `compare` or `breaks` shows, above its own table."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.core.formulas.catalogue import LATER, RIVALS, Z
from explorer.core.measures.normalization import RAW, MeasureForm
from explorer.core.measures.ranking import distinct_normalized
from explorer.core.properties.definitions import is_counterexample
from explorer.core.tables.table import Table
from explorer.core.verdicts.deciding import quick_verdict
from explorer.tabs.compare.comparison import Comparison, compared
from explorer.tabs.compare.state import compare_state


@dataclass(frozen=True)
class ComparisonCard:
    comparison: Comparison
    link: str


def released_comparison(
    tables: Sequence[Table], measure_form: MeasureForm, breaks: str, fractions: bool, later: bool
) -> ComparisonCard:
    """Two tables are compared by the chosen measure, then by each distinct one in Table's grid."""
    measure_forms = [measure_form]
    if len(tables) > 1:
        measure_forms += [
            MeasureForm(measure) for measure in (*RIVALS, Z, *(LATER if later else ()))
        ]
        measure_forms += [each for each in distinct_normalized().values() if each.form != RAW]
    elif breaks and not is_counterexample(breaks, measure_form, tables):
        tables = quick_verdict(breaks, measure_form).counterexample or tables
    state = compare_state(*tables, measure_forms=measure_forms, breaks=breaks, fractions=fractions)
    return ComparisonCard(compared(state), state.link)
