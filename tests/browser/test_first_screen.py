import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

LAPTOP = {"width": 1366, "height": 657}
RANGES = "[...plot._fullLayout.xaxis.range, ...plot._fullLayout.yaxis.range]"


def pixels_per_unit(visitor, view):
    return visitor.pixel(view, 1, 0)[0] - visitor.pixel(view, 0, 0)[0]


def around(visitor, view, *shares):
    box = visitor.page.locator(f"#view-{view} .nsewdrag").bounding_box()
    return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in shares]


def test_a_laptop_shows_it_all_with_an_arrow_of_60_pixels(visit):
    visitor = visit(viewport=LAPTOP).wait_for_rows(50)
    for card in visitor.page.locator(".views > .card").all():
        expect(card).to_be_in_viewport(ratio=1)
    assert pixels_per_unit(visitor, "centered") * 0.4853418931 >= 60
    expect(visitor.page.locator("#meanings")).to_contain_text("wider and longer sepal")
    visitor.click("Start here")
    expect(visitor.page.locator("#lesson")).to_contain_text("What is PCA for?")


@pytest.mark.parametrize("query", ["", "?example=penguins&present=1", "?example=wine"])
@pytest.mark.parametrize("phone", [False, True])
def test_the_rotation_does_not_enlarge(visit, query, phone):
    visitor = visit(query, phone=phone).settled()
    scales = [pixels_per_unit(visitor, view) for view in ("centered", "rotated")]
    assert scales[0] == pytest.approx(scales[1], rel=0.005)


def test_a_zoomed_second_view_says_by_how_much(visit):
    visitor = visit("?example=digits").wait_for_rows(1797)
    zoom = pixels_per_unit(visitor, "centered") / pixels_per_unit(visitor, "rotated")
    assert zoom == pytest.approx(round(zoom), rel=0.03)
    expect(visitor.page.locator("#caption-centered")).to_contain_text(f"zoomed in {round(zoom)}×")


def test_explore_opens_on_both_of_its_plots(visit):
    page = visit("?example=iris&tab=explore", viewport=LAPTOP).settled().page
    for card in ("#rows-card", "#columns-card"):
        expect(page.locator(f"{card} .graph")).to_be_in_viewport(ratio=1)


def test_the_sidebar_unfolds_and_stays_so(visit):
    visitor = visit(viewport=LAPTOP).wait_for_rows(50)
    sidebar, toggle = visitor.page.locator("#sidebar"), visitor.page.locator("#open-controls")
    expect(sidebar).to_be_hidden()
    toggle.click()
    expect(toggle).to_have_attribute("aria-expanded", "true")
    visitor.page.reload()
    expect(sidebar).to_be_visible()
    visitor.click("Start here")
    expect(sidebar).to_be_hidden()


@pytest.mark.parametrize("rows", [150, 8000])
def test_the_first_zoom_stays(visit, tmp_path, rows):
    cells = np.random.default_rng(0).normal(size=(rows, 2)) @ [[1, 0.5], [0, 1]]
    pd.DataFrame(cells, columns=["a", "b"]).to_csv(tmp_path / "table.csv", index=False)
    visitor = visit()
    visitor.upload(tmp_path / "table.csv")
    whole = visitor.wait_for_rows(rows).read("rotated", RANGES)
    visitor.page.locator("#view-rotated [data-val=zoom]").click(force=True)
    visitor.drag(around(visitor, "rotated", (0.5, 0.5), (0.8, 0.8)))
    zoomed = visitor.read("rotated", RANGES)
    assert zoomed[1] - zoomed[0] < 0.4 * (whole[1] - whole[0])
    visitor.settled().drag(around(visitor, "raw", (0.3, 0.3), (0.7, 0.3), (0.7, 0.7)))
    expect(visitor.status).to_contain_text("selected")
    assert_allclose(visitor.settled().read("rotated", RANGES), zoomed, atol=0.02)


def test_on_a_phone_the_lasso_turns_off_and_undo_is_in_sight(visit):
    visitor = visit("?example=iris", phone=True).wait_for_rows(150)
    lasso = visitor.page.locator("#view-rotated [data-val=lasso]")
    for mode in ("lasso", False, "lasso"):
        lasso.tap()
        assert visitor.read("rotated", "plot._fullLayout.dragmode") == mode
    assert min(lasso.bounding_box()["width"], lasso.bounding_box()["height"]) >= 40
    visitor.swipe(around(visitor, "rotated", (0.02, 0.1), (0.3, 0.1), (0.3, 0.9), (0.02, 0.9)))
    visitor.click("Exclude")
    expect(visitor.page.get_by_role("button", name="Undo")).to_be_in_viewport(ratio=1)
    visitor.settled().page.evaluate("scrollTo(0, 1e5)")
    last, bar = (visitor.page.locator(part).bounding_box() for part in (".scree", "#selection"))
    assert last["y"] + last["height"] <= bar["y"]


def test_a_second_dropped_file_is_mentioned(visit):
    visitor = visit().wait_for_rows(50)
    visitor.page.evaluate(
        """() => {
            const dataTransfer = new DataTransfer();
            for (const name of ["a.csv", "b.csv"]) {
                dataTransfer.items.add(new File(["x,y\\n1.5,2.5\\n2.5,1.1\\n4.5,7.2\\n"], name));
            }
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }"""
    )
    expect(visitor.wait_for_rows(3).page.locator("#banners")).to_contain_text("only the first")
