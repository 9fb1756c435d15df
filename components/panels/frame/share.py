"""The Share dialog: a link, its QR code, a snippet for a course page, and a saved file."""

import json
from contextlib import suppress
from dataclasses import replace
from html import escape
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import dash_bootstrap_components as dbc
from dash import Dash, Input, Output, dcc, html
from pydantic import BaseModel

from components.panels.export.downloads import SAVED, saved_name
from components.panels.frame.own_uploads import terms
from components.panels.frame.questions import problem_banner
from components.widgets import aria, icon
from components.workspace import Workspace
from pca_core import DataError
from pca_server.backend import Backend
from pca_server.errors import NoRoom
from pca_server.sharing.links import full_link
from pca_server.state import LONGEST_NOTE, LONGEST_TITLE, Stage, State

LONGEST_IN_QR = 230  # a longer query needs more than 57 squares a side, too fine for the back row
NO_ROOM = "The server has no room for a short link. The address bar holds one that works."
ONLY_HERE = [
    html.Strong("Only this computer can open this link. "),
    "For a class on your network, start Eigenlens again with ",
    html.Code("--host 0.0.0.0"),
    " after the command, and share from the address that then opens. For anyone else, save the "
    "analysis as a file, or host Eigenlens on a server.",
]


class Asked(BaseModel):
    """What assets/lib/page/share_dialog.mjs reports when the dialog opens."""

    address: str  # of the page, without its query; only the browser knows it behind a proxy
    link: str
    stage: Stage | None = None  # where Play stands


def dialog() -> html.Dialog:
    typing: dict[str, Any] = {"debounce": 300, "size": "sm", "value": ""}
    title = dbc.Input(id="share-title", maxlength=LONGEST_TITLE, autocomplete="off", **typing)
    note = dbc.Textarea(id="share-note", maxlength=LONGEST_NOTE, rows=2, **typing)
    closer = html.Button(icon("x-lg"), id="close-share", className="btn", **aria(label="Close"))
    parts = [
        html.Div([html.H2("Share this view"), closer], className="card-heading"),
        html.Div(id="share-code"),
        html.Div(
            [
                html.Label(["Title", html.Span(" (optional)", className="aside"), title]),
                html.Label(["Note", html.Span(" (optional)", className="aside"), note]),
                html.Div(id="share-links"),
            ],
            className="share-fields",
        ),
        dcc.Store(id="sharing"),
    ]
    return html.Dialog(parts, id="share-dialog", className="card", **aria(label="Share this view"))


def heading(state: State) -> html.Div | None:
    """The title and note of a shared link, above the view that it opens."""
    if not (state.title or state.note):
        return None
    return html.Div(
        [html.H2(state.title) if state.title else None, html.P(state.note)],
        id="shared-heading",
        className="card",
    )


def register(app: Dash, backend: Backend) -> None:
    @app.callback(
        Output("share-code", "children"),
        Output("share-links", "children"),
        Input("sharing", "data"),
        Input("share-title", "value"),
        Input("share-note", "value"),
        prevent_initial_call=True,
    )
    def offer(sharing: object, title: str, note: str) -> tuple[Any, Any]:
        asked = Asked.model_validate(sharing)
        typed: dict[str, Any] = {"data-typed": json.dumps([title, note])}
        try:
            workspace = _to_share(Workspace.at(asked.link, backend), asked.stage, title, note)
            return _code(workspace, asked.address), html.Div(
                _links(workspace, asked.address), **typed
            )
        except DataError as error:
            return None, problem_banner(str(error))
        except NoRoom:
            return None, problem_banner(NO_ROOM)


def _to_share(workspace: Workspace, stage: Stage | None, title: str, note: str) -> Workspace:
    state = replace(
        workspace.with_view(play=workspace.view.play and (stage or workspace.view.play)),
        title=title.strip()[:LONGEST_TITLE],
        note=note.strip()[:LONGEST_NOTE],
        presenting=False,  # that suits the teacher's projector, not a student's phone
    )
    return Workspace(state, workspace.backend)


def _code(workspace: Workspace, address: str) -> list[Any]:
    import segno  # noqa: PLC0415 (seldom needed)

    link = address + _query(workspace, LONGEST_IN_QR)
    picture = segno.make_qr(link, error="l").svg_data_uri(light="#fff", omitsize=True)
    code = html.Button(
        [html.Img(src=picture, alt=f"QR code of {link}"), html.Span(className="aside")],
        id="enlarge-code",
    )
    with suppress(NoRoom):
        short = address.removeprefix("https://") + _query(workspace, 0)
        return [code, html.P(["Or type ", html.Strong(short)], id="short-link")]
    return [code]


def _links(workspace: Workspace, address: str) -> list[Any]:
    query, state = _query(workspace), workspace.state
    name = escape(state.title or f"PCA of {workspace.backend.dataset(state.source).title}")
    snippet = (
        f'<iframe src="{escape(address + query)}" title="{name}" width="100%" height="820" '
        'style="border: 0" allowfullscreen></iframe>'
    )
    if state.source.kind == "data":
        lasting = terms(workspace.backend.settings)
    elif query.startswith("?k="):
        lasting = "This link's settings are kept on the server."
    else:
        lasting = "The link holds all its settings, so it needs nothing stored on the server."
        in_code = " and in the QR code" * (len(query) > LONGEST_IN_QR)
        lasting += f" The short one, to type{in_code}, is kept on the server."
    saving = html.A(
        [icon("download"), "Save as a file"],
        href=f"export/{SAVED}{query}",
        download=saved_name(workspace),
        className="btn btn-sm toggle",
    )
    return [
        dbc.Alert(ONLY_HERE, color="warning", fade=False) if _is_local(address) else None,
        _copyable("Link", address + query, "btn-primary"),
        html.P(f"Whoever opens it works on their own copy. {lasting}", className="aside"),
        _copyable("Embed code", snippet, "toggle"),
        html.P([saving, " with its data. Upload it to any Eigenlens to open it."]),
    ]


def _query(workspace: Workspace, *longest: int) -> str:
    """A link to an upload needs the server's disk anyway, so it may as well be short."""
    return full_link(
        workspace.state, workspace.backend, *(longest if workspace.is_example else [0])
    )


def _copyable(label: str, text: str, style: str) -> html.Div:
    field = dbc.Input(value=text, readonly=True, size="sm")
    copier = html.Button(
        "Copy", className=f"btn btn-sm copy {style}", **aria(label=f"Copy the {label.lower()}")
    )
    return html.Div([html.Label([label, field]), copier], className="with-button")


def _is_local(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
