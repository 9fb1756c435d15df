"""A small picture for each lesson, drawn as SVG from the lesson's own data."""

from collections.abc import Callable, Iterable
from urllib.parse import quote

import numpy as np

from components.figures.base.arrows import ellipse, svg_path
from components.figures.base.scene import Scene
from pca_core.blocks import Floats, evenly_spaced
from pca_server.lessons import Picture
from pca_server.state import RowPlot

HALF = np.array([66, 46])  # from the middle of the picture to the edges of its drawing
MOST_POINTS, MOST_BARS = 180, 12


def thumbnail(scene: Scene, picture: Picture) -> str:
    """Return the picture as a data address, for an `img`."""
    body = f'<g transform="scale(1,-1)" stroke-linecap="round">{_PICTURES[picture](scene)}</g>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-72 -52 144 104">{body}</svg>'
    return "data:image/svg+xml," + quote(svg, safe=' =",/:')


def _stroke(path: str, colour: str, width: float) -> str:
    return f'<path d="{path}" stroke="{colour}" stroke-width="{width}" fill="none"/>'


def _dots(points: Floats, colour: str) -> str:
    return _stroke("".join(f"M{x:.1f},{y:.1f}h0" for x, y in points), colour, 3.4)


def _lines(ends: Iterable[tuple[Floats, Floats]], colour: str, width: float = 2.5) -> str:
    path = "".join(f"M{a[0]:.1f},{a[1]:.1f}L{b[0]:.1f},{b[1]:.1f}" for a, b in ends)
    return _stroke(path, colour, width)


def _arrow(tip: Floats, colour: str) -> str:
    back = -6 * tip / np.hypot(*tip)
    side = 0.5 * np.array([-back[1], back[0]])
    return _lines([(0 * tip, tip), (tip, tip + back + side), (tip, tip + back - side)], colour)


def _cloud(
    scene: Scene, plot: RowPlot, stretch: Floats | float = 1, shift: float = 0
) -> tuple[str, float]:
    """Return the rows in their colours, and the picture's units for one unit of the data."""
    rows = scene.drawn[evenly_spaced(len(scene.drawn), MOST_POINTS)]
    points = scene.projection.points(plot, rows)
    scale = float((HALF / np.abs(points).max(0).clip(1e-300)).min())
    points, groups = points * scale * stretch + [shift, 0], scene.colouring.swatch_of[rows]
    swatches = enumerate(scene.colouring.swatches)
    dots = "".join(_dots(points[groups == n], swatch.colour) for n, swatch in swatches)
    return f'<g opacity="0.8">{dots}</g>', scale


def _map(scene: Scene) -> str:
    return _cloud(scene, "rotated")[0]


def _arrows(scene: Scene) -> str:
    (dots, scale), theme = _cloud(scene, "centered"), scene.screen.theme
    arrows = scene.projection.arrows("centered")
    return dots + "".join(_arrow(1.4 * scale * tip, theme.component(n)) for n, tip, _ in arrows)


def _ellipse(scene: Scene) -> str:
    """The unit circle, its image under C, and the two eigenvectors."""
    theme, covariance = scene.screen.theme, scene.projection.covariance("centered")
    stretch = 62 * covariance / np.linalg.eigvalsh(covariance).max()
    return (
        _stroke(svg_path(36 * ellipse(np.eye(2))), theme.axis, 1.5)
        + _stroke(svg_path(ellipse(stretch @ stretch)), theme.text, 1.5)
        + "".join(
            _arrow(36 * tip / sd, theme.component(n))
            for n, tip, sd in scene.projection.arrows("centered")
        )
    )


def _three_lines(scene: Scene) -> str:
    """PC1 between the two regression lines."""
    theme, (first, *_) = scene.screen.theme, scene.projection.arrows("centered")
    ends = [60 * v / np.hypot(*v) for v in (*scene.projection.covariance("centered"), first.tip)]
    regressions = _lines([(-end, end) for end in ends[:2]], theme.muted, 1.2)
    return (
        _cloud(scene, "centered")[0]
        + regressions
        + _lines([(-ends[2], ends[2])], theme.component(0))
    )


def _mirror(scene: Scene) -> str:
    halves = (
        _cloud(scene, "rotated", np.array([side * 0.5, 0.9]), side * 30)[0] for side in (-1, 1)
    )
    return "".join(halves) + _stroke("M0,-46V46", scene.screen.theme.axis, 1.5)


def _weights(scene: Scene) -> str:
    weights, theme = scene.projection.weights[:5, 0], scene.screen.theme
    heights = np.linspace(32, -32, len(weights))
    bars = "".join(
        f"M0,{y:.1f}h{62 * w:.1f}"
        for y, w in zip(heights, weights / np.abs(weights).max(), strict=True)
    )
    return f'<g stroke-linecap="butt">{_stroke(bars, theme.component(0), 13)}</g>' + _stroke(
        "M0,-46V46", theme.axis, 1.5
    )


def _scree(scene: Scene) -> str:
    """The eigenvalues as bars, and a line at their mean."""
    eigenvalues, theme = scene.result.components.eigenvalues, scene.screen.theme
    heights = 84 * eigenvalues / eigenvalues[0]
    places = np.linspace(-58, 58, min(len(heights), MOST_BARS))
    bars = "".join(f"M{x:.1f},-42v{height:.1f}" for x, height in zip(places, heights, strict=False))
    level = _stroke(f"M-66,{heights.mean() - 42:.1f}H66", theme.text, 1.5)
    return f'<g stroke-linecap="butt">{_stroke(bars, theme.axis, 8)}</g>{level}'


_PICTURES: dict[Picture, Callable[[Scene], str]] = {
    "map": _map,
    "arrows": _arrows,
    "ellipse": _ellipse,
    "lines": _three_lines,
    "mirror": _mirror,
    "weights": _weights,
    "scree": _scree,
}
