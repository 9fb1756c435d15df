"""Use either app in Chromium, and time what a person would wait for."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, Request, sync_playwright

DRAWN = """rows => ['raw', 'centered', 'rotated'].every(view => {
    const meta = document.querySelector(`#view-${view} .js-plotly-plot`)?._fullLayout?.meta;
    return meta?.rows > 0 && (rows === null || meta.rows === rows);
})"""
HIGHLIGHTED = """() => document.querySelector('#view-raw .js-plotly-plot')
    .data.some(trace => trace.selectedpoints?.length > 0)"""
SETTLED = "html[data-settled]"
PAUSE_MS = 500  # where both apps are timed, since the baseline does not say when it has settled
PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
# From the next click or change, to the frame after the last thing that follows from it.
WATCH = """() => { window.repainted = new Promise(done => {
    let start, last, timer;
    const finish = () => !document.querySelector('html[data-settled]')
        ? timer = setTimeout(finish, 100)
        : (observer.disconnect(), done((last - start) / 1000));
    const changed = () => {
        clearTimeout(timer);
        timer = setTimeout(finish, 600);
        requestAnimationFrame(() => setTimeout(() => last = performance.now()));
    };
    const observer = new MutationObserver(changes => start
        && changes.some(({ target }) => !target.closest?.('[data-live] *')) && changed());
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    const begin = () => (start ??= performance.now(), changed());
    for (const type of ['click', 'change'])
        addEventListener(type, begin, { once: true, capture: true });
}) }"""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--enable-unsafe-swiftshader"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@contextmanager
def visiting(
    browser: Browser, address: str, on_request: Callable[[Request], None] | None = None
) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.set_default_timeout(180_000)
        if on_request:
            page.on("request", on_request)
        page.goto(address)
        page.wait_for_function(DRAWN, arg=None)
        page.wait_for_timeout(PAUSE_MS)
        yield page


def upload(page: Page, path: Path, rows: int) -> float:
    chooser = page.locator("input[type=file]").first
    return _until(page, lambda: chooser.set_input_files(path), DRAWN, rows)


def lasso(page: Page) -> float:
    page.wait_for_timeout(PAUSE_MS)
    box = page.locator("#view-rotated .nsewdrag").first.bounding_box()
    assert box
    for corner, (x, y) in enumerate([(0.05, 0.15), (0.65, 0.15), (0.65, 0.9)]):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=2)
        if corner == 0:
            page.mouse.down()
    page.wait_for_timeout(500)  # plotly throttles what it does during a drag
    return _until(page, page.mouse.up, HIGHLIGHTED)


def repaint(page: Page, action: Callable[[], object]) -> float:
    """Return seconds from an action's click to the last repaint it causes, in Eigenlens only."""
    page.evaluate(WATCH)
    action()
    taken = float(page.evaluate("window.repainted"))
    if page.locator("#message").count():
        raise RuntimeError(page.locator("#message").inner_text())
    return taken


def _until(
    page: Page, action: Callable[[], object], condition: str, argument: object = None
) -> float:
    start = time.perf_counter()
    action()
    page.wait_for_function(condition, arg=argument)
    page.evaluate(PAINTED)
    return time.perf_counter() - start
