"""The Explore tab: rows and columns at first sight, and the rest in sections that fold."""

from collections.abc import Callable
from typing import Any

from dash import html

from components.editing import calls, edit
from components.figures.scene import Scene
from components.page import Page
from components.panels.explore import (
    columns,
    how_many,
    inspecting,
    outliers,
    rotation,
    rows,
    supplementary,
)
from components.panels.explore.rows import controls
from components.widgets import aria, icon
from pca_core import DataError
from pca_server.state import Section, State

__all__ = ["controls", "layout"]

SECTIONS: dict[Section, tuple[str, Callable[[Page, Scene], list[Any]]]] = {
    "how-many": ("How many components, and how sure?", how_many.section),
    "outliers": ("Outliers", outliers.section),
    "supplementary": ("Other columns against each component", supplementary.section),
    "rotation": ("Varimax, communalities, KMO and Bartlett", rotation.section),
    "new-rows": ("Project a second file", supplementary.second_file_section),
}


@edit
def toggle_section(page: Page, section: Section) -> State:
    return page.with_explore(sections=tuple(sorted(set(page.view.explore.sections) ^ {section})))


def layout(page: Page, scene: Scene) -> html.Div:
    scene = rows.with_marks(page, scene)
    if (alone := page.view.explore.alone) and page.state.place:
        title, content = SECTIONS[alone]
        body = [html.H2(title), html.Div(content(page, scene), className="opened")]
        return html.Div(html.Section(body, className="card"), id="explore-alone", className="cards")
    # Every part keeps its place even when empty, so that the plots after it are not made anew.
    parts = [
        html.Div(rows.legend(page, scene), className="legend-line", id="legend"),
        html.Section(rows.card(page, scene), className="card half", id="rows-card"),
        html.Section(columns.card(page, scene), className="card half", id="columns-card"),
        html.Section(inspecting.selection_card(page, scene), className="card", id="contrast"),
        html.Section(columns.sentences(page), className="card", id="sentences"),
        *(_section(page, scene, section) for section in SECTIONS),
        html.Section(inspecting.row_card(page, scene), className="card", id="inspected"),
    ]
    return html.Div(parts, id="explore", className="cards")


def _section(page: Page, scene: Scene, section: Section) -> html.Section:
    (title, content), is_open = SECTIONS[section], section in page.view.explore.sections
    try:
        body = content(page, scene) if is_open else None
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
