"""Choose for a plot: its two columns, the rows worth drawing, and those inside a lasso."""

from collections.abc import Sequence

import numpy as np

from pca_core.analysis import Analysis
from pca_core.arrays import Floats, Indices, Mask, quietly

EXTREMES_PER_PLANE = 40


def plotted_pair(analysis: Analysis, x: int | None, y: int | None) -> Indices:
    """The fitted columns on x and y: these of the table if they are active, else telling ones."""
    position = {column: n for n, column in enumerate(analysis.active.tolist())}
    weights = analysis.result.components.weights[:, :2]
    plane = np.pad(weights, [(0, 0), (0, 2 - weights.shape[1])])
    return np.array(_telling_pair(plane, position.get(x), None if y == x else position.get(y)))


def _telling_pair(plane: Floats, x: int | None, y: int | None) -> tuple[int, int]:
    """Two columns on which the shadows of PC1 and PC2 span a large area."""

    def partner(column: int) -> int:
        areas = np.abs(plane[:, 0] * plane[column, 1] - plane[:, 1] * plane[column, 0]).round(9)
        areas[column] = -1
        return int(areas.argmax())

    if x is not None:
        return x, partner(x) if y is None else y
    if y is not None:
        return partner(y), y
    first = partner(int(np.hypot(*plane.T).round(9).argmax()))
    second = partner(first)
    return min(first, second), max(first, second)


@quietly
def inside_polygon(points: Floats, corners: Floats) -> Mask:
    """Which (n, 2) points lie in a polygon, by the even-odd rule that plotly's lasso uses."""
    near = np.flatnonzero(((points >= corners.min(0)) & (points <= corners.max(0))).all(1))
    # Sorted by height, the points level with an edge are one slice.
    near = near[np.argsort(points[near, 1])]
    x, y = points[near].T
    crossed = np.zeros(len(near), bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        if y0 != y1:
            level = slice(*np.searchsorted(y, sorted([y0, y1])))
            crossed[level] ^= x[level] < x0 + (y[level] - y0) / (y1 - y0) * (x1 - x0)
    inside = np.zeros(len(points), bool)
    inside[near[crossed]] = True
    return inside


def thin(planes: Sequence[Floats], groups: Indices, budget: int) -> Indices:
    """About `budget` rows, at random, but with each plane's outliers and the small groups."""
    n = len(groups)
    if n <= budget:
        return np.arange(n)
    random = np.random.default_rng(0)
    chosen = [random.choice(n, budget, replace=False)]
    chosen += [_extremes(points) for points in planes]
    sizes = np.bincount(groups)
    quota = max(1, min(100, budget // (4 * len(sizes))))
    for group in np.flatnonzero(sizes * budget < quota * n):
        chosen.append(random.permutation(np.flatnonzero(groups == group))[:quota])
    return np.unique(np.concatenate(chosen))


def _extremes(points: Floats) -> Indices:
    """The ends of both axes, and the points furthest from the cloud, given its shape."""
    centered = points - points.mean(0)
    centered /= np.abs(centered).max(0).clip(np.finfo(float).tiny)
    distances = np.einsum("ij,ij->i", centered @ np.linalg.pinv(centered.T @ centered), centered)
    furthest = np.argpartition(distances, -EXTREMES_PER_PLANE)[-EXTREMES_PER_PLANE:]
    return np.concatenate([furthest, points.argmin(0), points.argmax(0)])
