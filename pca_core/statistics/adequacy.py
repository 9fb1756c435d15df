"""Are the columns correlated enough for components to summarize them?"""

from typing import NamedTuple

import numpy as np

from pca_core.blocks import Floats
from pca_core.errors import DataError
from pca_core.pca.result import Result


class Adequacy(NamedTuple):
    kmo: float
    kmo_by_column: Floats  # NaN for a constant column
    chi_square: float  # Bartlett's test that all correlations are 0
    degrees_of_freedom: int
    p_value: float


def adequacy(result: Result) -> Adequacy:
    """Return the Kaiser–Meyer–Olkin measure and Bartlett's test; DataError if undefined."""
    from scipy.special import chdtrc  # noqa: PLC0415 (slow to import)

    varying = np.flatnonzero(~result.centered.constant)
    n, p = len(result.rows), len(varying)
    if p >= n or p < 2:
        raise DataError(
            "KMO and Bartlett's test are not available, because they need more rows than "
            "columns, and two columns that vary."
        )
    correlations = _unit_diagonal(result.centered.covariance(varying))
    eigenvalues = np.linalg.eigvalsh(correlations)
    if eigenvalues[0] < 1e-12 * eigenvalues[-1]:
        raise DataError(
            "KMO and Bartlett's test are not available, because some columns are (nearly) "
            "combinations of others."
        )
    off_diagonal = 1 - np.eye(p)
    plain = (correlations**2 * off_diagonal).sum(0)
    if plain.sum() < 1e-20:
        raise DataError("KMO is not available, because no two columns are correlated at all.")
    partial = (_unit_diagonal(np.asarray(np.linalg.inv(correlations))) ** 2 * off_diagonal).sum(0)
    by_column = np.full(len(result.columns), np.nan)
    with np.errstate(invalid="ignore"):  # a column correlated with no other gives 0 / 0
        by_column[varying], kmo = plain / (plain + partial), plain.sum() / (plain + partial).sum()
    chi_square, freedom = -(n - 1 - (2 * p + 5) / 6) * np.log(eigenvalues).sum(), p * (p - 1) // 2
    return Adequacy(kmo, by_column, chi_square, freedom, float(chdtrc(freedom, max(chi_square, 0))))


def _unit_diagonal(matrix: Floats) -> Floats:
    roots = np.sqrt(matrix.diagonal())
    return np.asarray(matrix / roots / roots[:, None])
