"""The frame of the page, and the callback that fills it from the URL."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, Output, dcc, html, no_update
from dash import State as Current

from components.page import Page
from components.panels import data, header, preparing, sidebar, status, steps
from components.widgets import icon
from pca_core import DataError
from pca_server.library import Library

# Dash has no plain file input, and dcc.Upload holds the whole file in a property.
INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="/assets/logo.svg">{%css%}</head>
<body>
<input type="file" id="file" data-max-bytes="MAX_BYTES" hidden>
{%app_entry%}
<footer>{%config%}{%scripts%}{%renderer%}</footer>
</body>
</html>"""
SLOTS = ["dataset", "tabs", "controls", "more", "banners", "tab", "status"]


def layout() -> html.Div:
    more = html.Details([html.Summary("More"), html.Div(id="more")])
    close = html.Button("Done", id="close-controls", className="btn btn-sm btn-primary")
    notices = [
        dbc.Alert(id="message", color="danger", dismissable=True, is_open=False, fade=False),
        html.Div(
            [html.Span(id="progress-text"), dbc.Progress(id="progress-bar")],
            id="progress",
            className="card",
            hidden=True,
            role="status",
        ),
    ]
    return html.Div(
        [
            header.layout(),
            html.Div(id="busy"),
            html.Aside([close, html.Div(id="controls"), more], id="sidebar"),
            html.Main([html.Div(id="banners"), html.Div(id="tab")]),
            html.Div(id="status", role="status"),
            html.Div(notices, id="notices"),
            html.Div([icon("upload"), "Drop a table to see its PCA"], id="drop-zone"),
            dcc.Location(id="url", refresh=False),
            dcc.Store(id="screen"),
            dcc.Store(id="edits"),
            dcc.Store(id="edits-applied", data=0),
            dcc.Store(id="steps-open", data=False),
            dcc.Store(id="uploads", storage_type="session"),
        ],
        id="shell",
    )


def register(app: Dash, library: Library) -> None:
    app.index_string = INDEX.replace("MAX_BYTES", str(library.settings.max_upload_bytes))
    app.layout = layout()
    app.validation_layout = html.Div([layout(), steps.layout()])  # type: ignore[assignment]
    app.clientside_callback(  # type: ignore[no-untyped-call]
        "() => window.describeScreen()", Output("screen", "data"), Input("shell", "id")
    )

    @app.callback(
        output={slot: Output(slot, "children") for slot in SLOTS}
        | {"steps_open": Output("steps-open", "data"), "uploads": Output("uploads", "data")},
        inputs=[Input("url", "search")],
        state=[Current("steps-open", "data"), Current("uploads", "data")],
    )
    def fill(search: str, steps_open: bool, uploads: list[str] | None) -> dict[str, Any]:
        uploads = [str(upload) for upload in (uploads or [])[: header.REMEMBERED_UPLOADS]]
        try:
            page = Page(library.links.read(search), library)
            library.dataset(page.state.source)
        except DataError as error:
            return dict.fromkeys(SLOTS) | {
                "dataset": header.dataset_menu(None, uploads, library),
                "banners": status.problem_banner(str(error)),
                "steps_open": False,
                "uploads": uploads,
            }
        uploads = header.remember_upload(uploads, page.state.source)
        shows_steps = page.state.tab == "steps" and not page.problem
        return {
            "dataset": header.dataset_menu(page.state.source, uploads, library),
            "tabs": header.tabs(page.state.tab),
            "controls": sidebar.controls(page),
            "more": preparing.controls(page),
            "banners": status.banners(page),
            # Steps fills itself, so that the old plots stay while the next are computed.
            "tab": no_update if shows_steps and steps_open else _tab(page),
            "status": status.status_line(page),
            "steps_open": shows_steps,
            "uploads": uploads,
        }


def _tab(page: Page) -> html.Div | None:
    if page.state.tab == "data":
        return data.layout(page)
    return None if page.problem else steps.layout()
