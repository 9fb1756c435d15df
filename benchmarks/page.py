"""Each control of the page, from the click to the repaint. No other app has these to compare."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.request import urlopen

from playwright.sync_api import Page

from benchmarks.browsing import DRAWN, SETTLED, chromium, repaint, upload, visiting
from benchmarks.functions import write_forms
from benchmarks.measuring import Row, Shape, seconds
from benchmarks.servers import EIGENLENS, serving
from components.panels.data.columns import PAGE_SIZE
from pca_core import analyze, read_table

# A button's name; or a menu's label and the choice. Each starts where the one before ended.
TOUR: dict[str, list[str | tuple[str, str]]] = {
    "Steps": [
        *("Center only", "Standardize", "Flip PC1", "Show the math", "Hide the math", "PC3"),
        *(("Colour by", "m3"), ("Colour by", "group")),
    ],
    "Explore": [
        *("Explore", ("Ellipses", "Both"), ("Biplot", "Weights"), "3D", "Matrix", "Plane"),
        *("Outliers", "Other columns", "Varimax", "How many components"),
    ],
    "Lab": ["Lab", "Reveal", "Move the data", "Units and", "Rebuild", "arithmetic", "Three dim"],
    "Data": ["Data", "Next rows", "Last rows", "Next columns"],
    "Export": ["Export"],
    "Back": ["Steps"],
}
DOWNLOADS = ["scores.csv", "tables.xlsx", "analysis.zip", "report.html", "analysis.eigenlens"]
FRAME_RATE = """new Promise(done => {
    let frames = 0;
    const start = performance.now(), count = () => performance.now() - start < 1500
        ? (frames++, requestAnimationFrame(count)) : done(frames / 1.5);
    count();
})"""


def each_control(shape: Shape, folder: Path) -> Iterator[Row]:
    forms = write_forms(shape, folder)
    with (
        serving(EIGENLENS) as server,
        chromium() as browser,
        visiting(browser, server.address) as page,
    ):
        for form in ("xlsx", "Parquet", "messy CSV"):
            used = len(analyze(read_table(forms[form])).rows)
            yield Row(f"{form} to plots", upload(page, forms[form], used))
            if form == "messy CSV":
                page.get_by_text("More", exact=True).click()
                filling = partial(_use, page, ("Missing values", "Fill by iterative PCA"))
                yield Row("Fill by iterative PCA", repaint(page, filling))
            page.goto(server.address)
            page.wait_for_function(DRAWN, arg=50)
        yield Row("clean CSV to plots", upload(page, forms["clean CSV"], shape.rows))
        query = page.url.removeprefix(server.address)
        page.wait_for_selector(SETTLED)
        for tab, controls in TOUR.items():
            for control in controls:
                if control == "Next columns" and shape.columns < PAGE_SIZE:
                    continue
                name = control if isinstance(control, str) else " ".join(control)
                yield Row(f"{tab}: {name}", repaint(page, partial(_use, page, control)))
        page.get_by_role("button", name="Play").click()
        page.locator("button[data-stage=rebuilt]").click()
        yield Row("Play", page.evaluate(FRAME_RATE), unit="frames/s")
        for name in DOWNLOADS:
            yield Row(name, seconds(partial(_download, f"{server.address}export/{name}{query}")))


def _use(page: Page, control: str | tuple[str, str]) -> None:
    if isinstance(control, str):
        named = page.get_by_role("button", name=control)
        named.or_(page.get_by_title(control, exact=True)).first.dispatch_event("click")
    else:
        page.get_by_role("combobox", name=control[0]).select_option(label=control[1])


def _download(address: str) -> None:
    with urlopen(address) as answer:
        while answer.read(1 << 20):
            pass
