"""Choose the two columns on which the eigenvectors' shadows are easiest to believe."""

import numpy as np

from pca_core.analysis import Analysis
from pca_core.blocks import Floats, Indices, quietly
from pca_core.pca.result import Result

CANDIDATES = 30
VISIBLE_CORRELATION = 0.6


def plotted_pair(analysis: Analysis, x: int | None, y: int | None) -> Indices:
    """Return the two columns to plot, as positions among the fitted columns.

    `x` and `y` are positions in the table. One that is None or not active is chosen here.
    """
    position = {column: n for n, column in enumerate(analysis.active.tolist())}
    across, up = position.get(x), None if y == x else position.get(y)
    if across is not None and up is not None:
        return np.array([across, up])
    strongest = np.argsort(
        -np.abs(analysis.result.components.weights[:, 0]).round(9), kind="stable"
    )
    given = np.array([n for n in (across, up) if n is not None], np.intp)
    columns = np.union1d(strongest[:CANDIDATES], given)
    merit = _merit(analysis.result, columns)
    if across is not None:
        merit[columns != across] = -np.inf
    if up is not None:
        merit[:, columns != up] = -np.inf
    return columns[list(np.unravel_index(merit.argmax(), merit.shape))]


@quietly
def _merit(result: Result, columns: Indices) -> Floats:
    """Rate each pair of these columns: (m, m), symmetric, and the higher the better.

    A good pair is visibly correlated, PC1's shadow on it is long and follows the cloud's slant,
    and PC2's shadow points another way.
    """
    weights = result.components.weights[columns, :2]
    first, second = np.pad(weights, [(0, 0), (0, 2 - weights.shape[1])]).T
    covariance = result.centered.covariance(columns)
    spreads = np.sqrt(covariance.diagonal())
    correlation = np.nan_to_num(covariance / spreads / spreads[:, None])
    slant = (correlation / VISIBLE_CORRELATION).clip(-1, 1) ** 3
    area = np.abs(np.outer(first, second) - np.outer(second, first))
    merit = np.outer(first, first) * slant * np.sqrt(area + 1e-3)
    # Rounded, so that the last digits of a solver cannot choose between equally good pairs.
    merit = (merit / (np.abs(merit).max() or 1)).round(7)
    np.fill_diagonal(merit, -np.inf)
    return np.asarray(np.minimum(merit, merit.T))
