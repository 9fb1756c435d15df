"""The Steps tab: PCA in four linked views."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

import numpy as np
from dash import html
from pydantic import Field

from components.figures.base.formats import number
from components.figures.base.scene import Scene
from components.figures.centered import centered_figure
from components.figures.raw import raw_figure
from components.figures.rotated import rotated_figure
from components.figures.scores import biplot
from components.figures.scree import scree_figure
from components.framework.edits import button, calls, edit
from components.glossary import MEANINGS, term
from components.panels.steps import captions, mathematics, meaning
from components.panels.steps.legend import about_and_legend
from components.widgets import AnyFigure, aria, component_name, graph, icon, table
from components.workspace import Workspace
from pca_core import messages
from pca_server.state import Corners, Lasso, PartName, RowPlot, State

USUAL_TABLE_ROWS = 30


class StepView(NamedTuple):
    """One card of the Steps tab: a plot, the sentence under it, and its "Show the math"."""

    title: str
    figure: Callable[[Scene], AnyFigure]
    caption: Callable[[Scene], Any]
    math: Callable[[Scene], list[Any]] | None = None


# The views in order, by their names in links. See docs/extending.md to add one.
STEPS: dict[PartName, StepView] = {
    "raw": StepView("Raw data", raw_figure, captions.raw_caption, mathematics.raw_math),
    "centered": StepView(
        "Centered", centered_figure, captions.centered_caption, mathematics.centered_math
    ),
    "rotated": StepView(
        "Rotated", rotated_figure, captions.rotated_caption, mathematics.rotated_math
    ),
    "scree": StepView("Scree plot", scree_figure, captions.scree_caption, mathematics.scree_math),
}
# The views whose clicks and drags assets/lib/plots/links.mjs knows how to answer.
LINKED = {"raw", "centered", "rotated", "scree"}
TITLES_BY_SCALE = {"standardize": "Standardized", "pareto": "Pareto-scaled"}


@edit
def toggle_math(workspace: Workspace, step: PartName) -> State:
    return workspace.with_view(math=tuple(sorted(set(workspace.view.math) ^ {step})))


@edit
def enlarge(workspace: Workspace, step: PartName | None) -> State:
    return workspace.with_view(enlarged=step, play=None)


@edit
def open_play(workspace: Workspace) -> State:
    return workspace.with_view(enlarged=None, play="all")


@edit
def keep_components(workspace: Workspace, value: Annotated[int, Field(ge=1)]) -> State:
    return workspace.with_view(kept=min(value, workspace.analysis.result.rank), kept_by="choice")


@edit
def select_rows(workspace: Workspace, scatter: RowPlot, corners: Corners) -> State:
    """Select the rows inside a shape that was drawn on a scatter plot."""
    if scatter == "rotated" and workspace.state.tab == "explore":
        # A biplot may draw the scores divided, but a lasso is stored in true scores.
        corners = tuple(map(tuple, (corners * biplot(workspace.scene).divisor).tolist()))
    # A millionth of the shape's size is far below a pixel, and keeps the link short.
    sizes = np.ptp(corners, axis=0).clip(1e-300, 1e300)
    x_digits, y_digits = (6 - np.ceil(np.log10(sizes))).astype(int).tolist()
    rounded = tuple((round(x, x_digits), round(y, y_digits)) for x, y in corners)
    lasso = Lasso(
        scatter, rounded, workspace.recipe, workspace.projection.pinned_axes, workspace.kept
    )
    explore = replace(workspace.view.explore, inspected=None)
    return workspace.with_view(lasso=lasso, toggled_rows=(), row_page=0, explore=explore)


def legend_line(workspace: Workspace) -> list[Any]:
    """Return the legend, and the buttons that switch between the views and Play."""
    switches = (
        []
        if workspace.state.shows_four_views
        else [button([icon("grid"), "All four views"], enlarge, "toggle", step=None)]
    )
    if not workspace.view.play:
        switches.append(button([icon("play-fill"), "Play"], open_play, "toggle"))
    return [*about_and_legend(workspace), html.Div(switches, className="tools extra")]


def enlarged_layout(workspace: Workspace, scene: Scene, step: PartName) -> html.Section:
    """Return one view at the size of the whole tab, with its caption beside it."""
    if step not in STEPS:
        message = f"There is no view {messages.quoted(step)}. Choose “All four views”."
        return html.Section(message, className="card view", role="alert")
    view, place = STEPS[step], workspace.state.place
    plot = graph(f"{_id_prefix(step)}-large-{step}", view.title, view.figure(scene), scene.screen)
    beside: list[Any] = [] if place else [html.P(view.caption(scene))]  # a lesson has its own words
    if step == "scree":
        beside.append(_variance_table(scene))
    if math := _math(scene, step):
        beside.append(html.Div(math, id=f"math-{step}", className="math"))
    elif step == "rotated" and (workspace.view.meaning or not place):
        beside.append(meaning.components(workspace, scene, most_bars=meaning.IN_FULL_LIST))
    parts = [
        html.Div(_heading(workspace, step), className="view-heading extra"),
        html.Div(plot, className="main"),
        html.Div(beside, className="beside"),
    ]
    return html.Section(parts, id=f"large-{step}", className="card view experiment")


def layout(workspace: Workspace, scene: Scene, introduction: html.Div) -> html.Div:
    cards = []
    for step, view in STEPS.items():
        name, title = f"{_id_prefix(step)}-{step}", _title(workspace, step)
        plot = graph(name, title, view.figure(scene), scene.screen)
        parts = [
            html.Div(_heading(workspace, step), id=f"heading-{step}", className="view-heading"),
            html.Div(plot, className="view-body"),
            html.P(view.caption(scene), id=f"caption-{step}", className="caption"),
            html.Div(_math(scene, step), id=f"math-{step}", className="math"),
        ]
        if step == "scree":
            parts.insert(3, html.Div(_variance_table(scene), id="variance-table"))
        cards.append(html.Section(parts, className=f"view card {step}"))
        if step == "rotated":
            cards.append(meaning.card(workspace, scene))
    legend = html.Div(legend_line(workspace), id="legend", className="legend-line")
    return html.Div([introduction, legend, html.Div(cards, className="views")], id="steps")


def _id_prefix(step: PartName) -> str:
    return "view" if step in LINKED else "step"


def _math(scene: Scene, step: PartName) -> list[Any] | None:
    """Return a view's "Show the math" part, or None if it is closed or the view has none."""
    if not (math := STEPS[step].math) or step not in scene.view.math:
        return None
    return [html.Div(math(scene), className="equations", tabIndex=0)]


