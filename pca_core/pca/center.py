"""Steps one and two of PCA: center (and scale) the columns, then take their covariance."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from pca_core.blocks import (
    Floats,
    Indices,
    Mask,
    Matrix,
    allocate,
    evenly_spaced,
    row_blocks,
    share_out,
    submatrix,
)

Scale = Literal["standardize", "center", "pareto"]
SCALE_POWERS: dict[Scale, float] = {"standardize": 1.0, "center": 0.0, "pareto": 0.5}
MOST_SHARED_SIDE = 500  # beyond it, a product for each thread is large, and BLAS shares well
EPSILON = float(np.finfo(np.float64).eps)


@dataclass(frozen=True)
class Centered:
    """Z = (X − mean) / divisor, formed a block at a time.

    The mean is kept in two parts. One float cannot hold the mean of values near 1e9 precisely
    enough to center them; `shift` takes off the bulk, exactly, and `remainder` the rest.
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
        return self.sd <= 2 * EPSILON * np.abs(self.shift)

    @cached_property
    def divisor(self) -> Floats:
        return np.where(self.constant, 1.0, self.sd ** SCALE_POWERS[self.scale])

    @cached_property
    def mean(self) -> Floats:
        return self.shift + self.remainder

    @cached_property
    def factor(self) -> Floats:
        """1 / divisor; 0 for a constant column, which must not become noise blown up."""
        return np.where(self.constant, 0.0, 1 / self.divisor)

    @property
    def variances(self) -> Floats:
        """The diagonal of Z's covariance matrix."""
        return (self.sd * self.factor) ** 2

    @cached_property
    def is_near_zero(self) -> bool:
        """Then one float does hold the mean, and it may even be subtracted after multiplying."""
        return bool(((np.abs(self.shift) <= 100 * self.sd) | self.constant).all())

    def take(self, rows: slice | Indices = np.s_[:], columns: slice | Indices = np.s_[:]) -> Floats:
        """Part of Z."""
        has_slice = isinstance(rows, slice) or isinstance(columns, slice)
        where: Any = (rows, columns) if has_slice else np.ix_(rows, columns)  # type: ignore[arg-type]
        cells: Floats = self.values[where]
        if self.is_near_zero:
            part = cells - self.mean[columns]
        else:
            part = cells - self.shift[columns]
            part -= self.remainder[columns]
        part *= self.factor[columns]
        return part

    def blocks(self, at_least: int) -> Iterator[Floats]:
        return map(self.take, row_blocks(len(self.values), len(self.sd), at_least))

    def covariance(self, columns: Indices) -> Floats:
        """ZᵀZ / (n − 1) among some columns."""
        if self.unscaled.ndim == 2:
            is_all = np.array_equal(columns, np.arange(len(self.sd)))
            matrix = self.unscaled if is_all else self.unscaled[np.ix_(columns, columns)]
            matrix = matrix * self.factor[columns]
            matrix *= self.factor[columns, None]
            return matrix
        part = self.take(columns=columns)
        return np.asarray(part.T @ part / (len(part) - 1))

    def rotate(self, weights: Floats, rows: slice | Indices | None = None) -> Floats:
        """Z · weights, with the scaling folded into the weights: (rows, k), for rows in order."""
        is_all = rows is None or (not isinstance(rows, slice) and len(rows) == len(self.values))
        values, scaled = self.values if is_all else self.values[rows], weights.T * self.factor
        offset = scaled @ (self.mean if self.is_near_zero else self.remainder)
        scores = allocate(len(values), len(scaled))

        def work(blocks: list[slice]) -> None:
            for block in blocks:
                part = values[block] if self.is_near_zero else values[block] - self.shift
                np.subtract(scaled @ part.T, offset[:, None], out=scores[block].T)

        share_out(work, len(values), len(weights), at_least=128)
        return scores

    def weigh_rows(self, weights: Floats) -> Floats:
        """Zᵀ · weights: (p, k)."""
        n, p = self.values.shape
        if self.is_near_zero and isinstance(self.values, np.ndarray):
            sums = weights.T @ self.values - np.outer(weights.sum(0), self.mean)
            return np.asarray((sums * self.factor).T)
        return np.vstack([self.take(columns=own).T @ weights for own in row_blocks(p, n)])

    def only(self, columns: Indices, scale: Scale) -> "Centered":
        """Some of the columns, on any scale, without reading a cell again."""
        values = submatrix(self.values, None, columns)
        if self.unscaled.ndim == 1 and len(values) > len(columns):  # no longer wide
            return center(values, scale)
        unscaled = self.unscaled[np.ix_(*[columns] * self.unscaled.ndim)]
        return Centered(values, self.shift[columns], self.remainder[columns], unscaled, scale)


def center(values: Matrix, scale: Scale, subtract_mean: bool = True) -> Centered:
    """Find the means and spreads in one pass; for a tall table, the covariance too."""
    n, p = values.shape
    # Any value near the mean keeps the sums of squares from cancelling.
    shift = values[evenly_spaced(n, max(32, n // 1000))].mean(axis=0, dtype=np.float64)
    shift *= subtract_mean
    sums, products = (_cross_products if n > p else _squares)(values, shift)
    remainder = sums / n * subtract_mean
    products -= np.outer(sums, remainder) if n > p else sums * remainder
    products /= n - 1
    return Centered(values, shift, remainder, products, scale)


def _cross_products(values: Matrix, shift: Floats) -> tuple[Floats, Floats]:
    n, p = values.shape

    def work(blocks: list[slice]) -> tuple[Floats, Floats]:
        sums, products = np.zeros(p), np.zeros((p, p))
        for rows in blocks:
            block = values[rows] - shift
            sums += np.ones(len(block)) @ block
            products += block.T @ block
        return sums, products

    if p > MOST_SHARED_SIDE:
        return work(list(row_blocks(n, p, at_least=2048)))
    sums, products = zip(*share_out(work, n, p, at_least=4 * p), strict=True)
    return np.sum(sums, axis=0), np.sum(products, axis=0)


def _squares(values: Matrix, shift: Floats) -> tuple[Floats, Floats]:
    sums, squares = np.empty((2, len(shift)))
    for columns in row_blocks(len(shift), len(values)):
        strip = values[:, columns] - shift[columns]
        sums[columns] = np.ones(len(strip)) @ strip
        squares[columns] = np.einsum("ij,ij->j", strip, strip)
    return sums, squares
