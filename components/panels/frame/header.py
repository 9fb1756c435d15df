"""The bar at the top: the dataset, Upload, the tabs and the theme."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, get_args

from dash import html

from components.framework.document import LOGO
from components.framework.edits import calls, edit, opening_edit
from components.panels.frame.own_uploads import terms
from components.widgets import aria, icon, select
from components.workspace import Workspace
from pca_core import DataError
from pca_core.examples import EXAMPLES
from pca_server.settings import Settings
from pca_server.sharing.links import opening_state, read_link
from pca_server.state import Source, State, Tab
from pca_server.storage.uploads import UploadRecord

TABS: dict[Tab, str] = {tab: tab.capitalize() for tab in get_args(Tab)}


@opening_edit
def choose_dataset(workspace: Workspace, value: str, left_at: str | None = None) -> State:
    """Open an example or an upload; the latter at `left_at`, where this browser last edited it."""
    source = Source("example" if value in EXAMPLES else "data", value)
    state, opened = workspace.state, opening_state(source, workspace.backend)
    if left_at:
        with suppress(DataError):  # its short link has gone
            opened = read_link(left_at, workspace.backend)
    tab = "steps" if state.tab == "lessons" else state.tab
    return replace(
        opened,
        tab=tab,
        experiment=state.experiment,
        presenting=state.presenting,
    )


@opening_edit
def open_upload(workspace: Workspace, value: str, tab: Tab | None = None, files: int = 1) -> State:
    """Open a new upload on that tab, or else on its first: a saved analysis has its own.

    `files` is how many were dropped together with it, itself included.
    """
    opening = opening_state(Source("data", value), workspace.backend)
    if files > 1:
        opening = replace(opening, notices=(*opening.notices, "one-file"))
    return replace(opening, tab=tab or opening.tab, presenting=workspace.state.presenting)


@edit
def open_tab(workspace: Workspace, value: Tab) -> State:
    return replace(
        workspace.state, tab=value, place=None if value == "lessons" else workspace.state.place
    )


def layout(settings: Settings, *tools: html.Button) -> html.Header:
    def tool(name: str, title: str, *label: Any, style: str = "") -> html.Button:
        return html.Button(
            list(label), id=name, title=title, className=f"btn btn-sm {style}", **aria(label=title)
        )

    uploading = [
        html.Button(
            [icon("upload"), html.Span("Upload")],
            id="upload",
            title=terms(settings),
            className="btn btn-sm btn-primary",
            **aria(label="Upload a table"),
        ),
        html.Span("or drop or paste one", className="upload-hint"),
    ]
    return html.Header(
        [
            html.Button("Skip to the content", id="skip", className="btn btn-sm btn-primary"),
            html.H1([html.Img(src=LOGO, alt=""), html.Span("Eigenlens")]),
            tool(
                "open-controls", "Controls", icon("sliders"), html.Span("Controls"), style="toggle"
            ),
            html.Div(id="dataset"),
            *(
                uploading
                if settings.uploads
                else [html.Span("Uploads are off here", className="upload-hint")]
            ),
            html.Nav(id="tabs"),
            tool("share", "Share", icon("share"), html.Span("Share"), style="toggle"),
            *tools,
            tool("theme", "Switch between light and dark", icon("circle-half")),
        ]
    )


def dataset_menu(source: Source | None, uploads: dict[str, UploadRecord]) -> html.Div:
    choices = {upload: record.name for upload, record in uploads.items()}
    choices |= {name: example.title for name, example in EXAMPLES.items()}
    if source is None or source.name not in choices:
        return select("Dataset", choose_dataset, {"": "Choose a dataset"} | choices, "")
    return select("Dataset", choose_dataset, choices, source.name)


def tabs(current: Tab) -> list[html.Button]:
    return [
        html.Button(title, **calls(open_tab, value=tab), **aria(current=tab == current))
        for tab, title in TABS.items()
    ]
