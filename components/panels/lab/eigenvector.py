"""Why eigenvectors: turn v, and see Cv. `assets/lib/lab/eigenvector.mjs` does the turning."""

from typing import Any

import numpy as np
from dash import html

from components.figures.base.formats import number
from components.figures.base.scene import Scene
from components.framework.edits import edit
from components.glossary import term
from components.panels.lab import eigenvector_weights
from components.panels.lab.pair import Pair
from components.widgets import canvas, live, segmented
from components.workspace import Workspace
from pca_core.blocks import Floats
from pca_core.pca.orientation import tied_with_next
from pca_core.statistics.experiments import line_angles
from pca_server.state import State

LONGEST_IMAGE = 2  # in lengths of v


@edit
def use_all_columns(workspace: Workspace, value: bool) -> State:
    return workspace.with_lab(all_columns=value)


def layout(workspace: Workspace, scene: Scene) -> html.Div:
    if (count := len(scene.result.columns)) == 2:
        return _in_a_plane(workspace, scene, None)
    choices = {False: "Two columns", True: f"All {count:,} columns"}
    has_all = workspace.view.lab.all_columns
    switch = html.Div(segmented(use_all_columns, choices, has_all), className="extra")
    return (eigenvector_weights.layout if has_all else _in_a_plane)(workspace, scene, switch)


def _in_a_plane(workspace: Workspace, scene: Scene, switch: html.Div | None) -> html.Div:
    pair = Pair.as_analyzed(workspace)
    lab, pair_fit = workspace.view.lab, pair.fit
    covariance, eigenvalues = (
        pair_fit.centered.covariance(np.arange(2)),
        pair_fit.components.eigenvalues,
    )
    magnification, pc1 = _magnification(eigenvalues[0]), line_angles(pair_fit).pc1
    is_round = bool(tied_with_next(eigenvalues).any())
    points = pair_fit.centered.take(scene.drawn)
    radius = min(np.hypot(*points.T).max(), 4 * np.sqrt(eigenvalues[0]))
    spec = {
        "points": points / radius,
        "cloudRadius": radius,
        "whose": "PC" if switch is None else "this pair's PC",
        "covariance": covariance,
        "magnification": magnification,
        "imageName": "Cv" if magnification == 1 else f"Cv × {number(magnification, 1)}",
        "eigenAngles": [] if is_round else [pc1, (pc1 + 90) % 180],
        "titles": pair.titles,
        "firstAngle": pc1 if lab.revealed else round(pc1 + 70, -1) % 180,
        "parts": lab.vector,
    }
    has_image, has_all = lab.vector != "variance", lab.vector == "all"
    angle = [html.Label("Angle of v", htmlFor="vector-angle"), html.Span(className="input-slot")]
    tools = [
        html.Button("Multiply by C", id="vector-multiply", className="btn btn-sm btn-primary"),
        html.Button("Start again", id="vector-restart", className="btn btn-sm toggle"),
    ]
    invitation: list[Any] = [
        "Each row pulls v towards itself. The ",
        term("covariance"),
        " matrix C gives their average pull, Cv. Drag v: where do the two line up?",
    ]
    beside = [
        switch,
        html.Div(_product(covariance), className="product", hidden=not has_image),
        html.P(id="vector-verdict", role="status", hidden=not has_image),
        html.P(
            [
                f"Variance along v{', vᵀCv' if has_image else ''} = ",
                html.Output(id="vector-variance"),
            ],
            className="sum",
        ),
        canvas("The variance along v, against its angle", "curve"),
        html.Div(
            [
                html.Div(angle, className="field"),
                html.Div(tools, className="tools", hidden=not has_all),
            ],
            className="toolbar",
        ),
        pair.chooser(),
    ]
    note = "The grey cloud is the centered data, sized to fit."
    if has_image and magnification != 1:
        note += f" So is Cv: it is drawn at {number(magnification, 1)} times its length."
    about = "The centered points, a direction v of length 1, and Cv. Their numbers follow."
    parts = [
        html.Div(
            [html.P(invitation, className="extra"), canvas(about), html.P(note, className="aside")],
            className="main",
        ),
        html.Div(beside, className="beside"),
    ]
    return live("eigenvector", spec, parts, scene.screen, "card experiment without-groups")


def _product(covariance: Floats) -> list[Any]:
    """Return C times v equals Cv, in brackets, for the browser to fill in as v turns."""

    def named(name: str, cells: html.Div | html.Output, style: str = "") -> html.Div:
        return html.Div([html.Strong(name), cells], className=style)

    entries = [html.Span(number(value)) for value in covariance.ravel()]
    return [
        named("C", html.Div(entries, className="matrix two-wide")),
        named("v", html.Output(id="vector-itself", className="matrix")),
        html.Span("="),
        named("Cv", html.Output(id="vector-image", className="matrix"), "image"),
    ]


def _magnification(largest: float) -> float:
    """Return the round factor that makes the longest Cv about as long as v.

    It stays shorter than v if it truly is shorter, and otherwise longer.
    """
    limit = (1 if largest < 1 else LONGEST_IMAGE) / largest
    power = 10 ** np.floor(np.log10(limit))
    return float(power * max((step for step in (2, 4, 5) if step * power <= limit), default=1))
