"""Links are a stored format: each one here must keep its meaning in every release."""

from urllib.parse import parse_qsl

import pytest

from explorer.pages.lessons import all_lessons
from explorer.tabs.fields import read_form
from explorer.tabs.registry import TABS
from explorer.tabs.table.presets import PRESETS

RELEASED = {
    "curve?n=200&chi2=3.5&lift=0.8&pins=100_6_2.5,500_20_4&conf=0.6&log=1": "n, cases",
    "table?a=1&b=0&c=40%2F3&d=26&measure=M&normalization=nicod&premise=black&conclusion=seven"
    "&fractions=1&later=1&compare=1&a2=1&b2=2&c2=3&d2=4&breaks=ex1&n=50&support=0.1"
    "&confidence=0.5&lift=2": "not seven",
    "space?a=1&b=2&c=3&d=4&measure=formula&normalization=crupi&formula=k%2Fn&disconfirmation=k"
    "&n=64&view=section&fixed=conclusion&share=0.001&cut=0&peel=2&surfaces=0&alpha=0.01&turn=10"
    "&tilt=5&versus=S&versus_normalization=nicod&difference=1": "P(conclusion) = 0.001",
    "thresholds?example=titanic&alpha=0.01&test=chi2&n=9835&min_lift=2&min_confidence=0.5&tests=45"
    "&min_support=20&layout=attributes&separator=comma&header=yes&skip=0&basket_column=0"
    "&item_column=0&count_column=5&columns=1,2&ignore_case=1&min_item_count=2": "6 items",
    "rules?example=titanic&alpha=0.01&test=chi2&n=2201&correction=holm&tests=90&variants=1"
    "&show=significant&search=crew&min_support=0.01&min_confidence=0.1&min_lift=1&measure=M"
    "&normalization=nicod&sort=lift&descending=1&page=1&rule=2": "Holm correction for 90 tests",
}


@pytest.mark.slow
@pytest.mark.parametrize("link", RELEASED)
def test_released_links_open_whole(show, link):
    tab, query = link.split("?")
    rewritten = read_form(TABS[tab].state_type, query).checked().query
    assert dict(parse_qsl(rewritten)) == dict(parse_qsl(query))
    assert RELEASED[link] in show(link)
    assert 'role="alert"' not in show(link, markup=True)


@pytest.mark.slow
def test_presets_and_lessons_open_without_a_message(show):
    lessons = all_lessons(None)
    assert len(lessons) == 5 and all(4 <= len(lesson.steps) <= 8 for lesson in lessons)
    links = [lesson.link(i + 1) for lesson in lessons for i in range(len(lesson.steps))]
    for link in [*links, *(preset.link for preset in PRESETS.values())]:
        assert 'role="alert"' not in show(link, markup=True), link


def test_a_bad_value_is_named_and_the_rest_loads():
    form = read_form(TABS["curve"].state_type, "n=abc&chi2=4&pins=100_6_2.5,100_6_1&other=1")
    assert (form.state.n, form.state.chi2, len(form.state.pins)) == (100, 4, 1)
    assert "n must be a whole number" in form.problems["n"] and "abc" in form.problems["n"]
    assert "“100_6_1” is left out" in form.problems["pins"]


def test_a_bad_value_keeps_the_last_good_one():
    assert read_form(TABS["table"].state_type, "a=-1", earlier="a=7").state.a == 7


def test_a_typed_formula_is_not_the_measure_f():
    assert (
        read_form(TABS["space"].state_type, "formula=a").state.measure_form.measure.cases[0].formula
        == "a"
    )
    assert read_form(TABS["space"].state_type, "measure=f").state.measure_form.name == "F"
