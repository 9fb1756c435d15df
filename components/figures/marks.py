"""Things laid over a scatter plot: a ring, thin arrows, and labels that do not collide."""

import html
from collections.abc import Iterable

import numpy as np

from components.figures.style import Props, Screen, Theme
from pca_core.arrays import Floats

GAP = 6  # pixels between a point and its label
FEW_POINTS = 100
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


def thin_arrow(tip: Floats, colour: str) -> Props:
    start = {"ax": 0, "ay": 0, "axref": "x", "ayref": "y"}
    return {
        "text": "",
        "x": tip[0],
        "y": tip[1],
        "arrowcolor": colour,
        "arrowwidth": 1.3,
        "arrowhead": 2,
        "opacity": 0.85,
        **start,
    }


def place_labels(
    wanted: Iterable[tuple[Floats, str, str]],
    box: Floats,
    same_scale: bool,
    screen: Screen,
    points: Floats,
) -> list[Props]:
    """Annotations for (point, escaped text, colour), most wanted first, as far as there is room.

    Only the browser knows the plot's size, so room is judged for the smallest that it may be.
    """
    theme, plot = screen.theme, np.array([240, 240] if screen.narrow else [420, 380])
    size = theme.font_size - 2
    pixels_per_unit = plot / np.ptp(box, axis=0)
    pixels_per_unit = pixels_per_unit.min() if same_scale else pixels_per_unit
    # Where the points are few, labels keep off them too.
    dots = (points[: len(points) * (len(points) <= FEW_POINTS)] - box.mean(0)) * pixels_per_unit
    taken, labels = np.column_stack([dots, np.full(dots.shape, 2)]), []
    for point, text, colour in wanted:
        at = (point - box.mean(0)) * pixels_per_unit
        half = np.array([0.3 * size * len(html.unescape(text)) + 1, 0.58 * size])
        outwards = sorted(
            SIDES.items(),
            key=lambda side: -np.dot(side[1], point * pixels_per_unit) / np.hypot(*side[1]),
        )
        for (xanchor, yanchor), side in outwards:
            shift = GAP * np.array(side) / np.hypot(*side)
            middle = at + shift + half * side
            overlaps = (np.abs(taken[:, :2] - middle) < taken[:, 2:] + half).all(1).any()
            if not overlaps and (np.abs(middle) + half <= plot / 2 + 8).all():
                taken = np.vstack([taken, [*middle, *half]])
                place = {
                    "xanchor": xanchor,
                    "yanchor": yanchor,
                    "xshift": shift[0],
                    "yshift": shift[1],
                }
                font = {"size": size, "color": colour, "shadow": theme.halo}
                labels.append(
                    {
                        "name": "label",
                        "text": text,
                        "x": point[0],
                        "y": point[1],
                        "showarrow": False,
                        "borderpad": 0,
                        "font": font,
                        **place,
                    }
                )
                break
    return labels
