import re

import pytest
from bs4 import BeautifulSoup

from explorer import __version__
from explorer.pages.exports.files import write_export
from explorer.pages.exports.saved_markup import without_server
from tests.charts.exportables import USUAL

_FIELD = '<div class="field"><label>n</label>{}</div>'


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ('<p>See <a href="table?a=1">this</a>.</p>', "<p>See <span>this</span>.</p>"),
        ('<p><a href="table?a=1">Open it</a></p>', ""),
        ('<td><button data-set="sort=1">Lift</button></td>', "<td><span>Lift</span></td>"),
        ("<details><summary>More</summary>" + _FIELD.format("<input/>") + "</details>", ""),
        (_FIELD.format('<input/><input data-local=""/>'), _FIELD.format('<input data-local=""/>')),
        ('<th><label><input type="checkbox"/>On</label></th>', "<th><label>On (off)</label></th>"),
        ('<p data-server>Click</p><p data-slot=""></p>', '<p data-slot=""></p>'),
        ('<button data-server="unwrap" data-set="x=1">0.5</button>', "<span>0.5</span>"),
        ("<p>&lt;b&gt; &amp;amp;</p>", "<p>&lt;b&gt; &amp;amp;</p>"),
    ],
)
def test_only_what_works_without_a_server_is_kept(given, kept):
    assert without_server(given) == kept


@pytest.mark.slow
@pytest.mark.parametrize("link", USUAL)
def test_a_web_page_names_its_link_and_version_and_refers_to_nothing(tmp_path, link):
    tab, query = link.split("?")
    write_export(tab, "html", query, {}, tmp_path / "a.html")
    page = BeautifulSoup((tmp_path / "a.html").read_text(encoding="utf-8"), "html.parser")
    assert f"{__version__} from the link /{tab}?" in page.footer.text
    assert not page.select("[src], [href]:not([href^='data:']), [data-server]")
    assert not page.select(":is(input, select, textarea, button):not([data-local])")
    assert not re.findall(r"url\((?![\"']?(?:data:|#)).{20}", page.style.text)


def test_a_web_page_keeps_its_question_and_folds_the_answer_away(tmp_path):
    query = "a=150&b=650&c=50&d=150&lesson=exercises&step=4&reveal=1"
    write_export("table", "html", query, {}, tmp_path / "a.html")
    page = BeautifulSoup((tmp_path / "a.html").read_text(encoding="utf-8"), "html.parser").main
    assert "15/16" in page.select_one("#lesson details:not([open])").extract().text
    assert "What is its lift?" in page.text and not page.select("[data-tree], form, button")


@pytest.mark.slow
def test_the_dialog_warns_of_an_upload_and_the_page_holds_no_key_to_it(client, upload):
    query = upload("tea,jam / tea,jam / tea / milk")
    dialog = client.get("/dialog/export", query_string={"link": f"/thresholds?{query}"}).text
    assert "from your upload (mine.csv)" in dialog and "--data" in dialog
    page = client.get(f"/export/thresholds.html?{query}")
    assert page.status_code == 200 and query.removeprefix("upload=") not in page.text
    assert "your upload" not in client.get("/dialog/export?link=/curve").text
