"""How far each row lies within the kept components (T²), and how far off them (Q)."""

from typing import NamedTuple

import numpy as np

from pca_core.blocks import Floats, Indices, allocate, row_blocks
from pca_core.pca.numerics.centered_table import Centered
from pca_core.pca.result import Result

CONFIDENCE = 0.95


class Distances(NamedTuple):
    t2: Floats
    q: Floats
    squared_length: Floats  # ‖z‖²; a row's squared score divided by this is its cos²

    def of(self, rows: Indices | slice) -> Distances:
        return Distances(*(distance[rows] for distance in self))

    @property
    def points(self) -> Floats:
        """Return where each row lies in the plot of T² against Q: (n, 2)."""
        return np.column_stack([self.t2, self.q])

    def excess(self, t2_limit: float | None, q_limit: float | None) -> Floats:
        """Return each row's larger ratio of distance to limit; above 1, it is past a limit."""
        return np.maximum(self.t2 / (t2_limit or np.inf), self.q / (q_limit or np.inf))


class Limits(NamedTuple):
    """The values of T² and Q that 95% of normal rows stay below; None where undefined."""

    t2: float | None
    t2_new: float  # for rows that took no part in the fit
    q: float | None


def distances(result: Result, k: int, rows: Centered | None = None) -> Distances:
    """Return T² and Q with k components, for the fitted rows or for other `rows`.

    Other rows must be centered and scaled as the fitted ones were.
    """
    eigenvalues, weights = result.components.first(k)
    centered = rows or result.centered
    found = Distances(*allocate(len(centered.values), 3).T)
    for block in row_blocks(len(centered.values), len(weights), at_least=16):
        z = centered.take(block).T
        scores = weights.T @ z
        found.t2[block] = (1 / eigenvalues) @ scores**2
        found.squared_length[block] = squared_length = np.einsum("ij,ij->j", z, z)
        z -= weights @ scores
        q = np.einsum("ij,ij->j", z, z)
        found.q[block] = np.where(q > 1e-20 * squared_length, q, 0)
    return found


def limits(result: Result, k: int) -> Limits:
    from scipy.special import betaincinv, fdtri  # noqa: PLC0415 (slow to import)

    n = len(result.rows)
    fitted = (
        (n - 1) ** 2 / n * betaincinv(k / 2, (n - k - 1) / 2, CONFIDENCE) if n > k + 1 else None
    )
    new = k * (n**2 - 1) / (n * (n - k)) * fdtri(k, n - k, CONFIDENCE)
    return Limits(
        None if fitted is None else float(fitted),
        float(new),
        _q_limit(result.components.eigenvalues[k:]),
    )


def _q_limit(left_out: Floats) -> float | None:
    """Return Jackson and Mudholkar's limit for Q, or Box's where theirs breaks down."""
    from scipy.special import chdtri, ndtri  # noqa: PLC0415

    if not len(left_out):
        return None
    total = left_out.sum()
    second, third = (((left_out / total) ** power).sum() for power in (2, 3))
    h = 1 - 2 * third / (3 * second**2)
    if h <= 0:
        return float(total * second * chdtri(float(1 / second), 1 - CONFIDENCE))
    return float(
        total * (ndtri(CONFIDENCE) * h * np.sqrt(2 * second) + 1 + second * h * (h - 1)) ** (1 / h)
    )


def column_shares(result: Result, k: int, row: int) -> tuple[Floats, Floats]:
    """Return each column's part in one row's T² and in its Q. The parts add up to the whole."""
    eigenvalues, weights = result.components.first(k)
    z = result.centered.take(np.s_[row : row + 1])[0]
    scores = z @ weights
    return z * (weights @ (scores / eigenvalues)), (z - weights @ scores) ** 2
