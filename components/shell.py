"""The frame of the page, and the callback that fills it from the URL."""

from itertools import islice
from typing import Any

import dash_bootstrap_components as dbc
from dash import ClientsideFunction, Dash, Input, Output, dcc, html, no_update
from dash import State as Current

from components.figures.base.screen import Screen
from components.framework.slots import changes, digests, slots_of
from components.panels import data, explore, lab
from components.panels.explore import how_many
from components.panels.export import downloads
from components.panels.frame import (
    example_sliders,
    header,
    own_uploads,
    preparation,
    presenter,
    questions,
    share,
    sidebar,
    status,
)
from components.panels.lessons import guide
from components.panels.steps import play, views
from components.widgets import aria, icon
from components.workspace import Workspace
from pca_core import DataError
from pca_server.backend import Backend
from pca_server.settings import Settings
from pca_server.state import State

SHARED_SLOTS = ("tabs", "controls", "more", "heading", "guide", "banners", "tab", "status")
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
            header.layout(settings, presenter.toggle()),
            html.Div(id="busy"),
            html.Aside([close, html.Div(id="controls"), more], id="sidebar"),
            html.Main(
                [html.Div(id=slot) for slot in ("heading", "guide", "banners", "storage", "tab")],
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
            dcc.Store(id="update"),
            dcc.Interval(id="again", interval=400, n_intervals=0, max_intervals=0),
            dcc.Store(id="own-uploads"),
            dcc.Store(id="opened-uploads"),
            dcc.Store(id="last-edited"),
        ],
        id="shell",
    )


def register(app: Dash, backend: Backend) -> None:
    app.layout = layout(backend.settings)
    app.clientside_callback(  # type: ignore[no-untyped-call]
        ClientsideFunction("visitor", "describe"),
        Output("screen", "data"),
        Output("own-uploads", "data"),
        Input("shell", "id"),
    )

    app.clientside_callback(  # type: ignore[no-untyped-call]
        ClientsideFunction("visitor", "apply"), Input("update", "data"), prevent_initial_call=True
    )

    app.clientside_callback(  # type: ignore[no-untyped-call]
        ClientsideFunction("visitor", "remember"),
        Input("last-edited", "data"),
        prevent_initial_call=True,
    )

    @app.callback(
        Output("update", "data"),
        Output("opened-uploads", "data"),
        Output("again", "max_intervals"),
        Output("busy", "children"),  # Dash marks an output while it waits for it
        Input("url", "search"),
        Input("screen", "data"),
        Input("own-uploads", "data"),
        Input("again", "n_intervals"),
        Current("shown", "data"),
        Current("opened-uploads", "data"),
    )
    def fill(
        search: str,
        screen: object,
        own: dict[str, bool],
        ticks: int,
        shown: dict[str, str],
        opened: list[str] | None,
    ) -> tuple[Any, ...]:
        opened, state, done = (opened or [])[: header.REMEMBERED_UPLOADS], None, None
        try:
            workspace = Workspace.at(search, backend, Screen.reported(screen))
            done = how_many.progress(workspace)
            key = (
                "shell",
                workspace.state,
                workspace.screen,
                backend.second_file(workspace.state),
                done is None,
            )
            slots = workspace.remember(key, lambda: slots_of(contents(workspace)))
            state, opened = workspace.state, header.remember_upload(opened, workspace.state.source)
        except DataError as error:
            slots = slots_of(_slots(banners=questions.problem_banner(str(error))))
        slots = slots | slots_of(
            _personal(state, dict(islice(own.items(), MOST_OWN_UPLOADS)), opened, backend)
        )
        changed, after = dict[str, object](changes(slots, shown)), dict(digests(slots))
        if "resampling-progress.children" in after:
            changed["resampling-progress.value"] = str(done or 0)
        update = {"before": shown, "changes": changed, "after": after}
        # One tick at a time, so that a slow answer is never overtaken again and again.
        return update, opened, ticks + (done is not None), no_update

    _warm_up(backend)


def _warm_up(backend: Backend) -> None:
    """So that no visitor waits for what the readers and scipy load on first use."""
    workspace = Workspace.at("?example=iris&tab=explore", backend)
    contents(Workspace(workspace.with_explore(sections=("outliers",)), backend))


def contents(workspace: Workspace) -> dict[str, Any]:
    """The slots that are the same for everyone who has this link."""
    state = workspace.state
    shared = {
        "tabs": header.tabs(state.tab),
        "heading": share.heading(state),
        "guide": guide.bar(workspace, state.place) if state.place else None,
        "mode": f"tab-{state.tab}{' presenting' * state.presenting}",
    }
    if state.tab == "lessons":
        return _slots(**shared, tab=guide.index())
    return _slots(
        **shared,
        controls=sidebar.controls(workspace, explore.controls(workspace)),
        more=preparation.controls(workspace),
        banners=[*questions.banners(workspace), *example_sliders.sliders(workspace)],
        tab=_tab(workspace),
        status=status.status_line(workspace),
    )


def _slots(mode: object = None, **given: object) -> dict[str, object]:
    """Those not given are emptied."""
    filled = {f"{name}.children": given.get(name) for name in SHARED_SLOTS}
    return {"shell.className": mode} | filled


def _personal(
    state: State | None, own: dict[str, bool], opened: list[str], backend: Backend
) -> dict[str, Any]:
    """`own` holds this browser's uploads, each with whether it has been edited since."""
    records = own_uploads.records_of([*own, *opened], backend)
    owned = {upload: record for upload, record in records.items() if upload in own}
    current = state and state.source.name
    listed = {
        upload: record
        for upload, record in records.items()
        if not record.is_refused or own.get(upload) or upload == current
    }
    is_due = state is None or state.tab == "data"
    return {
        "dataset.children": header.dataset_menu(state.source if state else None, listed),
        "storage.children": own_uploads.own_uploads(owned, own, backend.settings)
        if is_due
        else None,
    }


def _tab(workspace: Workspace) -> html.Div | None:
    if workspace.state.tab == "data":
        return data.layout(workspace)
    if workspace.problem:
        return data.first_rows(workspace) if workspace.is_readable else None
    if views.shows_four_views(workspace.state):
        return views.layout(workspace, workspace.scene)
    if workspace.state.tab == "export":
        return downloads.layout(workspace)
    scene, step = workspace.scene, workspace.view.enlarged
    if workspace.state.tab == "explore":
        return explore.layout(workspace, scene)
    if workspace.state.tab == "lab":
        return lab.layout(workspace, scene)
    view = views.enlarged_layout(workspace, scene, step) if step else play.layout(workspace, scene)
    legend = html.Div(views.legend_line(workspace), className="legend-line")
    return html.Div([legend, view], className="one-view", id="one-step")
