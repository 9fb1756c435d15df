"""Units and centering: unscaled and standardized PCA, side by side."""

from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from dash import html
from pydantic import Field

from components.figures.base.formats import brief, percent
from components.figures.base.projection import Projection
from components.figures.base.scene import Scene
from components.figures.profiles import weights_figure
from components.figures.rotated import lone_rotated_figure
from components.framework.edits import edit
from components.panels.frame.sidebar import active_column, column_field
from components.widgets import component_name, graph, select, switch
from components.workspace import Workspace
from pca_core import messages
from pca_core.pca.center import Scale
from pca_core.statistics.experiments import fit_in_other_unit
from pca_server.state import Axes, State

SIDES: dict[Scale, str] = {"center": "Unscaled", "standardize": "Standardized"}
FACTORS = {
    power: "unchanged" if not power else f"{'×' if power > 0 else '÷'} {brief(10 ** abs(power))}"
    for power in (-6, -3, -2, -1, 0, 1, 2, 3, 6)
}


@edit
def choose_unit_column(workspace: Workspace, value: str) -> State:
    return workspace.with_lab(unit_column=active_column(workspace, value))


@edit
def change_unit(workspace: Workspace, value: Annotated[int, Field(ge=-6, le=6)]) -> State:
    return workspace.with_lab(unit_power=value)


@edit
def set_centering(workspace: Workspace, on: bool) -> State:
    return workspace.with_lab(centering=on)


def in_other_unit(workspace: Workspace, scale: Scale) -> Projection:
    """Refit with one column in the unit chosen in the Lab, and with the given scaling."""
    lab, analysis = workspace.view.lab, workspace.analysis
    what_if = _column(workspace), 10.0**lab.unit_power, scale, lab.centering
    result = workspace.remember(
        ("unit", *what_if), lambda: fit_in_other_unit(analysis.result, *what_if)
    )
    return Projection(replace(analysis, result=result), Axes())


def layout(workspace: Workspace, scene: Scene) -> html.Div:
    lab = workspace.view.lab
    controls = [
        column_field(
            workspace,
            "Change the unit of",
            choose_unit_column,
            workspace.analysis.active[_column(workspace)],
        ),
        select("Its values", change_unit, FACTORS, lab.unit_power),
        switch("Subtract the mean", set_centering, lab.centering),
    ]
    sides = []
    for scale, title in SIDES.items():
        side = replace(scene, projection=in_other_unit(workspace, scale), thinning=None)
        parts = [
            html.H2(title),
            graph(
                f"units-{scale}",
                f"Scores: {title}",
                lone_rotated_figure(side).with_layout(dragmode=False),
                scene.screen,
            ),
            graph(
                f"units-{scale}-weights",
                "The weights of PC1",
                weights_figure(side),
                scene.screen,
                "short",
            ),
            html.P(_caption(side, lab.centering), id=f"units-{scale}-caption"),
        ]
        sides.append(html.Section(parts))
    return html.Div(
        [html.Div(controls, className="toolbar"), *sides], className="card side-by-side", id="units"
    )


def _column(workspace: Workspace) -> int:
    """The position, among the fitted columns, of the one whose unit is changed.

    Until one is chosen, it is the one that varies most.
    """
    chosen = np.flatnonzero(workspace.analysis.active == workspace.view.lab.unit_column)
    return int(chosen[0] if len(chosen) else workspace.analysis.result.centered.sd.argmax())


def _caption(side: Scene, centering: bool) -> list[Any]:
    result, squares = side.result, side.projection.weights[:, 0] ** 2
    name, held = messages.quoted(result.columns[int(squares.argmax())]), percent(result.shares[0])
    if not centering:
        return [
            component_name(0),
            f" now runs from the origin, not from the mean, and holds {held} of the squared "
            "distance from 0. The further the cloud is from 0, the more it just points there.",
        ]
    made_of = percent(squares.max())
    return [
        component_name(0),
        f" holds {held} of the variance, and {name} makes up {made_of} of it.",
    ]
