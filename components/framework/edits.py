"""How a click becomes a new URL.

A control names an edit: a function from the Page and the control's value to the next State.
`assets/lib/framework/edits.mjs` reports what the user did, the callback here applies it and writes the
URL, and the panels redraw from the URL. Controls therefore hold no state of their own.
"""

import inspect
import json
import math
import re
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from dash import Dash, Input, Output, html, no_update, set_props
from dash import State as Current
from pydantic import BaseModel, TypeAdapter, ValidationError, create_model

from components.workspace import Workspace
from pca_core import DataError, messages
from pca_core.examples import FIRST_EXAMPLE
from pca_server.backend import Backend
from pca_server.sharing.links import read_link, write_link
from pca_server.state import Source, State, example_state

Edit = Callable[..., State]
E = TypeVar("E", bound=Edit)

_EDITS: dict[str, Edit] = {}
_OPENING: set[str] = set()


class Request(BaseModel):
    serial: int
    edit: str
    arguments: dict[str, Any]


_REQUESTS = TypeAdapter(list[Request])


def edit(function: E) -> E:
    """Let the browser call this; its arguments are checked against its annotations."""
    _EDITS[function.__name__] = function
    return function


@cache
def _arguments_of(function: Edit) -> type[BaseModel]:
    """All but the page. Any others that the browser sends are ignored."""
    _, *parameters = inspect.signature(function).parameters.values()
    fields: dict[str, Any] = {
        own.name: (own.annotation, ... if own.default is own.empty else own.default)
        for own in parameters
    }
    return create_model("Arguments", **fields)


def _apply(request: Request, workspace: Workspace) -> State:
    function = _EDITS[request.edit]
    return function(workspace, **dict(_arguments_of(function).model_validate(request.arguments)))


def opening_edit(function: E) -> E:
    """An edit that opens another dataset, and so works even where the link does not."""
    _OPENING.add(function.__name__)
    return edit(function)


def whole_number(typed: str, least: int) -> int:
    digits = typed.strip().replace(",", "")
    if not digits.isdecimal() or len(digits) > 9 or int(digits) < least:
        raise DataError(
            f"{messages.quoted(typed)} cannot be used. Type a whole number from {least}."
        )
    return int(digits)


def numbers_in(typed: str) -> tuple[float, ...]:
    try:
        numbers = tuple(map(float, re.findall(r"[^\s,;]+", typed.replace("−", "-"))))
    except ValueError:
        raise DataError(
            f"{messages.quoted(typed)} is not a list of numbers, such as 99, -1."
        ) from None
    return tuple(filter(math.isfinite, numbers))


def calls(function: Edit, **arguments: object) -> dict[str, Any]:
    """The attributes that tie a button, or the inputs inside an element, to an edit."""
    return {"data-edit": function.__name__, "data-arguments": json.dumps(arguments)}


def button(label: Any, function: Edit, style: str = "btn-link", **arguments: object) -> html.Button:
    return html.Button(label, className=f"btn btn-sm {style}", **calls(function, **arguments))


def register(app: Dash, backend: Backend) -> None:
    @app.callback(
        Output("url", "search"),
        Output("edits-applied", "data"),
        Output("last-edited", "data"),
        Output("busy", "children", allow_duplicate=True),
        Input("edits", "data"),
        Current("edits-applied", "data"),
        Current("url", "search"),
        prevent_initial_call=True,
    )
    def apply_edits(requests: object, applied: int, search: str) -> tuple[Any, ...]:
        # Dash drops an answer that a later request overtakes, so the browser sends its recent
        # edits again until the URL is known to hold them.
        try:
            state, broken = read_link(search, backend), None
        except DataError as error:
            state, broken = example_state(Source("example", FIRST_EXAMPLE)), str(error)
        message = None
        for request in _REQUESTS.validate_python(requests):
            if request.serial <= applied:
                continue
            applied = request.serial
            if broken and request.edit not in _OPENING:  # it would be made to other data
                message = broken
                continue
            try:
                state = _apply(request, Workspace(state, backend))
                broken = None
            except DataError as error:
                message = str(error)
            except ValidationError as error:
                message = f"That value cannot be used. {error.errors()[0]['msg']}."
        try:
            link = search if broken else write_link(state, backend)
        except DataError as error:  # its table was deleted meanwhile
            link, message = search, str(error)
        set_props("message", {"is_open": message is not None, "children": message})
        if link == search:
            return no_update, applied, no_update, no_update
        return link, applied, _where_left(state, search, link), no_update


def _where_left(state: State, before: str, after: str) -> object:
    """What the browser should remember, so that it reopens an upload with its corrections."""
    was_plain, is_plain = (link.startswith("?data=") for link in (before, after))
    if state.source.kind != "data" or (was_plain and is_plain):
        return no_update
    return [state.source.name, None if is_plain else after]
