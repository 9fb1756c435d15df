import io

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import expect

from pca_core.examples import EXAMPLES

NUMBERED_IRIS = pd.read_csv(EXAMPLES["iris"].path).set_axis(range(1, 151)).to_csv(index_label="Id")
TRANSFER = """([type, text]) => {
    const transfer = new DataTransfer();
    if (type === "drop") transfer.items.add(new File([text], "dropped.csv"));
    else transfer.setData("text/plain", text);
    const options = { bubbles: true, dataTransfer: transfer, clipboardData: transfer };
    const event = new (type === "drop" ? DragEvent : ClipboardEvent)(type, options);
    document.querySelector("#view-scree").dispatchEvent(event);
}"""


def test_dropping_a_file_draws_it(visit):
    visitor = visit().wait_for_rows(50)
    visitor.page.evaluate(TRANSFER, ["drop", NUMBERED_IRIS])
    assert (
        visitor.wait_for_rows(150).read("rotated", "plot.layout.xaxis.title.text") == "PC1 (73 %)"
    )
    expect(visitor.status).to_contain_text("Id set aside")


def test_pasting_from_a_spreadsheet(visit):
    visitor = visit().wait_for_rows(50)
    visitor.page.evaluate(TRANSFER, ["paste", NUMBERED_IRIS.replace(",", "\t").replace(".", ",")])
    expect(visitor.wait_for_rows(150).page.locator("#variance-table")).to_contain_text("72.77")


def test_the_same_file_twice_and_only_for_its_owner(visit, write):
    visitor, path = visit().wait_for_rows(50), write(NUMBERED_IRIS, "private.csv")
    for uploads in (1, 2):
        with visitor.page.expect_file_chooser() as chooser:
            visitor.click("Upload a table")
        chooser.value.set_files(path)
        expect(visitor.page.get_by_role("option", name="private.csv")).to_have_count(uploads)
    expect(visit().wait_for_rows(50).page.get_by_role("option", name="private.csv")).to_have_count(
        0
    )


def test_a_bad_file_gets_a_message_and_the_analysis_stays(visit, write):
    visitor = visit("?example=wine").wait_for_rows(178)
    for content, cause in [(b"%PDF-1.7", "a PDF"), (b"1,2\n" * 1_300_000, "limit of 5 MB")]:
        visitor.upload(write(content))
        expect(visitor.page.locator("#message")).to_contain_text(cause)
    expect(visitor.page.locator("#progress")).to_be_hidden()
    assert visitor.wait_for_rows(178).page.url.endswith("?example=wine")


def test_an_upload_shows_its_progress(visit, write):
    visitor = visit().wait_for_rows(50)
    slow = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 200_000}
    visitor.page.context.new_cdp_session(visitor.page).send(
        "Network.emulateNetworkConditions", slow
    )
    visitor.upload(write("1.5,2.5\n" * 200_000))
    visitor.page.wait_for_function("document.querySelector('#progress-bar').value > 0")
    expect(visitor.page.locator("#progress")).to_contain_text("Uploading table.csv")


def test_a_large_table_is_thinned_but_selected_in_full(visit, write):
    x, y = np.random.default_rng(0).uniform(0, 1, (2, 40_000))
    x[:10_000] += 2
    visitor = visit().wait_for_rows(50)
    visitor.upload(write(pd.DataFrame({"x": x, "y": y}).to_csv(index=False)))
    expect(visitor.wait_for_rows(40_000).status).to_contain_text("showing 5,000 of 40,000")
    visitor.lasso("raw", [(1.5, -0.03), (1.5, 1.03), (3.1, 1.03), (3.1, -0.03)])
    expect(visitor.status).to_contain_text("10,000 rows selected")
    with visitor.page.expect_download() as download:
        visitor.status.get_by_role("link", name="Save").click()
    saved = pd.read_csv(download.value.path())
    assert list(saved) == ["row", "x", "y", "PC1", "PC2"]
    np.testing.assert_allclose(saved[["x", "y"]], np.column_stack([x, y])[:10_000])


