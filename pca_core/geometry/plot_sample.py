"""Choose for a plot: its two columns, the rows worth drawing, and those inside a lasso."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.blocks import Codes, Floats, Indices, Mask, quietly, row_blocks

EXTREMES = 40  # of each plane


class Plane(NamedTuple):
    """Where every fitted row lies in a scatter plot."""

    x: Floats
    y: Floats

    def at(self, rows: Indices | Mask) -> Floats:
        return np.column_stack([self.x[rows], self.y[rows]])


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
def inside_polygon(plane: Plane, corners: Floats) -> Mask:
    """Which points lie in a polygon, by the even-odd rule that plotly's lasso uses."""
    inside = inside_box(plane, np.array([corners.min(0), corners.max(0)]))
    edges = list(zip(corners, np.roll(corners, 1, axis=0), strict=True))
    for block in row_blocks(len(inside), 1, at_least=1 << 18):
        near = block.start + np.flatnonzero(inside[block])
        # Sorted by height, the points level with an edge are one slice.
        near = near[np.argsort(plane.y[near])]
        x, y, crossed = plane.x[near], plane.y[near], np.zeros(len(near), bool)
        for (x0, y0), (x1, y1) in edges:
            if y0 != y1:
                level = slice(*np.searchsorted(y, sorted([y0, y1])))
                crossed[level] ^= x[level] < x0 + (y[level] - y0) / (y1 - y0) * (x1 - x0)
        inside[near] = crossed
    return inside


def inside_box(plane: Plane, box: Floats) -> Mask:
    """A box is its lower left and its upper right corner."""
    (left, bottom), (right, top) = box
    return np.asarray(
        (plane.x >= left) & (plane.x <= right) & (plane.y >= bottom) & (plane.y <= top)
    )


def thin(planes: Sequence[Plane], groups: Codes, budget: int) -> Indices:
    """`budget` rows, at random, but with each plane's outliers and the small groups."""
    n = len(groups)
    if n <= budget:
        return np.arange(n)
    random = np.random.default_rng(0)
    sample = random.choice(n, budget, replace=False)
    wanted = [_extremes(plane, sample) for plane in planes]
    sizes = np.array([np.count_nonzero(groups == group) for group in range(int(groups.max()) + 1)])
    quota = max(1, min(100, budget // (4 * len(sizes))))
    for group in np.flatnonzero(sizes * budget < quota * n):
        wanted.append(random.permutation(np.flatnonzero(groups == group))[:quota])
    return np.sort(pd.unique(np.concatenate([*wanted, sample]))[:budget])


def thin_inside(plane: Plane, box: Floats, budget: int) -> Indices:
    """The rows in a box; at random, if they are too many."""
    rows = np.flatnonzero(inside_box(plane, box))
    return np.random.default_rng(0).choice(rows, min(budget, len(rows)), replace=False)


@quietly
def count_in_cells(plane: Plane, box: Floats, cells: int) -> Indices:
    """How many points lie in each cell of a grid over a box: (up, across)."""
    counts, per_unit = np.zeros((cells + 2) ** 2, np.intp), cells / np.ptp(box, axis=0)
    for block in row_blocks(len(plane.x), 1):
        # What lies outside goes to a border, which is cut off.
        across, up = (
            ((own[block] - low) * scale + 1).clip(0, cells + 1).astype(np.intp)
            for own, low, scale in zip(plane, box[0], per_unit, strict=True)
        )
        counts += np.bincount(up * (cells + 2) + across, minlength=len(counts))
    return counts.reshape(cells + 2, -1)[1:-1, 1:-1]


@quietly
def _extremes(plane: Plane, sample: Indices) -> Indices:
    """The ends of both axes, and the points furthest from the cloud, given its shape."""
    ends = np.array([find(own) for own in plane for find in (np.argmin, np.argmax)])
    points = plane.at(np.concatenate([sample, ends]))
    middle, size = points.mean(0), np.ptp(points, axis=0).clip(np.finfo(float).tiny)
    variances, directions = np.linalg.eigh(np.cov(((points - middle) / size).T))
    whitening = directions.T / np.sqrt(variances.clip(1e-15))[:, None] / size
    furthest, distances = ends[:0], np.empty(0)
    for block in row_blocks(len(plane.x), 4):
        own = whitening @ np.array([plane.x[block] - middle[0], plane.y[block] - middle[1]])
        own = np.einsum("ij,ij->j", own, own)
        better = np.flatnonzero(own > (distances[-1] if len(distances) == EXTREMES else -1))
        furthest = np.append(furthest, block.start + better)
        distances = np.append(distances, own[better])
        order = np.argsort(-distances)[:EXTREMES]
        furthest, distances = furthest[order], distances[order]
    return np.concatenate([ends, furthest])
