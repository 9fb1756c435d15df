"""What-ifs on a fitted table. None of them changes it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_core.arrays import Floats, Indices
from pca_core.centering import Scale, center
from pca_core.pca import fit
from pca_core.result import Result

Point = tuple[float, float]


def fit_pair(result: Result, pair: Indices, changes: Mapping[int, Point | None]) -> Result:
    """Two columns' own PCA, centered only. A change moves a row, removes it, or adds a new one."""
    points = result.centered.values[:, pair]
    placed = [point for point in changes.values() if point is not None]
    unchanged = np.delete(points, [row for row in changes if row < len(points)], axis=0)
    table = pd.DataFrame(np.vstack([unchanged, *placed]), columns=result.columns[pair])
    return fit(table, "center")


class Angles(NamedTuple):
    """Of three lines through the mean, in degrees anticlockwise from x, from 0 to 180."""

    pc1: float
    y_on_x: float  # least squares, measured vertically
    x_on_y: float  # and horizontally


def line_angles(pair: Result) -> Angles:
    covariance = pair.centered.covariance(np.arange(2))
    directions = np.array([pair.components.weights[:, 0], *covariance])
    return Angles(
        *(np.degrees(np.arctan2(directions[:, 1], directions[:, 0])).round(9) % 180).tolist()
    )


def fit_in_other_unit(
    result: Result, column: int, factor: float, scale: Scale, subtract_mean: bool
) -> Result:
    """Without centering, spread is measured from 0, as `prcomp(center=FALSE)` does."""
    values = result.centered.values.copy(order="K")
    values[:, column] *= factor
    table = pd.DataFrame(values, result.rows, result.columns, copy=False)
    centered_fit = fit(table, scale)  # which also checks the new values
    return centered_fit if subtract_mean else Result(center(values, scale, False), scale, table)


class Rebuilt(NamedTuple):
    original: Floats
    rebuilt: Floats
    missed: Floats  # for k = 0, 1, …: the share of the row's squared distance from the mean


def rebuild_row(result: Result, row: int, k: int) -> Rebuilt:
    centered, weights = result.centered, result.components.weights
    z = centered.take(np.s_[row : row + 1])[0]
    scores = z @ weights
    rebuilt = weights[:, :k] @ scores[:k] * centered.divisor + centered.mean
    left = np.append(np.cumsum(scores[::-1] ** 2)[::-1], 0)
    return Rebuilt(centered.values[row], rebuilt, left / (left[0] or 1))
