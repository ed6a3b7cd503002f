import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer import InputError, Table
from explorer.data import read_rules
from tests.helpers import SAMPLES
from tests.strategies import tables

# Each is the rule tea ⇒ milk, whose table is (31, 20, 10, 39).
FORMATS = {
    "plain": "antecedent,consequent,support,confidence,lift / tea,milk,0.31,0.756,1.483",
    "semicolons": "Rules /  / LHS;RHS;Support;Confidence;Lift; / tea;milk;0,31;0,756;1,483; / ;;",
    "percentages": "rule\tsupport\tconfidence\tlift / tea => milk\t31%\t75.6%\t1.483",
    "index last": "count,lift,confidence,rules, / 31,1.483,0.756,{tea} => {milk},1",
    "mlxtend": "antecedents,consequents,antecedent support,consequent support,support,confidence,"
    "lift / frozenset({'tea'}),frozenset({'milk'}),0.41,0.51,0.31,0.7560975609756,1.48254423721",
    "arules": '"rules","support","confidence","coverage","lift","count" / '
    '"1","{tea} => {milk}",0.31,0.756,0.41,1.483,31',
    "inspect": "    lhs      rhs    support confidence coverage lift  count / "
    "[1] {tea} => {milk} 0.31    0.756      0.41     1.483 31",
    "spark": '{"antecedent":["tea"],"consequent":["milk"],'
    '"confidence":0.756,"lift":1.483,"support":0.31}',
    "weka": "Best rules found: / "
    " 1. tea 41 ==> milk 31    <conf:(0.76)> lift:(1.48) lev:(0.1) [10] conv:(1.83)",
    "efficient-apriori": "{tea} -> {milk} (conf: 0.756, supp: 0.310, lift: 1.483, conv: 2.009)",
}
REFUSED = {
    "efficient_apriori_titanic_listrepr.txt": "no numbers",
    "mlxtend_vote_nullvalues.csv": "null_values",
    "weka36_apriori_weather_default.txt": "lift",
}


@pytest.mark.parametrize("name", FORMATS)
def test_each_miners_format(file_of, name):
    (rule,) = read_rules(file_of(FORMATS[name]), n=100).itertuples()
    assert (rule.antecedent, rule.consequent) == ("tea", "milk")
    assert (rule.a, rule.b, rule.c, rule.d) == (31, 20, 10, 39)
    assert (
        rule.chi2_low
        == rule.chi2
        == rule.chi2_high
        == pytest.approx(100 * 1009**2 / (51 * 41 * 59 * 49))
    )


@settings(max_examples=100)
@given(tables(3000, smallest=1), st.integers(2, 8))
def test_the_range_of_a_rounded_rule_holds_the_truth(tmp_path_factory, t, decimals):
    path = tmp_path_factory.mktemp("rules") / "rules.csv"
    values = ",".join(f"{x:.{decimals}f}" for x in (t.support, t.confidence, t.lift))
    path.write_text(f"support,confidence,lift\n{values}\n")
    (rule,) = read_rules(path, n=t.n).itertuples()
    assert rule.chi2_low * (1 - 1e-9) <= t.chi2 <= rule.chi2_high * (1 + 1e-9)
    assert np.isnan(rule.a) or (rule.a, rule.b, rule.c, rule.d) == (t.a, t.b, t.c, t.d)


def test_bad_rows_are_reported_and_the_rest_load(file_of):
    text = FORMATS["plain"] + " / a,b,0.90,0.500,1.500 / c,d,oops,0.500,1.000"
    with pytest.warns(UserWarning, match="Rule 2: no table.*Rule 3: its support “oops”"):
        assert read_rules(file_of(text), n=100).a.notna().tolist() == [True, False, False]


def test_missing_columns_are_named(file_of):
    with pytest.raises(InputError, match="no support and no lift"):
        read_rules(file_of("antecedent,consequent,confidence / a,b,0.5"), n=10)


def test_a_wrong_n_is_named(file_of):
    with pytest.raises(InputError, match="n must be the number of transactions"):
        read_rules(file_of(FORMATS["plain"]), n=7)


def test_names_stay_text(file_of):
    rules = read_rules(file_of(FORMATS["plain"].replace("tea,milk", "NA,007")), n=100)
    assert (rules.antecedent[0], rules.consequent[0]) == ("NA", "007")


@pytest.mark.parametrize(
    "path",
    sorted(p for p in SAMPLES.glob("rules/*") if ".truth" not in p.name),
    ids=lambda p: p.name,
)
def test_real_exports(path):
    truth = pd.read_csv(path.with_suffix(".truth.csv"))
    n = int(truth.n[0])
    if path.name in REFUSED:
        with pytest.raises(InputError, match=REFUSED[path.name]):
            read_rules(path, n=n)
        return
    try:
        rules = read_rules(path, n=n)
    except InputError as error:
        assert path.stem.endswith(("width80", "wrapped")) and "write(" in str(error)
        return
    known, cells = rules.a.notna(), list("abcd")
    assert np.array_equal(rules[known][cells], truth[known][cells])
    chi2 = Table(**{cell: truth[cell].to_numpy() for cell in cells}).chi2
    inside = (rules.chi2_low * (1 - 1e-9) <= chi2) & (chi2 <= rules.chi2_high * (1 + 1e-9))
    assert (inside | np.isnan(chi2)).all()
