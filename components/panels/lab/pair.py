"""What the experiments on the two plotted columns share."""

from typing import Any

from dash import html

from components.figures.base.scene import Scene
from components.figures.raw import titles
from components.panels.frame.sidebar import pair_fields
from components.workspace import Workspace
from pca_core import Result
from pca_core.blocks import Floats
from pca_core.statistics.experiments import fit_pair, pair_units


def own_fit(workspace: Workspace) -> Result:
    """Return the PCA of the two plotted columns alone."""
    result, pair = workspace.analysis.result, workspace.projection.pair
    return workspace.remember(("pair", *pair.tolist()), lambda: fit_pair(result, pair, {}))


def units(workspace: Workspace) -> Floats:
    return pair_units(workspace.analysis.result, workspace.projection.pair)


def axis_titles(workspace: Workspace, scene: Scene) -> list[str]:
    return [f"{title} ÷ sd" if _is_scaled(workspace) else title for title in titles(scene)]


def chooser(workspace: Workspace, remark: str = "") -> html.Div:
    """Return the controls that choose the two columns, and a note on whose PCA this is."""
    treatment = (
        "One varies far more than the other, so each is divided by its standard deviation, which "
        "puts PC1 on a diagonal."
        if _is_scaled(workspace)
        else "They are centered only."
    )
    count = len(workspace.analysis.active)
    opening = f"This is the PCA of just these two of the {count:,} columns. " if count > 2 else ""
    parts: list[Any] = [
        html.Div(pair_fields(workspace), className="pair-fields"),
        html.P(f"{opening}{treatment} {remark}", className="aside"),
    ]
    return html.Div(parts, className="pair-chooser extra")


def _is_scaled(workspace: Workspace) -> bool:
    return bool((units(workspace) != 1).any())
