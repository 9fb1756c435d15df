"""A new section, view or experiment needs only an entry in its panel's table."""

from dataclasses import replace

import plotly.graph_objects as go
import pytest

from components.figures.base.plain import to_json
from components.figures.base.screen import Screen
from components.panels import explore, lab
from components.panels.frame.header import open_tab
from components.panels.frame.presenter import advance
from components.panels.steps import views
from components.shell import contents
from components.widgets import graph
from components.workspace import Workspace
from pca_server.sharing.links import write_link
from pca_server.state import Explore, Place


def histogram(scene):
    return go.Figure(go.Histogram(x=scene.result.scores(1)["PC1"]))


def histogram_graph(workspace, scene):
    return graph("histogram-figure", "The scores on PC1", histogram(scene), scene.screen)


@pytest.fixture
def page(backend):
    """A function that puts a State through a link, and returns the page's content as JSON."""
    return lambda state: to_json(contents(Workspace.at(write_link(state, backend), backend)))


def test_a_new_section_unfolds(monkeypatch, example, after, page):
    entry = ("Spread along PC1", lambda *both: [histogram_graph(*both)])
    monkeypatch.setitem(explore.SECTIONS, "histogram", entry)
    workspace = after(example("iris"), open_tab, "explore")

    folded = page(workspace.state)
    assert "Spread along PC1" in folded
    assert "histogram-figure" not in folded

    unfolded = page(explore.toggle_section(workspace, "histogram"))
    assert '"type":"histogram"' in unfolded
    assert '"aria-label":"The scores on PC1' in unfolded


def test_a_new_view_is_drawn_enlarged_and_presented(monkeypatch, example, after, page):
    view = views.StepView("Spread along PC1", histogram, lambda scene: "One bar for each bin.")
    monkeypatch.setitem(views.STEPS, "histogram", view)
    workspace = example("iris")

    assert '"id":"step-histogram"' in page(workspace.state)

    last = after(workspace, advance, -1)
    assert last.view.enlarged == "histogram"
    enlarged = page(last.with_view(math=("histogram",)))
    assert '"id":"step-large-histogram"' in enlarged
    assert "toggle_math" not in enlarged


def test_a_new_experiment_has_a_plain_link(monkeypatch, backend, after, page):
    monkeypatch.setitem(lab.EXPERIMENTS, "histogram", ("Spread along PC1", histogram_graph))
    last = after(Workspace.at("?example=iris&tab=lab", backend), advance, -1)
    assert write_link(last.state, backend) == "?example=iris&tab=lab&experiment=histogram"
    assert '"type":"histogram"' in page(last.state)


def test_a_plotly_figure_takes_the_theme_and_is_left_unchanged():
    figure, screen = go.Figure(go.Bar(y=[1, 2]), {"plot_bgcolor": "red"}), Screen(dark=True)
    before = figure.to_json()
    layout = graph("bars", "Two bars", figure, screen).children.figure["layout"]
    assert layout["template"]["layout"]["paper_bgcolor"] == screen.theme.paper
    assert layout["plot_bgcolor"] == "red"
    assert figure.to_json() == before


def test_an_unknown_experiment_is_named_beside_the_menu(backend, page):
    workspace = Workspace.at("?tab=lab&experiment=mo", backend)
    assert "There is no experiment" in page(workspace.state)
    assert "Move the data" in page(workspace.state)
    assert advance(workspace, 1).experiment == "line"


@pytest.mark.parametrize("play", [None, "all"])
def test_an_unknown_enlarged_view_is_named_beside_the_way_back(example, backend, page, play):
    state = example("iris").with_view(enlarged="gone", play=play)
    assert "There is no view" in page(state)
    assert "bi-grid" in page(state)
    assert advance(Workspace(state, backend), 1).view.enlarged is None


def test_unknown_sections_and_math_are_ignored(example, page):
    workspace = example("iris")
    assert page(workspace.with_view(math=("gone",))) == page(workspace.state)

    state = workspace.with_view(explore=Explore(sections=("gone",), alone="gone"))
    assert '"id":"rows-card"' in page(replace(state, tab="explore", place=Place("units")))
