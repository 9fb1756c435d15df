"""The rows on two components, with labels, group ellipses and biplot arrows."""

from typing import NamedTuple

import numpy as np

from components.figures.base import plain
from components.figures.base.arrows import column_arrow, ellipse
from components.figures.base.formats import brief, literal, literals, percent
from components.figures.base.marks import place_labels, ring
from components.figures.base.plain import Figure, Trace
from components.figures.base.scatter import bounding_box, key_trace, scatter
from components.figures.base.scene import Scene
from pca_core.blocks import Floats
from pca_core.statistics.groups import EllipseKind, ellipse_size
from pca_core.statistics.supplementary import NewRows

MOST_LABELS, LABELLED_BY_DEFAULT, MOST_ARROWS, MOST_NEW_ROWS = 80, 80, 15, 2000
ELLIPSES: dict[EllipseKind, tuple[str, str]] = {
    "data": ("95% of the data", "solid"),
    "mean": ("95% for the mean", "dash"),
}


class Biplot(NamedTuple):
    divisor: Floats  # what the scores are divided by, across and up
    tips: Floats  # (p, 2)
    factor: float  # c, which stretches the arrows to the size of the cloud


def biplot(scene: Scene) -> Biplot:
    """Scale the chosen biplot: points T with arrows c·V, or points T/√λ with arrows c·V√λ."""
    shown, kind = scene.projection.shown, scene.view.explore.biplot
    if kind == "none" or len(shown) < 2:
        return Biplot(np.ones(2), np.empty((0, 2)), 1)
    sds = np.sqrt(scene.result.components.eigenvalues[shown])
    divisor = sds if kind == "columns" else np.ones(2)
    tips = scene.projection.weights[:, shown] * divisor
    reach = np.quantile(
        np.abs(scene.projection.points("rotated", scene.framed) / divisor), 0.99, axis=0
    )
    factor = float(f"{0.9 * (reach / np.abs(tips).max(0)).min():.2g}")
    return Biplot(divisor, factor * tips, factor)


def shows_labels(scene: Scene) -> bool:
    """Whether rows are labelled: as the user chose, or else if they are few and have names."""
    chosen, rows = scene.view.explore.labels, scene.result.rows
    has_room = len(rows) <= LABELLED_BY_DEFAULT and scene.view.explore.biplot == "none"
    return rows.name != "row" and has_room if chosen is None else chosen


def component_title(scene: Scene, component: int) -> str:
    return f"PC{component + 1} ({percent(scene.result.shares[component], ' ')})"


def scores_figure(scene: Scene, new_rows: NewRows | None) -> Figure:
    projection, theme, choices = scene.projection, scene.screen.theme, scene.view.explore
    divisor, tips, factor = biplot(scene)
    points = projection.points("rotated", scene.drawn) / divisor
    extras = _ellipses(scene, divisor)
    if new_rows:
        new_points = new_rows.centered.rotate(projection.shown_weights) / divisor
        extras.append(new_rows_trace(scene, new_rows, new_points))
    longest = np.argsort(-np.hypot(*tips.T))[:MOST_ARROWS]
    box = bounding_box(
        projection.points("rotated", scene.framed) / divisor,
        1.12 * tips[longest],
        *(np.column_stack([trace["x"], trace["y"]]) for trace in extras),
    )

    same_scale = not choices.stretch
    names = literals(scene.result.columns[longest], 18)
    wanted = [(tips[n], name, theme.text) for n, name in zip(longest, names, strict=True)]
    first, rest = _row_labels(scene, points)
    ending = " / √λ" if (divisor != 1).any() else ""
    figure = scatter(
        scene,
        "rotated",
        points,
        divisor=divisor,
        titles=[
            *(component_title(scene, n) + ending for n in projection.shown),
            "no second component",
        ][:2],
        title_colours=(theme.component(projection.shown[0]), theme.component(projection.shown[-1])),
        box=box,
        same_scale=same_scale,
        annotations=[
            *(column_arrow(tips[n], theme.muted) for n in longest),
            *place_labels([*first, *wanted, *rest], box, same_scale, scene.screen, points),
        ],
        shapes=inspected_ring(scene, points),
    )
    if len(tips):
        times = f"arrows: {brief(factor)} × weights{' × √λ' if ending else ''}"
        extras.append(key_trace(times, mode="lines", line={"color": theme.muted}))
    return figure.with_traces(extras)


