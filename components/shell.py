"""The frame of the page, and the callback that fills it from the URL."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, Output, dcc, html, no_update
from dash import State as Current

from components.figures.style import Screen
from components.page import Page
from components.panels import (
    data,
    explore,
    export,
    header,
    lab,
    lessons,
    play,
    preparing,
    presenting,
    shaping,
    sidebar,
    status,
    steps,
)
from components.panels.explore import how_many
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
SAVE_FIGURE
<footer>{%config%}{%scripts%}{%renderer%}</footer>
</body>
</html>"""
SLOTS = ["dataset", "tabs", "controls", "more", "lesson-bar", "banners", "tab", "status"]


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
            header.layout(presenting.toggle()),
            html.Div(id="busy"),
            html.Aside([close, html.Div(id="controls"), more], id="sidebar"),
            html.Main([html.Div(id="lesson-bar"), html.Div(id="banners"), html.Div(id="tab")]),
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
    index = INDEX.replace("SAVE_FIGURE", export.SAVE_FIGURE_DIALOG)
    app.index_string = index.replace("MAX_BYTES", str(library.settings.max_upload_bytes))
    app.layout = layout()
    app.validation_layout = html.Div([layout(), steps.layout(), how_many.slot(None, False)])  # type: ignore[assignment]
    app.clientside_callback(  # type: ignore[no-untyped-call]
        "() => window.describeScreen()", Output("screen", "data"), Input("shell", "id")
    )

    @app.callback(
        output={slot: Output(slot, "children") for slot in SLOTS}
        | {"steps_open": Output("steps-open", "data"), "uploads": Output("uploads", "data")}
        | {"mode": Output("shell", "className")},
        inputs=[Input("url", "search"), Input("screen", "data")],
        state=[Current("steps-open", "data"), Current("uploads", "data")],
    )
    def fill(
        search: str, screen: dict[str, bool], steps_open: bool, uploads: list[str] | None
    ) -> dict[str, Any]:
        uploads = [str(upload) for upload in (uploads or [])[: header.REMEMBERED_UPLOADS]]
        try:
            return _slots(
                Page(library.links.read(search), library), Screen(**screen), steps_open, uploads
            )
        except DataError as error:
            return dict.fromkeys([*SLOTS, "mode", "steps_open"]) | {
                "dataset": header.dataset_menu(None, uploads, library),
                "banners": status.problem_banner(str(error)),
                "uploads": uploads,
            }


def _slots(page: Page, screen: Screen, steps_open: bool, uploads: list[str]) -> dict[str, Any]:
    state = page.state
    page.library.dataset(state.source)  # refuses an unknown upload
    uploads = header.remember_upload(uploads, state.source)
    four_views, about_data = (
        steps.shows_four_views(state) and not page.problem,
        state.tab != "lessons",
    )
    # In a lesson, advice would give the answers away.
    notices = status.banners(page) if page.problem or not state.place else []
    return {
        "dataset": header.dataset_menu(state.source, uploads, page.library),
        "tabs": header.tabs(state.tab),
        "controls": sidebar.controls(page, explore.controls(page)) if about_data else None,
        "more": preparing.controls(page) if about_data else None,
        "lesson-bar": lessons.bar(page, state.place) if state.place else None,
        "banners": [*notices, *shaping.sliders(page)] if about_data else None,
        # The four views fill themselves, so that only the plots that change are redrawn.
        "tab": no_update if four_views and steps_open else _tab(page, screen),
        "status": status.status_line(page) if about_data else None,
        "mode": f"tab-{state.tab}{' presenting' * state.presenting}",
        "steps_open": four_views,
        "uploads": uploads,
    }


def _tab(page: Page, screen: Screen) -> html.Div | None:
    if page.state.tab == "lessons":
        return lessons.index()
    if page.state.tab == "data":
        return data.layout(page)
    if page.problem:
        return None
    if steps.shows_four_views(page.state):
        return steps.layout()
    if page.state.tab == "export":
        return export.layout(page)
    scene, step = page.scene(screen), page.view.enlarged
    if page.state.tab == "explore":
        return explore.layout(page, scene)
    if page.state.tab == "lab":
        return lab.layout(page, scene)
    view = steps.enlarged_layout(page, scene, step) if step else play.layout(page, scene)
    legend = html.Div(steps.legend_line(page), className="legend-line")
    return html.Div([legend, view], className="one-view", id="one-step")
