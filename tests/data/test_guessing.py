"""The constants of the score, the check of the whole file, and results that are implausible."""

import io
import random

import pytest

from explorer.data import read_transactions
from explorer.data.files.source import Source
from explorer.data.transactions.guessing.columns import Column
from explorer.data.transactions.guessing.sample import Sample
from explorer.data.transactions.guessing.score import Candidate, close_to_best, hint, share
from tests.data.transaction_files import GOODS, goods, lines, made_up, numbered, text, ticks

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def read(rows, *layout, **options):
    return read_transactions(io.BytesIO(text(rows).encode()), *layout, **options)


def test_half_a_sign_leads_to_a_question_and_a_whole_one_does_not():
    best, doubted, dropped = (Candidate("long", {"sign": hint(x)}, ()) for x in (1, 0.5, 0))
    assert close_to_best([dropped, doubted, best]) == [best, doubted]


def test_few_cases_rule_nothing_out():
    assert share(3, 3) == 1 > share(0, 1) > share(0, 100) > 0


def test_a_column_may_have_one_odd_cell_in_ten():
    assert Column(0, "", [*"123456789", "oops"]).numeric
    assert not Column(0, "", [*"12345678", "oops", "oops"]).numeric


@pytest.mark.parametrize(("values", "measures"), [(30, False), (31, True)])
def test_an_attribute_has_up_to_thirty_numbers(values, measures):
    assert Column(0, "", [str(i % values) for i in range(99)]).measures == measures


@pytest.mark.parametrize(("width", "most"), [(2, 4000), (100, 402)])
def test_the_sample_is_bounded_and_comes_from_all_over_the_file(width, most):
    sample = Sample.of(Source(text([i + 1] * width for i in range(8000)).encode()), ",")
    assert most * 0.8 < len(sample.rows) <= most and sample.lines[-1] > 7000
    assert [int(row[0]) for row in sample.rows] == sample.lines == sorted(set(sample.lines))


@pytest.mark.parametrize("most_lines", [6, 12, 20])
def test_an_item_may_come_many_times_in_an_order(most_lines):
    draw = random.Random(0)
    given = [draw.choices(GOODS[:8], k=draw.randint(1, most_lines)) for _ in range(200)]
    assert read([["patient", "drug"], *lines(given)]).n == 200


def test_order_lines_that_start_with_thousands_of_single_items():
    baskets = [[GOODS[i % 7]] for i in range(4500)] + made_up(3000)
    assert read([["kvitto", "vara"], *lines(baskets)]).n == 7500


@pytest.mark.parametrize("seed", range(5))
def test_a_measurement_that_repeats_by_chance_is_no_order(seed):
    draw = random.Random(seed)
    birds = [
        [draw.choice(GOODS), draw.choice("fm"), *(round(draw.gauss(x, 50)) for x in (4000, 400))]
        for _ in range(300)
    ]
    with pytest.warns(UserWarning, match="Left out as identifiers, measurements"):
        assert read([["island", "sex", "mass", "beak"], *birds]).n == 300


def test_a_few_columns_of_ticks_make_no_table_onehot():
    draw = random.Random(0)
    people = [[*draw.choices("01", k=3), draw.choice(GOODS), draw.choice("ABC")] for _ in range(99)]
    assert "owns=0" in read([["owns", "rents", "drives", "buys", "area"], *people]).items


def test_shuffled_order_lines_with_an_amount_and_the_order_last():
    draw = random.Random(0)
    bought = [(round(draw.gauss(500, 80)), item, order) for order, item in lines(made_up(200))]
    draw.shuffle(bought)
    assert read([["brutto", "vara", "kvitto"], *bought]).n == 200


@pytest.mark.parametrize("headings", [["venda", "artigos"], ["id", "items"]])
def test_lists_that_the_sample_misses_are_found_in_the_whole_file(headings):
    cells = [[GOODS[i % 7]] for i in range(9000)] + [["pen;ink"], ["pad;pen;tape"]]
    with pytest.warns(UserWarning, match="hold several items.*split=False"):
        data = read([headings, *numbered(cells)])
    assert (data.n, data.items, data.sizes.max()) == (9002, sorted(GOODS[:7]), 3)


def test_a_chosen_layout_is_obeyed():
    baskets = made_up(10)
    rows = [goods(baskets), *ticks(baskets, "y", "n")]
    assert read(rows, "onehot").sizes.tolist() == list(map(len, baskets))
    assert len(read(rows, "attributes").items) == 2 * len(goods(baskets))
    assert read(rows, "baskets", header=True).items == ["n", "y"]


def test_an_hour_beside_quantities_is_left_out_and_named():
    baskets = made_up(30)
    rows = [["hour", *goods(baskets)], *([8 + i % 9, *x] for i, x in enumerate(ticks(baskets, 2)))]
    with pytest.warns(UserWarning, match="Left out.*“hour”"):
        assert read(rows).items == goods(baskets)
    with pytest.warns(UserWarning, match="In almost every basket: “hour”"):
        read(rows, "onehot", columns=rows[0])


@pytest.mark.parametrize(
    ("rows", "options", "words"),
    [
        ([[f"a{i}x", f"b{i}x", "tea"] for i in range(40)], {"basket_column": []}, "only once"),
        ([["2024", *x] for x in made_up(40)], {"basket_column": []}, "every basket: “2024”"),
        (
            [["shop", "item"], *([i % 2, x] for i, x in lines(made_up(40)))],
            {"columns": ["shop", "item"], "layout": "long"},
            "Two baskets hold nearly everything",
        ),
    ],
)
def test_an_implausible_result_is_named_whatever_was_chosen(rows, options, words):
    with pytest.warns(UserWarning, match=words):
        read(rows, **{"layout": "baskets"} | options)


def test_many_empty_baskets_are_named_with_their_effect_on_lift():
    baskets = made_up(71) + [[]] * 29
    with pytest.warns(UserWarning, match=r"29 of the 100 .*raises every lift by 41%"):
        lifts = read_transactions(baskets).pair_rules().lift
    with pytest.warns(UserWarning, match="left out: 29"):
        without = read_transactions(baskets, empty_baskets=False).pair_rules().lift
    assert (lifts / without).tolist() == pytest.approx([100 / 71] * len(lifts))
    assert read_transactions(made_up(95) + [[]] * 5).n == 100
