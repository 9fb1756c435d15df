"""The Share dialog: a link, its QR code, a snippet for a course page, and a saved file."""

import json
from collections.abc import Callable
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
from components.widgets import aria, icon, options
from components.workspace import Workspace
from pca_core import DataError, messages
from pca_server.backend import Backend
from pca_server.errors import NoRoom, StorageFailed
from pca_server.sharing.links import full_link
from pca_server.sharing.parts import needed_columns, withholding
from pca_server.state import LONGEST_NOTE, LONGEST_TITLE, Stage, State

LONGEST_IN_QR = 230  # a longer query needs more than 57 squares a side, too fine for the back row
MOST_IN_QR = 2000  # a QR code holds no more than about this
NO_SHORT_LINK = "{} The address bar holds a link that works, to all of the columns."
MOST_OFFERED = 300
ONLY_HERE = [
    html.Strong("Only this computer can open this link. "),
    "For a class on your network, start Eigenlens again with ",
    html.Code("--host 0.0.0.0"),
    " after the command, and share from the address that then opens. For anyone else, save the "
    "analysis as a file, or ",
    html.A("get a web address for free", href="hosting", target="_blank"),
    ".",
]


class Asked(BaseModel):
    """What assets/lib/page/share_dialog.mjs reports when the dialog opens."""

    address: str  # of the page, without its query; only the browser knows it behind a proxy
    link: str
    stage: Stage | None = None  # where Play stands
    keys: list[str] = []  # to the visitor's own uploads
    withheld: dict[str, list[str]] = {}  # the columns last ticked in this browser, by upload


