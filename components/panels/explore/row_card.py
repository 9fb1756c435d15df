"""Two cards: what makes one row stand out, and what sets the selected rows apart."""

from typing import Annotated, Any

import numpy as np
from dash import html
from pydantic import Field

from components.figures.base.colours import PALETTE
from components.figures.base.formats import brief, location, number
from components.figures.base.scene import Scene
from components.figures.columns import curves_figure, ranked_figure
from components.framework.edits import button, edit
from components.glossary import term
from components.panels.frame.status import clear_selection, exclude_selection
from components.widgets import graph, table
from components.workspace import Workspace
from pca_core import messages
from pca_core.roles.row_labels import spell_labels
from pca_core.statistics.descriptions import is_curve
from pca_core.statistics.groups import contrast
from pca_core.statistics.outliers import column_shares, limits
from pca_server.state import State

MOST_LISTED = 30


@edit
def inspect_row(workspace: Workspace, value: Annotated[int, Field(ge=1, lt=2**31)] | None) -> State:
    """Open the card of the row whose number, from 1, is `value`; None closes it."""
    return workspace.with_explore(inspected=value and value - 1)


@edit
def exclude_inspected(workspace: Workspace) -> State:
    only = () if workspace.view.explore.inspected is None else (workspace.view.explore.inspected,)
    selected = Workspace(workspace.with_view(lasso=None, toggled_rows=only), workspace.backend)
    return exclude_selection(Workspace(selected.with_explore(inspected=None), workspace.backend))


def row_card(workspace: Workspace, scene: Scene) -> list[Any] | None:
    """Return the card of each column's part in the inspected row's T² and Q, if there is one."""
    row, analysis, result = workspace.view.explore.inspected, workspace.analysis, scene.result
    if row is None or row not in analysis.rows:
        return None
    position = int(np.searchsorted(analysis.rows, row))
    t2, q = column_shares(result, workspace.kept, position)
    t2_limit, _, q_limit = limits(result, workspace.kept)
    # As fractions of their limits, so that the two can be added.
    parts = {"T²": t2 / (t2_limit or t2.sum() or 1), "Q": q / (q_limit or np.inf)}
    centered = result.centered
    z = (centered.values[position] - centered.mean) / np.where(
        centered.constant, np.inf, centered.sd
    )
    listed = np.argsort(-(parts["T²"] + parts["Q"]), kind="stable")[:MOST_LISTED]
    rows = [
        [
            scene.column_names[n],
            _as_in_file(workspace.table.values[row, analysis.active[n]]),
            messages.fixed(z[n], sign="+"),
            number(t2[n], 3),
            number(q[n], 3) if q_limit else "",
        ]
        for n in listed
    ]
    (label,) = spell_labels(result.rows[position : position + 1])
    title = f"Row {row + 1:,}" + (
        "" if result.rows.name == "row" else f": {messages.shorten(label)}"
    )
    summary: list[Any] = [
        f"With {messages.count(workspace.kept, 'component')}, ",
        term("T²", "t2"),
        _against(t2.sum(), t2_limit),
        *([" and ", term("Q", "q"), _against(q.sum(), q_limit)] if q_limit else []),
        ". The columns that add most to them are responsible.",
    ]
    heading = [
        html.H2(title),
        button("Exclude this row", exclude_inspected, "toggle"),
        button("Close", inspect_row, "toggle", value=None),
    ]
    head = [
        "Column",
        "Value in the file",
        "SDs from the mean",
        "Part of T²",
        "Part of Q" if q_limit else "",
    ]
    shown: Any = table(head, rows, "numbers limited")
    if is_curve(result):
        curves = {name: (part, PALETTE[n]) for n, (name, part) in enumerate(parts.items())}
        figure = curves_figure(scene, curves, "Part of limit").with_layout(
            xaxis={"title": {"text": ""}}, margin={"b": 20}
        )
        shown = html.Div(
            [
                graph(
                    "inspected-curves",
                    "Each column's part in this row's T² and Q",
                    figure,
                    scene.screen,
                ),
                shown,
            ],
            className="opened",
        )
    return [html.Div(heading, className="card-heading"), html.P(summary), shown]


def selection_card(workspace: Workspace, scene: Scene) -> list[Any] | None:
    """Return how the selected rows differ from the others, or None if they cannot be compared."""
    chosen = workspace.selected[workspace.analysis.rows]
    if not 1 < chosen.sum() < len(chosen):
        return None
    differences = contrast(scene.result, chosen)
    series = {"Selected minus others, in standard deviations": (differences, PALETTE[0])}
    figure = (
        curves_figure(scene, series, "Difference")
        if is_curve(scene.result)
        else ranked_figure(scene, series)
    )
    top, centered = int(np.abs(differences).argmax()), scene.result.centered
    inside, outside = (
        location(centered.values[mask, top].mean(), centered.sd[top]) for mask in (chosen, ~chosen)
    )
    heading = [
        html.H2(f"What sets the {chosen.sum():,} selected rows apart"),
        button("Exclude them and refit", exclude_selection, "toggle"),
        button("Close", clear_selection, "toggle"),
    ]
    summary = (
        f"Most of all {messages.quoted(scene.result.columns[top])}: its mean is {inside} "
        f"among them, and {outside} among the others."
    )
    return [
        html.Div(heading, className="card-heading"),
        html.P(summary),
        graph(
            "contrast-figure",
            "How the selected rows differ from the rest",
            figure,
            scene.screen,
            "low",
        ),
    ]


def _as_in_file(value: float) -> str:
    return "filled in" if np.isnan(value) else f"{value:.12g}" if abs(value) > 1e4 else brief(value)


def _against(value: float, limit: float | None) -> str:
    """Return the words that give a value, and say whether it is above its limit."""
    verdict = (
        ""
        if limit is None
        else f" ({'above' if value > limit else 'within'} the limit of {number(limit)})"
    )
    return f" is {number(value)}{verdict}"
