"""The scores plot, and the controls for how it marks the rows."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from dash import html

from components.figures.base.colours import SHAPES
from components.figures.base.formats import brief
from components.figures.base.plain import Figure
from components.figures.base.scene import Scene
from components.figures.score_spaces import matrix_figure, space_figure, three_components
from components.figures.scores import (
    ELLIPSES,
    MOST_ARROWS,
    biplot,
    scores_figure,
    shown_ellipses,
    shows_labels,
)
from components.framework.edits import edit
from components.glossary import term
from components.panels.steps.legend import about_and_legend
from components.widgets import graph, segmented, select, switch, text_input
from components.workspace import Workspace
from pca_core import DataError, messages
from pca_core.blocks import Mask, row_blocks
from pca_core.pca.result import component_names
from pca_core.roles.columns import columns_with_role
from pca_core.statistics.retention import blurred_pairs
from pca_core.statistics.supplementary import NewRows
from pca_server.state import BiplotKind, Ellipses, Position, ScoreSpace, State

WELL_SHOWN, MOST_FOUND = 0.5, 500
IN_PAIRS = "A small plot for each pair of leading components. Choose Plane to have one described"
MORE_SHAPES = SHAPES | {"cross": "✚", "x": "✖"}


@edit
def set_layout(workspace: Workspace, value: ScoreSpace) -> State:
    return workspace.with_explore(layout=value)


@edit
def set_depth(workspace: Workspace, value: Position) -> State:
    return workspace.with_explore(depth=value)


@edit
def shape_by(workspace: Workspace, value: Position | Literal["none"]) -> State:
    return workspace.with_explore(shape=None if value == "none" else value)


@edit
def set_ellipses(workspace: Workspace, value: Ellipses) -> State:
    return workspace.with_explore(ellipses=value)


@edit
def set_biplot(workspace: Workspace, value: BiplotKind) -> State:
    return workspace.with_explore(biplot=value)


@edit
def show_labels(workspace: Workspace, on: bool) -> State:
    return workspace.with_explore(labels=on)


@edit
def fade_rows(workspace: Workspace, on: bool) -> State:
    return workspace.with_explore(fade=on)


@edit
def stretch_axes(workspace: Workspace, on: bool) -> State:
    return workspace.with_explore(stretch=on)


@edit
def find_rows(workspace: Workspace, value: str) -> State:
    """Select the rows whose label contains the text, or else the row of that number."""
    if not (text := value.strip()):
        return workspace.state
    matching = np.zeros(len(workspace.table), bool)
    for column in columns_with_role(workspace.columns, "label")[:5]:
        if column in workspace.table.texts:
            matching |= (
                workspace.table.texts[column].str.contains(text, case=False, regex=False).to_numpy()
            )
        elif text.isdecimal():
            matching |= workspace.table.values[:, column] == float(text)
    if not matching.any() and text.isdecimal() and 1 <= float(text) <= len(matching):
        matching[int(float(text)) - 1] = True
    if not 0 < len(rows := np.flatnonzero(matching).tolist()) <= MOST_FOUND:
        raise DataError(f"{messages.count(len(rows), 'row')} match {messages.quoted(text)}.")
    found = Workspace(workspace.with_view(lasso=None, toggled_rows=tuple(rows)), workspace.backend)
    return found.with_explore(inspected=rows[0] if len(rows) == 1 else None)


def controls(workspace: Workspace) -> list[Any]:
    """Return the sidebar's "Marks" controls, which only the Explore tab has."""
    if workspace.state.tab != "explore" or workspace.problem:
        return []
    choices, groups = workspace.view.explore, columns_with_role(workspace.columns, "group")[:100]
    shapes = {"none": "Nothing", **{str(n): workspace.table.names[n] for n in groups}}
    ellipses = {
        "none": "None",
        **{str(k): name for k, (name, _) in ELLIPSES.items()},
        "both": "Both",
    }
    biplots = {"none": "None", "rows": "Weights", "columns": "Weights × √λ"}
    return [
        html.H2("Marks"),
        select(
            "Shape by",
            shape_by,
            shapes,
            "none" if _shape_column(workspace) is None else choices.shape,
        )
        if groups
        else None,
        select("Ellipses", set_ellipses, ellipses, choices.ellipses),
        select("Biplot", set_biplot, biplots, choices.biplot),
        switch("Label the rows", show_labels, shows_labels(workspace.scene)),
        switch("Fade badly shown rows", fade_rows, choices.fade),
        switch("Stretch to fill the plot", stretch_axes, choices.stretch),
    ]


