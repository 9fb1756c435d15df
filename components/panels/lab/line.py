"""Find PC1 yourself: turn a line through the mean. `assets/lib/lab/line.mjs` does the turning."""

from typing import Any

import numpy as np
from dash import html

from components.figures.base.canvas import cloud, frame
from components.figures.base.formats import number, percent
from components.figures.base.scatter import bounding_box
from components.figures.base.scene import Scene
from components.framework.edits import button, edit
from components.glossary import term
from components.panels.lab.pair import Pair
from components.widgets import canvas, component_name, live, switch
from components.workspace import Workspace
from pca_core.pca.orientation import tied_with_next
from pca_core.statistics.experiments import line_angles
from pca_server.state import State


@edit
def reveal(workspace: Workspace, on: bool) -> State:
    return workspace.with_lab(revealed=on)


@edit
def show_regressions(workspace: Workspace, on: bool) -> State:
    return workspace.with_lab(regressions=on)


def layout(workspace: Workspace, scene: Scene) -> html.Div:
    pair = Pair.unscaled(workspace)
    lab, pair_fit = workspace.view.lab, pair.fit
    angles, points = line_angles(pair_fit), pair_fit.centered.take(scene.drawn)
    covariance = pair_fit.centered.covariance(np.arange(2))
    reach = np.abs(points).max(0)
    poor_start = round(angles.pc1 + 65, -1) % 180
    spec = {
        "cloud": cloud(scene),
        "points": points,
        "mean": pair_fit.centered.mean,
        "covariance": covariance,
        "frame": frame(bounding_box(reach, -reach)),
        "titles": pair.titles,
        "firstAngle": round(angles.pc1, 2) if lab.revealed else poor_start,
        "answer": angles.pc1 if lab.revealed else None,
        "regressions": {"y on x": angles.y_on_x, "x on y": angles.x_on_y}
        if lab.regressions
        else {},
    }
    answer: list[Any] = [button("Reveal", reveal, "btn-primary", on=True)]
    if lab.revealed:
        kept = f"{number(pair_fit.components.eigenvalues[0])}, or {percent(pair_fit.shares[0])}"
        answer = [
            component_name(0),
            f" lies at {angles.pc1:.2f}° and keeps {kept}. ",
            button("Hide", reveal, on=False),
        ]
        if tied_with_next(pair_fit.components.eigenvalues).any():
            answer[:2] = [f"The cloud is round, so every angle keeps {kept}. "]
    comparison = (
        f"Least squares gives {angles.y_on_x:.1f}° for y on x, with vertical misses, and "
        f"{angles.x_on_y:.1f}° for x on y, with horizontal ones. PC1 measures misses at right "
        "angles."
    )
    angle = [
        html.Label("Angle in degrees", htmlFor="line-angle"),
        html.Span(className="input-slot"),
    ]
    beside = [
        html.P(
            [
                "Drag the line, or type its angle, to keep as much ",
                term("variance"),
                " along it as you can.",
            ]
        ),
        html.Div(angle, className="field"),
        html.Div(html.Div(id="line-share"), className="split-bar"),
        html.Div(
            [
                html.Span(["Kept ", html.Output(id="line-kept")], className="kept"),
                html.Span([" + lost ", html.Output(id="line-lost")], className="lost"),
                html.Span(f" = {number(pair_fit.centered.variances.sum())}"),
            ],
            className="sum",
        ),
        canvas("Variance kept against angle, as far as you have explored", "curve"),
        html.P(
            html.Strong("✓ No other line keeps more: you have found PC1."),
            id="line-found",
            role="status",
            hidden=True,
        ),
        html.P(answer, id="line-answer"),
        html.Div(
            switch("Show both regression lines", show_regressions, lab.regressions),
            className="extra",
        ),
        html.P(comparison, className="extra") if lab.regressions else None,
        pair.chooser(),
    ]
    x, y = pair.titles
    about = f"{y} against {x}, and your line through the mean. Its angle and variance follow."
    parts = [
        html.Div(canvas(about), className="main"),
        html.Div(beside, className="beside"),
    ]
    return live("line", spec, parts, scene.screen, "card experiment")
