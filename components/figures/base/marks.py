"""Things laid over a scatter plot: a ring, a cross, and labels that do not collide."""

import html
from collections.abc import Iterable

import numpy as np

from components.figures.base.plain import Props
from components.figures.base.screen import Screen
from components.figures.base.theme import Theme
from pca_core.blocks import Floats, Mask

GAP = 6  # pixels between a point and its label
FEW_POINTS, ALWAYS_LABELLED = 100, 8
# For each pair of text anchors, the side of its point on which a label then lies.
SIDES = {
    ("left", "middle"): (1, 0),
    ("right", "middle"): (-1, 0),
    ("center", "bottom"): (0, 1),
    ("center", "top"): (0, -1),
    ("left", "bottom"): (1, 1),
    ("right", "bottom"): (-1, 1),
    ("left", "top"): (1, -1),
    ("right", "top"): (-1, -1),
}


def ring(x: float, y: float, theme: Theme) -> Props:
    around = {"xsizemode": "pixel", "ysizemode": "pixel", "xanchor": x, "yanchor": y}
    return {
        "type": "circle",
        "x0": -9,
        "y0": -9,
        "x1": 9,
        "y1": 9,
        "line": {"color": theme.text, "width": 3},
        **around,
    }


def cross(point: Floats, theme: Theme) -> list[Props]:
    """The shapes of the cross that marks a mean."""
    at = {"xsizemode": "pixel", "ysizemode": "pixel", "xanchor": point[0], "yanchor": point[1]}
    return [
        {
            "type": "path",
            "path": "M-9,0L9,0M0,-9L0,9",
            "line": {"color": colour, "width": width},
            **at,
        }
        for colour, width in [(theme.paper, 6), (theme.text, 2.5)]
    ]


def place_labels(
    wanted: Iterable[tuple[Floats, str, str]],
    box: Floats,
    same_scale: bool,
    screen: Screen,
    points: Floats,
) -> list[Props]:
    """Make an annotation for each wanted label that can be placed without overlapping another.

    `wanted` holds (point, escaped text, colour), the most important first. Only the browser knows
    the plot's size, so room is judged for the smallest that it may be.
    """
    theme, plot = screen.theme, np.array([240, 240] if screen.narrow else [370, 380])
    size = theme.font_size - 2
    pixels_per_unit = plot / np.ptp(box, axis=0)
    pixels_per_unit = pixels_per_unit.min() if same_scale else pixels_per_unit
    # Where the points are few, labels keep off them too, unless among the most wanted.
    avoided = points if len(points) <= FEW_POINTS else points[:0]
    dots = (avoided - box.mean(0)) * pixels_per_unit
    dots, taken, labels = np.column_stack([dots, np.full(dots.shape, 2)]), np.empty((0, 4)), []
    for order, (point, text, colour) in enumerate(wanted):
        at = (point - box.mean(0)) * pixels_per_unit
        half = np.array([0.3 * size * len(html.unescape(text)) + 1, 0.58 * size])
        sides = np.array(list(SIDES.values()))
        directions = sides / np.hypot(*sides.T)[:, None]
        middles = at + GAP * directions + half * sides
        free = ~_overlap(middles, half, taken) & (np.abs(middles) + half <= plot / 2 + 8).all(1)
        clear = free & ~_overlap(middles, half, dots)
        usable = clear if clear.any() or order >= ALWAYS_LABELLED else free
        if usable.any():
            outwards = np.where(usable, directions @ (point * pixels_per_unit), -np.inf).argmax()
            taken = np.vstack([taken, [*middles[outwards], *half]])
            font = {"size": size, "color": colour, "shadow": theme.halo}
            labels.append(
                _label(text, point, list(SIDES)[outwards], GAP * directions[outwards], font)
            )
    return labels


def _overlap(middles: Floats, half: Floats, boxes: Floats) -> Mask:
    """Whether a label of half-size `half`, put at each of `middles`, would touch any box.

    Each row of `boxes` is x, y, half the width and half the height.
    """
    touching = np.abs(boxes[:, :2] - middles[:, None]) < boxes[:, 2:] + half
    return np.asarray((touching[..., 0] & touching[..., 1]).any(axis=1))


def _label(text: str, point: Floats, anchors: tuple[str, str], shift: Floats, font: Props) -> Props:
    names = "x", "y", "xanchor", "yanchor", "xshift", "yshift"
    place = dict(zip(names, (*point, *anchors, *shift), strict=True))
    return {
        "name": "label",
        "text": text,
        "showarrow": False,
        "borderpad": 0,
        "font": font,
        **place,
    }
