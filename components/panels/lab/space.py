"""Three dimensions: a cloud to turn. `assets/lib/space.mjs` does the turning."""

from typing import Annotated

import numpy as np
from dash import html
from pydantic import Field

from components.editing import edit
from components.figures.canvas import cloud
from components.figures.formats import number, percent
from components.figures.scene import Scene
from components.page import Page
from components.panels.sidebar import column_field
from components.widgets import canvas, component_name, live, table
from pca_core import DataError, fit, wording
from pca_core.arrays import Floats
from pca_core.ranges import read_ranges
from pca_core.result import SCALE_WORDS
from pca_core.roles import having
from pca_server.state import State


@edit
def choose_dimension(page: Page, axis: Annotated[int, Field(ge=0, le=2)], value: str) -> State:
    found, triple = read_ranges(value, page.table.names), _triple(page)
    if len(found) != 1 or found[0] not in _usable(page):
        raise DataError(f"{wording.quoted(value)} is not a complete column of numbers.")
    swapped = [triple[axis] if column == found[0] else column for column in triple]
    swapped[axis] = found[0]
    return page.with_lab(triple=tuple(swapped))


def layout(page: Page, scene: Scene) -> html.Div:
    triple = _triple(page)
    own = fit(np.column_stack([_values(page, column) for column in triple]), page.recipe.scale)
    eigenvalues, weights = own.components
    # A flat cloud has fewer components, but looking down on it still takes three axes.
    axes = np.hstack([weights, np.linalg.svd(weights).U[:, own.rank :]])
    axes[:, 2] *= np.sign(np.linalg.det(axes))
    spec = {
        "cloud": cloud(scene),
        "points": own.centered.take(scene.drawn),
        "tips": (weights * np.sqrt(eigenvalues)).T,
        "axes": axes.T,
        "covariance": own.centered.covariance(np.arange(3)),
        "titles": [wording.shorten(page.table.names[column], 24) for column in triple],
    }
    rows = [
        [component_name(n), number(np.sqrt(value), 3), percent(own.shares[n])]
        for n, value in enumerate(eigenvalues)
    ]
    views = {"down": "Look straight down", "edge": "Edge on", "start": "Start again"}
    usable = _usable(page)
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
                f"{percent(own.shares[:2].sum())}.",
            ]
        ),
        table(["", "√λ", "Share"], rows, "numbers"),
        *(
            column_field(page, name, choose_dimension, triple[axis], usable, axis=axis)
            for axis, name in enumerate("xyz")
        ),
        html.P(f"This is the three columns' own PCA, {SCALE_WORDS[own.scale]}.", className="aside"),
    ]
    parts = [
        html.Div(canvas("The points in three dimensions", takes_keys=True), className="main"),
        html.Div(beside, className="beside"),
    ]
    return live("space", spec, parts, scene.screen, "card experiment")


def _usable(page: Page) -> list[int]:
    """The active columns; if there are only two, the complete supplementary ones as well."""
    active: list[int] = page.analysis.active.tolist()
    spare = having(page.columns, "supplementary")[:100] if len(active) < 3 else []
    return active + [n for n in spare if np.isfinite(_values(page, n)).all()]


def _triple(page: Page) -> list[int]:
    usable = _usable(page)
    if len(usable) < 3:
        raise DataError(
            "Three dimensions need three columns of numbers. Tick another, or open Iris."
        )
    pair = page.analysis.active[page.projection.pair].tolist()
    wanted = [column for column in (*page.view.lab.triple, *pair, *usable[:3]) if column in usable]
    return list(dict.fromkeys(wanted))[:3]


def _values(page: Page, column: int) -> Floats:
    analysis = page.analysis
    if column in analysis.active:
        return analysis.result.centered.values[:, int(np.searchsorted(analysis.active, column))]
    return analysis.of_fitted(page.table.values[:, column])
