"""Choosing the one row that an experiment looks at: by a click, by its number, or by stepping."""

import numpy as np
from dash import html

from components.figures.base.marks import ring
from components.figures.base.scene import Scene
from components.figures.rotated import lone_rotated_figure
from components.framework.edits import calls, edit, whole_number
from components.widgets import aria, graph, icon, text_input
from components.workspace import Workspace
from pca_core import DataError, messages
from pca_core.analysis import gaps_in_row, why_dropped
from pca_core.blocks import Mask
from pca_core.roles.columns import columns_with_role
from pca_server.state import State


@edit
def choose_row(workspace: Workspace, value: str) -> State:
    row = whole_number(value, least=1) - 1
    if row >= len(workspace.table):
        raise DataError(f"The table has only {len(workspace.table):,} rows.")
    if row not in workspace.analysis.rows:
        raise DataError(
            f"Row {row + 1:,} is not in the PCA: {why_dropped(workspace.analysis, row)}."
        )
    return workspace.with_lab(row=row)


@edit
def step_row(workspace: Workspace, by: int) -> State:
    rows = workspace.analysis.rows
    return workspace.with_lab(row=int(rows[(chosen_row(workspace) + by) % len(rows)]))


def chosen_row(workspace: Workspace) -> int:
    """The position, among the fitted rows, of the row that the experiment looks at."""
    rows = workspace.analysis.rows
    return min(int(np.searchsorted(rows, workspace.view.lab.row or 0)), len(rows) - 1)


def filled_cells(workspace: Workspace) -> Mask:
    """Mark the fitted columns in which the chosen row had a gap, and now has an estimate."""
    analysis = workspace.analysis
    gaps = gaps_in_row(analysis, analysis.rows[chosen_row(workspace)])
    return np.asarray(np.any(list(gaps.values()), axis=0))


def row_chooser(workspace: Workspace) -> html.Div:
    """A field for the row's number, buttons to step through the rows, and the row's label."""
    row = workspace.analysis.rows[chosen_row(workspace)]
    naming = [*columns_with_role(workspace.columns, "label")[:1], workspace.colouring.column]
    names = [
        messages.shorten(
            f"{workspace.table.names[n]}: {workspace.table.cells(n, np.array([row]))[0]}"
        )
        for n in dict.fromkeys(naming)
        if n is not None
    ]
    steps = [
        html.Button(
            icon(glyph), className="btn btn-sm toggle", **calls(step_row, by=by), **aria(label=name)
        )
        for name, glyph, by in [
            ("Previous row", "chevron-left", -1),
            ("Next row", "chevron-right", 1),
        ]
    ]
    about = html.Span(" · ".join(names), className="aside")
    return html.Div(
        [text_input("Row", choose_row, row + 1, "its number"), *steps, about],
        className="row-chooser",
    )


def row_picker(workspace: Workspace, scene: Scene) -> html.Div:
    """The rotated plot, with the chosen row ringed.

    assets/lib/plots/links.mjs turns a click on another point into `choose_row`.
    """
    figure, row = lone_rotated_figure(scene), chosen_row(workspace)
    x, y = scene.projection.points("rotated", np.s_[row : row + 1])[0]
    figure = figure.with_rows(lambda trace: trace | {"selectedpoints": None}).with_layout(
        dragmode=False, shapes=[*figure.layout["shapes"], ring(x, y, scene.screen.theme)]
    )
    return graph("pick-row", "The rows' scores, with the chosen row ringed", figure, scene.screen)
