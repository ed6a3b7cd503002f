import csv
import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from explorer import InputError, Table
from explorer.core.tables.table import cells_of, table_of
from explorer.core.tables.varying import varied_table
from explorer.pages.lessons import BUNDLED, all_lessons
from explorer.pages.lessons.answer_key import write_answer_key
from explorer.pages.lessons.checking import check_reply
from explorer.pages.lessons.exercise import read_exercise
from explorer.pages.lessons.markdown import markdown
from explorer.pages.page import build_page

BREAD = "a=60&b=90&c=40&d=210&premise=bread&conclusion=butter"
STEP = f'title = "Mine"\n[[step]]\ntitle = "One"\nlink = "table?{BREAD}"\nquestion = "How much?"\n'


@pytest.fixture
def page_of(tmp_path):
    """The page at the step of a lesson with one step, to which ``lines`` are added."""

    def page(lines, query="", tab="table"):
        (tmp_path / "mine.toml").write_text(STEP + lines, encoding="utf-8")
        built = build_page(tab, f"{BREAD}&lesson=mine&step=1&{query}", lessons=tmp_path)
        return BeautifulSoup("".join(built.regions.values()), "html.parser")

    return page


@pytest.mark.parametrize(
    ("ask", "replies"),
    [
        ("lift", "1.6|1,6|1.60|8/5|160%| = 1.6|0.6/0.375|16e-1"),
        ("phi", "0.27|0.268|0,2683|.2683|26.8%|0.268328157299975"),  # √(28.8/400)
        ("leverage", "0.056|0.0562|0.0563|0.05625|9/160"),
        ("d", "210"),
        ("D", "0.225"),
        ("D.nicod", "3/7|0.43"),
        ("P(B|¬A)", "0.3"),
        ("-@S", "−0.3|-.30"),
        ("a/(c-40)", "inf|∞|Infinity"),
        ("(a-60)/(c-40)", "undefined"),
        ("a-60", "0|0.00"),
    ],
)
def test_right_replies(ask, replies):
    exercise = read_exercise(ask, BREAD, False)
    assert [text for text in replies.split("|") if not check_reply(text, exercise).is_right] == []


@pytest.mark.parametrize(
    ("ask", "reply", "reason"),
    [
        ("lift", "2", "two significant digits"),
        ("support", "0", "two significant digits"),
        ("support", "0.2", "two significant digits"),
        ("lift", "1.61", "close"),
        ("phi", "0.2684", "close"),
        ("lift", "0.6", "this rule's confidence"),
        ("lift", "0.056", "this rule's leverage"),
        ("lift", "3.5", "this rule's odds ratio"),
        ("confidence", "0.4", "the confidence of the reverse rule, butter ⇒ bread"),
        ("conviction", "1.25", "the conviction of the reverse rule"),
        ("support", "15", "add the % sign"),
        ("lift", "-1.6", "sign"),
        ("lift", "one", "not a number"),
        ("lift", "1,600", "could mean 1600 or 1.600"),
        ("lift", "inf", ""),
        ("lift", "1e999", ""),
        ("a/(c-40)", "77", ""),
        ("(a-60)/(c-40)", "77", ""),
        ("d^d", "77", ""),
    ],
)
def test_wrong_replies(ask, reply, reason):
    response = check_reply(reply, read_exercise(ask, BREAD, False))
    assert not response.is_right and reason in response.reason


@pytest.mark.parametrize(
    "query", ["", "reply=7", "measures=chi2&measure=chi2&detail=tests&chart=1"]
)
def test_an_open_exercise_sends_nothing_that_is_computed(page_of, query):
    page = page_of('ask = "chi2"\nanswer = "Far above 3.841"', query)
    assert not re.search(r"28\.8|0\.268|144/5|Far above|data-tree", str(page))
    assert page.select_one("#field-d")["value"] == "210"


@pytest.mark.parametrize("query", ["reply=28.8", "reveal=1"])
def test_the_working_shows_once_it_is_right_or_asked_for(page_of, query):
    page = page_of('ask = "chi2"\nanswer = "Far above 3.841"', query)
    working = page.select_one("#lesson-working").get_text(" ", strip=True)
    assert "E 37.5 62.5 112.5 187.5 (O − E)²/E 13.5 8.1 4.5 2.7" in working
    assert "Far above" in working and page.select("#measure-grid")


def test_a_count_that_is_asked_for_is_left_out(page_of):
    page = page_of('ask = "n-a-b-c"')
    assert page.select_one("#field-d")["value"] == "?" and not page.select("#mosaic")
    assert "400" not in page_of('ask = "n"').text


def test_other_counts_in_the_link_do_not_change_the_exercise(page_of):
    assert (
        page_of('ask = "d"', "d=5&reply=5").select_one("#lesson-result").text.startswith("Not yet")
    )


def test_each_platform_gives_a_student_these_counts():
    # Keys that lecturers have written depend on them. Do not update these numbers.
    assert cells_of(varied_table(Table(a=60, b=90, c=40, d=210), "ann")) == (64, 88, 48, 240)
    assert cells_of(varied_table(Table(a=20, b=30, c=40, d=60), "ann")) == (76, 88, 19, 22)


@given(st.tuples(*[st.integers(0, 6) | st.integers(0, 10**6)] * 4), st.text(max_size=5))
def test_varied_counts_are_of_the_same_kind(cells, student):
    def kind(a, b, c, d):
        return a * d > b * c, a * d < b * c, *map(bool, (a, b, c, d))

    assert kind(*cells_of(varied_table(table_of(cells), student))) == kind(*cells)


