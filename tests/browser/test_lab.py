import json

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from components.assets_folder import ASSETS
from components.figures.base.formats import number, percent
from pca_core.examples import EXAMPLES

IRIS = pd.read_csv(EXAMPLES["iris"].path).iloc[:, :4]
SETOSA = IRIS[:50][["sepal width", "sepal length"]].to_numpy()
MEAN, OUTLIER = (3.418, 5.006), (2.3, 4.5)
# Counts the refits on their way, and holds each back so that the drag outruns them.
WATCH_REFITS = """() => {
    const [send, element] = [window.fetch, document.querySelector("#live-move")];
    window.seen = { inFlight: 0, most: 0, tips: [] };
    window.fetch = async (...request) => {
        if (request[0] !== "api/refit") return send(...request);
        seen.most = Math.max(seen.most, ++seen.inFlight);
        seen.tips.push(element.fit.tips[0]);
        await new Promise(done => setTimeout(done, 30));
        return send(...request).finally(() => seen.inFlight--);
    };
}"""
WRITE_NUMBERS = """async ([source, values]) => {
    const { number, percent } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
    return values.map(value => [number(value), percent(value % 1)]);
}"""


def towards(degrees, distance=0.6):
    """The point at an angle and a distance from the cloud's mean."""
    return np.add(
        MEAN, distance * np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    )


def largest_eigenvalue(points):
    return f"λ = {np.linalg.eigvalsh(np.cov(np.transpose(points)))[-1]:.4f}"


def test_the_browser_writes_numbers_as_python_does(browser):
    ties_and_edges = [0, 98644.5, 98645.5, 1.0625, 1.0005, 0.00125, 0.99995, 9999999.5, 9.9996e-6]
    random = np.random.default_rng(0)
    of_all_sizes = random.normal(size=2000) * 10.0 ** random.integers(-12, 13, 2000)
    values = [643131.2, 1e-300, 1e300, *ties_and_edges, *of_all_sizes.tolist()]
    source = (ASSETS / "lib/lab/formats.mjs").read_text("utf-8")
    with browser.new_page() as page:
        written = page.evaluate(WRITE_NUMBERS, [source, values])
    assert written == [[number(value), percent(np.fmod(value, 1))] for value in values]


def test_finding_pc1_makes_no_request(visit):
    visitor = visit("?tab=lab")
    page, requests = visitor.page, []
    for angle, kept in [("0", "0.1452"), ("90", "0.1242"), ("132.021595", "0.03387")]:
        page.fill("input#line-angle", angle)
        expect(page.locator("#line-kept")).to_have_text(kept)
    page.on("request", requests.append)
    visitor.drag([visitor.on_canvas(*towards(angle)) for angle in (130, 90, 42)])
    assert float(page.input_value("#line-angle")) == pytest.approx(42, abs=0.5)
    expect(page.locator(".sum")).to_contain_text("Kept 0.2356 + lost 0.0338")
    assert not requests
    expect(page.locator("#line-answer")).to_have_text("Reveal")
    visitor.click("Reveal")
    expect(page.locator("#line-answer")).to_contain_text("42.02°")
    expect(page.locator("#line-kept")).to_have_text("0.2356")


def test_a_finger_turns_the_line_or_else_scrolls(visit):
    visitor = visit("?tab=lab", phone=True)
    visitor.page.fill("#line-angle", "0")
    visitor.swipe([visitor.on_canvas(*towards(angle)) for angle in range(0, 61, 10)])
    assert float(visitor.page.input_value("#line-angle")) == pytest.approx(60, abs=2)
    assert visitor.page.evaluate("scrollY") == 0
    x, y = visitor.on_canvas(*towards(-40, 1))
    visitor.swipe([(x, y - 15 * step) for step in range(10)])
    visitor.page.wait_for_function("scrollY > 50")


def test_dragging_a_point_refits_one_request_at_a_time_and_never_jumps_in_sign(visit):
    visitor = visit("?example=cloud&tab=lab&experiment=move")
    page = visitor.page
    page.get_by_role("slider", name="Rows").fill("10")
    page.wait_for_function(
        "JSON.parse(document.querySelector('#live-move').dataset.spec).firstNew === 10"
    )
    spec = page.evaluate("JSON.parse(document.querySelector('#live-move').dataset.spec)")
    page.evaluate(WATCH_REFITS)
    page.mouse.move(*visitor.on_canvas(*spec["points"][0]))
    page.mouse.down()
    for angle in np.radians(range(45, 260, 3)):
        page.mouse.move(*visitor.on_canvas(5 + 9 * np.cos(angle), 3 + 9 * np.sin(angle)))
    page.mouse.up()
    seen = page.evaluate("seen")
    tips = np.array(seen["tips"])
    assert seen["most"] == 1
    assert len(tips) > 5
    assert ((tips[1:] * tips[:-1]).sum(1) > 0).all()