def inspected_ring(scene: Scene, points: Floats) -> list[dict[str, object]]:
    """The shapes that ring the inspected row: one, or none if that row is not drawn."""
    is_inspected = scene.projection.analysis.rows[scene.drawn] == scene.view.explore.inspected
    return [ring(x, y, scene.screen.theme) for x, y in points[is_inspected]]


def new_rows_trace(scene: Scene, new_rows: NewRows, points: Floats) -> Trace:
    return plain.Scatter(
        x=points[:MOST_NEW_ROWS, 0],
        y=points[:MOST_NEW_ROWS, 1],
        name="second file",
        showlegend=True,
        mode="markers",
        marker={
            "symbol": "x-thin",
            "size": 8,
            "line": {"color": scene.screen.theme.text, "width": 1.8},
        },
        text=literals(new_rows.labels[:MOST_NEW_ROWS]),
        hovertemplate="<b>%{text}</b> · second file<br>%{x:.4~r}, %{y:.4~r}<extra></extra>",
    )


def _row_labels(
    scene: Scene, points: Floats
) -> tuple[list[tuple[Floats, str, str]], list[tuple[Floats, str, str]]]:
    """Two lists of labels for `place_labels`: the few selected rows, and the others from outside
    in.
    """
    rows, theme = scene.projection.analysis.rows[scene.drawn], scene.screen.theme
    picked = scene.selected[rows] & (scene.selected.sum() <= MOST_LABELS // 4)
    picked |= rows == scene.view.explore.inspected
    order = np.argsort(-np.hypot(*(points / (points.std(0) + 1e-300)).T))
    is_dim = ~scene.selected[rows] & scene.selected[rows].any()
    if scene.faded is not None:
        is_dim |= scene.faded
    others = order[~picked[order]][: MOST_LABELS if shows_labels(scene) else 0]
    return (
        [(points[n], scene.names[n], theme.text) for n in np.flatnonzero(picked)],
        [(points[n], scene.names[n], theme.axis if is_dim[n] else theme.text) for n in others],
    )


def shown_ellipses(scene: Scene) -> list[EllipseKind]:
    return [kind for kind in ELLIPSES if scene.view.explore.ellipses in {kind, "both"}]


def _ellipses(scene: Scene, divisor: Floats) -> list[Trace]:
    """Each group's ellipses and a cross at its centroid, from all its rows, drawn or not."""
    if not (kinds := shown_ellipses(scene)):
        return []
    traces = list[Trace]()
    for index, swatch in enumerate(scene.colouring.swatches):
        members = scene.plane("rotated").at(scene.colouring.swatch_of == index) / divisor
        for kind in kinds if len(members) >= 3 else []:
            x, y = (
                ellipse(np.cov(members.T) * ellipse_size(kind, len(members))) + members.mean(0)
            ).T
            name, dash = ELLIPSES[kind]
            line = {"color": swatch.colour, "width": 1.6, "dash": dash}
            is_first = all(trace.get("name") != name for trace in traces)
            traces.append(
                plain.Scatter(
                    x=x,
                    y=y,
                    name=name,
                    mode="lines",
                    line=line,
                    hoverinfo="skip",
                    showlegend=is_first,
                )
            )
        cross = {
            "symbol": "cross",
            "size": 12,
            "color": swatch.colour,
            "line": {"color": scene.screen.theme.text, "width": 1},
        }
        about = f"Centroid {literal(swatch.name)}<br>%{{x:.4~r}}, %{{y:.4~r}}<extra></extra>"
        traces.append(
            plain.Scatter(
                x=[members[:, 0].mean()],
                y=[members[:, 1].mean()],
                mode="markers",
                marker=cross,
                hovertemplate=about,
                meta="guide",
                showlegend=False,
            )
        )
    return traces