def with_marks(workspace: Workspace, scene: Scene) -> Scene:
    """Return the scene with its markers shaped by the "Shape by" column, if there is one."""
    if (column := _shape_column(workspace)) is not None:
        codes, levels = workspace.table.groups(column)
        if len(levels) > len(MORE_SHAPES):
            levels = [*levels[: len(MORE_SHAPES) - 1], "others"]
        shape_of = codes[workspace.analysis.rows[scene.drawn]].clip(max=len(levels) - 1)
        names = dict(zip(MORE_SHAPES, levels, strict=False))
        scene = replace(scene, shapes=np.array(list(names))[shape_of], shape_names=names)
    return scene


def plane_figure(workspace: Workspace, scene: Scene) -> Figure:
    """Return the scores plot. Only here are rows faded, since their cos² is about this plane."""
    if workspace.view.explore.fade:
        scene = replace(scene, faded=_badly_shown(workspace)[scene.drawn])
    return scores_figure(scene, usable_new_rows(workspace))


def legend(workspace: Workspace, scene: Scene) -> list[html.Div]:
    keys = []
    if (column := _shape_column(workspace)) is not None:
        keys.append(html.Span(messages.shorten(workspace.table.names[column]), className="aside"))
        keys += [
            html.Span(f"{MORE_SHAPES[shape]} {messages.shorten(name, 24)}")
            for shape, name in scene.shape_names.items()
        ]
    in_plane = _layout(workspace) == "plane"
    for kind in shown_ellipses(scene) if in_plane else []:
        keys.append(html.Span([html.Span(className=f"stroke {kind}"), ELLIPSES[kind][0]]))
    if in_plane and usable_new_rows(workspace):
        keys.append(html.Span("✕ second file"))
    return about_and_legend(workspace, *keys, with_shapes=scene.shapes is None)


def usable_new_rows(workspace: Workspace) -> NewRows | None:
    """Return the second file's rows, or None if there is no such file or it does not match."""
    with suppress(DataError):  # its own section gives the cause
        return workspace.new_rows
    return None


def card(workspace: Workspace, scene: Scene) -> list[Any]:
    rank = scene.result.rank
    layout = _layout(workspace)
    heading: list[Any] = [html.H2("Rows"), text_input("Find", find_rows, None, "a name or number")]
    if layout == "space":
        heading.append(
            select(
                "z", set_depth, dict(enumerate(component_names(rank))), three_components(scene)[2]
            )
        )
    if rank > 2:
        heading.append(
            segmented(set_layout, {"plane": "Plane", "space": "3D", "matrix": "Matrix"}, layout)
        )
    figure: Figure = (
        {"space": space_figure, "matrix": matrix_figure}[layout](scene)
        if layout != "plane"
        else plane_figure(workspace, scene)
    )
    name = "view-scores-rotated" if layout == "plane" else f"scores-{layout}"
    text = (
        caption(workspace, scene)
        if layout == "plane"
        else "Choose Plane to select rows, or to add labels, ellipses and arrows."
    )
    return [
        html.Div(heading, className="card-heading"),
        graph(name, IN_PAIRS if layout == "matrix" else "The rows' scores", figure, scene.screen),
        html.P(text, id="caption-scores"),
    ]


def caption(workspace: Workspace, scene: Scene) -> list[Any]:
    badly, choices = int(_badly_shown(workspace).sum()), workspace.view.explore
    fading = ", and are faded" if choices.fade else ""
    parts: list[Any] = [
        f"{badly:,} of the {len(scene.result.rows):,} rows lie mostly ",
        term("off this plane"),
        f"{fading}.",
    ]
    if not badly:
        parts = [f"This plane shows all {len(scene.result.rows):,} rows well."]
    if len((arrows := biplot(scene)).tips):
        longest = f", for the {MOST_ARROWS} longest" if len(arrows.tips) > MOST_ARROWS else ""
        quantity = "weights × √λ" if choices.biplot == "columns" else "weights"
        parts.append(f" Arrows are {brief(arrows.factor)} × the {quantity}{longest}.")
    if choices.stretch:
        parts.append(" The axes have different scales, so distances and angles mislead.")
    shown = scene.projection.shown
    if blurred := [n for n in blurred_pairs(scene.result) if n in shown or n + 1 in shown]:
        n = blurred[0]
        warning = f" PC{n + 1} and PC{n + 2} have nearly equal λ, so another sample could mix them."
        parts.append(html.Span(warning, className="caution"))
    return parts


def _layout(workspace: Workspace) -> str:
    return workspace.view.explore.layout if workspace.analysis.result.rank > 2 else "plane"


def _badly_shown(workspace: Workspace) -> Mask:
    """Return a mask of the fitted rows whose cos² in the plotted plane is low."""
    (x, y), lengths = workspace.plane("rotated"), workspace.distances.squared_length
    blocks = row_blocks(len(x), 1)
    return np.hstack([x[rows] ** 2 + y[rows] ** 2 < WELL_SHOWN * lengths[rows] for rows in blocks])


def _shape_column(workspace: Workspace) -> int | None:
    column = workspace.view.explore.shape
    return column if column in columns_with_role(workspace.columns, "group") else None
