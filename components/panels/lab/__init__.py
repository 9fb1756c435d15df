"""The Lab tab: one experiment at a time, on the table that is open."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from dash import html

from components.editing import edit
from components.figures.scene import Scene
from components.page import Page
from components.panels.lab import arithmetic, line, moving, rebuild, space, units
from components.panels.legend import about_and_legend
from components.panels.questions import problem_banner
from components.widgets import segmented
from pca_core import DataError
from pca_server.state import Experiment, State

EXPERIMENTS: dict[Experiment, tuple[str, Callable[[Page, Scene], Any]]] = {
    "line": ("Find PC1 yourself", line.layout),
    "move": ("Move the data", moving.layout),
    "units": ("Units and centering", units.layout),
    "rebuild": ("Rebuild", rebuild.layout),
    "arithmetic": ("One row's arithmetic", arithmetic.layout),
    "space": ("Three dimensions", space.layout),
}


@edit
def open_experiment(page: Page, value: Experiment) -> State:
    return replace(page.state, experiment=value)


def layout(page: Page, scene: Scene) -> html.Div:
    titles = {name: title for name, (title, _) in EXPERIMENTS.items()}
    try:
        experiment = EXPERIMENTS[page.state.experiment][1](page, scene)
    except DataError as error:
        experiment = problem_banner(str(error))
    menu = html.Div(
        segmented(open_experiment, titles, page.state.experiment), className="experiments"
    )
    legend = html.Div(about_and_legend(page), className="legend-line")
    return html.Div([menu, legend, experiment], className="one-view", id="lab")
