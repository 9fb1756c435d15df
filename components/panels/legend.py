"""The line above the four views: what the data is, and what the colours mean."""

from typing import Any

from dash import html

from components.figures.colouring import SCALE, SHAPES
from components.figures.formats import brief
from components.glossary import term
from components.page import Page
from components.panels.storage import terms
from pca_core import wording


def about_and_legend(page: Page, *more: html.Span, with_shapes: bool = True) -> list[html.Div]:
    title, description, credit = page.library.dataset(page.state.source)
    source = html.Span(
        f" Data: {credit}." if credit else f" {terms(page.library.settings)}", className="aside"
    )
    return [
        html.Div([description or title, source], className="about"),
        html.Div([*_keys(page, with_shapes), *more], className="keys"),
    ]


def _keys(page: Page, with_shapes: bool) -> list[Any]:
    colouring, keys = page.colouring, list[Any]()
    if colouring.column is not None:
        keys.append(
            html.Span(wording.shorten(page.table.names[colouring.column]), className="aside")
        )
    if colouring.amounts is not None:
        low, high = (
            sign * (end != extreme) + brief(end)
            for sign, end, extreme in zip("≤≥", colouring.span, colouring.extent, strict=True)
        )
        ramp = html.Span(
            className="ramp", style={"background": f"linear-gradient(90deg, {', '.join(SCALE)})"}
        )
        keys.append(html.Span([low, ramp, high]))
    keys += [
        html.Span(
            [
                html.Span(SHAPES[shape if with_shapes else "circle"], style={"color": colour}),
                wording.shorten(name, 24),
            ]
        )
        for name, colour, shape in colouring.swatches
        if name
    ]
    if page.analysis.imputed.any():
        keys.append(html.Span([html.Span("○"), term("imputed")]))
    return keys
