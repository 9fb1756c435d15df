"""What assets/lib reads from plotly.js and dcc.Graph, though neither documents it.

After an upgrade, a failure here names the module to mend.
"""

import pytest


@pytest.fixture
def visitor(visit):
    return visit().wait_for_rows(50)


def test_axes_say_where_they_are_on_the_screen(visitor):
    """For links.mjs and painted_points.mjs."""
    x, y = visitor.read("raw", "[plot._fullData[0].x[0], plot._fullData[0].y[0]]")
    across, down, width, height = visitor.read(
        "raw",
        f"""(({{ xaxis, yaxis }}, corner) => [
            corner.x + xaxis._offset + xaxis.d2p({x}), corner.y + yaxis._offset + yaxis.d2p({y}),
            xaxis._length, yaxis._length,
        ])(plot._fullLayout, plot.getBoundingClientRect())""",
    )
    frame = visitor.page.locator("#view-raw .nsewdrag").bounding_box()
    assert (across, down) == pytest.approx(visitor.pixel("raw", x, y), abs=1)
    assert (width, height) == pytest.approx((frame["width"], frame["height"]), abs=1)


def test_a_drawn_trace_knows_its_data(visitor):
    """For painted_points.mjs, which hides the traces that it paints."""
    trace = "plot.querySelector('.main-svg .scatterlayer .trace').__data__[0].trace"
    assert visitor.read("raw", f"[{trace}.meta, {trace}.index]") == ["rows", 0]


def test_the_camera_is_found_by_its_title(visitor):
    """For downloads.mjs."""
    assert visitor.page.locator("#view-raw .modebar-btn[data-title^=Download]").count() == 1


def test_a_graph_says_while_it_is_being_drawn(visitor):
    """For settling.mjs."""
    visitor.page.evaluate(
        """new MutationObserver(() => {
            window.wasPending ||= Boolean(document.querySelector(".dash-graph--pending"));
        }).observe(document.body, { subtree: true, attributeFilter: ["class"] })"""
    )
    visitor.page.get_by_label("Dataset").select_option("iris")
    visitor.wait_for_rows(150)
    assert visitor.page.evaluate("window.wasPending")
