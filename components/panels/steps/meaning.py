"""What the plotted components mean for this table: their ends in words, and their main columns."""

from dataclasses import replace
from typing import Any

import numpy as np
from dash import html

from components.figures.base.scene import Scene
from components.framework.edits import button, edit
from components.glossary import term
from components.widgets import breakable, component_name
from components.workspace import Workspace
from pca_core import messages
from pca_core.statistics.axis_ends import Ends, axis_ends
from pca_core.statistics.descriptions import is_curve
from pca_server.state import State

MOST_BARS, IN_FULL_LIST = 4, 30
ARROWS = [("←", "→"), ("↓", "↑")]  # for the component across, and the one up


@edit
def ask_why_eigenvectors(workspace: Workspace) -> State:
    state = workspace.with_lab(all_columns=len(workspace.analysis.active) > 2, multiplied=None)
    return replace(state, tab="lab", experiment="eigenvector")


@edit
def list_weights(workspace: Workspace) -> State:
    return workspace.with_view(enlarged="rotated", math=())


def ends_of(workspace: Workspace, component: int) -> Ends:
    result = workspace.analysis.result
    along_curve = workspace.remember("is curve", lambda: is_curve(result))
    weights = workspace.projection.weights[:, component]
    return axis_ends(result.columns.tolist(), weights, along_curve)


def card(workspace: Workspace, scene: Scene) -> html.Section:
    count = len(scene.result.columns)
    heading = [
        html.H2(["What the ", term("components", "component"), " mean"]),
        button(f"{MOST_BARS} of {count:,} weights: see more", list_weights)
        if count > MOST_BARS
        else None,
        button("Why eigenvectors?", ask_why_eigenvectors),
    ]
    parts = [html.Div(heading, className="view-heading"), components(workspace, scene)]
    return html.Section(
        parts, id="meanings", className="card" if workspace.is_example else "card own"
    )


def components(workspace: Workspace, scene: Scene, most_bars: int = MOST_BARS) -> html.Div:
    """Return, for each plotted component, the words for its two ends above its signed bars."""
    parts = []
    for component, (down, up) in zip(scene.projection.shown, ARROWS, strict=False):
        low, high = ends_of(workspace, component)
        ends = [
            html.Span(breakable(f"{down}\xa0{low}")),
            component_name(component),
            html.Span(breakable(f"{high}\xa0{up}")),
        ]
        bars = html.Div(
            _bars(scene, component, most_bars),
            className="weights",
            tabIndex=0 if most_bars > MOST_BARS else None,
        )
        parts.append(html.Div([html.Div(ends, className="ends"), bars]))
    return html.Div(parts, className="meanings")


def _bars(scene: Scene, component: int, most: int) -> html.Table:
    """Return the largest weights as bars from a middle line, with each name on the empty side."""
    weights = scene.projection.weights[:, component]
    listed, rows = np.argsort(-np.abs(weights).round(9), kind="stable")[:most], []
    names = (
        messages.shorten_apart(scene.result.columns.tolist(), 21)
        if most == MOST_BARS
        else scene.column_names
    )
    for n in listed:
        length = {"--length": f"{abs(weights[n] / weights[listed[0]]):.3f}"}
        bar: list[Any] = [html.I(style=length), messages.fixed(weights[n], sign="+")]
        cells: list[Any] = [html.Th(breakable(names[n]), scope="row"), html.Td(bar)]
        rows.append(html.Tr(cells, className="negative" if weights[n] < 0 else None))
    colour = {"--tint": f"var(--pc-{component + 1}, var(--muted))"}
    which = (
        f"The {len(listed)} largest of {len(weights):,}" if len(listed) < len(weights) else "The"
    )
    title = f"{which} weights of PC{component + 1}"
    return html.Table(html.Tbody(rows), className="signed-bars", style=colour, title=title)
