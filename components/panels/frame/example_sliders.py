"""The sliders of a made-up example."""

from dataclasses import replace
from typing import Any, Literal

from dash import html
from pydantic import FiniteFloat

from components.framework.edits import edit
from components.recipe_changes import keeping_signs
from components.widgets import slider
from components.workspace import Workspace
from pca_core.examples import EXAMPLES
from pca_core.examples.synthetic import LIMITS
from pca_server.state import State

# The label and the step of each slider.
SLIDERS = {
    "correlation": ("Correlation", 0.05),
    "spread": ("Spread of y", 0.1),
    "size": ("Rows", 10),
}


@edit
def reshape(
    workspace: Workspace, setting: Literal["correlation", "spread", "size"], value: FiniteFloat
) -> State:
    change: dict[str, Any] = {setting: round(value) if setting == "size" else value}
    source = replace(workspace.state.source, shape=replace(workspace.state.source.shape, **change))
    return keeping_signs(workspace, replace(workspace.state, source=source))


def sliders(workspace: Workspace) -> list[html.Div]:
    source = workspace.state.source
    if source.kind != "example" or not (settings := EXAMPLES[source.name].sliders):
        return []
    if workspace.state.place and (needed := workspace.view.sliders) is not None:
        settings = tuple(name for name in settings if name in needed)
    controls = [
        slider(
            SLIDERS[name][0],
            reshape,
            getattr(source.shape, name),
            *LIMITS[name],
            SLIDERS[name][1],
            setting=name,
        )
        for name in settings
    ]
    return [html.Div(controls, className="sliders")] if controls else []
