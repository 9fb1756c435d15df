"""The Explore tab: the plots of rows and of columns, and below them sections that fold."""

from collections.abc import Callable
from typing import Any

from dash import html

from components.figures.base.scene import Scene
from components.framework.edits import calls, edit
from components.panels.explore import (
    columns,
    how_many,
    outliers,
    rotation,
    row_card,
    rows,
    supplementary,
)
from components.panels.explore.rows import controls
from components.widgets import aria, icon
from components.workspace import Workspace
from pca_core import DataError
from pca_server.state import PartName, State

__all__ = ["controls", "layout"]

# Each folding section's title and content, by its name in links. See docs/extending.md to add one.
SECTIONS: dict[PartName, tuple[str, Callable[[Workspace, Scene], list[Any]]]] = {
    "how-many": ("How many components, and how sure?", how_many.section),
    "outliers": ("Outliers", outliers.section),
    "supplementary": ("Other columns against each component", supplementary.section),
    "rotation": ("Varimax, communalities, KMO and Bartlett", rotation.section),
    "new-rows": ("Project a second file", supplementary.second_file_section),
}


@edit
def toggle_section(workspace: Workspace, section: PartName) -> State:
    return workspace.with_explore(
        sections=tuple(sorted(set(workspace.view.explore.sections) ^ {section}))
    )


def layout(workspace: Workspace, scene: Scene) -> html.Div:
    scene = rows.with_marks(workspace, scene)
    alone = workspace.view.explore.alone
    if workspace.state.place and alone in SECTIONS:
        title, content = SECTIONS[alone]
        body = [html.H2(title), html.Div(content(workspace, scene), className="opened")]
        return html.Div(html.Section(body, className="card"), id="explore-alone", className="cards")
    # Every part keeps its place even when empty, so that the plots after it are not made anew.
    parts = [
        html.Div(rows.legend(workspace, scene), className="legend-line", id="legend"),
        html.Section(rows.card(workspace, scene), className="card half", id="rows-card"),
        html.Section(columns.card(workspace, scene), className="card half", id="columns-card"),
        html.Section(row_card.selection_card(workspace, scene), className="card", id="contrast"),
        html.Section(columns.sentences(workspace), className="card", id="sentences"),
        *(_section(workspace, scene, section) for section in SECTIONS),
        html.Section(row_card.row_card(workspace, scene), className="card", id="inspected"),
    ]
    return html.Div(parts, id="explore", className="cards")


def _section(workspace: Workspace, scene: Scene, section: PartName) -> html.Section:
    """Return a folding section. Its content is computed only while it is unfolded."""
    (title, content), is_open = SECTIONS[section], section in workspace.view.explore.sections
    try:
        body = content(workspace, scene) if is_open else None
    except DataError as error:
        body = [html.P(str(error))]
    opener = html.Button(
        [icon("chevron-down" if is_open else "chevron-right"), title],
        **calls(toggle_section, section=section),
        **aria(expanded=is_open),
    )
    return html.Section(
        [html.H2(opener), html.Div(body, className="opened")], className="card fold", id=section
    )
