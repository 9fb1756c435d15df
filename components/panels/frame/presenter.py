"""Presenter mode: large type, no sidebar, and arrow keys that step through whatever is open."""

from dataclasses import replace
from typing import Any, Literal, TypeVar, get_args

from dash import html

from components.framework.edits import calls, edit
from components.panels.lessons.guide import step_lesson
from components.widgets import aria, icon
from components.workspace import Workspace
from pca_server.state import Experiment, State, Step

T = TypeVar("T")


@edit
def toggle_presenting(workspace: Workspace) -> State:
    return replace(workspace.state, presenting=not workspace.state.presenting)


@edit
def advance(workspace: Workspace, by: Literal[-1, 1]) -> State:
    """Within Play, the browser steps by itself."""
    state = workspace.state
    if state.place:
        return step_lesson(workspace, by)
    if state.tab == "lab":
        return replace(state, experiment=_neighbour(get_args(Experiment), state.experiment, by))
    views: tuple[Any, ...] = (None, *get_args(Step))
    return (
        workspace.with_view(enlarged=_neighbour(views, workspace.view.enlarged, by))
        if state.tab == "steps"
        else state
    )


def toggle() -> html.Button:
    title = "Presenter mode: large type, arrow keys to step, Esc to leave"
    attributes = calls(toggle_presenting) | aria(label="Presenter mode")
    return html.Button(
        icon("easel2"), id="present", className="btn btn-sm", title=title, **attributes
    )


def _neighbour(cycle: tuple[T, ...], current: T, by: int) -> T:
    return cycle[(cycle.index(current) + by) % len(cycle)]
