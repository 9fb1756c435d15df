"""The line above the four views: what the data is, and what the colours mean."""

from typing import Any

from dash import html

from components.figures.base.colours import SCALE, SHAPES
from components.figures.base.formats import brief
from components.glossary import term
from components.panels.frame.own_uploads import terms
from components.workspace import Workspace
from pca_core import messages


def about_and_legend(
    workspace: Workspace, *more: html.Span, with_shapes: bool = True
) -> list[html.Div]:
    """Return the dataset's description and the colour key, with `more` keys after it."""
    title, description, credit, _ = workspace.backend.dataset(workspace.state.source)
    source = html.Span(
        f" Data: {credit}." if credit else f" {terms(workspace.backend.settings)}",
        className="aside",
    )
    return [
        html.Div([description or title, source], className="about extra"),
        html.Div([*_keys(workspace, with_shapes), *more], className="keys"),
    ]


def _keys(workspace: Workspace, with_shapes: bool) -> list[Any]:
    colouring, keys = workspace.colouring, list[Any]()
    if colouring.column is not None:
        keys.append(
            html.Span(messages.shorten(workspace.table.names[colouring.column]), className="aside")
        )
    if colouring.amounts is not None:
        # The scale may stop short of the extremes, so that a long tail does not flatten it.
        low, high = (
            brief(end) if end == extreme else sign + brief(end)
            for sign, end, extreme in zip("≤≥", colouring.span, colouring.extent, strict=True)
        )
        ramp = html.Span(
            className="ramp", style={"background": f"linear-gradient(90deg, {', '.join(SCALE)})"}
        )
        keys.append(html.Span([low, ramp, high]))
    names = messages.shorten_apart((swatch.name for swatch in colouring.swatches), 24)
    keys += [
        html.Span(
            [
                html.Span(SHAPES[shape if with_shapes else "circle"], style={"color": colour}),
                name,
            ]
        )
        for name, (_, colour, shape) in zip(names, colouring.swatches, strict=True)
        if name
    ]
    if workspace.analysis.imputed.any():
        keys.append(html.Span([html.Span("○"), term("imputed")]))
    return keys
