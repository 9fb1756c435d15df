import re

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from pca_core.examples import EXAMPLES

IRIS = pd.read_csv(EXAMPLES["iris"].path)
CALLBACKS = re.compile("_dash-update-component")
FIRST_POINT = "[plot._fullData[0].x[0], plot._fullData[0].y[0]]"
AROUND_SETOSA = [(-1.3, -2.9), (-1.3, 2.9), (-3.2, 2.9), (-3.2, -2.9)]
ONLY_SETOSA = [list(range(50)), [], []]


def test_the_first_page_shows_the_known_answers(visit):
    visitor = visit().wait_for_rows(50)
    assert_allclose(
        visitor.tips("centered"), [(0.3605568892, 0.3248930329), (-0.1232003307, 0.1367241630)]
    )
    assert_allclose(visitor.tips("rotated"), [(0.4853418931, 0), (0, 0.1840429793)])
    first_row = visitor.read("rotated", "[plot._fullData[0].x[0], plot._fullData[0].y[0]]")
    assert_allclose(first_row, [0.1238417925, 0.0149402287])
    for view in ("centered", "rotated"):
        (x0, y0), (x1, y1) = visitor.pixel(view, 0, 0), visitor.pixel(view, 1, 1)
        assert x1 - x0 == pytest.approx(y0 - y1, rel=0.01)
    expect(visitor.page.locator("#caption-rotated")).to_contain_text("42° clockwise")
    expect(visitor.page.locator("#caption-scree")).to_be_in_viewport(ratio=1)


def test_a_lasso_marks_the_same_rows_everywhere_without_the_server(visit):
    visitor = visit("?example=iris").wait_for_rows(150)
    visitor.page.route(CALLBACKS, lambda route: None)
    visitor.lasso("rotated", AROUND_SETOSA)
    visitor.wait_for("raw", "plot.data[0].selectedpoints?.length")
    assert [visitor.selected(view) for view in visitor.SCATTERS] == [ONLY_SETOSA] * 3


def test_a_selection_survives_reload_and_is_undone_by_back(visit):
    visitor = visit("?example=iris").wait_for_rows(150)
    visitor.lasso("rotated", AROUND_SETOSA)
    expect(visitor.status).to_contain_text("50 rows selected")
    visitor.page.reload()
    assert visitor.wait_for_rows(150).selected("centered") == ONLY_SETOSA
    visitor.page.go_back()
    visitor.wait_for("centered", "!plot.data[0].selectedpoints")


def test_hovering_rings_the_same_row_everywhere(visit):
    visitor = visit().wait_for_rows(50)
    visitor.page.mouse.move(*visitor.pixel("raw", 2.3, 4.5), steps=4)
    ring = visitor.page.locator("#view-centered .hover-ring").bounding_box()
    middle = ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2
    assert middle == pytest.approx(visitor.pixel("centered", 2.3 - 3.418, 4.5 - 5.006), abs=2)
    expect(visitor.page.locator("#view-raw .hovertext")).to_contain_text("row 42")


def test_the_controls_turn_iris_into_setosa_and_back_undoes_them(visit):
    visitor = visit("?example=iris").wait_for_rows(150)
    page = visitor.page
    for label in ("versicolor", "virginica", "petal length", "petal width"):
        page.get_by_role("checkbox", name=label).click()  # without waiting: none may be lost
    expect(page.locator("#caption-centered")).to_contain_text("45°")
    visitor.click("Center only")
    expect(page.locator("#variance-table")).to_contain_text("0.2356")
    page.get_by_label("x", exact=True).first.select_option(label="sepal width")
    visitor.wait_for("raw", "plot.layout.xaxis.title.text === 'sepal width'")
    page.reload()
    assert_allclose(visitor.wait_for_rows(50).tips("centered")[0], (0.3605568892, 0.3248930329))
    page.go_back()
    page.go_back()
    expect(page.get_by_role("button", name="Standardize", exact=True)).to_have_attribute(
        "aria-pressed", "true"
    )


def test_pca_of_only_these_two(visit):
    visitor = visit("?example=iris").wait_for_rows(150)
    expect(visitor.page.locator("#caption-centered")).to_contain_text("shadows")
    x, y = visitor.read("raw", "[plot.layout.xaxis.title.text, plot.layout.yaxis.title.text]")
    visitor.click("PCA of only these two")
    correlation = abs(IRIS[x].corr(IRIS[y]))
    expect(visitor.page.locator("#variance-table")).to_contain_text(f"{1 + correlation:.3f}")


def test_the_origin_switch_gives_two_views_one_frame(visit):
    visitor = visit().wait_for_rows(50)
    visitor.page.get_by_label("Include the origin").click()
    visitor.wait_for("raw", "plot._fullLayout.yaxis.range[0] < 0")
    visitor.wait_for("centered", "plot._fullLayout.yaxis.range[1] > 5")
    ranges = "[plot._fullLayout.xaxis.range, plot._fullLayout.yaxis.range]"
    assert_allclose(visitor.read("raw", ranges), visitor.read("centered", ranges), atol=0.1)


