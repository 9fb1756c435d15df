"""The columns' means, variances and covariances, from one pass over a table of any size."""

from typing import NamedTuple

import numpy as np

from pca_core.blocks import Floats, Matrix, evenly_spaced, row_blocks, share_out

# Above this side, one product matrix for each thread takes much memory, and BLAS's own threads
# divide the work well.
MOST_SHARED_SIDE = 500


class Moments(NamedTuple):
    """The mean, as shift + remainder, and the spread of each column of a table.

    One float cannot hold the mean of values near 1e9 precisely enough to center them;
    `shift` takes off the bulk, exactly, and `remainder` the rest.
    """

    shift: Floats
    remainder: Floats
    unscaled: Floats  # a tall table's covariance matrix (p, p); a wide one's variances (p,)


def moments(values: Matrix, subtract_mean: bool) -> Moments:
    """Measure the columns' means and spreads. Without `subtract_mean`, each mean counts as 0."""
    n, p = values.shape
    shift, remainder = np.zeros((2, p))
    if subtract_mean:
        # Any value near the mean keeps the sums of squares from cancelling.
        shift = values[evenly_spaced(n, max(32, n // 1000))].mean(axis=0, dtype=np.float64)
    sums, products = (_cross_products if n > p else _squares)(values, shift)
    if subtract_mean:
        remainder = sums / n
    products -= np.outer(sums, remainder) if n > p else sums * remainder
    products /= n - 1
    return Moments(shift, remainder, products)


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
