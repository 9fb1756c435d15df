"""The one Dash callback behind every control: it applies the edits, and redraws the page.

assets/lib/framework/requests.mjs is the browser's half. It sends one request at a time, and keeps
each edit until the answer to it has come.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any, NamedTuple

from dash import Dash, Input, Output, dcc
from pydantic import BaseModel, Field

from components.framework.edits import EditCall, apply_edits
from components.framework.slots import Slots, changes, digests
from pca_server.backend import Backend
from pca_server.work.jobs import Pending

PATIENCE_SECONDS = 1.5  # after that, the browser shows the progress and asks again
# JavaScript that finds the browser's half beside main.mjs, whose address has a version in it.
BROWSER_HALF = """import(
    new URL("lib/framework/requests.mjs", document.querySelector("[src*='main.mjs']").src)
)"""
# Dash reads a failed response as soon as this hook returns, so the hook takes a copy.
FAILURE_HOOK = f"""(callback, {{ error }}) => {{
    const copy = error?.bodyUsed === false ? error.clone() : error;
    if (error) {BROWSER_HALF}.then((half) => half.noteFailure(callback, copy));
}}"""


class PageRequest(BaseModel):
    link: str = ""
    edits: list[EditCall] = []
    shown: dict[str, str] = {}  # the digests of the slots that the browser has
    visitor: dict[str, Any] = {}  # what only this browser knows, such as its screen
    keys: Annotated[list[str], Field(max_length=500)] = []  # to its own uploads


class Drawing(NamedTuple):
    slots: Slots
    upload: str | None = None  # the one on show
    progress: Mapping[str, float] = {}  # bars by id; while there are any, the browser asks again


def stores() -> list[dcc.Store]:
    return [dcc.Store(id="page-request"), dcc.Store(id="page-answer")]


def register(
    app: Dash, backend: Backend, draw: Callable[[str, dict[str, Any], list[str]], Drawing]
) -> None:
    """`draw` makes the page for a link, a visitor and their keys."""

    def call_in_browser(function: str, trigger: Input, **options: bool) -> None:
        script = f"(value) => void {BROWSER_HALF}.then((half) => half.{function}(value))"
        app.clientside_callback(script, trigger, **options)  # type: ignore[no-untyped-call]

    call_in_browser("start", Input("page-request", "id"))
    call_in_browser("receive", Input("page-answer", "data"), prevent_initial_call=True)

    @app.callback(
        Output("page-answer", "data"), Input("page-request", "data"), prevent_initial_call=True
    )
    def answer(fields: object) -> dict[str, object]:
        request = PageRequest.model_validate(fields)
        try:
            return backend.jobs.serve(
                request.model_dump_json(), partial(respond, request), PATIENCE_SECONDS
            )
        except Pending as pending:
            return {"waiting": pending.progress}

    def respond(request: PageRequest) -> dict[str, object]:
        link, message = request.link, None
        if request.edits:
            link, message = apply_edits(link, request.edits, backend, request.keys)
        slots, upload, progress = draw(link, request.visitor, request.keys)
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
