from playwright.sync_api import expect

from tests.helpers import launch_chromium

EYE = "plot => plot._fullLayout.scene.camera.eye.x"


def test_hovering_gives_a_table_and_a_click_opens_it(user):
    page = user.open("space?measure=M&normalization=nicod&n=32&cut=0")
    box = user.plot("space-plot")
    centre = box["x"] + 0.45 * box["width"], box["y"] + 0.4 * box["height"]
    readout = page.locator(".readout")
    for step in range(60):  # WebGL picks a point only once it has drawn a frame
        page.mouse.move(centre[0] + step % 2, centre[1])
        page.wait_for_timeout(200)
        if readout.inner_text():
            break
    user.sees("a, b, c, d = ", ".readout")
    page.mouse.down()
    page.mouse.up()
    user.sees("M (Nicod)", "#working")
    assert sum(int(user.params[cell]) for cell in "abcd") == 32


def test_turning_one_tetrahedron_turns_the_other(user):
    page = user.open("space?versus=S&n=8")
    box = user.plot("space-plot")
    user.plot("versus-plot")
    before = page.eval_on_selector("#versus-plot .js-plotly-plot", EYE)
    page.mouse.move(box["x"] + 150, box["y"] + 200)
    page.mouse.down()
    page.mouse.move(box["x"] + 230, box["y"] + 200, steps=6)
    page.wait_for_timeout(300)
    page.mouse.up()
    page.wait_for_function(
        f"""before => {{
          const [x, y] = [...document.querySelectorAll(".js-plotly-plot")].map({EYE});
          return location.search.includes("turn=") && y !== before && Math.abs(x - y) < 0.05;
        }}""",
        arg=before,
    )
    assert "/space" in page.url


def test_a_typed_formula_and_its_counterexample(user):
    page = user.open("space?view=section")
    page.click("#typing summary")
    user.type("formula", "a/(a+c")
    user.sees("closes character 3", "#problem-formula")
    user.type("formula", "a/(a+c) - (a+b)/n")
    user.sees("f equals D")
    expect(page.locator("#says math")).to_be_visible()
    user.click("Properties")
    page.locator("#property-matrix .chosen a").first.click()
    user.sees("This is a smallest counterexample")
    assert user.params["formula"] == "a/(a+c) - (a+b)/n"


def test_focus_stays_when_controls_come_and_go(user):
    page = user.open("space?n=8")
    page.press("#field-cut", "Space")
    expect(page.locator("#field-share")).to_have_count(0)
    expect(page.locator("#field-cut")).to_be_focused()


def test_the_table_tabs_table_comes_along(user):
    user.open("table?a=1&b=2&c=3&d=4")
    user.click("Space", "link")
    user.has_in_address("d", "4")
    user.sees("the table", "#space-plot")


def test_sections_and_faces_need_no_webgl(playwright, new_user, request):
    browser = launch_chromium(playwright, "--disable-3d-apis")
    request.node.parent.addfinalizer(browser.close)
    user = new_user(browser=browser)
    page = user.open("space?measure=M&normalization=nicod&n=100")
    user.click("Show a section")
    user.point_at("space-plot", 0.8, 0.2)
    user.sees("a, b, c, d = 40, 10, 10, 40", ".readout")
    user.click("Faces")
    user.sees("Ex₁ fails", "#space-plot-legend")
    user.point_at("space-plot", 0.5, 0.15)
    expect(page.locator(".readout")).to_contain_text(", 0, ")
