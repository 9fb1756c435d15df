import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys

from pca_core.examples import EXAMPLES

pytestmark = pytest.mark.external

SELECTED = "plot.data.map((trace) => trace.selectedpoints ?? null)"


def test_an_upload_is_analyzed(page):
    page.open().upload(EXAMPLES["wine"].path)
    assert "36.20" in page.wait_for_rows(178).text("#variance-table")


def test_cells_are_pasted_from_the_clipboard(page, copy):
    iris = pd.read_csv(EXAMPLES["iris"].path)
    copy(iris.to_csv(sep="\t", decimal=",", lineterminator="\r\n", index=False))
    page.open().find(".purpose p").click()
    ActionChains(page.driver).key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()
    assert "72.77" in page.wait_for_rows(150).text("#variance-table")
    assert "Pasted table" in page.text("#dataset option:checked")


def test_a_lasso_selects_in_every_view_and_a_shared_link_keeps_it(page):
    page.open("?example=iris").lasso(
        "rotated", [(-2.9, -2.7), (-1.2, -2.7), (-1.2, 2.8), (-2.9, 2.8)]
    )
    page.until(lambda: "50 rows selected" in page.text("#status"))
    setosa = [list(range(50)), [], []]
    assert page.settled().read("raw", SELECTED) == setosa

    page.find("#share").click()
    link = page.find("#share-links input").get_property("value")
    assert "selected" not in page.open().text("#status")
    assert "50 rows selected" in page.open(link).text("#status")
    assert page.read("raw", SELECTED) == setosa


def test_crowded_points_are_painted_where_the_axes_say(page, write):
    middles = np.repeat([(0, 0), (10, 4), (4, 8)], [300, 300, 1], axis=0)
    table = pd.DataFrame(middles + np.random.default_rng(0).uniform(-0.3, 0.3, middles.shape))
    table["group"] = ["a"] * 300 + ["b"] * 301
    page.open().upload(write(table.to_csv(index=False, header=["x", "y", "group"])))
    page.wait_for_rows(601).find("#view-raw canvas.painted")
    picture = Image.open(io.BytesIO(page.driver.get_screenshot_as_png())).convert("RGB")
    colours = [picture.getpixel(page.pixel("raw", *at)) for at in [(0, 0), (10, 4), (3.3, 6.7)]]
    blue, orange, paper = (47, 128, 195), (230, 159, 0), (255, 255, 255)
    assert np.abs(np.subtract(colours, [blue, orange, paper])).max() < 12
