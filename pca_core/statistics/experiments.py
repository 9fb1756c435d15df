"""The Lab's experiments: what the PCA would be if the data were changed. The fit stays as it is."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_core.blocks import Floats, Indices, quietly
from pca_core.pca.center import Scale, scale_divisor
from pca_core.pca.fit import fit, fit_matrix
from pca_core.pca.numerics.centered_table import Centered, center_table
from pca_core.pca.result import Result

Point = tuple[float, float]
FLAT = 5  # a cloud looks like a line if one column's spread is this many times the other's


def pair_units(result: Result, pair: Indices) -> Floats:
    """Return what to divide two columns by, to see their cloud on equal scales.

    That is 1, unless one varies so much more that the cloud would be a line; then it is their
    standard deviations.
    """
    spreads = result.centered.sd[pair]
    is_flat = spreads.max() > FLAT * spreads.min() and not result.centered.constant[pair].any()
    return spreads if is_flat else np.ones(2)


def fit_pair(
    result: Result, pair: Indices, units: Floats, changes: Mapping[int, Point | None]
) -> Result:
    """Return the PCA of two columns alone, divided by `units` and centered, after some changes.

    `changes` maps a row to its new place, or to None to remove it. A row beyond the last is added.
    """
    if not changes and (units == 1).all():
        centered = result.centered.only(pair, "center")
        return fit_matrix(centered, "center", result.rows, result.columns[pair])
    points = result.centered.values[:, pair]
    placed = [point for point in changes.values() if point is not None]
    unchanged = np.delete(points, [row for row in changes if row < len(points)], axis=0)
    table = pd.DataFrame(np.vstack([unchanged, *placed]) / units, columns=result.columns[pair])
    return fit(table, "center")


class Angles(NamedTuple):
    """The angles of three lines through the mean, from 0° to 180° anticlockwise from x."""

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
    """A centered table whose columns were first multiplied by their numbers in `units`."""

    units: Floats

    @cached_property
    def divisor(self) -> Floats:
        divisor = scale_divisor(self.sd * self.units, self.scale) / self.units
        return np.where(self.constant, 1.0, divisor)


@quietly
def fit_in_other_unit(
    result: Result, column: int, factor: float, scale: Scale, subtract_mean: bool
) -> Result:
    """Return the PCA that results if one column is multiplied by `factor`.

    Without `subtract_mean`, spread is measured from 0, as `prcomp(center=FALSE)` does.
    """
    base = result.centered
    if not subtract_mean:
        base = center_table(base.values, scale, subtract_mean=False)
    units = np.where(np.arange(len(result.columns)) == column, factor, 1.0)
    changed = _InOtherUnits(base.values, base.shift, base.remainder, base.unscaled, scale, units)
    return fit_matrix(changed, scale, result.rows, result.columns)


class Rebuilt(NamedTuple):
    original: Floats
    rebuilt: Floats
    missed: Floats  # the share of the row's squared length that k = 0, 1, … components miss


def rebuild_row(result: Result, row: int, k: int) -> Rebuilt:
    """Return a fitted row beside its approximation from the first k components."""
    centered, weights = result.centered, result.components.weights
    z = centered.take(np.s_[row : row + 1])[0]
    scores = z @ weights
    rebuilt = weights[:, :k] @ scores[:k] * centered.divisor + centered.mean
    left = np.append(np.cumsum(scores[::-1] ** 2)[::-1], 0)
    return Rebuilt(centered.values[row], rebuilt, left / (left[0] or 1))


def times_covariance(result: Result, v: Floats, times: int = 1) -> Floats:
    """Return C·v, or C·C·v and so on, as V·Λ·Vᵀ·v: a wide table's C would not fit in memory.

    Beyond the first multiplication only the direction is kept, so that nothing overflows.
    """
    eigenvalues, weights = result.components
    growth = eigenvalues * (eigenvalues / eigenvalues[0]) ** (times - 1)
    return np.asarray(weights @ (growth * (weights.T @ v)))
