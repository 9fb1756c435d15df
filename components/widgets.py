"""The controls, plots and tables that panels are built from.

A control takes an `@edit` function (components/framework/edits.py), which is called with the
control's value and with any further keyword `arguments`.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import dash_bootstrap_components as dbc
import plotly.graph_objects as go
from dash import dcc, html

from components.figures.base import style as figure_style
from components.figures.base.colours import PALETTE
from components.figures.base.plain import Figure, Props, to_json
from components.figures.base.screen import STILL_CONFIG, Screen
from components.figures.base.text_alternative import describe
from components.framework.edits import Edit, calls
from pca_core import messages

Options = Mapping[Any, str]  # the label of each value
type AnyFigure = Figure | go.Figure


def aria(**states: str | bool) -> dict[str, Any]:
    """Return `aria-…` attributes for screen readers, to pass to a component with `**`."""
    spelled = {True: "true", False: "false"}
    return {f"aria-{name}": spelled[v] if isinstance(v, bool) else v for name, v in states.items()}


def icon(name: str) -> html.I:
    return html.I(className=f"bi bi-{name}", **aria(hidden=True))


def select(
    label: Any, function: Edit, choices: Options, value: object, **arguments: object
) -> html.Div:
    """Return a labelled menu. Its edit gets the chosen key as `value`."""
    control = dbc.Select(options(choices), str(value), id=_id(function, arguments), size="sm")
    return _field(label, control, function, arguments)


def text_input(
    label: Any, function: Edit, value: object, hint: str, **arguments: object
) -> html.Div:
    """Return a text field. Its edit gets the text as `value`, on Enter or on leaving the field."""
    text = "" if value is None else str(value)
    control = dbc.Input(
        id=_id(function, arguments), value=text, placeholder=hint, size="sm", autocomplete="off"
    )
    return _field(label, control, function, arguments)


def slider(
    label: str,
    function: Edit,
    value: float,
    low: float,
    high: float,
    step: float,
    **arguments: object,
) -> html.Div:
    """Return a labelled slider. Its edit gets the number as `value`, while the thumb moves."""
    span: dict[str, Any] = {"min": low, "max": high, "step": step, "value": value}
    control = dbc.Input(id=_id(function, arguments), type="range", className="form-range", **span)
    return _field(label, control, function, arguments, html.Output(f"{value:g}"))


def switch(label: Any, function: Edit, on: bool) -> html.Div:
    """Return a labelled switch. Its edit gets the new position as `on`."""
    return html.Div(dbc.Switch(id=_id(function, {}), label=label, value=on), **calls(function))


def checklist(
    function: Edit, choices: Options, ticked: Iterable[object], **arguments: object
) -> html.Div:
    """Return a list of checkboxes. Its edit gets the key that changed as `value`, and `on`."""
    control = dbc.Checklist(options(choices), list(map(str, ticked)), id=_id(function, arguments))
    return html.Div(control, className="checklist", **calls(function, **arguments))


def segmented(function: Edit, choices: Options, value: object, **arguments: object) -> html.Div:
    """Return a row of buttons, of which one is pressed. Its edit gets the key as `value`."""
    buttons = [
        html.Button(label, **calls(function, value=key, **arguments), **aria(pressed=key == value))
        for key, label in choices.items()
    ]
    return html.Div(buttons, className="segmented", role="group")


def pager(function: Edit, page: int, size: int, total: int, noun: str) -> html.Div:
    """Return buttons that turn a table's pages. Its edit gets the page, from 0, as `value`."""
    last = last_page(total, size)
    steps = [("First", "chevron-bar-left", 0), ("Previous", "chevron-left", page - 1)]
    steps += [("Next", "chevron-right", page + 1), ("Last", "chevron-bar-right", last)]
    buttons = [
        html.Button(
            icon(glyph),
            className="btn btn-sm btn-link",
            title=f"{name} {noun}",
            disabled=to == page or not 0 <= to <= last,
            **calls(function, value=to),
        )
        for name, glyph, to in steps
    ]
    span = f"{page * size + 1:,}–{min((page + 1) * size, total):,} of {total:,} {noun}"
    return html.Div([span, *buttons] if last else [], className="pager")


def last_page(total: int, size: int) -> int:
    return max(total - 1, 0) // size


