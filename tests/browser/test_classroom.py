import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.helpers import app_command, free_port, running, running_app

LINKS = [
    "curve?pins=200_6_2.5&n=x&lesson=curve",
    "table?a=1&b=0&c=25&d=26&measure=M&normalization=nicod&compare=1&later=1&fractions=1&premise="
    + "x" * 90,
    "space?versus=S&formula=(ad-bc)/((a%2Bc)(c%2Bd)(a%2Bb)(b%2Bd)(a%2Bd)(b%2Bc)(n%2B1))",
    "space?view=matrix",
    "thresholds?example=titanic",
    "rules?example=weather&rule=15",
]


def violations(page):
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    return [(v["id"], [node["html"][:120] for node in v["nodes"][:3]]) for v in found]


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("link", LINKS, ids=lambda link: link[:12])
def test_axe_finds_nothing(new_user, link, scheme):
    page = new_user(color_scheme=scheme).open(link)
    page.wait_for_load_state("networkidle")
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert not violations(page)


@pytest.mark.parametrize("name", ["Lessons", "Glossary", "Cite", "Share", "Export"])
def test_dialogs_open_by_keyboard_and_pass_axe(user, name):
    page = user.open("curve")
    page.get_by_role("button", name=name).press("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert not violations(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name=name)).to_be_focused()


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link[:12])
def test_a_phone_never_scrolls_sideways(phone, link):
    page = phone.open(link)
    page.wait_for_load_state("networkidle")
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_phone_shows_the_lift_of_the_variants_whole(phone):
    variants = phone.open("table").locator(".scrolling", has_text="Conf.")
    assert variants.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_a_phone_shows_a_verdict_without_scrolling_the_grid(phone):
    rule = phone.open("rules?example=weather").locator("#rules-grid th[scope=row]").first
    assert rule.evaluate("th => getComputedStyle(th, '::after').content") == '"not significant"'
    box = rule.bounding_box()
    assert box["x"] + box["width"] <= 375


@pytest.mark.parametrize("tab", ["curve", "space", "thresholds"])
def test_the_plot_stays_in_view_while_a_finger_moves_a_slider(phone, tab):
    page = phone.open(tab)
    slider = page.get_by_role("slider").nth(2)
    before = slider.get_attribute("aria-valuetext")
    phone.plot(f"{tab}-plot")
    slider.evaluate("slider => slider.scrollIntoView({ block: 'end' })")
    slider.tap(position={"x": 300, "y": 15})
    expect(slider).not_to_have_attribute("aria-valuetext", before)
    expect(page.locator(f"#{tab}-plot")).to_be_in_viewport(ratio=0.99)


def test_a_tap_on_the_curve_marks_a_point(phone):
    page = phone.open("curve?lift=0.8")
    page.touchscreen.tap(*phone.point_at("curve-plot", 0.6, 0.2))
    phone.sees("marked point")
    phone.sees("a, b, c, d = ", ".readout")


def test_sharing_copies_the_link(new_user):
    user = new_user(permissions=["clipboard-read", "clipboard-write"])
    page = user.open("table?a=1")
    user.click("Share")
    user.sees("Copied", "dialog")
    assert page.get_by_alt_text("QR code").bounding_box()["width"] > 400
    assert page.evaluate("navigator.clipboard.readText()") == page.url


def test_the_export_dialog_previews_what_it_downloads(user):
    page = user.open("table")
    user.click("Export")
    expect(page.get_by_alt_text("Preview of the figure")).to_be_visible()
    page.select_option("#field-part", "ex1")
    user.sees(r"\toprule", "#preview")
    with page.expect_download() as download:
        user.click("Download LaTeX", "link")
    assert download.value.path().read_text() == page.locator("#preview pre").text_content()


def test_presenting_and_embedding(user):
    page = user.open("curve")
    size = "parseFloat(getComputedStyle(document.documentElement).fontSize)"
    user.click("Present")
    user.has_in_address("present", "1")
    assert page.evaluate(size) > 20
    expect(page.get_by_role("button", name="Glossary")).to_be_hidden()
    page.keyboard.press("Escape")
    user.has_in_address("present", None)
    user.open("curve?embed=1")
    expect(page.locator("header")).to_be_hidden()
    assert page.evaluate(size) > 20


def test_a_lesson_ends_with_breaking_theorem_1(user):
    page = user.open("")
    user.click("Lessons")
    user.click("Two good measures", "link")
    page.get_by_text("Reveal the answer").click()
    expect(page.get_by_text("That is Theorem 2")).to_be_visible()
    user.click("Next step", "link")
    user.sees("Break Theorem 1")
    expect(page.get_by_text("Set b = 0")).to_be_hidden()
    user.type("b", "0")
    user.sees("You found one")


def test_the_page_outlives_its_server(new_user):
    port = free_port()
    with running_app(port=port) as process:
        drawing, typing = new_user(process.url), new_user(process.url)
        drawing.open("curve")
        drawing.plot("curve-plot")
        typing.open("table")
        typing.plot("measure-chart")
    drawing.page.get_by_role("slider", name=re.compile("^χ²")).press("Home")
    drawing.sees("significant (χ² > 0.1)")
    typing.type("a", "7")
    typing.sees("The connection to the server is lost")
    typing.type("b", "8")
    with running_app(port=port):
        typing.sees("420", ".editor")
        expect(typing.page.locator("#connection")).to_be_empty()
        assert typing.page.input_value("#field-a") == "7"


def test_under_a_path_prefix(new_user, file_of):
    port = free_port()
    with running(app_command(port, "--prefix", "/course/app"), port, "/course/app") as process:
        user = new_user(process.url)
        page = user.open("")
        user.plot("curve-plot")
        user.click("Thresholds", "link")
        user.sees("mine at a support")
        page.set_input_files("input[type=file]", file_of("tea,jam / tea"))
        user.sees("How the file was read")
        user.click("Export")
        expect(page.get_by_alt_text("Preview of the figure")).to_be_visible()
        assert "/course/app/thresholds?" in page.url


def test_a_first_visit_is_small_and_a_second_fetches_no_script(user):
    fetched = """performance.getEntriesByType("resource").map(r => [r.name, r.transferSize])"""
    page = user.open("curve")
    user.plot("curve-plot")
    page.wait_for_load_state("networkidle")
    assert 0 < sum(size for _, size in page.evaluate(fetched)) < 2_000_000
    user.open("table")
    user.plot("measure-chart")
    assert not [name for name, size in page.evaluate(fetched) if size and ".js" in name]
