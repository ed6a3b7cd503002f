"""Ranges for rounded rules, against a plain search of every table and SciPy's tests."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from explorer.core.tables import recovery
from explorer.core.tables.recovery import Bounds, Printed, fit_tables, p_range

N = 40


def printed(n, support, confidence, lift, half):
    def around(value, scale=1):
        return Bounds(np.array([max(value - half, 0) * scale]), np.array([(value + half) * scale]))

    anything = Bounds(np.array([1.0]), np.array([float(n)]))
    return Printed(n, around(support, n), anything, anything, around(confidence), around(lift))


def rounded_rules(count):
    """Each with the tables that fit it, as (a, a + c, a + b)."""
    a, x, y = np.array(list(product(range(N + 1), range(1, N + 1), range(1, N + 1)))).T
    tables = np.stack([a, x, y])[:, (a <= x) & (a <= y) & (x + y - a <= N)]
    a, x, y = tables
    measures = np.stack([a / N, a / x, a * N / (x * y)])
    proper = np.flatnonzero((a > 2) & (x < N - 15) & (y < N - 15))
    for row in np.random.default_rng(0).choice(proper, count):
        shown, half = measures[:, row].round(1), 0.0500001
        fits = (np.abs(measures - shown[:, None]) <= half).all(axis=0)
        yield printed(N, *shown, half), tables[:, fits].T


def scipy_p(test, tables):
    cells = [[[a, x - a], [y - a, N - x - y + a]] for a, x, y in tables]
    if test == "chi2":
        return [stats.chi2_contingency(t, correction=False).pvalue for t in cells]
    alternative = "greater" if test == "fisher_greater" else "two-sided"
    return [stats.fisher_exact(t, alternative).pvalue for t in cells]


@pytest.mark.slow
@pytest.mark.parametrize("test", ["chi2", "fisher", "fisher_greater"])
def test_the_range_of_p_is_that_of_the_fitting_tables(test):
    for rule, tables in rounded_rules(25):
        fit, p = fit_tables(rule), scipy_p(test, tables)
        assert fit.tables[0] == len(tables)
        assert np.ravel(p_range(fit, test)) == pytest.approx([min(p), max(p)], rel=1e-8)


@pytest.mark.slow
@pytest.mark.parametrize("budget", [0, 20])
@pytest.mark.parametrize("test", ["chi2", "fisher", "fisher_greater"])
def test_past_the_budget_the_bounds_hold_every_table(monkeypatch, test, budget):
    """A budget of 20 allows five slices of the range of a, and none allows one."""
    monkeypatch.setattr(recovery, "_CHI2_BUDGET", 0)
    monkeypatch.setattr(recovery, "_FISHER_BUDGET", budget)
    decided = 0
    for rule, tables in rounded_rules(40):
        (low,), (high,) = p_range(fit_tables(rule), test)
        p = scipy_p(test, tables)
        assert low <= min(p) * (1 + 1e-8) and max(p) <= high * (1 + 1e-8)
        decided += high < 0.05 or low > 0.05
    assert decided >= 8 or not budget


def test_the_work_is_bounded_where_the_range_is_widest_in_the_middle():
    """A confidence printed as 0.01 lets a + c run up to n, which cuts it off for large a."""
    rule = printed(20_000, 0.01, 0.01, 1.0, 0.005)
    _, a = recovery._spread(rule.counts())
    pairs = rule.take(np.zeros(len(a), int)).premises(a).size.sum()
    assert recovery._most_candidates(rule)[0] >= pairs > 10**6
    assert fit_tables(rule).tables[0] == np.inf