def dialog() -> html.Dialog:
    typing: dict[str, Any] = {"debounce": 300, "size": "sm", "value": ""}
    title = dbc.Input(id="share-title", maxlength=LONGEST_TITLE, autocomplete="off", **typing)
    note = dbc.Textarea(id="share-note", maxlength=LONGEST_NOTE, rows=2, **typing)
    withheld = dbc.Checklist(id="share-withheld", value=[], className="checklist")
    closer = html.Button(icon("x-lg"), id="close-share", className="btn", **aria(label="Close"))
    parts = [
        html.Div([html.H2("Share this view"), closer], className="card-heading"),
        html.Div(id="share-code"),
        html.Div(
            [
                html.Label(["Title", html.Span(" (optional)", className="aside"), title]),
                html.Label(["Note", html.Span(" (optional)", className="aside"), note]),
                html.Details(
                    [html.Summary("Withhold columns"), withheld],
                    id="share-withholding",
                    hidden=True,
                ),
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
    def patiently[T](work: Callable[[], T]) -> T:
        with backend.jobs.seat():
            return backend.jobs.serve(work, work)

    @app.callback(
        Output("share-withheld", "options"),
        Output("share-withheld", "value"),
        Output("share-withholding", "hidden"),
        Output("share-withholding", "open"),
        Output("share-withholding", "data-upload"),
        Input("sharing", "data"),
        prevent_initial_call=True,
    )
    def offer_columns(sharing: object) -> tuple[Any, ...]:
        asked = Asked.model_validate(sharing)

        def choices() -> tuple[Any, ...]:
            workspace = Workspace.at(asked.link, backend, keys=asked.keys)
            spare, upload = _spare_columns(workspace), workspace.state.source.name
            ticked = [str(n) for n in spare if str(n) in asked.withheld.get(upload, [])]
            return options(spare), ticked, not spare, bool(ticked), upload

        with suppress(DataError, StorageFailed):  # the other callback gives the cause
            return patiently(choices)
        return [], [], True, False, ""

    @app.callback(
        Output("share-code", "children"),
        Output("share-links", "children"),
        Input("sharing", "data"),
        Input("share-title", "value"),
        Input("share-note", "value"),
        Input("share-withheld", "value"),
        prevent_initial_call=True,
    )
    def offer(sharing: object, title: str, note: str, withheld: list[str]) -> tuple[Any, Any]:
        asked = Asked.model_validate(sharing)

        def code_and_links() -> tuple[Any, Any]:
            workspace = Workspace.at(asked.link, backend, keys=asked.keys)
            spare = _spare_columns(workspace)
            columns = [column for column in spare if str(column) in withheld]
            typed: dict[str, Any] = {
                "data-typed": json.dumps([title, note, sorted(map(str, columns))])
            }
            going = _going_out(workspace, columns)
            shared = _to_share(workspace, asked.stage, title, note, columns)
            return _code(shared, asked.address), html.Div(
                [going, *_links(shared, asked.address)], **typed
            )

        backend.storage.check()
        try:
            return patiently(code_and_links)
        except DataError as error:
            return None, problem_banner(str(error))
        except (NoRoom, StorageFailed) as error:
            return None, problem_banner(NO_SHORT_LINK.format(error.description))


def _spare_columns(workspace: Workspace) -> dict[int, str]:
    """Return the columns that the uploader may withhold: those that the numbers do not need."""
    if not workspace.is_owner or workspace.problem:
        return {}
    needed = needed_columns(workspace.state, workspace.backend)
    spare = [(n, name) for n, name in enumerate(workspace.file.names) if n not in needed]
    return dict(spare[:MOST_OFFERED])


def _going_out(workspace: Workspace, withheld: list[int]) -> html.P | None:
    """Say what of an upload the link gives to whoever has it."""
    if workspace.is_example or not workspace.has_file:
        return None
    file = workspace.file
    names = [name for column, name in enumerate(file.names) if column not in withheld]
    sheet = f" of the sheet {messages.quoted(file.dialect.sheet)}" if file.dialect.sheet else ""
    text = (
        f"It gives all {len(file):,} rows{sheet}, in {messages.count(len(names), 'column')}: "
        f"{messages.listing(messages.shorten_apart(names[:30], 24) + names[30:], at_most=30)}."
    )
    if withheld:
        text += " Withheld columns are blank. The address bar's link still includes their data."
    elif workspace.backend.second_file(workspace.state):
        text += " It also gives the second file."
    return html.P(text, id="share-going")


def _to_share(
    workspace: Workspace, stage: Stage | None, title: str, note: str, withheld: list[int]
) -> Workspace:
    state = replace(
        workspace.with_view(play=workspace.view.play and (stage or workspace.view.play)),
        title=title.strip()[:LONGEST_TITLE],
        note=note.strip()[:LONGEST_NOTE],
        presenting=False,  # that suits the teacher's projector, not a student's phone
        shelved=(),  # they name other sheets, and quote their cells
    )
    backend = workspace.backend
    return Workspace(withholding(state, withheld, backend) if withheld else state, backend)


def _code(workspace: Workspace, address: str) -> list[Any]:
    import segno  # noqa: PLC0415 (seldom needed)

    short = _short_query(workspace)
    whole = _query(workspace)
    if not short and len(whole) > MOST_IN_QR:
        return []
    link = address + (short if short and len(whole) > LONGEST_IN_QR else whole)
    picture = segno.make_qr(link, error="l").svg_data_uri(light="#fff", omitsize=True)
    code = html.Button(
        [html.Img(src=picture, alt=f"QR code of {link}"), html.Span(className="aside")],
        id="enlarge-code",
    )
    if not short:
        return [code]
    typed = html.Strong(address.removeprefix("https://") + short)
    return [code, html.P(["Or type ", typed], id="short-link")]


def _short_query(workspace: Workspace) -> str | None:
    """Return a query that the server keeps; None if it cannot, or would soon forget it."""
    if workspace.is_example and workspace.backend.storage.problem:
        return None
    with suppress(NoRoom, StorageFailed):
        return _query(workspace, 0)
    return None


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
        if not workspace.backend.storage.problem:
            lasting += f" The short one, to type{in_code}, is kept on the server."
    saving = html.A(
        [icon("download"), "Save as a file"],
        href=f"export/{SAVED}{query}",
        download=saved_name(workspace),
        className="btn btn-sm toggle",
    )
    return [
        dbc.Alert(ONLY_HERE, color="warning", fade=False) if _is_local(address) else None,
        dbc.Alert(problem, color="warning", fade=False)
        if (problem := workspace.backend.storage.problem)
        else None,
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
