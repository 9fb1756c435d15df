"""Variance and covariance as pictures: each row's distances from the mean, and their product."""

import numpy as np

from components.figures.base import plain
from components.figures.base.arrows import tag
from components.figures.base.formats import escape
from components.figures.base.marks import cross
from components.figures.base.plain import Figure, Props
from components.figures.base.scatter import bounding_box
from components.figures.base.scene import Scene
from components.figures.base.style import MARGIN, axis, figure
from components.figures.base.theme import Theme
from components.figures.raw import titles
from pca_core.blocks import Floats, evenly_spaced
from pca_core.statistics.experiments import pair_units

MOST_ROWS = 100


def spread_figure(scene: Scene) -> Figure:
    theme, projection = scene.screen.theme, scene.projection
    points = projection.points("raw", scene.drawn[evenly_spaced(len(scene.drawn), MOST_ROWS)])
    mean, box = scene.result.centered.mean[projection.pair], bounding_box(points, margin=0.05)
    # On equal scales, a change of spread shows in the cloud, and not only in the ticks.
    if same_scale := (pair_units(scene.result, projection.pair) == 1).all():
        box = mean + np.array([[-1], [1]]) * np.abs(box - mean).max()
    draw = _distances if scene.view.lab.spread == "variance" else _rectangles
    rows = plain.Scatter(
        x=points[:, 0],
        y=points[:, 1],
        mode="markers",
        marker={"color": theme.text},
        hoverinfo="x+y",
    )
    x, y = (
        axis(escape(title), theme, range=limits, zeroline=False, fixedrange=True)
        for title, limits in zip(titles(scene), box.T.tolist(), strict=True)
    )
    return figure(
        [rows],
        scene.screen,
        rows=len(scene.result.rows),
        xaxis=x,
        yaxis=y | ({"scaleanchor": "x"} if same_scale else {}),
        shapes=[
            *(shape | {"layer": "below"} for shape in draw(points, mean, theme)),
            *cross(mean, theme),
        ],
        annotations=[tag("<b>mean</b>", mean, (3, -3), theme.text, theme)],
        margin=MARGIN | {"r": scene.screen.tools_width},
        dragmode=False,
    )


def _distances(points: Floats, mean: Floats, theme: Theme) -> list[Props]:
    """An upright line from each point to a level one through the mean."""
    path = "".join(f"M{x},{mean[1]}L{x},{y}" for x, y in points)
    level = {"type": "line", "y0": mean[1], "y1": mean[1], "xref": "x domain", "x0": 0, "x1": 1}
    return [
        {"type": "path", "path": path, "line": {"color": theme.positive, "width": 1.5}},
        level | {"line": {"color": theme.text, "width": 1.5}},
    ]


def _rectangles(points: Floats, mean: Floats, theme: Theme) -> list[Props]:
    """A rectangle from the mean to each point, coloured by the sign of its area."""
    return [
        {
            "type": "rect",
            **dict(zip(["x0", "y0", "x1", "y1"], [*mean, *point], strict=True)),
            "fillcolor": f"{colour}1a",
            "line": {"color": f"{colour}80", "width": 1},
        }
        for point in points
        for colour in [theme.positive if (point - mean).prod() >= 0 else theme.negative]
    ]
