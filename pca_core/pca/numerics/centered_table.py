"""The centered table Z, which is never stored: a copy of a large table might not fit in memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pca_core.blocks import (
    Floats,
    Indices,
    Mask,
    Matrix,
    allocate,
    row_blocks,
    share_out,
    submatrix,
)
from pca_core.pca.center import Scale, center, scale_divisor
from pca_core.pca.covariance import covariance
from pca_core.pca.numerics.moments import moments
from pca_core.pca.rotate import rotate

EPSILON = float(np.finfo(np.float64).eps)


@dataclass(frozen=True)
class Centered:
    """The table Z = (X − mean) / divisor, formed from X a block at a time.

    `shift`, `remainder` and `unscaled` are the table's `Moments`.
    """

    values: Matrix
    shift: Floats
    remainder: Floats
    unscaled: Floats  # a tall table's covariance matrix; a wide one's variances alone
    scale: Scale

    @cached_property
    def sd(self) -> Floats:
        variances = self.unscaled.diagonal() if self.unscaled.ndim == 2 else self.unscaled
        return np.sqrt(np.maximum(variances, 0))

    @cached_property
    def constant(self) -> Mask:
        """Mark the columns whose spread is no larger than the rounding of their values."""
        return self.sd <= 2 * EPSILON * np.abs(self.shift)

    @cached_property
    def divisor(self) -> Floats:
        return np.where(self.constant, 1.0, scale_divisor(self.sd, self.scale))

    @cached_property
    def mean(self) -> Floats:
        return self.shift + self.remainder

    @cached_property
    def factor(self) -> Floats:
        """Return 1 / divisor, or 0 for a constant column, so as not to blow up its noise."""
        return np.where(self.constant, 0.0, 1 / self.divisor)

    @property
    def variances(self) -> Floats:
        """Return the variance of each column of Z."""
        return (self.sd * self.factor) ** 2

    @cached_property
    def is_near_zero(self) -> bool:
        """Say whether every mean is small beside its column's spread.

        Then one float holds the mean well enough, and it may even be subtracted after multiplying.
        """
        return bool(((np.abs(self.shift) <= 100 * self.sd) | self.constant).all())

    def take(self, rows: slice | Indices = np.s_[:], columns: slice | Indices = np.s_[:]) -> Floats:
        """Return these rows and columns of Z, as a new array."""
        has_slice = isinstance(rows, slice) or isinstance(columns, slice)
        where: Any = (rows, columns) if has_slice else np.ix_(rows, columns)  # type: ignore[arg-type]
        cells: Floats = self.values[where]
        if self.is_near_zero:
            return center(cells, self.mean[columns], self.factor[columns])
        part = cells - self.shift[columns]
        part -= self.remainder[columns]
        part *= self.factor[columns]
        return part

    def blocks(self, at_least: int) -> Iterator[Floats]:
        """Yield all of Z, in blocks of `at_least` rows or more; the last may be shorter."""
        return map(self.take, row_blocks(len(self.values), len(self.sd), at_least))

    def covariance(self, columns: Indices) -> Floats:
        """Return the covariance matrix of these columns of Z."""
        if self.unscaled.ndim == 2:
            is_all = np.array_equal(columns, np.arange(len(self.sd)))
            matrix = self.unscaled if is_all else self.unscaled[np.ix_(columns, columns)]
            matrix = matrix * self.factor[columns]
            matrix *= self.factor[columns, None]
            return matrix
        return covariance(self.take(columns=columns))

    def rotate(self, weights: Floats, rows: slice | Indices | None = None) -> Floats:
        """Return the scores Z · weights (rows, k), for all rows or for some in rising order.

        Z is not formed: the weights are scaled instead, and the mean is rotated and subtracted.
        """
        is_all = rows is None or (not isinstance(rows, slice) and len(rows) == len(self.values))
        values, scaled = self.values if is_all else self.values[rows], weights.T * self.factor
        offset = scaled @ (self.mean if self.is_near_zero else self.remainder)
        scores = allocate(len(values), len(scaled))

        def work(blocks: list[slice]) -> None:
            for block in blocks:
                part = values[block] if self.is_near_zero else values[block] - self.shift
                np.subtract(rotate(part, scaled.T).T, offset[:, None], out=scores[block].T)

        share_out(work, len(values), len(weights), at_least=128)
        return scores

    def weigh_rows(self, weights: Floats) -> Floats:
        """Return Zᵀ · weights (p, k), for weights (n, k) that belong to the rows."""
        n, p = self.values.shape
        if self.is_near_zero and isinstance(self.values, np.ndarray):
            sums = weights.T @ self.values - np.outer(weights.sum(0), self.mean)
            return np.asarray((sums * self.factor).T)
        return np.vstack([self.take(columns=strip).T @ weights for strip in row_blocks(p, n)])

    def only(self, columns: Indices, scale: Scale) -> Centered:
        """Return some of the columns on any scale, reusing the moments where possible."""
        values = submatrix(self.values, None, columns)
        if self.unscaled.ndim == 1 and len(values) > len(columns):  # no longer wide
            return center_table(values, scale)
        unscaled = self.unscaled[np.ix_(*[columns] * self.unscaled.ndim)]
        return Centered(values, self.shift[columns], self.remainder[columns], unscaled, scale)


def center_table(values: Matrix, scale: Scale, subtract_mean: bool = True) -> Centered:
    """Measure a table's means and spreads, and return it centered, without copying its values."""
    return Centered(values, *moments(values, subtract_mean), scale)
