import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from explorer.pages.exports.files import write_export
from tests.charts.exportables import USUAL

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}


def downloaded(user, name):
    with user.page.expect_download() as download:
        user.click(name, "link")
    return download.value


def test_a_dpi_typed_just_before_download_is_used_and_a_bad_one_is_not(user):
    page = user.open("curve")
    user.click("Export")
    expect(page.get_by_alt_text("Preview of the figure")).to_be_visible()
    user.type("dpi", "100")
    file = downloaded(user, "Download PNG")
    assert file.suggested_filename == "curve-figure.png"
    assert Image.open(file.path()).width == int(86 / 25.4 * 100)
    user.type("dpi", "9000")
    user.sees("from 50 to 1,200", "dialog")
    expect(page.get_by_role("button", name="Download PNG")).to_be_disabled()


def test_a_table_that_does_not_fit_is_cut_to_what_does(user):
    page = user.open("rules?example=titanic")
    user.click("Export")
    page.select_option("dialog #field-part", "rules")
    user.sees("too long for this size", "#export-fit")
    page.locator("#export-fit button").first.click()
    expect(page.locator("#export-fit")).not_to_contain_text("too long")
    assert page.input_value("#field-keep_rows").startswith("1-")
    user.type("keep_rows", "2-3")
    expect(page.locator("#table-preview tbody tr")).to_have_count(2)
    columns = page.locator("#export-columns :checked").count()
    page.locator("#export-columns :checked").last.click()
    expect(page.locator("#table-preview thead tr > *")).to_have_count(columns)
    code = downloaded(user, "Download LaTeX").path().read_text()
    assert code == page.locator("#export-environment pre").text_content()
    assert "Rows shown: 2--3 of" in code


def test_a_list_of_an_upload_downloads_from_the_page_with_its_names_intact(user, file_of):
    page = user.open("rules?n=100")
    rules = "antecedents,consequents,support,confidence,lift / 017,tea,0.2,0.5,2"
    page.locator("input[type=file]").first.set_input_files(file_of(rules, "my shop.csv"))
    user.sees("017", "#rules-grid")
    with page.expect_download() as download:
        page.locator("main a[download][href*='.xlsx']").first.click()
    assert download.value.suggested_filename == "my-shop-rules-findings.xlsx"
    with download.value.path().open("rb") as file:
        assert (
            "017 ⇒ tea" in CalamineWorkbook.from_filelike(file).get_sheet_by_index(0).to_python()[1]
        )
    user.click("Export")
    user.sees("from your upload (my shop.csv)", "dialog")
    user.sees("python run.py export", "#export-command")


def test_a_failed_download_says_why_on_the_page(user):
    page = user.open("curve")
    user.click("Export")
    page.route("**/export/curve.pdf*", lambda route: route.fulfill(status=500, body="Disk full."))
    user.click("Download PDF", "link")
    expect(page.locator("dialog [role=alert]")).to_have_text("Disk full.")


def test_a_dialog_closed_during_an_outage_stays_closed(user):
    page = user.open("curve")
    page.route("**/dialog/*", lambda route: route.abort())
    user.click("Glossary")
    user.sees("connection to the server is lost", "#connection")
    page.keyboard.press("Escape")
    page.unroute("**/dialog/*")
    expect(page.locator("#connection")).to_be_empty()
    expect(page.locator("dialog")).to_be_hidden()


@pytest.fixture
def offline(new_user, tmp_path):
    """Export a link as a web page, and open that from disk with no network."""

    def open_saved(link, **options):
        tab, query = link.split("?")
        write_export(tab, "html", query, {}, tmp_path / "saved.html")
        reader = new_user(tmp_path.as_uri(), offline=True, **options)
        reader.open("saved.html")
        return reader

    return open_saved


def test_share_leads_to_a_web_page_whose_curve_is_live(user, new_user, tmp_path):
    user.open("curve?n=100&chi2=6&lift=2.5")
    user.click("Share")
    user.page.locator("dialog [data-dialog=export]").click()
    downloaded(user, "Download web page").save_as(tmp_path / "curve.html")
    reader = new_user(tmp_path.as_uri(), offline=True)
    page = reader.open("curve.html")
    reader.sees("0.351", "#sentence")  # Fig. 1 of Alvarez (2003)
    reader.click("Pin this curve")
    reader.type("lift", "4")
    reader.sees(f"{4 / (1 + 150**0.5):.3f}", "#sentence")  # its Eq. 21
    reader.sees("lift = 2.5", "#curve-plot-legend")
    page.get_by_role("slider", name="lift").press("End")
    expect(page.locator("#field-lift")).to_have_value("20")
    reader.type("n", "many")
    expect(page.get_by_role("alert").filter(has_text="many")).to_be_visible()
    assert page.url.endswith("curve.html") and not page.locator("a").count()


def test_a_saved_table_follows_a_finger_and_typed_counts(offline):
    name = "</script><img src=x>"
    reader = offline(f"table?a=90&b=405&c=45&d=360&premise={name}", **PHONE)
    page = reader.page
    reader.sees(name, "#sentence")
    reader.type("a", "135")
    reader.sees("75%", "#sentence")
    box = page.locator("#mosaic [role=slider]").first.bounding_box()
    y, touch = box["y"] + box["height"] / 2, page.context.new_cdp_session(page)
    for kind, x in ("Start", box["x"] + box["width"] / 2), ("Move", 330), ("Move", 374):
        event = {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y}]}
        touch.send("Input.dispatchTouchEvent", event)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator("#field-c")).to_have_value("0")
    assert not page.locator("img").count()


def test_a_saved_tetrahedron_turns_and_a_saved_section_answers_a_tap(offline):
    reader = offline("space?measure=Z")
    box, page = reader.plot("space-plot"), reader.page
    eye = "document.querySelector('.js-plotly-plot').layout.scene.camera.eye.x"
    before, x, y = page.evaluate(eye), box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 90, y, steps=4)
    page.mouse.up()
    page.wait_for_function(f"Math.abs({eye} - {before}) > 0.2")
    reader = offline("space?measure=Z&view=section", **PHONE)
    reader.plot("space-plot")
    reader.page.locator("#space-plot").tap()
    reader.sees("a, b, c, d = ", ".readout")
    expect(reader.page.locator(".readout button")).to_be_hidden()


@pytest.mark.parametrize("link", USUAL)
def test_every_saved_tab_has_its_sentence_and_no_axe_violations(offline, link):
    page = offline(link).page
    expect(page.locator("#sentence")).not_to_be_empty()
    assert not Axe().run(page).response["violations"]


def test_the_dialog_has_no_axe_violations(user):
    page = user.open("curve")
    user.click("Export")
    page.select_option("dialog #field-part", "points")
    user.sees("What fits in one piece", "#export-fit")
    assert not Axe().run(page).response["violations"]
