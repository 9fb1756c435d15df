import io
import struct
import zipfile

import pandas as pd
from playwright.sync_api import expect

from pca_core.examples import EXAMPLES

CRIME = pd.read_csv(EXAMPLES["state-crime"].path)


def explore(visit, example, rows):
    visitor = visit(f"?example={example}&tab=explore")
    visitor.wait_for("scores-rotated", f"plot.layout.meta.rows === {rows}")
    return visitor.settled()


def save_figure(page, graph, button):
    page.locator(graph).hover()
    page.locator(f"{graph} .modebar-btn[data-title^=Download]").click()
    page.get_by_label("Width in pixels").fill("480")
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path().read_bytes()


def test_an_outlier_is_linked_explained_excluded_and_restored(visit):
    visitor = explore(visit, "state-crime", 51)
    page = visitor.page
    visitor.click("Outliers")
    visitor.wait_for("outliers", "plot.data.length")
    visitor.settled()
    t2, q = visitor.read("outliers", "[plot._fullData[0].x[8], plot._fullData[0].y[8]]")
    visitor.lasso(
        "outliers", [(t2 - 2, q - 0.2), (t2 + 1, q - 0.2), (t2 + 1, q + 0.2), (t2 - 2, q + 0.2)]
    )
    visitor.wait_for("scores-rotated", "`${plot.data[0].selectedpoints}` === '8'")
    expect(visitor.status).to_contain_text("1 row selected")
    visitor.settled().page.mouse.move(*visitor.pixel("outliers", t2, q), steps=3)
    expect(page.locator("#view-scores-rotated .hover-ring")).to_have_count(1)
    page.mouse.click(*visitor.pixel("outliers", t2, q))
    expect(page.locator("#inspected")).to_contain_text("District of Columbia")
    expect(page.locator("#inspected tbody")).to_contain_text(f"murder{CRIME['murder'][8]}")
    visitor.click("Exclude this row")
    visitor.wait_for("scores-rotated", "plot.layout.meta.rows === 50")
    visitor.click("Undo")
    visitor.wait_for("scores-rotated", "plot.layout.meta.rows === 51")


def test_a_cluster_is_set_apart_by_its_columns(visit):
    visitor = explore(visit, "iris", 150)
    visitor.page.get_by_label("Ellipses").select_option("both")
    expect(visitor.page.locator(".keys")).to_contain_text("95% for the mean")
    visitor.settled().lasso(
        "scores-rotated", [(-1.3, -2.9), (-1.3, 2.9), (-3.2, 2.9), (-3.2, -2.9)]
    )
    expect(visitor.page.locator("#contrast")).to_contain_text('"petal length": its mean is 1.464')


def test_resampling_fills_in_and_its_rule_reaches_the_methods(visit):
    visitor = explore(visit, "wine", 178)
    visitor.click("How many components")
    expect(visitor.page.locator("#how-many")).to_contain_text("resamples.")
    visitor.page.get_by_role("row", name="Parallel analysis").get_by_role(
        "button", name="Keep 3"
    ).click()
    expect(visitor.page.locator("#sentences p")).to_have_count(3)
    visitor.click("Varimax")
    visitor.page.get_by_label("Rotate by").click()
    expect(visitor.page.locator("#sentences")).to_contain_text("RC3")
    visitor.click("Export")
    expect(visitor.page.locator("#methods")).to_contain_text(
        "3 of 13 components, by parallel analysis"
    )


def test_a_cell_of_the_associations_shows_that_component(visit):
    visitor = explore(visit, "meat-spectra", 215)
    visitor.click("Other columns")
    visitor.click("protein and PC3")
    visitor.wait_for("scores-rotated", "plot.layout.yaxis.title.text.startsWith('PC3')")
    expect(visitor.page.locator(".keys")).to_contain_text("protein")


