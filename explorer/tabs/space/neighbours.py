"""What a measure has in common with the known ones, and with a second measure."""

from dataclasses import dataclass
from typing import NamedTuple

from explorer.core.measures.normalization import MeasureForm
from explorer.core.measures.ranking import Disagreement, are_equal, disagreement
from explorer.core.tables.table import Table
from explorer.core.verdicts.deciding import Verdict
from explorer.core.verdicts.equivalence import equivalents, ranking_verdict, stored_equivalents
from explorer.tabs.compare.state import compare_link
from explorer.tabs.measure_choice import ranked_value
from explorer.tabs.property_verdicts import script_link
from explorer.tabs.work import Work


class Relatives(NamedTuple):
    """The known measures that rank tables as a given one does."""

    proved: list[MeasureForm]
    searched: list[MeasureForm]  # alike on all small tables, with no proof
    equal: list[MeasureForm]  # those that also have the same values on all small tables


def _relatives(found: dict[MeasureForm, Verdict], equal: list[MeasureForm]) -> Relatives:
    proved = [own for own, verdict in found.items() if verdict.status == "proved"]
    return Relatives(proved, [own for own in found if own not in proved], equal)


def find_relatives(measure_form: MeasureForm) -> Relatives:
    found = equivalents(measure_form)
    return _relatives(found, [own for own in found if are_equal(measure_form, own)])


def relatives(measure_form: MeasureForm, work: Work) -> Relatives | None:
    if (stored := stored_equivalents(measure_form)) is not None:
        return _relatives(stored, [])
    label = f"Looking for {measure_form.name} among the known measures"
    return work.result(label, find_relatives, measure_form, long=True)


@dataclass(frozen=True)
class TwoRankings:
    counts: Disagreement
    verdict: Verdict  # on whether they rank all tables alike
    pair: tuple[Table, ...]  # two tables that they rank differently, in opposite order if possible
    values: list[list[str]]  # of each measure, on that pair
    link: str  # to that pair, in Compare
    script: str


def two_rankings(first: MeasureForm, second: MeasureForm, empty_cells: bool) -> TwoRankings:
    stored = (stored_equivalents(first) or {}) if empty_cells else {}
    verdict = stored.get(second) or ranking_verdict(first, second, empty_cells=empty_cells)
    counts = disagreement(first, second)
    pair = counts.proof if counts.opposite and empty_cells else verdict.counterexample
    values = [[ranked_value(own, table) for table in pair] for own in (first, second)]
    link = compare_link(*pair, measure_forms=[first, second], fractions=True)
    return TwoRankings(counts, verdict, pair, values, link, script_link(verdict))
