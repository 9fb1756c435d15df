"""What-ifs on a fitted table. None of them changes it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_core.blocks import Floats, Indices, quietly
from pca_core.pca.center import SCALE_POWERS, Centered, Scale, center
from pca_core.pca.fit import fit, fit_matrix
from pca_core.pca.result import Result

Point = tuple[float, float]


def fit_pair(result: Result, pair: Indices, changes: Mapping[int, Point | None]) -> Result:
    """Two columns' own PCA, centered only. A change moves a row, removes it, or adds a new one."""
    if not changes:
        own = result.centered.only(pair, "center")
        return fit_matrix(own, "center", result.rows, result.columns[pair])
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


@dataclass(frozen=True)
class _InOtherUnits(Centered):
    """The Z that the columns would give, each multiplied by its number in `units`."""

    units: Floats

    @cached_property
    def divisor(self) -> Floats:
        divisor = (self.sd * self.units) ** SCALE_POWERS[self.scale] / self.units
        return np.where(self.constant, 1.0, divisor)


@quietly
def fit_in_other_unit(
    result: Result, column: int, factor: float, scale: Scale, subtract_mean: bool
) -> Result:
    """Without centering, spread is measured from 0, as `prcomp(center=FALSE)` does."""
    own = result.centered if subtract_mean else center(result.centered.values, scale, False)
    units = np.where(np.arange(len(result.columns)) == column, factor, 1.0)
    changed = _InOtherUnits(own.values, own.shift, own.remainder, own.unscaled, scale, units)
    return fit_matrix(changed, scale, result.rows, result.columns)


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
