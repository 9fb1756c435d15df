"""The frame of the page, and what fills it for a link."""

from collections.abc import Collection
from functools import partial
from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, html
from pydantic import BaseModel

from components.figures.base.screen import Screen
from components.framework import page_callback
from components.framework.page_callback import Drawing
from components.framework.slots import slots_of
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
from components.panels.lessons import catalogue, guide
from components.panels.steps import play, views
from components.widgets import aria, icon
from components.workspace import Workspace
from pca_core import DataError, costs
from pca_server.backend import Backend
from pca_server.lessons import LESSONS
from pca_server.settings import Settings
from pca_server.state import State

SHARED_SLOTS = ("tabs", "controls", "more", "heading", "guide", "banners", "tab", "status")
MOST_LISTED_UPLOADS = 500


class Visitor(BaseModel):
    """What assets/lib/page/visitor.mjs reports. The lists hold ids of uploads, but for the last."""

    screen: Screen = Screen()
    owned: list[str] = []
    edited: list[str] = []
    opened: list[str] = []
    finished: list[str] = []  # lessons


def layout(settings: Settings) -> html.Div:
    more = html.Details([html.Summary("More"), html.Div(id="more")])
    close = html.Button("Done", id="close-controls", className="btn btn-sm btn-primary")
    notices = [
        dbc.Alert(id="message", color="danger", dismissable=True, is_open=False, fade=False),
        html.Div(
            [
                html.Span(id="progress-text"),
                html.Progress(id="progress-bar", max=1, **aria(labelledby="progress-text")),
                html.Button("Cancel", id="cancel", className="btn btn-sm toggle", hidden=True),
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
            *page_callback.stores(),
        ],
        id="shell",
    )


def register(app: Dash, backend: Backend) -> None:
    app.layout = layout(backend.settings)
    page_callback.register(app, backend, partial(draw, backend))
    _warm_up(backend)


def draw(backend: Backend, link: str, about_visitor: dict[str, Any], keys: list[str]) -> Drawing:
    """The whole page for a link. Most of it is made once, for everyone who opens that link."""
    visitor, state, done = Visitor.model_validate(about_visitor), None, None
    try:
        workspace = Workspace.at(link, backend, visitor.screen, keys)
        done = how_many.progress(workspace)
        finished = frozenset(
            LESSONS.keys() & visitor.finished if workspace.state.tab == "lessons" else ()
        )
        key = (
            "shell",
            workspace.state,
            visitor.screen,
            backend.second_file(workspace.state),
            done is None,
            finished,
            workspace.is_owner,
        )
        seconds = partial(_drawing_seconds, workspace)
        slots = backend.remember_slow(
            workspace.state.source,
            key,
            "Drawing",
            seconds,
            lambda: slots_of(contents(workspace, finished)),
        )
        state = workspace.state
    except DataError as error:
        slots = slots_of(_slots(banners=questions.problem_banner(str(error))))
    upload = state.source.name if state and state.source.kind == "data" else None
    slots = slots | slots_of(_personal(state, upload, visitor, backend))
    return Drawing(slots, upload, {} if done is None else {"resampling-progress": done})


def _drawing_seconds(workspace: Workspace) -> float:
    if workspace.state.tab == "lessons" or workspace.problem:
        return 0
    size = workspace.table.values.shape
    return costs.handling(*size) + 3 * costs.one_pass(*size)


def _warm_up(backend: Backend) -> None:
    """Draw one page, so that no visitor waits for what the readers and scipy load on first use."""
    workspace = Workspace.at("?example=iris&tab=explore", backend)
    contents(Workspace(workspace.with_explore(sections=("outliers",)), backend))


def contents(workspace: Workspace, finished: Collection[str] = ()) -> dict[str, Any]:
    """The slots that are the same for everyone who has this link, and finished these lessons."""
    state = workspace.state
    shared = {
        "tabs": header.tabs(state.tab),
        "heading": share.heading(state),
        "guide": guide.card(workspace, state.place) if state.place else None,
        "mode": f"tab-{state.tab} presenting" if state.presenting else f"tab-{state.tab}",
    }
    if state.tab == "lessons":
        return _slots(**shared, tab=catalogue.layout(finished, workspace.backend, workspace.screen))
    return _slots(
        **shared,
        controls=sidebar.controls(workspace, explore.controls(workspace)),
        more=preparation.controls(workspace),
        banners=[*questions.banners(workspace), *example_sliders.sliders(workspace)],
        tab=_tab(workspace),
        status=status.status_line(workspace),
    )


def _slots(mode: object = None, **given: object) -> dict[str, object]:
    """The shared slots by name. Those that are not given are emptied."""
    filled = {f"{name}.children": given.get(name) for name in SHARED_SLOTS}
    return {"shell.className": mode} | filled


def _personal(
    state: State | None, upload: str | None, visitor: Visitor, backend: Backend
) -> dict[str, Any]:
    """The slots that differ from one browser to another: its lists of uploads."""
    known = [*filter(None, [upload]), *visitor.opened, *visitor.owned][:MOST_LISTED_UPLOADS]
    records = own_uploads.records_of(known, backend)
    # A file that was refused is no dataset until its reading has been corrected.
    refused = {key for key in records if records[key].is_refused} - {upload, *visitor.edited}
    datasets = {key: record for key, record in records.items() if key not in refused}
    owned = {key: record for key, record in records.items() if key in visitor.owned}
    shows_owned = state is None or state.tab == "data"
    return {
        "dataset.children": header.dataset_menu(state.source if state else None, datasets),
        "storage.children": own_uploads.card(owned, refused, backend.settings)
        if shows_owned
        else None,
    }


def _tab(workspace: Workspace) -> html.Div | None:
    if workspace.state.tab == "data":
        return data.layout(workspace)
    if workspace.problem:
        return data.first_rows(workspace) if workspace.is_readable else None
    if workspace.state.shows_four_views:
        return views.layout(workspace, workspace.scene, guide.invitation())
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
