import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

SETOSA = np.array([[0.1451795918, 0.1002979592], [0.1002979592, 0.1242489796]])
EXPERIMENT = "?tab=lab&experiment=eigenvector"


def unit(degrees):
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def image(page):
    return np.array(page.locator("#vector-image").inner_text().replace("−", "-").split(), float)


def test_cv_follows_the_angle_with_no_request(visit):
    page, requests = visit(EXPERIMENT).settled().page, []
    page.on("request", lambda request: requests.append(request.url))
    for degrees in (0, 30, 90, 200.5, -45):
        page.locator("#vector-angle").fill(str(degrees))
        assert_allclose(image(page), SETOSA @ unit(degrees), rtol=6e-4)
        variance = float(page.locator("#vector-variance").inner_text())
        assert variance == pytest.approx(unit(degrees) @ SETOSA @ unit(degrees), rel=6e-4)
    assert not requests


@pytest.mark.parametrize(("near", "verdict"), [(43, "0.2356 v"), (311, "0.03387 v")])
def test_a_dragged_v_settles_on_an_eigenvector(visit, near, verdict):
    visitor = visit(EXPERIMENT).settled()
    visitor.drag([visitor.on_canvas(*unit(degrees)) for degrees in (110, near)])
    expect(visitor.page.locator("#vector-verdict")).to_contain_text(f"Lined up: Cv = {verdict}")


def test_multiplying_swings_v_to_pc1(visit):
    visitor = visit(EXPERIMENT, reduced_motion="reduce").settled()
    angle, v = visitor.page.locator("#vector-angle"), unit(110)
    for _ in range(5):
        visitor.click("Multiply by C")
        v = SETOSA @ v
        expect(angle).to_have_value(f"{round(np.degrees(np.arctan2(v[1], v[0])), 2):g}")
    expect(visitor.page.locator("#vector-verdict")).to_contain_text("eigenvector, PC1")


def test_c_is_the_table_s_own(visit):
    page = visit(EXPERIMENT + "&example=penguins").settled().page
    page.locator("#vector-angle").fill("0")
    assert_allclose(image(page), [1, 0.6562])  # R's cor() of bill length and flipper length


def test_mathjax_is_fetched_only_for_the_math_and_leaves_names_alone(visit, tmp_path):
    (tmp_path / "t.csv").write_text("$a^2$,b\n1.5,2.5\n2.5,1.1\n4.5,7.2\n")
    visitor = visit()
    visitor.upload(tmp_path / "t.csv")
    page = visitor.wait_for_rows(3).page
    assert page.evaluate("window.MathJax?.version") is None
    page.get_by_role("button", name="Show the math").nth(1).click()
    expect(page.locator(".typeset svg").first).to_be_in_viewport()
    expect(page.locator("#view-centered")).to_be_in_viewport(ratio=1)
    visitor.click("Center only")
    expect(page.locator("#view-centered .xtitle")).to_have_text("$a^2$ − mean")
    expect(visitor.settled().page.locator("[data-mml-node=merror]")).to_have_count(0)
    expect(page.locator(".typeset svg")).to_have_count(page.locator(".equation").count())


def test_why_leads_to_the_whole_table_s_own_pc1(visit):
    visitor = visit("?example=iris").wait_for_rows(150)
    visitor.click("Why eigenvectors?")
    ratios, verdict = (
        visitor.page.locator(part) for part in (".blends td:last-child", "#weights-verdict")
    )
    expect(ratios).to_have_text(["2.91"] * 4)
    visitor.click("Start from one column")
    expect(verdict).to_contain_text("no eigenvector yet")
    for _ in range(8):
        visitor.click("Multiply by C")
    expect(verdict).to_contain_text("weights of PC1")
    expect(ratios).to_have_text(["2.91"] * 4)


def test_finding_pc1_by_hand_is_noticed(visit):
    page = visit("?tab=lab").settled().page
    page.fill("#line-angle", "43")
    expect(page.locator("#line-found")).to_be_visible()
    for degrees in ("46", "132"):
        page.fill("#line-angle", degrees)
        expect(page.locator("#line-found")).to_be_hidden()
