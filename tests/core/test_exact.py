"""Comparisons are certain or open, and large values stay finite."""

import random
from fractions import Fraction

import numpy as np
import pytest
import sympy

from explorer import Table, check, confirmation, formula
from explorer.charts.numbers import measure_value
from explorer.core.formulas import columns, exact
from explorer.core.formulas.irrational import PRECISIONS, Irrational, interval
from explorer.core.measures.comparison import ranks_among
from explorer.core.measures.normalization import FORMS, MeasureForm
from explorer.core.measures.ranking import small_tables


def value(text, cells=(2, 3, 5, 7)):
    return formula(text).exact_value(exact.point(cells))


def random_formula(chance, depth):
    if not depth:
        return chance.choice([*"abcdnk", "0", "1", "2", "0.5"])
    shapes = "({}+{}) ({}-{}) ({}*{}) ({}/{}) abs({}) sqrt({}) log({}) ({})^(1/3) "
    shape = chance.choice((shapes + "({})^({}/n) ({})^(-1)").split())
    return shape.format(random_formula(chance, depth - 1), random_formula(chance, depth - 1))


@pytest.mark.parametrize(
    ("first", "second", "order"),
    [
        ("1 - 0.5^180", "1", -1),
        ("1 - 0.5^1000.5", "1", -1),
        ("1 - 0.5^(10^9)", "1 - 0.5^(10^9 + 0.5)", -1),
        ("sqrt(8)", "2 sqrt(2)", 0),
        ("sqrt(a) sqrt(d)", "sqrt(ad)", 0),
        ("log(ad)", "log(a) + log(d)", 0),
        ("log2(8)", "3", 0),
        ("(a^(1/3))^3", "a", 0),
        ("9^9^9^9^n", "10^100", 1),
        ("a/0", "9^9^9^9^n", 1),
        ("sqrt(3 + 2 sqrt(2))", "1 + sqrt(2)", None),  # equal, but not as written
    ],
)
def test_a_comparison_is_certain_or_open(first, second, order):
    assert exact.compare(value(first), value(second)) == order


@pytest.mark.parametrize("text", ["1-0.5^(@odds_ratio)", "1/(1+3^(-20k))"])
def test_a_rising_function_of_k_or_of_the_odds_ratio_keeps_p2(text):
    assert check("p2", formula(text)).holds


def test_a_large_finite_value_is_shown_and_ranked():
    power = MeasureForm(formula("2^b"))
    tables = [Table(a=1, b=b, c=1, d=1) for b in (1000, 100_000, 5)]
    texts = [measure_value(power.extended_value(table)) for table in tables]
    assert texts == ["1.07×10³⁰¹", "9.99×10³⁰¹⁰²", "32"]
    assert ranks_among(power, tables) == [2, 1, 3]
    assert confirmation(tables[0], power.measure) == 2**1000
    assert measure_value(exact.to_extended(value("9^9^9^9^n"))) == "> 10³⁰⁰"
    assert measure_value(exact.to_extended(value("2^-2000"))) == "8.71×10⁻⁶⁰³"


def test_the_library_gives_a_float_even_where_a_root_is_whole():
    phi = confirmation(Table(a=3, b=1, c=1, d=3), "phi")
    assert (type(phi), phi) == (float, 0.5)


def test_intervals_hold_the_value_that_sympy_computes():
    chance, compared = random.Random(1), 0
    letters = dict(zip("abcdnk", map(sympy.Integer, exact.point((2, 3, 5, 9))), strict=True))
    for text in (random_formula(chance, 3) for _ in range(250)):
        ours = value(text, (2, 3, 5, 9))
        if isinstance(ours, Irrational):
            theirs = sympy.sympify(text, letters, rational=True).n(150)
            for digits in PRECISIONS if theirs.is_Float else ():
                low, high = (sympy.Rational(Fraction(end)) for end in interval(ours, digits))
                assert low <= theirs <= high, text
                compared += 1
    assert compared > 100


def test_many_tables_at_once_rank_as_they_compare_one_by_one():
    chance, tables = random.Random(2), small_tables(5)
    for _ in range(40):
        own = MeasureForm(formula(random_formula(chance, 3)), chance.choice(list(FORMS)))
        ranks = columns.signed_ranks(own.exact_values(tuple(tables.T)))
        values = [own.exact_value(exact.point(cells)) for cells in tables]
        assert list(np.isnan(ranks)) == list(map(exact.is_undefined, values))
        for i, j in (chance.sample(range(len(tables)), 2) for _ in range(40)):
            assert exact.compare(values[i], values[j]) in (None, np.sign(ranks[i] - ranks[j]))