def test_moving_removing_and_resetting(visit):
    visitor = visit("?tab=lab&experiment=move")
    page, pc1 = visitor.page, visitor.page.locator(".scree-bar output").first
    visitor.drag([visitor.on_canvas(*OUTLIER), visitor.on_canvas(2.3, 5.8)])
    page.wait_for_url("**/?s=*")
    page.reload()
    ((row, to),) = json.loads(page.get_attribute("#live-move", "data-spec"))["changes"]
    assert (row, to) == (41, pytest.approx([2.3, 5.8], abs=0.01))
    others = np.delete(SETOSA, 41, axis=0)
    expect(pc1).to_contain_text(largest_eigenvalue([*others, to]))
    page.mouse.click(*visitor.on_canvas(*to))
    page.keyboard.press("Delete")
    expect(pc1).to_contain_text(largest_eigenvalue(others))
    visitor.click("Add a point")
    expect(pc1).not_to_contain_text(largest_eigenvalue(others))
    visitor.click("Reset")
    expect(pc1).to_contain_text("λ = 0.2356")


def test_a_unit_changes_only_the_unscaled_side(visit):
    page = visit("?example=iris&tab=lab&experiment=units").page
    page.get_by_label("Change the unit of").select_option(label="sepal width")
    page.get_by_label("Its values").select_option(label="× 1000")
    expect(page.locator("#units-center-caption")).to_contain_text('"sepal width" makes up 100.00 %')
    expect(page.locator("#units-standardize-caption")).to_contain_text("72.77 %")
    page.get_by_label("Subtract the mean").click()
    expect(page.locator("#units-standardize-caption")).to_contain_text("from the origin")


def test_all_components_rebuild_the_row(visit):
    page = visit("?example=iris&tab=lab&experiment=rebuild").page
    expect(page.locator("#rebuild-summary")).to_contain_text("together miss 4.20 %")
    page.get_by_label("Components k").press("End")
    cells = page.locator("#rebuild tbody tr").first.locator("td")
    expect(cells).to_have_text(["sepal length", "5.100", "5.100", "0"])


def test_digits_are_rebuilt_as_pictures_and_spectra_as_curves(visit):
    page = visit("?example=digits&tab=lab&experiment=rebuild").page
    expect(page.locator("#rebuild-components .annotation-text")).to_have_text(
        ["Mean", "PC1", "PC2"]
    )
    original = (
        "document.querySelector('#rebuild-pictures "
        ".js-plotly-plot')._fullData[0].z.flatMap(row => [...row])"
    )
    assert page.evaluate(original) == pd.read_csv(EXAMPLES["digits"].path).iloc[0, :64].tolist()
    page.get_by_label("Dataset").select_option(label="Meat spectra")
    expect(page.locator("#rebuild-curves .scatterlayer .js-line")).to_have_count(4)


def test_a_clicked_row_adds_up_to_its_score(visit):
    visitor = visit("?tab=lab&experiment=arithmetic")
    page = visitor.page
    expect(page.locator("#score")).to_have_text("0.1238")
    point = page.locator("#pick-row .point").nth(41)
    point.hover(force=True)
    expect(page.locator("#pick-row .hovertext")).to_contain_text("row 42")
    point.click(force=True)
    expect(page.get_by_label("Row", exact=True)).to_have_value("42")
    pc1 = np.cos(np.radians(42.021595)), np.sin(np.radians(42.021595))
    terms = np.subtract(OUTLIER, MEAN) * pc1
    expect(page.locator("#score")).to_have_text(f"−{-terms.sum():.3f}")
    expect(page.locator(".term-bar")).to_have_text([f"−{-term:.4f}" for term in terms[::-1]])


def test_looking_straight_down_shows_the_most_variance(visit):
    visitor = visit("?example=iris&tab=lab&experiment=space")
    seen = visitor.page.locator("#space-seen")
    x, y = visitor.on_canvas(0, 0)
    at_first = seen.text_content()
    visitor.drag([(x, y), (x + 90, y + 60)])
    expect(seen).not_to_have_text(at_first)
    visitor.click("Look straight down")
    eigenvalues = np.linalg.eigvalsh(IRIS.iloc[:, :3].corr())
    expect(seen).to_have_text(f"{100 * eigenvalues[1:].sum() / 3:.2f} %")
    visitor.page.locator("canvas").press("ArrowLeft")
    expect(seen).not_to_have_text(f"{100 * eigenvalues[1:].sum() / 3:.2f} %")


def test_an_added_point_survives_a_quick_switch(visit):
    visitor = visit("?tab=lab&experiment=move").settled()
    visitor.page.evaluate(
        """() => {
            document.getElementById("move-add").click();
            document.querySelector("[data-arguments*=rebuild]").click();
        }"""
    )
    expect(visitor.page.locator("#rebuild")).to_be_visible()
    visitor.click("Move the data")
    expect(visitor.page.locator(".scree-bar").first).to_contain_text("λ =")
    expect(visitor.page.locator(".scree-bar").first).not_to_contain_text("λ = 0.2356")
