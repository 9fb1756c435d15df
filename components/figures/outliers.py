"""T² against Q, with the limits that 95 % of rows should stay within."""

import numpy as np

from components.figures.base.marks import place_labels
from components.figures.base.plain import Figure, Props
from components.figures.base.scatter import bounding_box, scatter
from components.figures.base.scene import Scene
from components.figures.base.theme import Theme
from components.figures.scores import inspected_ring, new_rows_trace
from pca_core.blocks import Floats
from pca_core.statistics.outliers import Distances, distances, limits
from pca_core.statistics.supplementary import NewRows

MOST_LABELS = 10


def outliers_figure(scene: Scene, found: Distances, new_rows: NewRows | None) -> Figure:
    theme, (t2, t2_new, q) = scene.screen.theme, limits(scene.result, scene.kept)
    framed, found = found.of(scene.framed).points, found.of(scene.drawn)
    points, extras = found.points, []
    if new_rows:
        of_new_rows = distances(scene.result, scene.kept, new_rows.centered)
        extras.append(new_rows_trace(scene, new_rows, of_new_rows.points))
    lines = [
        ("x", t2, "T² limit", "dash"),
        ("y", q, "Q limit", "dash"),
        ("x", t2_new if new_rows else None, "for new rows", "dot"),
    ]
    corners = np.array([[0, 0], [(t2_new if new_rows else t2) or 0, q or 0]])
    box = bounding_box(
        framed, corners, *(np.column_stack([trace["x"], trace["y"]]) for trace in extras)
    )
    box[0] /= 4
    box[1, 1] *= 1.1  # room for the T² limit's name above the highest row's

    shapes = inspected_ring(scene, points) + [
        _limit_line(along, limit, name, dash, box, theme)
        for along, limit, name, dash in lines
        if limit is not None
    ]
    excess = found.excess(t2, q)
    wanted = [
        (points[n], scene.names[n], theme.text)
        for n in np.argsort(-excess)[:MOST_LABELS]
        if excess[n] > 1
    ]
    titles = ["T²: within the components", "Q: off them"]
    labels = place_labels(wanted, box, False, scene.screen, points)
    return scatter(
        scene, "outliers", points, titles, box, same_scale=False, shapes=shapes, annotations=labels
    ).with_traces(extras)


def _limit_line(along: str, limit: float, name: str, dash: str, box: Floats, theme: Theme) -> Props:
    """A labelled line across the whole plot, at `limit` on the axis `along`."""
    other = "y" if along == "x" else "x"
    is_label_on_right = dash == "dot" or (along == "x" and limit < box[1, 0] / 5)
    return {
        "type": "line",
        "name": name,
        "line": {"color": theme.muted, "width": 1.3, "dash": dash},
        "label": {
            "text": name,
            "textposition": "end",
            "textangle": 0,
            "yanchor": "top" if along == "x" else "bottom",
            "xanchor": "left" if is_label_on_right else "right",
            "font": {"size": theme.font_size - 2, "color": theme.muted},
        },
        f"{along}0": limit,
        f"{along}1": limit,
        f"{other}0": 0,
        f"{other}1": 1,
        f"{other}ref": f"{other} domain",
    }
