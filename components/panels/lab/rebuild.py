"""Rebuild: one row, approximated from its scores on the first k components."""

from typing import Any

import numpy as np
from dash import html

from components.figures.base.formats import location, number, percent
from components.figures.base.plain import Props, colour_scale
from components.figures.base.scene import Scene
from components.figures.profiles import pictures_figure, pixel_columns, rebuilt_figure
from components.panels.lab.rows import chosen_row, filled_cells, row_chooser, row_picker
from components.panels.steps.views import keep_components
from components.widgets import graph, slider, table
from components.workspace import Workspace
from pca_core import messages
from pca_core.blocks import Floats, Indices, Mask
from pca_core.pca.result import SCALE_WORDS
from pca_core.statistics.experiments import Rebuilt, rebuild_row

MOST_IN_TABLE, MOST_PICTURES = 30, 12


def layout(workspace: Workspace, scene: Scene) -> html.Div:
    result, k = scene.result, scene.kept
    row = rebuild_row(result, chosen_row(workspace), k)
    filled = filled_cells(workspace)
    original = "With gaps filled" if filled.any() else "Original"
    if (pixels := pixel_columns(workspace.table, workspace.analysis.active)) is not None:
        shown = _pictures(workspace, scene, row, pixels, original)
    elif len(result.columns) > MOST_IN_TABLE:
        shown = [
            graph(
                "rebuild-curves",
                "The row, and its rebuilding",
                rebuilt_figure(scene, row, original),
                scene.screen,
            )
        ]
    else:
        shown = [_table(scene, row, filled)]
    prepared = (
        " The values are those after the steps under More."
        if workspace.recipe.log != "none" or workspace.recipe.snv
        else ""
    )
    units = "" if result.scale == "center" else f", with the columns {SCALE_WORDS[result.scale]}"
    summary = (
        f"From {messages.count(k, 'score')} instead of {len(result.columns):,} values, the "
        "rebuilt row "
        f"misses {percent(row.missed[k])} of its squared distance from the mean{units}. "
        f"All rows together miss {percent(result.shares[k:].sum())}.{prepared}"
    )
    beside = [
        slider("Components k", keep_components, k, 1, result.rank, 1),
        row_chooser(workspace),
        html.P(summary, id="rebuild-summary"),
        row_picker(workspace, scene),
    ]
    return html.Div(
        [html.Div(beside, className="beside first"), html.Div(shown, className="main")],
        className="card experiment even",
        id="rebuild",
    )


def _table(scene: Scene, row: Rebuilt, filled: Mask) -> html.Div:
    centered = scene.result.centered
    errors = np.where(
        np.abs(row.rebuilt - row.original) > 1e-9 * centered.sd, row.rebuilt - row.original, 0
    )
    rows = [
        [
            scene.column_names[n],
            html.Span("missing", className="aside") if filled[n] else location(row.original[n], sd),
            location(row.rebuilt[n], sd),
            "" if filled[n] else number(errors[n], 3),
        ]
        for n, sd in enumerate(centered.sd)
    ]
    return table(["Column", "Original", "Rebuilt", "Error"], rows, "numbers")


def _pictures(
    workspace: Workspace, scene: Scene, row: Rebuilt, pixels: Indices, original: str
) -> list[Any]:
    """The row as a picture beside its rebuilt one, and the mean and components as pictures."""
    theme, active = scene.screen.theme, np.isin(pixels, workspace.analysis.active)
    is_prepared = workspace.recipe.log != "none" or workspace.recipe.snv
    inactive = (
        0
        if is_prepared
        else workspace.table.values[workspace.analysis.rows[chosen_row(workspace)], pixels]
    )

    def whole(values: Floats, elsewhere: Any = 0) -> Floats:
        """All the pixels: `values` in the fitted columns, and `elsewhere` in the others."""
        picture: Floats = np.zeros(len(pixels)) + elsewhere
        picture[active] = values
        return picture

    def signed(largest: float) -> Props:
        return {"zmin": -largest, "zmax": largest, "colorscale": theme.signed_scale}

    low, high = row.original.min(), row.original.max()
    ink = {"zmin": low, "zmax": high, "colorscale": colour_scale([theme.grid, theme.text])}
    compared = {
        original: (whole(row.original, inactive), ink),
        "Rebuilt": (whole(row.rebuilt, inactive), ink),
        "Error": (whole(row.rebuilt - row.original), signed((high - low) / 2 or 1)),
    }
    weights = scene.projection.weights[:, : min(scene.kept, MOST_PICTURES - 1)]
    ingredients = {"Mean": (whole(scene.result.centered.mean, inactive), ink)}
    ingredients |= {
        f"PC{n + 1}": (whole(column), signed(np.abs(column).max()))
        for n, column in enumerate(weights.T)
    }
    more = f" The first {weights.shape[1]} are shown." if scene.kept > weights.shape[1] else ""
    return [
        graph(
            "rebuild-pictures",
            "The picture, its rebuilding and their difference",
            pictures_figure(scene, compared, 3),
            scene.screen,
            "pictures",
        ),
        html.P(
            "The rebuilt picture is the mean, plus each component times this row's score. Blue "
            f"adds, and orange takes away.{more}"
        ),
        graph(
            "rebuild-components",
            "The mean picture, and each component as a picture",
            pictures_figure(scene, ingredients, 6),
            scene.screen,
            "pictures",
        ),
    ]
