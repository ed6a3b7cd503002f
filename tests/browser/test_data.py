import pandas as pd
from playwright.sync_api import expect

ORDERS = "order,item / " + " / ".join(
    f"{order},{item}" for order in range(60) for item in (["<b>", "NA"] if order % 3 else ["=1+1"])
)


def test_from_an_upload_to_thresholds(user, new_user, file_of):
    page = user.open("thresholds?min_lift=1.2")
    page.set_input_files("input[type=file]", file_of(ORDERS, "orders.csv"))
    user.sees("How the file was read: order-and-item lines")
    user.sees("kept and significant2", "#pair-counts")
    user.sees("=1+1 ⇒ not <b>")
    page.get_by_role("slider", name="Your support").press("End")
    user.sees("significant but missed2", "#pair-counts")
    page.select_option("#field-layout", "baskets")
    user.sees("How the file was read: a basket a line")
    assert sum("/upload?" in url for url in user.requests) == 1

    user.has_in_address("layout", "baskets")
    other = new_user()
    other.page.goto(page.url)
    other.sees("Choose the file again")
    expect(other.page.locator("#field-min_lift")).to_have_value("1.2")
    user.click("Delete it")
    user.sees("With n = 9,835")


def test_picking_columns_of_an_example(user):
    page = user.open("thresholds")
    user.click("Titanic")
    user.sees("With n = 2,201")
    page.get_by_role("checkbox", name="Class").uncheck()
    user.sees("Items6", "#reading")
    user.click("Correct for all 15 pairs")
    user.sees("over 15 tests")


def test_a_file_over_the_limit_is_refused_before_it_is_sent(user, tmp_path):
    page = user.open("thresholds")
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(301 * 2**20)
    page.set_input_files("input[type=file]", tmp_path / "huge.csv")
    expect(page.get_by_role("alert")).to_contain_text("larger than the limit of 300 MB")
    assert not any("/upload?" in url for url in user.requests)


def test_pasted_rules(user):
    page = user.open("rules")
    page.click("#pasting summary")
    page.fill("#pasted", "lhs,rhs,confidence\ntea,milk,0.5")
    user.click("Read these rules")
    user.sees("no support and no lift")
    expect(page.locator("#pasted")).to_have_value("lhs,rhs,confidence\ntea,milk,0.5")
    page.fill("#pasted", "{tea} -> {milk} (conf: 0.756, supp: 0.310, lift: 1.483, conv: 2.009)")
    user.click("Read these rules")
    user.sees("Enter n")
    user.type("n", "100")
    user.sees("1 is significant")
    user.click("tea ⇒ milk", "link")
    expect(page.locator("#field-d")).to_have_value("39")


def test_the_grid_and_the_plot_are_linked(user):
    page = user.open("rules?example=weather")
    at = user.point_at("rules-plot", 6 / 7, 6 / 14)
    user.sees("humidity=normal ⇒ play=yes", ".readout")
    page.mouse.click(*at)
    user.sees("humidity=normal ⇒ play=yes", "#rules-grid .chosen")
    page.locator("#rules-grid").get_by_role("button", name="Lift").click()
    user.sees("temperature=cool", "#rules-grid tr:nth-child(2)")
    with page.expect_download() as download:
        user.click("Download all 52", "link")
    assert len(pd.read_csv(download.value.path())) == 52
    user.click("Recover negated variants")
    user.type("search", "RAINY")
    user.sees("outlook=rainy ⇒ not play=yes", "#rules-grid")


def test_a_logarithmic_axis_writes_its_ticks_in_full(user):
    page = user.open("rules?example=titanic")
    ticks = ["0.01", "0.02", "0.05", "0.1", "0.2", "0.5", "1"]
    expect(page.locator("#rules-plot .ytick")).to_have_text(ticks)
