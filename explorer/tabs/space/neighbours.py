"""What a measure has in common with the known ones, and with a second measure."""

from dataclasses import dataclass

from explorer.core.measures.agreement import Agreement, nearest_measures
from explorer.core.measures.normalization import MeasureForm
from explorer.core.measures.ranking import (
    Disagreement,
    are_equal,
    disagreement,
    known_measure_forms,
    rank_alike,
)
from explorer.tabs.compare.state import compare_link
from explorer.tabs.measure_choice import ranked_value


@dataclass(frozen=True)
class Neighbours:
    equal: list[MeasureForm]
    alike: list[MeasureForm]  # the others that rank all small tables as it does
    nearest: list[Agreement]


def neighbours(measure_form: MeasureForm) -> Neighbours:
    alike = [
        own
        for own in known_measure_forms()
        if own != measure_form and rank_alike(measure_form, own)
    ]
    equal = [own for own in alike if are_equal(measure_form, own)]
    return Neighbours(
        equal, [own for own in alike if own not in equal], nearest_measures(measure_form)
    )


@dataclass(frozen=True)
class ShownDisagreement:
    found: Disagreement
    values: list[list[str]]  # of each function, on the pair that they rank differently
    link: str


def shown_disagreement(first: MeasureForm, second: MeasureForm) -> ShownDisagreement:
    found = disagreement(first, second)
    values = [[ranked_value(own, table) for table in found.proof] for own in (first, second)]
    link = compare_link(*found.proof, measure_forms=[first, second], fractions=True)
    return ShownDisagreement(found, values, link)
