"""Steps one and two of PCA: center (and scale) the columns, then take their covariance."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_core.arrays import Floats, Indices, Mask, evenly_spaced, row_blocks

Scale = Literal["standardize", "center", "pareto"]
SCALE_POWERS: dict[Scale, float] = {"standardize": 1.0, "center": 0.0, "pareto": 0.5}
EPSILON = float(np.finfo(np.float64).eps)


@dataclass(frozen=True)
class Centered:
    """Z = (X − mean) / divisor, formed a block at a time.

    The mean is kept in two parts. One float cannot hold the mean of values near 1e9 precisely
    enough to center them; `shift` takes off the bulk, exactly, and `remainder` the rest.
    """

    values: Floats
    shift: Floats
    remainder: Floats
    sd: Floats
    constant: Mask
    divisor: Floats
    tall_covariance: Floats | None

    @property
    def mean(self) -> Floats:
        return self.shift + self.remainder

    @property
    def factor(self) -> Floats:
        """1 / divisor; 0 for a constant column, which must not become noise blown up."""
        return np.where(self.constant, 0.0, 1 / self.divisor)

    @property
    def variances(self) -> Floats:
        """The diagonal of Z's covariance matrix."""
        return (self.sd * self.factor) ** 2

    def take(self, rows: slice | Indices = np.s_[:], columns: slice | Indices = np.s_[:]) -> Floats:
        """Part of Z."""
        if isinstance(rows, slice) or isinstance(columns, slice):
            part = self.values[rows, columns] - self.shift[columns]
        else:
            part = self.values[np.ix_(rows, columns)] - self.shift[columns]
        part -= self.remainder[columns]
        part *= self.factor[columns]
        return part

    def blocks(self, at_least: int) -> Iterator[Floats]:
        return map(self.take, row_blocks(len(self.values), len(self.sd), at_least))

    def covariance(self, columns: Indices) -> Floats:
        """ZᵀZ / (n − 1) among some columns."""
        if self.tall_covariance is not None:
            return self.tall_covariance[np.ix_(columns, columns)]
        part = self.take(columns=columns)
        return np.asarray(part.T @ part / (len(part) - 1))

    def rotate(self, weights: Floats, rows: slice | Indices = np.s_[:]) -> Floats:
        """Z · weights, with the scaling folded into the weights: (rows, k)."""
        values, scaled = self.values[rows], weights * self.factor[:, None]
        offset = self.remainder @ scaled
        scores = np.empty((len(values), weights.shape[1]))
        for block in row_blocks(len(values), len(weights), at_least=32):
            np.matmul(values[block] - self.shift, scaled, out=scores[block])
            scores[block] -= offset
        return scores


def center(values: Floats, scale: Scale, subtract_mean: bool = True) -> Centered:
    """Find the means and spreads in one pass; for a tall table, the covariance too."""
    n, p = values.shape
    tall = n > p
    # Any value near the mean keeps the sums of squares from cancelling.
    shift = values[evenly_spaced(n, max(32, n // 1000))].mean(axis=0, dtype=np.float64)
    shift *= subtract_mean
    sums, products = np.zeros(p), np.zeros((p, p) if tall else p)
    for rows in row_blocks(n, p, at_least=min(4 * p, 2048) if tall else 1):
        block = values[rows] - shift
        sums += np.ones(len(block)) @ block
        products += block.T @ block if tall else np.einsum("ij,ij->j", block, block)

    remainder = sums / n * subtract_mean
    products -= np.outer(sums, remainder) if tall else sums * remainder
    products /= n - 1
    sd = np.sqrt(np.maximum(products.diagonal() if tall else products, 0))
    constant = sd <= 2 * EPSILON * np.abs(shift)
    divisor = np.where(constant, 1.0, sd ** SCALE_POWERS[scale])
    if tall:
        factor = np.where(constant, 0.0, 1 / divisor)
        products *= factor
        products *= factor[:, None]
    return Centered(values, shift, remainder, sd, constant, divisor, products if tall else None)
