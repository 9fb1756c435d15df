"""Edits: how a click becomes a new link.

A control names an edit, which is a function from the Workspace and the control's value to the next
State. The browser sends the edits made since its link, `apply_edits` gives the next link, and the
page is drawn from that. Controls therefore hold no state of their own.
"""

import inspect
import json
import math
import re
from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import Any, NamedTuple

from dash import html
from pydantic import BaseModel, ValidationError, create_model

from components.workspace import Workspace
from pca_core import DataError, messages
from pca_core.examples import FIRST_EXAMPLE
from pca_server.backend import Backend
from pca_server.errors import Busy, NoRoom, explain
from pca_server.sharing.links import read_link, write_link
from pca_server.state import Source, State, example_state

Edit = Callable[..., State]

_EDITS: dict[str, Edit] = {}
_OPENING: set[str] = set()


class EditCall(BaseModel):
    edit: str
    arguments: dict[str, Any] = {}


class Edited(NamedTuple):
    link: str
    message: str | None  # why an edit was not made


def edit[E: Edit](function: E) -> E:
    """Let the browser call this function by name. Its annotations check its arguments."""
    if (other := _EDITS.setdefault(function.__name__, function)) is not function:
        raise NameError(f"{other.__module__} already has an edit called {function.__name__}.")
    return function


def opening_edit[E: Edit](function: E) -> E:
    """Mark an edit that opens another dataset, and so works even where the link does not."""
    _OPENING.add(function.__name__)
    return edit(function)


def calls(function: Edit, **arguments: object) -> dict[str, Any]:
    """The attributes that tie a button, or the inputs inside an element, to an edit."""
    return {"data-edit": function.__name__, "data-arguments": json.dumps(arguments)}


def button(label: Any, function: Edit, style: str = "btn-link", **arguments: object) -> html.Button:
    return html.Button(label, className=f"btn btn-sm {style}", **calls(function, **arguments))


def apply_edits(
    link: str, edits: Iterable[EditCall], backend: Backend, keys: Collection[str] = ()
) -> Edited:
    """The link after these edits, in order. One that fails is skipped, and gives the message.

    The result depends on the arguments alone, so a request can safely be sent again.
    """
    try:
        state, link_problem = read_link(link, backend), None
    except DataError as error:
        state, link_problem = example_state(Source("example", FIRST_EXAMPLE)), str(error)
    before, message = state, None
    for call in edits:
        if link_problem and call.edit not in _OPENING:  # it would be made to other data
            message = link_problem
            continue
        try:
            state = _apply(call, Workspace(state, backend, keys=keys))
            link_problem = None
        except ValidationError as error:
            message = f"That value cannot be used. {error.errors()[0]['msg']}."
        except Busy:  # the whole request will be sent again
            raise
        except Exception as error:
            message = explain(error).message
    try:
        return Edited(link if state is before else write_link(state, backend), message)
    except DataError as error:  # its table was deleted meanwhile
        return Edited(link, str(error))
    except NoRoom as error:
        return Edited(link, error.description)


def _apply(call: EditCall, workspace: Workspace) -> State:
    if not (function := _EDITS.get(call.edit)):
        raise DataError("This page is from another version of Eigenlens. Reload it.")
    return function(workspace, **dict(_arguments_of(function).model_validate(call.arguments)))


@cache
def _arguments_of(function: Edit) -> type[BaseModel]:
    """A model of an edit's parameters after the first. It ignores any other arguments."""
    _, *parameters = inspect.signature(function).parameters.values()
    fields: dict[str, Any] = {
        each.name: (each.annotation, ... if each.default is each.empty else each.default)
        for each in parameters
    }
    return create_model("Arguments", **fields)


def whole_number(typed: str, least: int) -> int:
    """The whole number that was typed into a field."""
    digits = typed.strip().replace(",", "")
    if not digits.isdecimal() or len(digits) > 9 or int(digits) < least:
        raise DataError(
            f"{messages.quoted(typed)} cannot be used. Type a whole number from {least}."
        )
    return int(digits)


def numbers_in(typed: str) -> tuple[float, ...]:
    """The list of numbers that was typed into a field."""
    try:
        numbers = tuple(map(float, re.findall(r"[^\s,;]+", typed.replace("−", "-"))))
    except ValueError:
        raise DataError(
            f"{messages.quoted(typed)} is not a list of numbers, such as 99, -1."
        ) from None
    return tuple(filter(math.isfinite, numbers))