def _title(workspace: Workspace, step: PartName) -> str:
    by_scale = TITLES_BY_SCALE if step == "centered" else {}
    return by_scale.get(workspace.recipe.scale, STEPS[step].title)


def _heading(workspace: Workspace, step: PartName) -> list[Any]:
    title, is_open = _title(workspace, step), step in workspace.view.math
    larger = html.Button(
        icon("arrows-angle-expand"),
        className="btn btn-sm btn-link enlarge",
        title="Enlarge",
        **calls(enlarge, step=step),
        **aria(label=f"Enlarge: {title}"),
    )
    toggle = html.Button(
        "Hide the math" if is_open else "Show the math",
        className="btn btn-sm btn-link",
        **calls(toggle_math, step=step),
        **aria(expanded=is_open),
    )
    order = html.Span(list(STEPS).index(step) + 1, className="step-number")
    return [
        html.H2([order, term(title, title.lower()) if title.lower() in MEANINGS else title]),
        toggle if STEPS[step].math else None,
        None if workspace.view.enlarged else larger,
    ]


def _variance_table(scene: Scene) -> html.Div:
    variances = scene.result.variance_table.head(max(USUAL_TABLE_ROWS, scene.kept + 5))
    rows = []
    for index, (sd, eigenvalue, share, cumulative) in enumerate(variances.to_numpy()):
        name = html.Button(
            component_name(index),
            title=f"Keep {index + 1}",
            **calls(keep_components, value=index + 1),
        )
        cells: list[Any] = [
            name,
            number(sd),
            number(eigenvalue),
            f"{share:.2f}",
            f"{cumulative:.2f}",
        ]
        rows.append(
            html.Tr(
                [html.Td(cell) for cell in cells],
                className="" if index < scene.kept else "left-out",
            )
        )
    return table(["", term("SD", "sd"), term("λ", "eigenvalue"), "%", "Cum. %"], rows, "numbers")
