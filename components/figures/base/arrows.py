"""Arrows from the origin, the eigenvectors' labels, and the one-standard-deviation ellipse."""

from typing import Any

import numpy as np

from components.figures.base.formats import number
from components.figures.base.plain import Props
from components.figures.base.projection import Arrow
from components.figures.base.theme import Theme
from pca_core.blocks import Floats


def arrow_to(tip: Floats, colour: str, width: float, head: float = 1, **more: Any) -> Props:
    """An arrow from the origin to `tip`, as an annotation, so that it lies above painted points."""
    return {
        "text": "",
        "x": tip[0],
        "y": tip[1],
        "ax": 0,
        "ay": 0,
        "axref": "x",
        "ayref": "y",
        "arrowcolor": colour,
        "arrowwidth": width,
        "arrowhead": 2,
        "arrowsize": head,
        **more,
    }


def column_arrow(tip: Floats, colour: str) -> Props:
    """The thin arrow that stands for a column, in a biplot or on the correlation circle."""
    return arrow_to(tip, colour, width=1.3, opacity=0.85)


def ellipse(covariance: Floats) -> Floats:
    """The points one standard deviation from the origin: a circle, stretched along each arrow."""
    variances, directions = np.linalg.eigh(covariance)
    angles = np.linspace(0, 2 * np.pi, 73)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(circle * np.sqrt(variances.clip(0)) @ directions.T)


def svg_path(outline: Floats) -> str:
    return "M" + "L".join(f"{x:.6g},{y:.6g}" for x, y in outline) + "Z"


def overlay(arrows: list[Arrow], outline: Floats, box: Floats, theme: Theme) -> Props:
    """The annotations and shapes that draw labelled eigenvectors and the ellipse `outline`."""
    shapes = [
        {
            "type": "path",
            "name": "ellipse",
            "path": svg_path(outline),
            "line": {"color": theme.text, "width": 1.2},
            "opacity": 0.55,
        }
    ]
    annotations, ends = [], list[Floats]()
    for arrow in arrows:
        colour, end = theme.component(arrow.component), _at_edge(arrow.tip, box)
        if ends and (np.abs(end - ends[0]) < 0.3 * np.ptp(box, axis=0).max()).all():
            end = _at_edge(-arrow.tip, box)  # no room beside the first label
        ends.append(end)
        guide = {"color": colour, "width": 1, "dash": "dot"}
        shapes.append(
            {
                "type": "line",
                "x0": 0,
                "y0": 0,
                "x1": 0.8 * end[0],
                "y1": 0.8 * end[1],
                "line": guide,
                "opacity": 0.7,
            }
        )
        # Beside far outliers an arrow is short, and its usual head would hide it.
        weight = float(np.clip(12 * np.hypot(*arrow.tip) / np.ptp(box, axis=0).max(), 0.4, 1))
        annotations += [
            arrow_to(arrow.tip, theme.paper, 5.5 * weight, head=0.65, name="rim"),
            arrow_to(arrow.tip, colour, 3 * weight, head=0.9, name=f"PC{arrow.component + 1}"),
            _label(arrow, end, box, theme),
        ]
    return {"annotations": annotations, "shapes": shapes}


def _at_edge(direction: Floats, box: Floats) -> Floats:
    """Where a ray from the origin leaves the box: labels go there, clear of the cloud."""
    moving = direction != 0
    walls = np.where(direction > 0, box[1], box[0])
    return direction * float(min(walls[moving] / direction[moving], default=0))


def _label(arrow: Arrow, end: Floats, box: Floats, theme: Theme) -> Props:
    """The annotation that gives an arrow's name and length, at `end` on the edge of the box."""
    across, up = (end - box[0]) / np.ptp(box, axis=0)
    name, at_side = f"PC{arrow.component + 1}", not 0.02 < across < 0.98
    # Along an axis, the label can go to the plot's real edge, which only the browser knows.
    x = {"x": round(across), "xref": "x domain"} if at_side and not end[1] else {"x": end[0]}
    y = {"y": round(up), "yref": "y domain"} if not at_side and not end[0] else {"y": end[1]}
    return {
        "name": f"label-{name}",
        "text": f"<b>{name}</b>{'<br>' if at_side else ' '}√λ = {number(arrow.sd, 3)}",
        **x,
        **y,
        "xanchor": "right" if across > 0.85 else "left" if across < 0.15 else "center",
        "yanchor": "top" if up > 0.85 else "bottom",
        "showarrow": False,
        "font": {"color": theme.component(arrow.component), "shadow": theme.halo},
    }
