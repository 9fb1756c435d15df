"""The Lab tab: one experiment at a time, on the table that is open."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from dash import html

from components.figures.base.scene import Scene
from components.framework.edits import edit
from components.panels.frame.questions import problem_banner
from components.panels.lab import arithmetic, eigenvector, line, move, rebuild, space, spread, units
from components.panels.steps.legend import about_and_legend
from components.widgets import segmented
from components.workspace import Workspace
from pca_core import DataError, messages
from pca_server.state import PartName, State

# Each experiment's title and layout, by its name in links. See docs/extending.md to add one.
EXPERIMENTS: dict[PartName, tuple[str, Callable[[Workspace, Scene], Any]]] = {
    "line": ("Find PC1 yourself", line.layout),
    "eigenvector": ("Why eigenvectors", eigenvector.layout),
    "spread": ("Covariance", spread.layout),
    "move": ("Move the data", move.layout),
    "units": ("Units and centering", units.layout),
    "rebuild": ("Rebuild", rebuild.layout),
    "arithmetic": ("One row's arithmetic", arithmetic.layout),
    "space": ("Three dimensions", space.layout),
}


@edit
def open_experiment(workspace: Workspace, value: PartName) -> State:
    return replace(workspace.state, experiment=value)


def layout(workspace: Workspace, scene: Scene) -> html.Div:
    titles = {name: title for name, (title, _) in EXPERIMENTS.items()}
    try:
        experiment = _experiment(workspace, scene)
    except DataError as error:
        experiment = problem_banner(str(error))
    menu = html.Div(
        segmented(open_experiment, titles, workspace.state.experiment),
        className="experiments extra",
    )
    legend = html.Div(about_and_legend(workspace), className="legend-line")
    return html.Div([menu, legend, experiment], className="one-view", id="lab")


def _experiment(workspace: Workspace, scene: Scene) -> Any:
    if (name := workspace.state.experiment) not in EXPERIMENTS:
        raise DataError(
            f"There is no experiment {messages.quoted(name)}. The link may be cut off; "
            "choose one of those above."
        )
    _, experiment_layout = EXPERIMENTS[name]
    return experiment_layout(workspace, scene)
