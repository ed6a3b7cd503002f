"""A miner's rules must be accepted together with the file that they were mined from."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer import InputError
from explorer.core.cell_text import as_written, kept_as_text
from explorer.data import read_rules, read_transactions, sieve_rules
from explorer.data.rules.itemsets import items_of, parse_sides, unquoted
from explorer.data.rules.plain_sets import parse_plain_sets
from explorer.data.rules.unknown_columns import MissingMeasures

# Of 10 baskets, 4 hold the premise's two items, 3 of those milk too, and 5 hold milk.
NUMBERS = "0.300,0.750,1.500"


def baskets(first, second):
    both = f"{first}\t{second}"
    return " / ".join([f"{both}\tmilk"] * 3 + [both, "milk", f"milk\t{first}"] + ["jam"] * 4)


@pytest.mark.parametrize(
    ("items", "rules"),
    [
        (("blue  ink", "pen "), "\"frozenset({'blue  ink', 'pen '})\",\"frozenset({'milk'})\""),
        (("blue\xa0ink", "pen"), "\"frozenset({'blue\\xa0ink', 'pen'})\",\"frozenset({'milk'})\""),
        (("PEN,PINK", "ink"), '"{PEN,PINK,ink}",{milk}'),
        (("Nuts, salted", "Nuts"), '"{Nuts, salted, Nuts}",{milk}'),
        (("salt & pepper", "salt"), "salt & salt & pepper,milk"),
    ],
)
def test_a_table_of_rules(file_of, items, rules):
    listed = file_of(f"lhs,rhs,support,confidence,lift / {rules},{NUMBERS}", "rules.csv")
    data = read_transactions(file_of(baskets(*items)), separator="\t", layout="baskets")
    assert sieve_rules(read_rules(listed, n=10), data).improves.notna().all()


@pytest.mark.parametrize(
    "rule",
    [
        "1. herb & pepper=1 red wine=1 4 ==> milk=1 3 <conf:(0.75)> lift:(1.5) lev:(0.1)",
        "1. [herb & pepper=1, red wine=1]: 4 ==> [milk=1]: 3 <conf:(0.75)> lift:(1.5) lev:(0.1)",
        "herb & pepper red wine ==> milk #SUP: 3 #CONF: 0.75 #LIFT: 1.5",
    ],
)
def test_formats_that_do_not_quote_their_items(file_of, rule):
    data = read_transactions(file_of(baskets("herb & pepper", "red wine")), separator="\t")
    assert len(sieve_rules(read_rules(file_of(rule, "rules.txt"), n=10), data)) == 1


def test_words_are_matched_in_their_order_and_with_going_back():
    known = {
        "frozen fish",
        "canned fish",
        "frozen peas",
        "canned peas",
        "ice",
        "ice cream",
        "cream tea",
    }
    texts = ["canned fish frozen peas", "ice cream tea", "2 1"]
    sides = [unquoted(text, text.split()) for text in texts]
    assert items_of(sides, known, {"1": "ice", "2": "canned peas"}) == [
        ("canned fish", "frozen peas"),
        ("ice", "cream tea"),
        ("canned peas", "ice"),
    ]


@pytest.mark.parametrize("text", ["017", "'017", "'tis", "=1+1", "TRUE", "tea", "''-x"])
def test_text_comes_back_from_a_spreadsheets_cell(text):
    assert as_written(kept_as_text(text)) == text


def test_our_own_csv_reads_back_exactly(file_of):
    rows = "'017,(none),0.31,0.76,1.5,3100,2000,1000,3900,1 / a,b,0.2,0.5,1.2,,,,,1"
    text = f"antecedent,consequent,support,confidence,lift,a,b,c,d,chi2_low / {rows}"
    rules = read_rules(file_of(text), n=10_000)
    assert list(rules.loc[0, ["antecedent", "consequent"]]) == ["017", "(none)"]
    assert list(rules.loc[0, list("abcd")]) == [3100, 2000, 1000, 3900]
    assert rules.loc[1, list("abcd")].isna().all()


def test_cells_in_another_order_are_left_aside(file_of):
    text = "lhs,rhs,support,confidence,lift,a,b,c,d / tea,milk,0.31,0.756,1.483,31,10,20,39"
    assert list(read_rules(file_of(text), n=100).loc[0, list("abcd")]) == [31, 20, 10, 39]


@pytest.mark.parametrize(
    "lifts",
    [("1,250", "1"), ("1.250", "1"), ("1,250", "1,666.66667"), ("1\u202f250", "1\u202f666,66667")],
)
def test_spmf_groups_thousands_by_the_locale(file_of, lifts):
    lines = [
        f"1 ==> 2 #SUP: {count} #CONF: 1 #LIFT: {lift}"
        for count, lift in zip((4, 3), lifts, strict=True)
    ]
    assert list(read_rules(file_of(" / ".join(lines)), n=5000).loc[0, list("abcd")]) == [
        4,
        0,
        0,
        4996,
    ]


def test_a_lift_that_could_go_either_way_is_not_guessed(file_of):
    with pytest.raises(InputError, match=r"could mean 1125 or 1\.125"):
        read_rules(file_of("1 ==> 2 #SUP: 4 #CONF: 1 #LIFT: 1,125"), n=4500)


@pytest.mark.parametrize(
    "headings",
    [
        "A,C,Supp(A->C),Conf(A->C),Lift(A->C)",
        "antecedente,consecuente,Soporte,Confianza,Lift",
        "前项,后项,支持度,置信度,提升度",
    ],
)
@pytest.mark.filterwarnings("ignore:The headings do not name both sides")
def test_decorated_and_translated_headings(file_of, headings):
    rules = read_rules(file_of(f"{headings} / tea,milk,0.31,0.756,1.483"), n=100)
    assert list(rules.loc[0, list("abcd")]) == [31, 20, 10, 39]


def test_supports_of_the_sides_in_the_plural(file_of):
    text = "lhs,rhs,Antecedents Support,Consequents Support,Support / tea,milk,0.41,0.51,0.31"
    assert list(read_rules(file_of(text), n=100).loc[0, list("abcd")]) == [31, 20, 10, 39]


def test_the_numbers_tell_unknown_headings_apart(file_of):
    text = "jos,niin,noste,tuki,luottamus / tea,milk,1.483,0.31,0.756 / jam,bun,2.500,0.09,0.375"
    with pytest.warns(UserWarning) as caught:
        rules = read_rules(file_of(text), n=100)
    assert "“tuki” as support and “luottamus” as confidence" in str(caught[-1].message)
    assert list(rules.loc[0, list("abcd")]) == [31, 20, 10, 39]


def test_where_the_numbers_cannot_tell_the_user_is_asked(file_of):
    file = file_of("lhs,rhs,support,confidence,x1,x2 / tea,milk,0.31,0.756,1.483,1.9")
    with pytest.raises(MissingMeasures, match="among “x1”, “x2”, say which") as refusal:
        read_rules(file, n=100)
    assert refusal.value.args[1] == ("x1", "x2")
    assert read_rules(file, n=100, columns={"lift": "x1"}).b[0] == 20


def test_another_measure_is_never_taken_for_lift(file_of):
    with pytest.raises(InputError, match="no lift"):
        read_rules(file_of("lhs,rhs,support,confidence,oddsRatio / a,b,0.31,0.756,1.5"), n=100)


@given(st.lists(st.lists(st.text("ab ()é\xa0,'", max_size=3), max_size=4), min_size=1, max_size=5))
def test_sets_parsed_at_once_equal_those_parsed_one_by_one(sets):
    for write in (lambda x: "{" + ",".join(x) + "}"), (lambda x: repr(frozenset(x))):
        texts = list(map(write, sets))
        if parsed := parse_plain_sets(texts):
            assert [parsed[0][place] for place in parsed[1]] == parse_sides(texts)
