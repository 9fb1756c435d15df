"""Presenter mode: large type, no sidebar, and arrow keys that step through whatever is open."""

from dataclasses import replace
from typing import Literal

from dash import html

from components.framework.edits import calls, edit
from components.panels.lab import EXPERIMENTS
from components.panels.lessons.guide import step_lesson
from components.panels.steps.views import STEPS
from components.widgets import aria, icon
from components.workspace import Workspace
from pca_server.state import State


@edit
def toggle_presenting(workspace: Workspace) -> State:
    return replace(workspace.state, presenting=not workspace.state.presenting)


@edit
def advance(workspace: Workspace, by: Literal[-1, 1]) -> State:
    """Go to the next or previous lesson step, experiment or enlarged view.

    Within Play, the browser handles the arrow keys itself.
    """
    state = workspace.state
    if state.place:
        return step_lesson(workspace, by)
    if state.tab == "lab":
        return replace(state, experiment=_neighbour(list(EXPERIMENTS), state.experiment, by))
    if state.tab == "steps":
        return workspace.with_view(enlarged=_neighbour([None, *STEPS], state.view.enlarged, by))
    return state


def toggle() -> html.Button:
    title = "Presenter mode: large type, arrow keys to step, Esc to leave"
    attributes = calls(toggle_presenting) | aria(label="Presenter mode")
    return html.Button(
        icon("easel2"), id="present", className="btn btn-sm", title=title, **attributes
    )


def _neighbour[T](cycle: list[T], current: T, by: int) -> T:
    if current not in cycle:  # a link may name a view that this server lacks
        return cycle[0]
    return cycle[(cycle.index(current) + by) % len(cycle)]