def test_a_class_gets_different_tables_on_the_same_side_of_significance():
    for table in Table(a=60, b=90, c=40, d=210), Table(a=150, b=650, c=50, d=150):
        tables = {varied_table(table, f"s{number}") for number in range(100)}
        assert len(tables) >= 98 and all(own.p_value < 0.05 for own in tables)


def test_the_key_holds_what_each_students_page_accepts(tmp_path, page_of):
    lines = 'ask = "lift"\nvary = true'
    page_of(lines)
    students = "Student ID\r\n0012345\r\n\r\nZoë K\r\nzoë k \r\n=1+1\r\n"
    (tmp_path / "class.txt").write_text(students, encoding="utf-16")
    write_answer_key(tmp_path / "mine.toml", tmp_path / "class.txt", tmp_path / "key.csv")
    rows = list(csv.DictReader((tmp_path / "key.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["student"], row["step"]) for row in rows] == [
        (student, "1") for student in ("0012345", "Zoë K", "'=1+1")
    ]
    for row in rows[:2]:
        query = f"student={row['student'].upper()}"
        a, b, c, d = (int(page_of(lines, query).select_one(f"#field-{x}")["value"]) for x in "abcd")
        assert float(row["answer"]) == approx(a * (a + b + c + d) / (a + b) / (a + c))
        assert "Right" in page_of(lines, f"{query}&reply={row['answer']}").text


@pytest.mark.parametrize(
    ("lesson", "students", "words"),
    [
        ("curve", "ann", "asks for a number"),
        ("exercises", "7;Ann", "several columns"),
        ("exercises", "", "no ID"),
    ],
)
def test_the_wrong_file_for_a_key(file_of, tmp_path, lesson, students, words):
    with pytest.raises(InputError, match=words):
        write_answer_key(BUNDLED / f"{lesson}.toml", file_of(students), tmp_path / "key.csv")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (STEP, "Step 1 (“One”) of the lesson mine.toml: it has no answer"),
        (STEP + 'anwser = "x"', "Did you mean answer?"),
        (STEP + "answer = [1.6]", "must be text in quotes"),
        (STEP + 'ask = "lfit"', "Did you mean lift?"),
        (STEP + 'ask = "a/x"', "unknown letters"),
        (STEP + 'ask = "a/("', "cannot be read"),
        (STEP + 'ask = "lift"\nvary = "yes"', "true or false"),
        (STEP + 'answer = "x"\nvary = true', "vary needs a number"),
        (STEP.replace("a=60", "a=0.5") + 'ask = "lift"\nvary = true', "whole counts"),
        (STEP.replace("a=60", "a=x") + 'ask = "lift"', "a must be a number"),
        (STEP.replace("table?", "curve?") + 'ask = "lift"', "a link to Table"),
        (STEP.replace("table?", "tabel?") + 'answer = "x"', "leads to “tabel”"),
        (STEP + r'answer = "$\chi^2$"', "single quotes"),
        (STEP + r'answer = "$\frac{a}{n}$"', "single quotes"),
        (STEP + "answer = so", "line 6"),
        (STEP.replace("[[step]]", "[step]"), "double brackets"),
        (STEP.replace('title = "Mine"', ""), "no title"),
    ],
)
def test_a_mistake_in_a_lesson_is_explained(tmp_path, text, words):
    (tmp_path / "mine.toml").write_text(text + "\n", encoding="utf-8")
    with pytest.raises(InputError, match=re.escape(words)):
        all_lessons(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "Is a*d - b*c above 0, or (a+c)*(a+b)*n?",
        "It costs $5 or $10, and min_support is not max_length.",
        "<b>bold</b> <script>alert(1)</script> <!-- a < b & c > d -->",
        "<div>\n<img src=x>",
        "# of baskets",
        "- 0.5",
        "6.",
        "> 0.5, as [a+b](c+d) shows",
    ],
)
def test_plain_text_and_html_stay_as_typed(text):
    page = BeautifulSoup(markdown(text), "html.parser")
    assert (page.text.strip(), [tag.name for tag in page.find_all()]) == (text, ["p"])


@pytest.mark.parametrize(("line", "text"), [("277.8", "277.8"), (r'"$5 or\tmore $6"', "$5 or")])
def test_an_answer_may_be_a_number_or_hold_a_tab(page_of, line, text):
    assert text in page_of(f"answer = {line}").select_one("#lesson details").text


def test_a_link_with_no_counts_keeps_the_exercises_table():
    page = build_page("table", "lesson=exercises&step=4&reveal=1")
    assert page.query.startswith("a=150&b=650&c=50&d=150")


def test_markdown_and_mathematics():
    text = r"""
        The **lift** $\frac{a_1}{b_1}$ of *tea*, with $a<b$:

        - `x` in [the book](https://example.org/)

        | A | B |
        |---|---|
        | 1 | 2 |

        $$\text{<img src=x>} \href{javascript:x}{y}$$ ![picture](https://example.org/a.png) $a^$
        """
    page = BeautifulSoup(markdown(text), "html.parser")
    assert all(map(page.select, ["strong", "em", "mfrac msub", "li code", "li a", "td"]))
    assert not page.select("img, math [href]") and "<img" in page.select("math")[2].text
    assert "a<b" in page.text and "$a^$ is not valid LaTeX" in page.text
