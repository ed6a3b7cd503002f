import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from explorer import Curve, InputError, Table, critical_value, plan_thresholds
from explorer.core.curve.geometry import reliable_range
from explorer.core.measures.ranking import small_tables
from tests.strategies import tables


@given(tables())
def test_every_table_lies_on_its_curve(t):
    assume(t.a and t.chi2)
    curve = Curve(n=t.n, chi2=t.chi2, lift=t.lift)
    low, high = curve.feasible
    assert curve.support(t.confidence) == approx(t.support)
    assert low * (1 - 1e-9) <= t.confidence <= high
    assert t.support <= curve.peak.support * (1 + 1e-9)
    if reliable := reliable_range(curve):
        assume(min(abs(t.confidence - end) for end in reliable) > 1e-9)
    else:
        assume(abs(t.expected.a - 5) > 1e-9)
    assert t.chi2_is_reliable == bool(reliable and reliable[0] < t.confidence < reliable[1])


def test_no_table_exists_left_of_the_feasible_range():
    curve = Curve(n=100, chi2=6, lift=2.5)
    assert curve.feasible == approx((2.5 / 26, 1))
    with pytest.raises(InputError):
        Table.from_rule(n=100, support=curve.support(0.09), confidence=0.09, lift=2.5)


@pytest.mark.parametrize(
    ("chi2", "lift", "words"),
    [(6, 1, "independent"), (6, 0, "never"), (101, 2, "at most n = 100"), (30, 0.8, "= 20")],
)
def test_impossible_settings_name_the_limit(chi2, lift, words):
    with pytest.raises(InputError, match=words):
        Curve(n=100, chi2=chi2, lift=lift)


@given(st.floats(1.05, 6), st.floats(0, 1), st.sampled_from([0.2, 0.05, 0.01]))
def test_guarantee_and_floor_on_every_table_of_24_cases(lift, confidence, alpha):
    cells = small_tables(24)
    a, b, c, d = cells[cells.sum(axis=1) == 24].T
    t = Table(a=a, b=b, c=c, d=d)
    plan = plan_thresholds(n=24, alpha=alpha, min_lift=lift, min_confidence=confidence)
    significant = t.chi2 >= critical_value(alpha)
    assert significant[(t.lift >= lift) & (t.confidence >= confidence) & (a >= plan.count)].all()
    assert not significant[(t.lift > 1) & (t.lift <= lift) & (a < plan.floor_count)].any()


@pytest.mark.parametrize(
    ("n", "alpha", "tests", "lift", "confidence", "count"),
    [(9835, 0.05, 1, 1.5, 0, 22), (9835, 0.05, 14196, 1.5, 0, 108), (1000, 0.01, 1, 2, 0.5, 10)],
)
def test_worked_plans(n, alpha, tests, lift, confidence, count):
    plan = plan_thresholds(n=n, alpha=alpha, tests=tests, min_lift=lift, min_confidence=confidence)
    assert plan.count == count
