import numpy as np
import openpyxl
import pytest

from explorer.pages.exports.files import write_export
from explorer.tabs.work import LocalFile
from tests.tabs.test_rules import SHOP, sheet_of, text_of, view_of

NEW_FILE = "view=findings&suggest=1"


def baskets_file(file_of, baskets):
    lines = [",".join(basket) for basket, times in baskets for _ in range(times)]
    return LocalFile(file_of(" / ".join(lines)))


@pytest.mark.slow
def test_the_shops_findings_are_what_was_planted_each_once():
    rows = sheet_of(view_of(SHOP), "shortlist")
    found = [frozenset(f"{x.antecedent} & {x.consequent}".split(" & ")) for x in rows.itertuples()]
    planted = "gin,tonic / nappies,wipes / tea,biscuits / pasta,tomato sauce / eggs,flour,sugar"
    planted = {frozenset(items.split(",")) for items in planted.split(" / ")}
    assert len(set(found)) == len(found) and planted <= set(found)
    assert all(any(items <= whole for whole in planted) for items in found)
    assert rows.excess.is_monotonic_decreasing


def test_a_finding_is_worded_with_counts():
    page = text_of("example=titanic&max_length=2&conclusion=Survived=Yes")
    # 711 of 2,201 survived, and 470 · 711 / 2201 = 151.8.
    assert "344 of 470 cases with Sex=Female had Survived=Yes; chance would give about 152" in page
    assert "the day, the store or the customer, was not ruled out" in page
    assert page.index("344 of 470") < page.index("Rules left")


def test_a_search_says_what_it_hides():
    page = text_of("example=titanic&max_length=2&conclusion=Survived=Yes&search=female")
    assert "4 findings" in page and "Shown is 1 of 4 findings: containing “female”" in page


def test_an_item_with_a_comma_can_be_left_out(file_of):
    file = baskets_file(file_of, [(('"nuts, salted"', "gin", "tonic"), 30), (("tea",), 30)])
    query = f'{NEW_FILE}&layout=baskets&header=no&outcome=all&exclude="nuts, salted",tea'
    view = view_of(query, transactions=file)
    assert set(sheet_of(view, "rules").consequent) == {"gin", "tonic"}
    assert view_of(view.state.query, transactions=file).state == view.state


def test_likely_findings_are_labelled_and_open_a_file_that_has_no_others(file_of):
    """Four pairs of columns give 8 links, each with p = 0.0013. The strict level is 0.05 / 120."""
    random = np.random.default_rng(0)
    strong = [("y", "y")] * 33 + [("y", "n"), ("n", "y")] * 17 + [("n", "n")] * 33
    columns = np.hstack([random.permutation(strong) for _ in range(4)])
    file = baskets_file(file_of, [("abcdefgh", 1), *((row, 1) for row in columns)])
    query = "layout=attributes&max_length=2&min_count=5&view=findings"
    assert "No findings" in text_of(query, transactions=file)
    assert "Add 8 likely findings" in text_of(query, transactions=file)
    page = text_of(f"{query}&suggest=1", transactions=file)
    assert "all of them likely but not certain" in page and "Likely, not certain." in page


@pytest.mark.slow
def test_what_is_sent_holds_every_finding_and_ends_with_the_method(file_of, tmp_path):
    pairs = [((f"a{i}", f"b{i}"), 20) for i in range(30)] + [(("a0", "c"), 20)]
    files = {"transactions": baskets_file(file_of, pairs)}
    query = f"{NEW_FILE}&layout=baskets&header=no&transactions=key"
    for extension in "xlsx", "html":
        write_export("rules", extension, query, files, tmp_path / f"sent.{extension}")
    table, about = openpyxl.load_workbook(tmp_path / "sent.xlsx").worksheets
    assert table.max_row == 1 + 31 and table.max_column <= 6
    assert "not ruled out" in str(list(about.values))
    page = (tmp_path / "sent.html").read_text("utf-8")
    assert page.count("would give about") == 31 and "1 family of linked items" in page
    assert page.rindex("would give about") < page.index("Webb")


def test_unknown_outcomes_are_left_out_or_warned_of(file_of):
    rows = [(("f", "lived"), 30), (("f", "died"), 10), (("f", ""), 20), (("m", "died"), 60)]
    file = baskets_file(file_of, [(("sex", "fate"), 1), *rows])
    query = f"{NEW_FILE}&layout=attributes"
    assert "Such blanks count as “no”" in text_of(query, transactions=file)
    page = text_of(f"{query}&conclusion=fate=lived", transactions=file)
    assert "20 of 120 cases were left out" in page and "30 of 40 cases with sex=f had" in page


@pytest.mark.slow
def test_the_day_explains_the_shops_false_link():
    query = "example=shop_days&min_count=10&max_length=2"
    page = text_of(query)
    assert "ice cream had beer" in page or "beer had ice cream" in page
    assert "Compare within day" in page
    page = text_of(f"{query}&within=2")
    assert "gin had tonic" in page and "of 30 days" in page
    assert "had beer" not in page and "had ice cream" not in page


def test_pasted_baskets_give_findings_and_a_snippet():
    view, names = view_of(f"{NEW_FILE}&baskets={'gin,tonic / tea,milk,jam / tea / ' * 15}"), {}
    exec(view.python(), names)
    assert names["rules"].a.tolist() == sheet_of(view, "shortlist").a.tolist() != []
