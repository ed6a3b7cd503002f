import numpy as np
import pytest

from explorer import formula
from explorer.core.measures.agreement import SMALL_N, nearest_measures
from explorer.core.measures.normalization import MeasureForm
from explorer.core.measures.ranking import disagreement, small_tables
from explorer.core.tables.table import table_of


@pytest.mark.slow
def test_counts_agree_with_comparing_every_pair():
    mix = MeasureForm(formula("0.9 @Z + 0.1 @S"))
    nearest = nearest_measures(mix)
    assert {found.measure_form.name for found in nearest[:2]} == {"Z", "c₁"}
    for found in nearest:
        counted = disagreement(mix, found.measure_form, SMALL_N)
        assert (found.pairs, found.opposite, found.tied_by_one) == (
            counted.pairs,
            counted.opposite,
            counted.tied_by_one,
        )


@pytest.mark.slow
def test_rounding_breaks_no_tie_among_given_tables():
    tables = table_of(small_tables(9).T)
    nearest = nearest_measures(MeasureForm(formula("sqrt(P(E|H)/P(E))")), tables, count=4)
    assert {found.measure_form.name for found in nearest[:3]} == {"R", "log-ratio", "lift"}
    assert [found.opposite + found.tied_by_one > 0 for found in nearest] == [0, 0, 0, 1]


@pytest.mark.parametrize("rules", [0, 1])
def test_too_few_tables_have_no_ranking(rules):
    assert nearest_measures(MeasureForm(formula("a")), table_of(np.ones((4, rules), int))) == []
