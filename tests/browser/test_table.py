from playwright.sync_api import expect


def test_editing_keeps_focus_and_bad_input(user):
    page = user.open("table?fractions=1")
    user.sees("7/220", "#measure-grid")
    user.type("c", "-4")
    user.sees("c must be a number from 0", "#problem-c")
    expect(page.locator("#field-c")).to_be_focused()
    expect(page.locator("#field-c")).to_have_value("-4")
    user.type("c", "")
    page.keyboard.type("123456", delay=190)
    user.sees("123,546", ".editor")
    expect(page.locator("#field-c")).to_have_value("123456")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_disputed_cell_shows_its_proof(user):
    page = user.open("table")
    page.click('[data-set^="measure=M&normalization=nicod"]')
    user.sees("Theorem 1 of Greco, Słowiński and Szczęch says yes", "#working")
    user.click("Load (1, 0, 1, 1)")
    user.sees("get that wrong")
    expect(page.locator('.wrong [aria-pressed="true"]')).to_be_visible()


def test_presets_names_filling_and_the_way_to_the_curve(user):
    page = user.open("table")
    user.click("Theorem 2", "link")
    user.sees("The measures disagree")
    page.uncheck("#field-compare")
    page.click("#naming summary")
    user.type("premise", "<b>rain</b>")
    user.sees("“<b>rain</b>” confirms")
    page.click("#filling summary")
    user.click("Fill with 20, 55")
    expect(page.locator("#field-c")).to_have_value("40/3")
    user.click("Show this table on its curve", "link")
    user.sees("lift 0.8 has χ² = 6")
    user.sees("marked point")
    user.click("Table", "link")
    expect(page.locator("#field-c")).to_have_value("40/3")
