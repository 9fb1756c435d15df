"""Three dimensions: a cloud to turn. `assets/lib/lab/space.mjs` does the turning."""

from typing import Annotated

import numpy as np
from dash import html
from pydantic import Field

from components.figures.base.canvas import cloud
from components.figures.base.formats import number, percent
from components.figures.base.scene import Scene
from components.framework.edits import edit
from components.panels.frame.sidebar import column_field
from components.widgets import canvas, component_name, live, table
from components.workspace import Workspace
from pca_core import DataError, fit, messages
from pca_core.blocks import Floats
from pca_core.pca.result import SCALE_WORDS
from pca_core.ranges import read_ranges
from pca_core.roles.columns import columns_with_role
from pca_server.state import State


@edit
def choose_dimension(
    workspace: Workspace, axis: Annotated[int, Field(ge=0, le=2)], value: str
) -> State:
    found, triple = read_ranges(value, workspace.table.names), _triple(workspace)
    if len(found) != 1 or found[0] not in _usable(workspace):
        raise DataError(f"{messages.quoted(value)} is not a complete column of numbers.")
    swapped = [triple[axis] if column == found[0] else column for column in triple]
    swapped[axis] = found[0]
    return workspace.with_lab(triple=tuple(swapped))


def layout(workspace: Workspace, scene: Scene) -> html.Div:
    triple = _triple(workspace)
    triple_fit = fit(
        np.column_stack([_values(workspace, column) for column in triple]), workspace.recipe.scale
    )
    eigenvalues, weights = triple_fit.components
    # A flat cloud has fewer components, but looking down on it still takes three axes.
    axes = np.hstack([weights, np.linalg.svd(weights).U[:, triple_fit.rank :]])
    axes[:, 2] *= np.sign(np.linalg.det(axes))
    spec = {
        "cloud": cloud(scene),
        "points": triple_fit.centered.take(scene.drawn),
        "tips": (weights * np.sqrt(eigenvalues)).T,
        "axes": axes.T,
        "covariance": triple_fit.centered.covariance(np.arange(3)),
        "titles": messages.shorten_apart((workspace.table.names[n] for n in triple), 24),
    }
    rows = [
        [component_name(n), number(np.sqrt(value), 3), percent(triple_fit.shares[n])]
        for n, value in enumerate(eigenvalues)
    ]
    views = {"down": "Look straight down", "edge": "Edge on", "start": "Start again"}
    usable = _usable(workspace)
    beside = [
        html.P(
            "Drag the cloud to turn it, or use the arrow keys. Can you find the view in which it "
            "is most spread out?"
        ),
        html.Div(
            [
                html.Button(
                    label,
                    id=f"space-{name}",
                    className=f"btn btn-sm {'btn-primary' if name == 'down' else 'toggle'}",
                )
                for name, label in views.items()
            ],
            className="tools",
        ),
        html.P(
            [
                "This view shows ",
                html.Output(id="space-seen"),
                " of the variance. The shaded plane of PC1 and PC2 shows the most, "
                f"{percent(triple_fit.shares[:2].sum())}.",
            ]
        ),
        table(["", "√λ", "Share"], rows, "numbers"),
        *(
            column_field(workspace, name, choose_dimension, triple[axis], usable, axis=axis)
            for axis, name in enumerate("xyz")
        ),
        html.P(
            f"This is the three columns' own PCA, {SCALE_WORDS[triple_fit.scale]}.",
            className="aside",
        ),
    ]
    parts = [
        html.Div(canvas("The points in three dimensions", takes_keys=True), className="main"),
        html.Div(beside, className="beside"),
    ]
    return live("space", spec, parts, scene.screen, "card experiment")


def _usable(workspace: Workspace) -> list[int]:
    """The columns on offer: the active ones, and complete supplementary ones if needed."""
    active: list[int] = workspace.analysis.active.tolist()
    spare = columns_with_role(workspace.columns, "supplementary")[:100] if len(active) < 3 else []
    return active + [n for n in spare if np.isfinite(_values(workspace, n)).all()]


def _triple(workspace: Workspace) -> list[int]:
    """The table's columns for x, y and z: those chosen, filled up from the usable ones."""
    usable = _usable(workspace)
    if len(usable) < 3:
        raise DataError(
            "Three dimensions need three columns of numbers. Tick another, or open Iris."
        )
    pair = workspace.analysis.active[workspace.projection.pair].tolist()
    wanted = [
        column for column in (*workspace.view.lab.triple, *pair, *usable[:3]) if column in usable
    ]
    return list(dict.fromkeys(wanted))[:3]


def _values(workspace: Workspace, column: int) -> Floats:
    analysis = workspace.analysis
    if column in analysis.active:
        return analysis.result.centered.values[:, int(np.searchsorted(analysis.active, column))]
    return analysis.of_fitted(workspace.table.values[:, column])
