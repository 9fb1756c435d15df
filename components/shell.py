"""The frame of the page, and the callback that fills it from the URL."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ClientsideFunction, Dash, Input, Output, dcc, html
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
    share,
    sidebar,
    status,
    steps,
    storage,
)
from components.panels.explore import how_many
from components.slots import changes, serialize
from components.widgets import aria, icon
from pca_core import DataError
from pca_server.library import Library
from pca_server.settings import Settings
from pca_server.state import State

SLOTS = [
    "dataset",
    "tabs",
    "controls",
    "more",
    "heading",
    "lesson-bar",
    "banners",
    "storage",
    "tab",
    "status",
]
MOST_OWN_UPLOADS = 500


def layout(settings: Settings) -> html.Div:
    more = html.Details([html.Summary("More"), html.Div(id="more")])
    close = html.Button("Done", id="close-controls", className="btn btn-sm btn-primary")
    notices = [
        dbc.Alert(id="message", color="danger", dismissable=True, is_open=False, fade=False),
        html.Div(
            [
                html.Span(id="progress-text"),
                html.Progress(id="progress-bar", max=1, **aria(labelledby="progress-text")),
            ],
            id="progress",
            className="card",
            hidden=True,
            role="status",
        ),
    ]
    return html.Div(
        [
            header.layout(settings, presenting.toggle()),
            html.Div(id="busy"),
            html.Aside([close, html.Div(id="controls"), more], id="sidebar"),
            html.Main(
                [
                    html.Div(id=slot)
                    for slot in ("heading", "lesson-bar", "banners", "storage", "tab")
                ],
                tabIndex=-1,
            ),
            html.Div(id="status", role="status"),
            html.Div(notices, id="notices"),
            html.Div([icon("upload"), "Drop a table to see its PCA"], id="drop-zone"),
            share.dialog(),
            dcc.Location(id="url", refresh=False),
            dcc.Store(id="screen"),
            dcc.Store(id="edits"),
            dcc.Store(id="edits-applied", data=0),
            dcc.Store(id="shown", data={}),
            dcc.Store(id="own-uploads"),
            dcc.Store(id="opened-uploads"),
        ],
        id="shell",
    )


def register(app: Dash, library: Library) -> None:
    app.layout = layout(library.settings)
    app.clientside_callback(  # type: ignore[no-untyped-call]
        ClientsideFunction("visitor", "describe"),
        Output("screen", "data"),
        Output("own-uploads", "data"),
        Input("shell", "id"),
    )

    @app.callback(
        output={slot: Output(slot, "children") for slot in SLOTS}
        | {"mode": Output("shell", "className"), "shown": Output("shown", "data")}
        | {"opened": Output("opened-uploads", "data")},
        inputs=[Input("url", "search"), Input("screen", "data"), Input("own-uploads", "data")],
        state=[Current("shown", "data"), Current("opened-uploads", "data")],
    )
    def fill(
        search: str,
        screen: object,
        own: list[str],
        shown: dict[str, str],
        opened: list[str] | None,
    ) -> dict[str, Any]:
        opened, state = (opened or [])[: header.REMEMBERED_UPLOADS], None
        try:
            page = Page.at(search, library, Screen.reported(screen))
            passing = library.second_file(page.state), how_many.is_waiting(page)
            key = ("shell", page.state, page.screen, passing)
            parts = page.remember(key, lambda: serialize(contents(page)))
            state, opened = page.state, header.remember_upload(opened, page.state.source)
        except DataError as error:
            blank = dict.fromkeys([*SLOTS, "mode"])
            parts = serialize(blank | {"banners": status.problem_banner(str(error))})
        personal = _personal(state, own[:MOST_OWN_UPLOADS], opened, library)
        return changes(parts | serialize(personal), shown) | {"opened": opened}


def contents(page: Page) -> dict[str, Any]:
    """The slots that are the same for everyone who has this link."""
    state, about_data = page.state, page.state.tab != "lessons"
    # In a lesson, advice would give the answers away.
    notices = status.banners(page) if page.problem or not state.place else []
    return {
        "tabs": header.tabs(state.tab),
        "controls": sidebar.controls(page, explore.controls(page)) if about_data else None,
        "more": preparing.controls(page) if about_data else None,
        "heading": share.heading(state),
        "lesson-bar": lessons.bar(page, state.place) if state.place else None,
        "banners": [*notices, *shaping.sliders(page)] if about_data else None,
        "tab": _tab(page),
        "status": status.status_line(page) if about_data else None,
        "mode": f"tab-{state.tab}{' presenting' * state.presenting}",
    }


def _personal(
    state: State | None, own: list[str], opened: list[str], library: Library
) -> dict[str, Any]:
    listed = storage.records_of([*own, *opened], library)
    owned = {upload: record for upload, record in listed.items() if upload in own}
    is_due = state is None or state.tab == "data"
    return {
        "dataset": header.dataset_menu(state.source if state else None, listed),
        "storage": storage.own_uploads(owned, library.settings) if is_due else None,
    }


def _tab(page: Page) -> html.Div | None:
    if page.state.tab == "lessons":
        return lessons.index()
    if page.state.tab == "data":
        return data.layout(page)
    if page.problem:
        return None
    if steps.shows_four_views(page.state):
        return steps.layout()  # it fills itself, so that only the plots that change are redrawn
    if page.state.tab == "export":
        return export.layout(page)
    scene, step = page.scene, page.view.enlarged
    if page.state.tab == "explore":
        return explore.layout(page, scene)
    if page.state.tab == "lab":
        return lab.layout(page, scene)
    view = steps.enlarged_layout(page, scene, step) if step else play.layout(page, scene)
    legend = html.Div(steps.legend_line(page), className="legend-line")
    return html.Div([legend, view], className="one-view", id="one-step")
