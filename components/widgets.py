"""Labelled controls, each tied to an edit, and plain tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import dash_bootstrap_components as dbc
from dash import dcc, html

from components.figures.base.plain import Figure, Props, to_json
from components.figures.base.screen import STILL_CONFIG, Screen
from components.figures.base.text_alternative import describe
from components.framework.edits import Edit, calls
from pca_core import messages

Options = Mapping[Any, str]


def aria(**states: str | bool) -> dict[str, Any]:
    """Attributes for screen readers."""
    spelled = {True: "true", False: "false"}
    return {f"aria-{name}": spelled[v] if isinstance(v, bool) else v for name, v in states.items()}


def icon(name: str) -> html.I:
    return html.I(className=f"bi bi-{name}", **aria(hidden=True))


def select(
    label: Any, function: Edit, choices: Options, value: object, **arguments: object
) -> html.Div:
    control = dbc.Select(_options(choices), str(value), id=_id(function, arguments), size="sm")
    return _field(label, control, function, arguments)


def text_input(
    label: Any, function: Edit, value: object, hint: str, **arguments: object
) -> html.Div:
    """The edit is made on Enter, or on leaving the field."""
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
    """assets/lib/page/sliders.mjs makes the edit as it moves."""
    span: dict[str, Any] = {"min": low, "max": high, "step": step, "value": value}
    control = dbc.Input(id=_id(function, arguments), type="range", className="form-range", **span)
    return _field(label, control, function, arguments, html.Output(f"{value:g}"))


def switch(label: Any, function: Edit, on: bool) -> html.Div:
    return html.Div(dbc.Switch(id=_id(function, {}), label=label, value=on), **calls(function))


def checklist(
    function: Edit, choices: Options, ticked: Iterable[object], **arguments: object
) -> html.Div:
    control = dbc.Checklist(_options(choices), list(map(str, ticked)), id=_id(function, arguments))
    return html.Div(control, className="checklist", **calls(function, **arguments))


def segmented(function: Edit, choices: Options, value: object, **arguments: object) -> html.Div:
    """A row of buttons, of which one is pressed."""
    buttons = [
        html.Button(label, **calls(function, value=own, **arguments), **aria(pressed=own == value))
        for own, label in choices.items()
    ]
    return html.Div(buttons, className="segmented", role="group")


def pager(function: Edit, page: int, size: int, total: int, noun: str) -> html.Div:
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
    body = [row if isinstance(row, html.Tr) else html.Tr([html.Td(c) for c in row]) for row in rows]
    parts = [
        html.Thead(html.Tr([html.Td() if cell == "" else html.Th(cell) for cell in head])),
        html.Tbody(body),
    ]
    return html.Div(html.Table(parts), className=f"scrolling-table {style}", tabIndex=0)


def graph(name: str, what: str, figure: Figure, screen: Screen, style: str = "") -> html.Div:
    """One whose name starts with "view-" is linked to the others by assets/lib/plots/links.mjs."""
    is_scatter = name.startswith("view-") and not name.endswith("scree")
    config = screen.config if is_scatter else screen.config | STILL_CONFIG
    plot = dcc.Graph(
        id=name, figure=figure, config=config, responsive=True, className=f"graph {style}"
    )
    return described(plot, describe(figure, what), id=f"described-{name}")


def described(plot: dcc.Graph, description: str, **more: Any) -> html.Div:
    """dcc.Graph itself takes no text alternative."""
    return html.Div(plot, className="described", role="figure", **aria(label=description), **more)


def canvas(description: str, style: str = "", takes_keys: bool = False) -> html.Div:
    role = "application" if takes_keys else "img"
    drawing = html.Canvas(role=role, tabIndex=0 if takes_keys else None, **aria(label=description))
    return html.Div(drawing, className=f"stage {style}")


def live(name: str, spec: Props, children: list[Any], screen: Screen, style: str) -> html.Div:
    """A part that the module of this name brings to life; see assets/lib/lab/live.mjs."""
    # The screen is included so that a change of theme is a change of spec, and redraws.
    data: dict[str, Any] = {"data-live": name, "data-spec": to_json(spec | {"screen": screen})}
    return html.Div(children, id=f"live-{name}", className=style, **data)


def component_name(index: int) -> html.Span:
    return html.Span(f"PC{index + 1}", className=f"pc pc-{index + 1}")


def _options(choices: Options) -> list[dict[str, str]]:
    return [
        {"value": str(value), "label": messages.shorten(label, 60)}
        for value, label in choices.items()
    ]


def _id(function: Edit, arguments: Mapping[str, object]) -> str:
    return "-".join([function.__name__.replace("_", "-"), *map(str, arguments.values())])


def _field(
    label: Any, control: Any, function: Edit, arguments: Mapping[str, object], *more: Any
) -> html.Div:
    parts = [html.Label(label, htmlFor=control.id), control, *more]
    return html.Div(parts, className="field", **calls(function, **arguments))
