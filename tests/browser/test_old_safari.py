"""The page must work in Safari 15.4. Here Chromium does without what that browser lacks."""

import json
import re

import pytest
from playwright.sync_api import expect

from components.assets_folder import ASSETS
from components.panels.lab import EXPERIMENTS

# Each pattern, with an example that it must find and the first Safari that understands it.
NEWER_QUERIES = {
    r"(@media |matchMedia\()[^{)]*(\) and [^{)]*)*[<>]": ("@media (width < 9px)", 16.4)
}
NEWER_STYLES = NEWER_QUERIES | {
    r"color-mix\(": ("color: color-mix(in srgb, red, blue)", 16.2),
    r"\b(rgb|hsl|oklch)\(from ": ("color: rgb(from red r g b)", 18),
    r"light-dark\(": ("color: light-dark(red, blue)", 17.5),
    r"&": ("a { &:hover { color: red } }", 16.5),
    r"@(property|scope|starting-style)": ("@scope (a) {}", 16.4),
    r"\d(cq[whib]|r?lh)\b": ("width: 5cqw", 16),
    r"text-wrap|field-sizing|anchor-name": ("text-wrap: balance", 17.4),
    r"text-decoration: [\w-]+ ": ("text-decoration: underline dotted", 26.2),
}
NEWER_SYNTAX = {
    r"\(\?<[=!]": ("/(?<!a)b/", 16.4),
    r"\bstatic\s*\{": ("class A { static {} }", 16.4),
}

REMOVE_BUILT_INS = """({ globals, properties }) => {
    const owners = [
        Array, Map, Set, Uint8Array, CanvasRenderingContext2D, Document, Element, HTMLElement,
        HTMLDialogElement, HTMLInputElement,
    ].map(({ prototype }) => prototype);
    for (const { object, property } of properties) {
        for (const owner of object ? [window[object]] : owners) delete owner[property];
    }
    // The linter cannot tell an iterator's map and filter from an array's.
    const helpers = Iterator.prototype;
    for (const name of Object.getOwnPropertyNames(helpers)) delete helpers[name];
    for (const name of globals) delete window[name];
}"""
PAINTED_PIXELS = """(canvas) => canvas.getContext("2d")
    .getImageData(0, 0, canvas.width, canvas.height).data
    .filter((value, n) => value && n % 4 === 3).length"""
BOXES = """() => [...document.querySelectorAll("#tab :is(.card, .view-body, .ends, .weights)")]
    .map((part) => part.getBoundingClientRect())
    .map(({ x, y, width, height }) => [x, y + scrollY, width, height].map(Math.round))"""


@pytest.fixture
def visit_as_old_safari(visit, pytestconfig):
    """Open the page without container queries, subgrid, and the built-ins that the linter bans."""
    settings = (pytestconfig.rootpath / ".oxlintrc.json").read_text("utf-8")
    rules = json.loads(re.sub(r"//.*", "", settings))["rules"]
    banned = {kind: rules[f"no-restricted-{kind}"][1:] for kind in ("globals", "properties")}

    def misspell_newer_styles(route):
        sheet = re.sub(r"@container|container-type|subgrid", r"\g<0>-unknown", route.fetch().text())
        route.fulfill(body=sheet, content_type="text/css")

    def visit_as_old_safari(query, **options):
        visitor = visit(query, **options).settled()
        visitor.page.add_init_script(f"({REMOVE_BUILT_INS})({json.dumps(banned)})")
        visitor.page.route("**/page.css", misspell_newer_styles)
        visitor.page.reload()
        assert visitor.page.evaluate("typeof OffscreenCanvas") == "undefined"
        expect(visitor.settled().page.locator("#tab")).to_have_css("container-type", "normal")
        return visitor

    return visit_as_old_safari


def test_points_are_painted_and_the_page_works(visit_as_old_safari):
    visitor = visit_as_old_safari("?example=penguins")
    page = visitor.page
    assert page.locator("#view-raw .painted").evaluate(PAINTED_PIXELS) > 2000
    page.locator("#view-rotated").scroll_into_view_if_needed()
    visitor.lasso("rotated", [(0, -1.5), (0, 1.5), (2, 1.5), (2, -1.5)])
    expect(visitor.status).to_contain_text("rows selected")
    for is_open in ("false", "true"):
        page.locator("#open-controls").click()
        expect(page.locator("#open-controls")).to_have_attribute("aria-expanded", is_open)
    visitor.click("Show the math")
    expect(page.locator(".typeset svg").first).to_be_visible()
    visitor.settled().click("Play")
    expect(page.locator("#play-matrix output").first).to_contain_text(re.compile(r"\d"))
    # A script error on any of these fails the test.
    visitor.go_to("?example=penguins&tab=explore")
    for name in EXPERIMENTS:
        visitor.go_to(f"?example=penguins&tab=lab&experiment={name}")


def test_no_library_has_newer_syntax(visit):
    visitor = visit().settled()
    visitor.click("Show the math")
    expect(visitor.page.locator(".typeset svg").first).to_be_visible()
    loaded = visitor.page.evaluate("performance.getEntriesByType('resource').map((r) => r.name)")
    scripts = {url: visitor.page.request.get(url).text() for url in loaded if url.endswith(".js")}
    assert any("mathjax" in url for url in scripts)
    assert not [url for url, text in scripts.items() if re.search("|".join(NEWER_SYNTAX), text)]


def test_a_phone_has_the_same_layout(visit, visit_as_old_safari, write):
    layouts = []
    for open_page in (visit, visit_as_old_safari):
        visitor = open_page("?example=wine", phone=True).settled()
        visitor.upload(write("a,b,c\n1.5,2.5,3.1\n2.5,1.1,0.4\n4.5,7.2,2.2\n3.5,0.2,9.9\n"))
        before = visitor.wait_for_rows(4).page.evaluate(BOXES)
        visitor.click("Show the math")
        expect(visitor.page.locator(".typeset svg").first).to_be_visible()
        visitor.settled().page.evaluate("scrollTo(0, 500)")  # the plot sticks to the top
        layouts.append([before, visitor.page.evaluate(BOXES)])
    assert layouts[0] == layouts[1]


@pytest.mark.parametrize(
    ("paths", "newer"),
    [
        (["assets/**/*.css", "components/**/*.html"], NEWER_STYLES),
        (["assets/**/*.mjs", "components/**/*.html"], NEWER_SYNTAX | NEWER_QUERIES),
    ],
    ids=["styles", "scripts"],
)
def test_our_files_use_nothing_newer(paths, newer):
    files, faults = [file for path in paths for file in ASSETS.parent.glob(path)], []
    assert files
    for pattern, (example, version) in newer.items():
        assert re.search(pattern, example)
        for file in files:
            if found := re.search(pattern, file.read_text("utf-8")):
                faults.append(f"{file.name}: {found[0]} needs Safari {version}")
    assert not faults, "\n".join(faults)