def table(
    head: Sequence[Any], rows: Iterable[Sequence[Any] | html.Tr], style: str = ""
) -> html.Div:
    """Return a table that scrolls under its header. `style` holds further CSS classes."""
    body = [row if isinstance(row, html.Tr) else html.Tr([html.Td(c) for c in row]) for row in rows]
    parts = [
        html.Thead(html.Tr([html.Td() if cell == "" else html.Th(cell) for cell in head])),
        html.Tbody(body),
    ]
    return html.Div(html.Table(parts), className=f"scrolling-table {style}", tabIndex=0)


def graph(name: str, what: str, figure: AnyFigure, screen: Screen, style: str = "") -> html.Div:
    """Return a plot with its toolbar and its text alternative, which opens with `what`.

    `name` is its id. A plot whose name starts with "view-" shares hovering and selection with the
    others, through assets/lib/plots/links.mjs. `style` holds further CSS classes.
    """
    is_scatter = name.startswith("view-") and not name.endswith("scree")
    config = screen.config if is_scatter else screen.config | STILL_CONFIG
    drawn = figure if isinstance(figure, Figure) else _themed(figure, screen)
    plot = dcc.Graph(
        id=name, figure=drawn, config=config, responsive=True, className=f"graph {style}"
    )
    return described(plot, describe(figure, what), id=f"described-{name}")


def described(plot: dcc.Graph, description: str, **more: Any) -> html.Div:
    """Wrap a plot in an element with a text alternative, since dcc.Graph itself takes none."""
    return html.Div(plot, className="described", role="figure", **aria(label=description), **more)


def canvas(description: str, style: str = "", takes_keys: bool = False) -> html.Div:
    """Return a canvas for a `live` part to draw on."""
    role = "application" if takes_keys else "img"
    drawing = html.Canvas(role=role, tabIndex=0 if takes_keys else None, **aria(label=description))
    return html.Div(drawing, className=f"stage {style}")


def live(name: str, spec: Props, children: list[Any], screen: Screen, style: str) -> html.Div:
    """Return a part that JavaScript animates, from the numbers in `spec`.

    `name` chooses the module in assets/lib/lab that does so.
    """
    # The screen is included so that a change of theme is a change of spec, and redraws.
    data: dict[str, Any] = {"data-live": name, "data-spec": to_json(spec | {"screen": screen})}
    return html.Div(children, id=f"live-{name}", className=style, **data)


def breakable(text: str) -> list[Any]:
    """Let a line break after an underscore, rather than in the middle of a word."""
    return [part for piece in re.split("(?<=_)", text) for part in (html.Wbr(), piece)][1:]


def bar_behind(text: str, share: float) -> html.Span:
    """Return a number over a bar from the middle of its cell. `share` is from −1 to 1."""
    left, right = sorted([50, 50 + 50 * share])
    ends = {"--from": f"{left:.1f}%", "--to": f"{right:.1f}%"}
    return html.Span(text, className="term-bar", style=ends)


def component_name(index: int) -> html.Span:
    """Return a component's name in its colour: "PC1" for index 0."""
    return html.Span(f"PC{index + 1}", className=f"pc pc-{index + 1}")


def _themed(figure: go.Figure, screen: Screen) -> Props:
    """Return a plotly figure with the page's theme as its template, so its own settings win."""
    axis = figure_style.axis("", screen.theme)
    defaults = figure_style.figure([], screen, rows=0).layout | {
        "xaxis": axis,
        "yaxis": axis,
        "colorway": PALETTE,
        "legend": figure_style.LEGEND_ABOVE,  # the toolbar is where plotly would put it
    }
    del defaults["meta"], defaults["showlegend"]
    plain: Props = figure.to_dict()
    plain["layout"]["template"] = {"layout": defaults}
    return plain


def options(choices: Options) -> list[dict[str, str]]:
    labels = messages.shorten_apart(choices.values(), 60)
    return [{"value": str(key), "label": label} for key, label in zip(choices, labels, strict=True)]


def _id(function: Edit, arguments: Mapping[str, object]) -> str:
    return "-".join([function.__name__.replace("_", "-"), *map(str, arguments.values())])


def _field(
    label: Any, control: Any, function: Edit, arguments: Mapping[str, object], *more: Any
) -> html.Div:
    parts = [html.Label(label, htmlFor=control.id), control, *more]
    return html.Div(parts, className="field", **calls(function, **arguments))
