"""Arrows from the origin, the eigenvectors' labels, and the one-standard-deviation ellipse."""

from collections.abc import Sequence
from typing import Any

import numpy as np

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


def overlay(
    arrows: list[Arrow], outline: Floats, box: Floats, theme: Theme, suffix: str = ""
) -> Props:
    """The annotations and shapes that draw eigenvectors and the ellipse `outline`.

    Each arrow's name stands at its tip, followed by `suffix`.
    """
    shape = {
        "type": "path",
        "name": "ellipse",
        "path": svg_path(outline),
        "line": {"color": theme.text, "width": 1.2},
        "opacity": 0.55,
    }
    lines, labels = [], []
    for arrow, side in zip(arrows, _label_sides(arrows).tolist(), strict=True):
        colour, name = theme.component(arrow.component), f"PC{arrow.component + 1}"
        # Beside far outliers an arrow is short, and its usual head would hide it.
        weight = float(np.clip(12 * np.hypot(*arrow.tip) / np.ptp(box, axis=0).max(), 0.5, 1))
        lines += [
            arrow_to(arrow.tip, theme.paper, 5.5 * weight, head=0.65, name="rim"),
            arrow_to(arrow.tip, colour, 3 * weight, head=0.9, name=name),
        ]
        text = f"<b>{name}</b>{suffix}"
        labels.append(tag(text, arrow.tip, side, colour, theme) | {"name": f"label-{name}"})
    return {"annotations": lines + labels, "shapes": [shape]}


def tag(text: str, point: Floats, side: Sequence[float], colour: str, theme: Theme) -> Props:
    """A label that can be read over points. The signs of `side` say where it lies."""
    return {
        "text": text,
        "x": point[0],
        "y": point[1],
        "xanchor": "left" if side[0] > 0 else "right",
        "yanchor": "bottom" if side[1] > 0 else "top",
        "xshift": 2 * side[0],
        "yshift": 2 * side[1],
        "showarrow": False,
        "borderpad": 0,
        "bgcolor": f"{theme.paper}d9",
        "font": {"color": colour},
    }


def _label_sides(arrows: list[Arrow]) -> Floats:
    """On which side of its tip each name lies: outwards, and away from the other name."""
    tips = np.array([arrow.tip for arrow in arrows])
    sides = np.where(tips < 0, -1.0, 1.0)
    if len(tips) == 2:
        apart = int(np.abs(tips[0] - tips[1]).argmax())
        sides[:, apart] = [1, -1] if tips[0, apart] >= tips[1, apart] else [-1, 1]
    return sides