def test_flipping_and_choosing_components(visit):
    visitor = visit("?example=iris").wait_for_rows(150)
    x, y = visitor.tips("centered")[0]
    visitor.click("Flip PC1")
    visitor.wait_for("rotated", "plot._fullData[0].x[0] > 0")
    assert_allclose(visitor.tips("centered")[0], (-x, -y))
    visitor.page.get_by_label("y", exact=True).last.select_option(label="PC3")
    visitor.wait_for("rotated", "plot.layout.yaxis.title.text === 'PC3 (4 %)'")


def test_a_click_above_a_bar_keeps_that_many_components(visit):
    visitor = visit("?example=iris").wait_for_rows(150)
    visitor.page.mouse.move(*visitor.pixel("scree", 3, 40), steps=3)
    expect(visitor.page.locator("#view-scree .hovertext").first).to_be_visible()
    visitor.page.mouse.click(*visitor.pixel("scree", 3, 40))
    expect(visitor.page.locator("#caption-scree")).to_contain_text("3 of 4 components keeps 99.5 %")


def test_colour_by_a_number(visit):
    visitor = visit("?example=iris").wait_for_rows(150)
    visitor.page.get_by_label("Colour by").select_option(label="petal width")
    visitor.wait_for("rotated", "plot.data.length === 1")
    assert (
        visitor.read("rotated", "[...plot._fullData[0].marker.color]")
        == IRIS["petal width"].tolist()
    )


def test_show_the_math_and_the_terms(visit):
    page = visit().wait_for_rows(50).page
    page.get_by_role("button", name="Show the math").nth(1).click()
    expect(page.locator("#math-centered table")).to_contain_text("0.2356")
    expect(page.locator("#math-centered .equation").first).to_be_in_viewport()
    page.keyboard.press("Tab")
    page.locator("#caption-raw .term").focus()
    expect(page.get_by_role("tooltip")).to_contain_text("balance point")


def test_too_few_columns_is_explained_and_can_be_undone(visit):
    visitor = visit().wait_for_rows(50)
    visitor.page.get_by_role("checkbox", name="sepal width").click()
    expect(visitor.page.locator("#banners")).to_contain_text("at least 2 active columns")
    visitor.page.get_by_role("checkbox", name="petal width").click()
    assert visitor.wait_for_rows(50).read("raw", "plot.layout.xaxis.title.text") == "petal width"


def test_a_cut_off_link_says_so(visit):
    visitor = visit("?s=1.eNptjTsKwz")
    expect(visitor.page.locator("#banners")).to_contain_text("cut off")
    visitor.page.get_by_label("Dataset").select_option(label="Wine")
    visitor.wait_for_rows(178)


def test_the_theme_follows_the_system_until_it_is_switched(visit):
    visitor = visit(color_scheme="dark").wait_for_rows(50)
    assert visitor.read("raw", "plot.layout.paper_bgcolor") != "#ffffff"
    visitor.click("Switch between light and dark")
    visitor.wait_for("raw", "plot.layout.paper_bgcolor === '#ffffff'")


def test_on_a_phone(visit):
    visitor = visit("?example=penguins", phone=True).wait_for_rows(342)
    page = visitor.page
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    x, y = visitor.pixel("raw", 45, 200)
    visitor.swipe([(x, y - 20 * step) for step in range(10)])
    page.wait_for_function("scrollY > 100")
    visitor.click("Controls")
    page.get_by_role("checkbox", name="Gentoo").tap()
    visitor.click("Done")
    visitor.wait_for_rows(219)
    expect(page.locator("#sidebar")).to_be_hidden()


def test_slow_work_says_so_and_leaves_the_plots_in_use(visit):
    visitor, held = visit("?example=iris").wait_for_rows(150), []
    visitor.page.route(CALLBACKS, lambda route: held.append(route))
    visitor.click("Center only")
    visitor.page.wait_for_function(
        "() => getComputedStyle(busy, '::after').content === '\"Working…\"'"
        " && getComputedStyle(busy, '::after').visibility === 'visible'"
    )
    assert len(held) == 1
    visitor.page.mouse.move(*visitor.pixel("raw", *visitor.read("raw", FIRST_POINT)), steps=4)
    expect(visitor.page.locator(".hover-ring")).to_have_count(3)
    held[0].continue_()
    visitor.page.unroute_all()
    expect(visitor.status).to_contain_text("centered only")


def test_only_the_plots_that_change_are_sent_again(visit):
    visitor = visit("?example=iris").wait_for_rows(150)
    with visitor.page.expect_response(CALLBACKS) as sent:
        visitor.click("Flip PC1")
    changes = sent.value.json()["response"]["page-answer"]["data"]["changes"]
    assert {slot for slot in changes if "view-" in slot and slot.endswith("figure")} == {
        "view-centered.figure",
        "view-rotated.figure",
    }
    assert "tab.children" not in changes
