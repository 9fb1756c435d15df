"""Why eigenvectors, with all the columns: v is a list of weights, and is drawn as bars."""

from typing import Annotated, Any

import numpy as np
from dash import html
from pydantic import Field

from components.figures.base.formats import number, rough_percent
from components.figures.base.scene import Scene
from components.framework.edits import button, edit
from components.glossary import term
from components.widgets import bar_behind, breakable, component_name, table
from components.workspace import Workspace
from pca_core import messages
from pca_core.blocks import Floats
from pca_core.statistics.axis_ends import main_columns
from pca_core.statistics.experiments import times_covariance
from pca_server.state import State

MOST_LISTED, MOST_MULTIPLICATIONS = 12, 99
LINED_UP = 5e-4  # the part of Cv that lies across v, as a share of the part along it


@edit
def start_weights(
    workspace: Workspace, multiplied: Annotated[int, Field(ge=0, le=0)] | None
) -> State:
    """Let v be one column alone, or with None, PC1."""
    return workspace.with_lab(multiplied=multiplied)


@edit
def multiply_weights(workspace: Workspace) -> State:
    done = workspace.view.lab.multiplied
    return workspace.with_lab(
        multiplied=None if done is None else min(done + 1, MOST_MULTIPLICATIONS)
    )


def layout(workspace: Workspace, scene: Scene, switch: html.Div) -> html.Div:
    done, count = workspace.view.lab.multiplied, len(scene.result.columns)
    listed = main_columns(scene.projection.weights[:, 0], MOST_LISTED)
    v = _weights(scene, listed[0], done)
    image = times_covariance(scene.result, v)
    variance = float(v @ image)
    rows = [
        [
            breakable(scene.column_names[n]),
            bar_behind(messages.fixed(v[n]), v[n] / np.abs(v).max()),
            bar_behind(number(image[n], 3), image[n] / np.abs(image).max()),
            number(image[n] / v[n], 3) if abs(v[n]) > 1e-9 else "–",
        ]
        for n in listed
    ]
    is_eigenvector = np.linalg.norm(image - variance * v) < LINED_UP * variance
    share = rough_percent(variance / scene.result.centered.variances.sum())
    tools = [button("Start from one column", start_weights, "btn-primary", multiplied=0)]
    if done is not None:
        tools = [
            button("Multiply by C", multiply_weights, "btn-primary"),
            button("Start again", start_weights, "toggle", multiplied=0),
            button("Jump to PC1", start_weights, "toggle", multiplied=None),
        ]
    reason: list[Any] = [
        f"A blend of the {count:,} columns is a list of ",
        term("weights", "weight"),
        ", v. Multiplying by the ",
        term("covariance"),
        " matrix C gives a new list, Cv, in which columns that move together lend each other "
        "weight. Unless Cv has the same proportions as v, it is a blend with more variance.",
    ]
    beside = [
        switch,
        html.P(reason),
        html.P(_verdict(bool(is_eigenvector), done, variance), id="weights-verdict", role="status"),
        html.P(
            ["Variance of this blend: ", html.Output(f"{number(variance, 3)}, or {share}")],
            className="sum",
        ),
        html.Div(tools, className="tools"),
    ]
    cut = f"These are {len(listed)} of the {count:,} columns." if count > len(listed) else None
    head = ["Column", "Weights v", "Cv", "Cv ÷ v"]
    main = [table(head, rows, "numbers blends"), html.P(cut, className="aside")]
    parts = [html.Div(main, className="main"), html.Div(beside, className="beside")]
    return html.Div(parts, className="card experiment without-groups", id="eigenvector-weights")


def _weights(scene: Scene, first: int, multiplied: int | None) -> Floats:
    """Return PC1's weights; or the column `first` alone, multiplied by C so often, at length 1."""
    pc1 = scene.projection.weights[:, 0]
    if multiplied is None:
        return pc1
    v = np.where(np.arange(len(pc1)) == first, np.sign(pc1[first]), 0)
    if multiplied:
        v = times_covariance(scene.result, v, multiplied)
        v /= np.abs(v).max()
    return np.asarray(v / np.linalg.norm(v))


def _verdict(is_eigenvector: bool, multiplied: int | None, variance: float) -> list[Any]:
    if is_eigenvector:
        return [
            "These are the weights of ",
            component_name(0),
            ". No blend has more variance, so C cannot change their proportions. It multiplies "
            f"them all by one number, λ\xa0=\xa0{number(variance, 3)}, and that makes v an ",
            term("eigenvector"),
            ".",
        ]
    state = "Here v is one column alone, but Cv has others too"
    if multiplied:
        state = f"After {messages.count(multiplied, 'multiplication')} the ratios Cv ÷ v differ"
    return [f"{state}, so v is no eigenvector yet. Multiply to make Cv the next v."]