def test_three_components_and_the_matrix(visit):
    visitor = explore(visit, "wine", 178)
    visitor.click("3D")
    expect(visitor.page.locator("#scores-space canvas").first).to_be_visible()
    visitor.click("Matrix")
    expect(visitor.page.locator("#scores-matrix .point")).to_have_count(6 * 178)


def test_projecting_a_second_file(visit, write):
    visitor = explore(visit, "state-crime", 51)
    visitor.click("Project a second file")
    for table, outcome in [
        (CRIME.drop(columns="urban"), 'under "urban"'),
        (CRIME[:1], "1 row projected"),
    ]:
        with visitor.page.expect_file_chooser() as chooser:
            visitor.click("Choose a file")
        chooser.value.set_files(write(table.to_csv(index=False)))
        expect(visitor.page.locator("#new-rows")).to_contain_text(outcome)
    visitor.wait_for(
        "scores-rotated", "Math.abs(plot._fullData[1]?.x[0] - plot._fullData[0].x[0]) < 1e-12"
    )


def test_figures_are_saved_as_vectors_or_at_a_chosen_size(visit):
    visitor = explore(visit, "digits", 1797)
    visitor.page.get_by_label("Ellipses").select_option("data")
    visitor.click("Heat map")
    expect(visitor.page.locator("#caption-columns")).to_contain_text("top 30")
    visitor.settled()
    for graph, marks in [("#view-scores-rotated", 1797), ("#columns-figure", 150)]:
        svg = save_figure(visitor.page, graph, "Save SVG").decode()
        assert "<image" not in svg
        assert svg.count('class="point') >= marks
        assert 'width="480"' in svg[:300]
    png = save_figure(visitor.page, "#columns-figure", "Save PNG")
    assert struct.unpack(">I", png[16:20]) == (480 * 300 // 96,)


def test_every_kind_of_figure_can_be_saved_with_its_keys(visit):
    visitor = explore(visit, "meat-spectra", 215)
    page = visitor.page
    page.get_by_label("Biplot").select_option("rows")
    visitor.click("Outliers")
    visitor.click("How many components")
    expect(page.locator("#intervals-figure .main-svg").first).to_be_visible()
    visitor.settled()
    keys = {
        "#view-scores-rotated": [">fat<", "× weights"],
        "#columns-figure": [">PC2<"],
        "#retention-figure": ["Broken stick"],
        "#intervals-figure": ["95% interval"],
        "#view-outliers": ["Q limit"],
    }
    for graph, texts in keys.items():
        svg = save_figure(page, graph, "Save SVG").decode()
        assert [text for text in texts if text not in svg] == []


def test_the_archive_and_the_report(visit, write, browser):
    visitor = visit()
    names = [f"</script><script>alert({n})</script>" for n in range(51)]
    visitor.upload(
        write(
            CRIME.assign(state=names).rename(columns={"urban": "<i>u</i>"}).to_csv(index=False),
            "<b>.csv",
        )
    )
    visitor.wait_for_rows(51).click("Export")
    saved = {}
    for label in ("zip", "HTML"):
        with visitor.page.expect_download() as download:
            visitor.page.get_by_role("link", name=label).click()
        saved[label] = download.value.path().read_bytes()
    archive = zipfile.ZipFile(io.BytesIO(saved["zip"]))
    assert pd.read_csv(archive.open("scores.csv"))["state"].tolist() == names
    assert (
        pd.read_excel(archive.open("tables.xlsx"), "scores", engine="openpyxl")["state"].tolist()
        == names
    )

    report, events = browser.new_page(offline=True), []
    for event in ("dialog", "pageerror", "requestfailed"):
        report.on(event, lambda what: events.append(what))
    report.goto(write(saved["HTML"], "report.html").as_uri())
    expect(report.locator(".js-plotly-plot .main-svg:first-child")).to_have_count(4)
    expect(report.get_by_role("heading").first).to_have_text("PCA of <b>.csv")
    expect(report.get_by_role("cell", name="<i>u</i>")).to_be_visible()
    assert not events
    report.close()
