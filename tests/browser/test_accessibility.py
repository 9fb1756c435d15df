import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

EXPERIMENTS = ["Move the data", "Units and centering", "Rebuild", "arithmetic", "Three dimensions"]
SECTIONS = ["How many components", "Outliers", "Other columns", "Varimax", "Project a second file"]
# The buttons to press; the page is checked after each list of them.
TOUR = [
    ["Show the math"] * 4,
    ["Play"],
    ["Explore", *SECTIONS],
    ["Lab"],
    *([name] for name in EXPERIMENTS),
    ["Data"],
    ["Export"],
    ["Lessons"],
    ["From four columns"],
    ["Share"],
]
UNDESCRIBED = """[...document.querySelectorAll('.js-plotly-plot, .stage canvas')]
    .filter(plot => !(plot.closest('[role][aria-label]')?.ariaLabel.length > 20))
    .map(plot => plot.closest('[id]').id)"""
# Whatever takes a click must be a control that the keyboard reaches.
UNREACHABLE = """[...document.querySelectorAll('[data-edit], [data-stage]:not(p), [data-delete]')]
    .filter(part => !part.matches('button') && !part.querySelector('input, select')
        || part.getAttribute('tabindex') === '-1').map(part => part.outerHTML.slice(0, 80))"""


def press(visitor, name):
    visitor.page.get_by_role("button", name=name).first.press("Enter")
    visitor.settled()


@pytest.mark.parametrize(("theme", "phone"), [("light", True), ("dark", False)])
def test_every_tab_by_keyboard(visit, theme, phone):
    visitor = visit("?example=penguins", phone=phone, color_scheme=theme, reduced_motion="reduce")
    page = visitor.wait_for_rows(342).page
    for buttons in TOUR:
        for name in buttons:
            press(visitor, name)
        visitor.settled()
        assert not page.evaluate("document.activeElement === document.body"), buttons
        found = Axe().run(page).response["violations"]
        serious = [v for v in found if v["impact"] in {"serious", "critical"}]
        assert not [(v["id"], v["nodes"][0]["html"]) for v in serious], buttons
        assert page.evaluate(UNDESCRIBED) == page.evaluate(UNREACHABLE) == [], buttons
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_a_text_alternative_has_the_plots_numbers(visit):
    page = visit("?example=iris").wait_for_rows(150).page
    expect(page.get_by_role("figure", name="PC1 (73 %). Up: PC2 (23 %)")).to_have_count(1)
    expect(page.get_by_role("figure", name="PC1, 72.8; PC2, 23.0; PC3, 3.68")).to_have_count(1)


def test_the_tab_key_can_skip_to_the_plots_and_the_dialog_gives_the_focus_back(visit):
    visitor = visit().wait_for_rows(50)
    for key in ("Tab", "Enter", "Tab"):
        visitor.page.keyboard.press(key)
    expect(visitor.page.get_by_role("button", name="Start here")).to_be_focused()
    press(visitor, "Share")
    visitor.page.keyboard.press("Escape")
    expect(visitor.page.locator("#share")).to_be_focused()
