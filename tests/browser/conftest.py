import shutil
from functools import partial

import pytest
from playwright.sync_api import expect, sync_playwright

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1440, "height": 900}}
expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def address(tmp_path_factory, serve):
    """Two gunicorn workers, so that no test can rely on one process's memory."""
    with serve(tmp_path_factory.mktemp("data"), workers=2, max_upload_mb=5) as server:
        yield server.address


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--enable-unsafe-swiftshader"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def visit(browser, address):
    """Open the page as a new visitor. A console error or a request elsewhere fails the test."""
    faults, contexts = [], []

    def note_error(message):
        refused_upload = "/api/" in message.location["url"] and "status of 4" in message.text
        if message.type == "error" and not refused_upload:
            faults.append(message.text)

    def note_request(at, request):
        if not request.url.startswith((at, "data:", "blob:")):
            faults.append(request.url)

    def visit(query="", phone=False, at=address, **options):
        contexts.append(browser.new_context(**(PHONE if phone else DESKTOP) | options))
        page = contexts[-1].new_page()
        page.on("console", note_error)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", partial(note_request, at))
        page.goto(query if query.startswith("http") else at + query)
        return Visitor(page)

    visit.faults = faults
    yield visit
    for context in contexts:
        context.close()
    assert not faults


class Visitor:
    SCATTERS = ("raw", "centered", "rotated")

    def __init__(self, page):
        self.page = page
        self.status = page.locator("#status")

    def wait_for(self, view, condition):
        """`condition` is JavaScript about `plot`."""
        self.page.wait_for_function(
            f"() => {{ {self._find(view)} return plot?._fullLayout && ({condition}) }}"
        )

    def wait_for_rows(self, rows):
        for view in (*self.SCATTERS, "scree"):
            self.wait_for(view, f"plot.layout.meta?.rows === {rows}")
        return self.settled()

    def settled(self):
        """Wait until the page says that nothing is being asked or drawn."""
        self.page.locator("html[data-settled]").wait_for()
        return self

    def go_to(self, query):
        """Open another link as Back would, which is quicker than loading the page again."""
        self.page.evaluate(
            "link => { history.pushState(null, '', link); dispatchEvent(new Event('popstate')) }",
            query,
        )
        return self.settled()

    def read(self, view, expression):
        return self.page.evaluate(f"() => {{ {self._find(view)} return {expression} }}")

    def tips(self, view):
        annotations = self.read(view, "plot.layout.annotations")
        return [(a["x"], a["y"]) for a in annotations if a.get("name", "").startswith("PC")]

    def selected(self, view):
        return self.read(view, "plot.data.map(trace => trace.selectedpoints ?? null)")

    def pixel(self, view, x, y):
        """Where a point of the data is on the screen."""
        box = self.page.locator(f"#view-{view} .nsewdrag").bounding_box()
        (left, right), (bottom, top) = self.read(
            view, "[plot._fullLayout.xaxis.range, plot._fullLayout.yaxis.range]"
        )
        return (
            box["x"] + box["width"] * (x - left) / (right - left),
            box["y"] + box["height"] * (top - y) / (top - bottom),
        )

    def on_canvas(self, x, y):
        """The same, on the canvas of Play or an experiment."""
        self.page.wait_for_function("document.querySelector('canvas')?.stage?.units")
        box = self.page.locator("canvas").first.bounding_box()
        left, top = self.page.evaluate(
            "p => document.querySelector('canvas').stage.toPixel(p)", [x, y]
        )
        return box["x"] + left, box["y"] + top

    def lasso(self, view, corners):
        self.drag([self.pixel(view, *corner) for corner in corners])

    def drag(self, pixels):
        first, *others = pixels
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for pixel in others:
            self.page.mouse.move(*pixel, steps=3)
        self.page.mouse.up()

    def swipe(self, pixels):
        touch = self.page.context.new_cdp_session(self.page)
        for step, (x, y) in enumerate(pixels):
            event = {
                "type": "touchMove" if step else "touchStart",
                "touchPoints": [{"x": x, "y": y}],
            }
            touch.send("Input.dispatchTouchEvent", event)
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def click(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def type(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)
        self.page.keyboard.press("Enter")

    def share(self):
        """Open the dialog, and give its link."""
        self.click("Share")
        return self.page.get_by_role("textbox", name="Link", exact=True).input_value()

    def upload(self, path):
        expect(self.page.get_by_label("Dataset")).to_be_visible()
        self.page.locator("input[type=file]").first.set_input_files(path)

    @staticmethod
    def _find(view):
        return f"const plot = document.querySelector('#view-{view} .js-plotly-plot');"
