"""The one Dash callback behind every control: it applies the edits, and redraws the page.

assets/lib/framework/requests.mjs is the browser's half. It sends one request at a time, and keeps
each edit until the answer to it has come.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from dash import ClientsideFunction, Dash, Input, Output, dcc
from pydantic import BaseModel

from components.framework.edits import EditCall, apply_edits
from components.framework.slots import Slots, changes, digests
from pca_server.backend import Backend


class PageRequest(BaseModel):
    link: str = ""
    edits: list[EditCall] = []
    shown: dict[str, str] = {}  # the digests of the slots that the browser has
    visitor: dict[str, Any] = {}  # what only this browser knows, such as its screen


class Drawing(NamedTuple):
    slots: Slots
    upload: str | None = None  # the one on show
    progress: Mapping[str, float] = {}  # bars by id; while there are any, the browser asks again


def stores() -> list[dcc.Store]:
    return [dcc.Store(id="page-request"), dcc.Store(id="page-answer")]


def register(app: Dash, backend: Backend, draw: Callable[[str, dict[str, Any]], Drawing]) -> None:
    """`draw` makes the page for a link and a visitor."""
    app.clientside_callback(ClientsideFunction("page", "start"), Input("page-request", "id"))  # type: ignore[no-untyped-call]

    @app.callback(
        Output("page-answer", "data"), Input("page-request", "data"), prevent_initial_call=True
    )
    def answer(fields: object) -> dict[str, object]:
        request = PageRequest.model_validate(fields)
        link, message = request.link, None
        if request.edits:
            link, message = apply_edits(link, request.edits, backend)
        slots, upload, progress = draw(link, request.visitor)
        shown = dict(digests(slots))
        # The work may have ended, and taken its bar away, while the page was being drawn.
        bars = {
            f"{bar}.value": str(done)
            for bar, done in progress.items()
            if f"{bar}.children" in shown
        }
        return {
            "link": link,
            "message": message,
            "upload": upload,
            "changes": {**dict(changes(slots, request.shown)), **bars},
            "shown": shown,
            "isUnfinished": bool(progress),
        }

    app.clientside_callback(  # type: ignore[no-untyped-call]
        ClientsideFunction("page", "receive"),
        Input("page-answer", "data"),
        prevent_initial_call=True,
    )
