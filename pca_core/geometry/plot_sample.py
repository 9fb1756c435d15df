"""Choose rows for a plot: those worth drawing, and those inside a lasso."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_core.blocks import Codes, Floats, Indices, Mask, quietly, row_blocks

EXTREMES = 40  # how many of each plane's furthest points survive thinning


class Plane(NamedTuple):
    """Where every fitted row lies in a scatter plot."""

    x: Floats
    y: Floats

    def at(self, rows: Indices | Mask) -> Floats:
        return np.column_stack([self.x[rows], self.y[rows]])


@quietly
def inside_polygon(plane: Plane, corners: Floats) -> Mask:
    """Mark the points that lie in a polygon, by the even-odd rule that plotly's lasso uses."""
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
    """Mark the points that lie in a box, given as its lower left and upper right corners."""
    (left, bottom), (right, top) = box
    return np.asarray(
        (plane.x >= left) & (plane.x <= right) & (plane.y >= bottom) & (plane.y <= top)
    )


def thin(planes: Sequence[Plane], groups: Codes, budget: int) -> Indices:
    """Choose up to `budget` rows to draw: each plane's outliers, small groups, then at random."""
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
    """Return the rows in a box, or a random `budget` of them if there are more."""
    rows = np.flatnonzero(inside_box(plane, box))
    return np.random.default_rng(0).choice(rows, min(budget, len(rows)), replace=False)


@quietly
def count_in_cells(plane: Plane, box: Floats, cells: int) -> Indices:
    """Count the points in each cell of a square grid over a box, indexed by (y, x)."""
    counts, per_unit = np.zeros((cells + 2) ** 2, np.intp), cells / np.ptp(box, axis=0)
    for block in row_blocks(len(plane.x), 1):
        # What lies outside goes to a border, which is cut off.
        across, up = (
            ((axis[block] - low) * scale + 1).clip(0, cells + 1).astype(np.intp)
            for axis, low, scale in zip(plane, box[0], per_unit, strict=True)
        )
        counts += np.bincount(up * (cells + 2) + across, minlength=len(counts))
    return counts.reshape(cells + 2, -1)[1:-1, 1:-1]


@quietly
def _extremes(plane: Plane, sample: Indices) -> Indices:
    """Return the rows at the ends of both axes, and those of greatest Mahalanobis distance."""
    ends = np.array([find(axis) for axis in plane for find in (np.argmin, np.argmax)])
    points = plane.at(np.concatenate([sample, ends]))
    middle, size = points.mean(0), np.ptp(points, axis=0).clip(np.finfo(float).tiny)
    variances, directions = np.linalg.eigh(np.cov(((points - middle) / size).T))
    whitening = directions.T / np.sqrt(variances.clip(1e-15))[:, None] / size
    furthest, distances = ends[:0], np.empty(0)
    for block in row_blocks(len(plane.x), 4):
        whitened = whitening @ np.array([plane.x[block] - middle[0], plane.y[block] - middle[1]])
        squared = np.einsum("ij,ij->j", whitened, whitened)
        better = np.flatnonzero(squared > (distances[-1] if len(distances) == EXTREMES else -1))
        furthest = np.append(furthest, block.start + better)
        distances = np.append(distances, squared[better])
        order = np.argsort(-distances)[:EXTREMES]
        furthest, distances = furthest[order], distances[order]
    return np.concatenate([ends, furthest])
