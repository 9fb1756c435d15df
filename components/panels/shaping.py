"""The sliders of a made-up example."""

from dataclasses import replace
from typing import Any, Literal

from dash import html
from pydantic import FiniteFloat

from components.editing import edit
from components.page import Page
from components.refitting import keeping_signs
from components.widgets import slider
from pca_core.examples import EXAMPLES
from pca_core.examples.synthetic import LIMITS
from pca_server.state import State

SLIDERS = {
    "correlation": ("Correlation", 0.05),
    "spread": ("Spread of y", 0.1),
    "size": ("Rows", 10),
}


@edit
def reshape(
    page: Page, setting: Literal["correlation", "spread", "size"], value: FiniteFloat
) -> State:
    change: dict[str, Any] = {setting: round(value) if setting == "size" else value}
    source = replace(page.state.source, shape=replace(page.state.source.shape, **change))
    return keeping_signs(page, replace(page.state, source=source))


def sliders(page: Page) -> list[html.Div]:
    source = page.state.source
    if source.kind != "example" or not (settings := EXAMPLES[source.name].sliders):
        return []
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
    return [html.Div(controls, className="sliders")]
