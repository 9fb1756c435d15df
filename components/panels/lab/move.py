"""Move the data: drag, add or remove points, and the server refits as they go."""

import zlib

import numpy as np
from dash import html
from flask import Flask, Response, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, ValidationError

from components.figures.base.arrows import ellipse
from components.figures.base.canvas import cloud, frame
from components.figures.base.formats import number, percent
from components.figures.base.plain import Props, to_json
from components.figures.base.scatter import bounding_box
from components.figures.base.scene import Scene
from components.framework.edits import edit
from components.panels.lab.pair import Pair
from components.widgets import canvas, component_name, live
from components.workspace import Workspace
from pca_core import DataError
from pca_core.statistics.experiments import fit_pair
from pca_server.backend import Backend
from pca_server.state import Changes, State

SLUGGISH_ROWS = 1000
CANVAS = "The points, with the arrows of PC1 and PC2. The arrow keys move one, and Scree follows."


class Refit(BaseModel):
    search: str
    changes: Changes


@edit
def keep_changes(workspace: Workspace, changes: Changes) -> State:
    return workspace.with_lab(changes=changes, changed_data=_digest(workspace) if changes else "")


def register(server: Flask, backend: Backend) -> None:
    # Not a callback, since each of those would be a step for Back to undo.
    @server.post("/api/refit")
    def refit() -> ResponseReturnValue:
        try:
            asked = Refit.model_validate_json(request.get_data())
            with backend.jobs.seat():
                fitted = backend.jobs.serve(
                    asked.model_dump_json(),
                    lambda: _fit(Workspace.at(asked.search, backend), asked.changes),
                )
        except ValidationError:
            return {"error": "Those changes cannot be used. Press Reset."}, 400
        return Response(to_json(fitted), mimetype="application/json")


def layout(workspace: Workspace, scene: Scene) -> html.Div:
    pair = Pair.unscaled(workspace)
    lab, rows, digest = workspace.view.lab, len(scene.result.rows), _digest(workspace)
    changes = lab.changes if lab.changed_data == digest else ()
    points = scene.projection.points("raw", scene.drawn) / pair.units
    spec = {
        "data": digest,
        "cloud": cloud(scene),
        "points": points,
        "rows": scene.drawn,
        "firstNew": rows,
        "changes": changes,  # in the table's own units, unlike all else here
        "units": pair.units,
        "fit": _fit(workspace, changes),
        "frame": frame(bounding_box(bounding_box(points))),  # twice the margin, to drag into
        "titles": pair.titles,
    }
    bars = [
        html.Div(
            [
                component_name(n),
                html.Div(html.Div(className=f"pc-{n + 1}"), className="track"),
                html.Output(),
            ],
            className="scree-bar",
        )
        for n in (0, 1)
    ]
    tools = {"add": "Add a point", "remove": "Remove it", "next": "Pick the next", "reset": "Reset"}
    among = f" Among {rows:,} rows, one point has little pull." if rows > SLUGGISH_ROWS else ""
    beside = [
        html.P(f"Drag a point far from the others, and watch the arrows follow.{among}"),
        html.H3("Scree"),
        *bars,
        html.P(id="move-problem", role="alert"),
        html.Div(
            [
                html.Button(label, id=f"move-{name}", className="btn btn-sm toggle")
                for name, label in tools.items()
            ],
            className="tools",
        ),
        html.P(
            "Double-click an empty spot to add a point there. In the plot, the arrow keys move "
            "the ringed point, and Delete removes it.",
            className="aside mouse-only",
        ),
        pair.chooser("Your table is not changed."),
    ]
    x, y = pair.titles
    parts = [
        html.Div(canvas(f"{CANVAS} Across: {x}. Up: {y}.", takes_keys=True), className="main"),
        html.Div(beside, className="beside"),
    ]
    return live("move", spec, parts, scene.screen, "card experiment")


def _fit(workspace: Workspace, changes: Changes) -> Props:
    """Refit the two plotted columns with the points changed, and return what the browser draws."""
    pair, units = workspace.projection.pair, Pair.unscaled(workspace).units
    try:
        pair_fit = fit_pair(workspace.analysis.result, pair, units, dict(changes))
    except DataError as error:
        return {"problem": str(error)}  # the next move may well mend it
    eigenvalues, weights = pair_fit.components
    return {
        "mean": pair_fit.centered.mean,
        "tips": (weights * np.sqrt(eigenvalues)).T,
        "ellipse": ellipse(pair_fit.centered.covariance(np.arange(2))),
        "shares": pair_fit.shares,
        "texts": [
            f"{percent(share)}, λ = {number(value)}"
            for share, value in zip(pair_fit.shares, eigenvalues, strict=True)
        ],
    }


def _digest(workspace: Workspace) -> str:
    """A checksum of the plotted points. Changes made to other points than these are ignored."""
    x, y = map(np.ascontiguousarray, workspace.plane("raw"))
    return f"{zlib.crc32(y.data, zlib.crc32(x.data)):08x}"