def test_users_text_stays_text(visit, write):
    name, link = "<b>%{x}</b> & co", "<a href='/x'>y</a>"
    rows = [f"{link}{n},{n}.5,{n * n % 7}.5,<i>{n % 2}</i>" for n in range(8)]
    visitor = visit().wait_for_rows(50)
    visitor.upload(write("\n".join([f"who,{name},b,g", *rows]), "<img src=x>.csv"))
    page = visitor.wait_for_rows(8).page
    expect(page.locator("#view-raw .xtitle")).to_have_text(name)
    page.mouse.move(*visitor.pixel("raw", 2.5, 4.5), steps=4)
    expect(page.locator("#view-raw .hovertext")).to_contain_text(f"{link}2 · <i>0</i>{name}: 2.5")
    expect(page.locator(".about")).to_contain_text("<img src=x>.csv")


def test_all_rows_are_shaded_and_a_zoom_brings_in_more(visit, write):
    x, y = np.random.default_rng(0).uniform(0, 1, (2, 40_000))
    visitor = visit().wait_for_rows(50)
    visitor.upload(write(pd.DataFrame({"x": x, "y": y}).to_csv(index=False)))
    assert visitor.wait_for_rows(40_000).read("raw", "plot.data.at(-1).type") == "heatmap"
    visitor.page.locator("#view-raw .nsewdrag").hover()
    visitor.page.locator("#view-raw [data-title=Zoom]").click()
    visitor.lasso("raw", [(0.2, 0.2), (0.4, 0.5)])
    expect(visitor.status).not_to_contain_text("showing 5,000")
    (left, right), (bottom, top), xs, ys = visitor.settled().read(
        "raw",
        "[plot.layout.xaxis.range, plot.layout.yaxis.range,"
        " [...plot._fullData[0].x], [...plot._fullData[0].y]]",
    )

    def in_sight(x, y):
        return np.count_nonzero((left <= x) & (x <= right) & (bottom <= y) & (y <= top))

    assert 2000 < in_sight(np.array(xs), np.array(ys)) == in_sight(x, y) < 3000
    assert visitor.read("centered", "plot.data[0].x.filter(x => x !== null).length") == 5000
    visitor.page.locator("#view-raw [data-title^=Reset]").click()
    expect(visitor.status).to_contain_text("showing 5,000 of 40,000")


def test_crowded_points_are_painted_where_the_axes_say_and_fade_unless_selected(visit, write):
    middles = {"a": (0, 0), "b": (10, 4)}
    rows = [
        (*(np.random.default_rng(n).uniform(-0.3, 0.3, 2) + middle), group)
        for group, middle in middles.items()
        for n in range(300)
    ]
    rows += [(4, 8, "a"), (7, 8, "b")]
    visitor = visit().wait_for_rows(50)
    visitor.upload(write(pd.DataFrame(rows, columns=["x", "y", "g"]).to_csv(index=False)))

    def colours(*points):
        picture = Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB")
        return np.array([picture.getpixel(visitor.pixel("raw", *point)) for point in points])

    visitor.wait_for_rows(602)
    blue, orange, paper = (47, 128, 195), (230, 159, 0), (255, 255, 255)
    assert np.abs(colours((0, 0), (10, 4), (3.3, 6.7)) - [blue, orange, paper]).max() < 12
    visitor.lasso("raw", [(6, 3), (6, 8.5), (10.9, 8.5), (10.9, 3)])
    expect(visitor.status).to_contain_text("301 rows selected")
    visitor.page.mouse.move(0, 0)
    visitor.settled()
    faded, chosen = np.abs(colours((4, 8), (7, 8)) - paper).sum(axis=1)
    assert 0 < 3 * faded < chosen

    visitor.page.get_by_label("Dataset").select_option("iris")  # so few that plotly draws them
    visitor.wait_for_rows(150)
    expect(visitor.page.locator("#view-raw .scatterlayer .point:visible")).to_have_count(150)
