"""One row's arithmetic: how its values add up to its score."""

from typing import Any

import numpy as np
from dash import html

from components.figures.base.formats import location, number
from components.figures.base.scene import Scene
from components.framework.edits import edit
from components.panels.lab.rows import chosen_row, filled_cells, row_chooser, row_picker
from components.widgets import bar_behind, component_name, select, table
from components.workspace import Workspace
from pca_core.blocks import Mask
from pca_core.pca.result import component_names
from pca_server.state import Position, State

MOST_TERMS = 30
DIVISORS = {"standardize": "sd", "pareto": "√sd", "center": None}


@edit
def choose_component(workspace: Workspace, value: Position) -> State:
    return workspace.with_lab(component=value)


def layout(workspace: Workspace, scene: Scene) -> html.Div:
    component = min(workspace.view.lab.component, scene.result.rank - 1)
    choices = dict(enumerate(component_names(scene.result.rank)))
    divisor = DIVISORS[scene.result.scale]
    formula = f"score = Σ (x − mean){f' / {divisor}' if divisor else ''} × weight"
    picking = [
        html.P(
            f"{'Tap' if scene.screen.touch else 'Click'} a point to see where its position comes "
            "from."
        ),
        row_chooser(workspace),
        row_picker(workspace, scene),
    ]
    sums = [
        select("Score on", choose_component, choices, component),
        html.P(formula, className="formula"),
        _terms(scene, chosen_row(workspace), component, filled_cells(workspace)),
    ]
    return html.Div(
        [html.Div(picking, className="beside first"), html.Div(sums, className="main")],
        className="card experiment even",
        id="arithmetic",
    )


def _terms(scene: Scene, row: int, component: int, filled: Mask) -> html.Div:
    """A table of each column's term in a row's score on a component, with their sum."""
    centered, divisor = scene.result.centered, DIVISORS[scene.result.scale]
    z, weights = centered.take(np.s_[row : row + 1])[0], scene.projection.weights[:, component]
    terms = z * weights
    listed = np.sort(np.argsort(-np.abs(terms))[:MOST_TERMS])
    head = ["Column", "x", "− mean", *([f"/ {divisor}"] if divisor else []), "× weight", "= term"]
    gap, largest = [""] * (len(head) - 2), np.abs(terms).max() or 1

    rows: list[list[Any]] = [
        [
            [
                scene.column_names[n],
                html.Span(" (filled in)", className="aside") if filled[n] else None,
            ],
            location(float(centered.values[row, n]), centered.sd[n]),
            location(centered.mean[n], centered.sd[n]),
            *([number(centered.divisor[n])] if divisor else []),
            number(weights[n]),
            bar_behind(number(terms[n]), terms[n] / largest),
        ]
        for n in listed
    ]
    if others := len(terms) - len(listed):
        rows.append([f"{others:,} smaller terms", *gap, number(np.delete(terms, listed).sum())])
    rows.append(
        [["Score on ", component_name(component)], *gap, html.Span(number(terms.sum()), id="score")]
    )
    return table(head, rows, "numbers with-total terms")
