"""Variance and covariance, in pictures."""

from typing import Any, Literal

from dash import html

from components.figures.base.formats import number
from components.figures.base.scene import Scene
from components.figures.raw import titles
from components.figures.spread import MOST_ROWS, spread_figure
from components.framework.edits import edit
from components.panels.frame.sidebar import pair_fields
from components.widgets import graph, segmented
from components.workspace import Workspace
from pca_server.state import State

KINDS = {"variance": "Variance", "covariance": "Covariance"}


@edit
def choose_spread(workspace: Workspace, value: Literal["variance", "covariance"]) -> State:
    return workspace.with_lab(spread=value)


def layout(workspace: Workspace, scene: Scene) -> html.Div:
    kind, rows = workspace.view.lab.spread, len(scene.result.rows)
    centered = scene.result.centered
    pair = scene.projection.pair
    covariance = (
        scene.projection.covariance("centered")
        * centered.divisor[pair]
        * centered.divisor[pair, None]
    )
    x, y = titles(scene)
    if kind == "variance":
        words = f"Each line is one row's distance from the mean of {y}. Square them and average:"
        value = covariance[1, 1]
    else:
        words = (
            f"Each rectangle is a row's distance in {x} times its distance in {y}. Blue ones "
            "count as plus, and orange ones as minus. Average their areas:"
        )
        value = covariance[0, 1] if abs(covariance[0, 1]) > 1e-12 * centered.sd[pair].prod() else 0
    sample = f" Only {MOST_ROWS} of the {rows:,} rows are drawn." if rows > MOST_ROWS else ""
    beside: list[Any] = [
        html.Div(segmented(choose_spread, KINDS, kind), className="extra"),
        html.P(words),
        html.P(
            [f"{KINDS[kind]} = ", html.Output(number(value, 3), id="spread-value")], className="sum"
        ),
        html.P(f"The average divides by n − 1.{sample}", className="aside"),
        html.Div(pair_fields(workspace), className="pair-fields extra"),
    ]
    plot = graph("spread-figure", f"The rows, and their {kind}", spread_figure(scene), scene.screen)
    parts = [html.Div(plot, className="main"), html.Div(beside, className="beside")]
    return html.Div(parts, className="card experiment without-groups", id="spread")
