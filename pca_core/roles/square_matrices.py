"""Refuse a table that is already a matrix of correlations, covariances or distances."""

import numpy as np

from pca_core.blocks import Floats, Indices
from pca_core.errors import DataError
from pca_core.table import Table

TESTED_COLUMNS = 200  # of a larger matrix, only the top left corner is tested
MOST_EXTRA_COLUMNS = 3  # of numbers beside the matrix, such as means or row numbers


def refuse_square_matrix(table: Table) -> None:
    """Raise DataError if the table is a matrix of correlations, covariances or distances.

    Its rows are not observations, so a PCA of it would plot something that nobody observed.
    """
    numeric = np.flatnonzero(table.extents.present > 0)
    height = len(table)
    if height < 3 or not height <= len(numeric) <= height + MOST_EXTRA_COLUMNS:
        return
    # The extra columns may stand on either side.
    for first in range(len(numeric) - height + 1):
        columns = numeric[first : first + min(height, TESTED_COLUMNS)]
        if kind := _kind_of(table.values[: len(columns), columns], _is_named_alike(table, columns)):
            raise DataError(
                f"This is a {kind} matrix of {height:,} by {height:,}, so it has no observations "
                "to plot. Use the table that it was computed from."
            )


def _kind_of(square: Floats, is_named_alike: bool) -> str | None:
    """Return "correlation", "distance" or "covariance" for such a matrix, and otherwise None.

    One triangle may be blank. Only correlations are recognized without matching names.
    """
    diagonal, mirrored = np.diag(square), square.T
    is_mirrored = np.isclose(square, mirrored, rtol=1e-4) | np.isnan(square) | np.isnan(mirrored)
    others = square[~np.eye(len(square), dtype=bool)]
    others = others[~np.isnan(others)]
    if not is_mirrored.all() or len(np.unique(others)) < 3 or np.isnan(diagonal).any():
        return None
    if np.allclose(diagonal, 1) and np.abs(others).max() <= 1:
        return "correlation"
    if not is_named_alike:
        return None
    if not diagonal.any() and others.min() > 0:
        return "distance"
    implies_correlation_over_1 = (square**2 > np.outer(diagonal, diagonal)).any()
    return None if implies_correlation_over_1 else "covariance"


def _is_named_alike(table: Table, columns: Indices) -> bool:
    """Whether some column names the rows as the header names these columns."""
    names = [table.names[column] for column in columns]
    return any(table.cells(column, np.arange(len(names))) == names for column in table.texts)
