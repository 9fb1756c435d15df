"""Refuse a table that is already a matrix of correlations, covariances or distances."""

import numpy as np

from pca_core.blocks import Floats, Indices
from pca_core.errors import DataError
from pca_core.table import Table

LOOKED_AT = 200


def refuse_square_matrix(table: Table) -> None:
    """Its rows are variables, so a PCA of it would plot something that nobody observed."""
    numeric = np.flatnonzero(table.extents.present > 0)
    height = len(table)
    if height < 3 or not height <= len(numeric) <= height + 3:
        return
    # Columns of means or of row numbers may stand on either side.
    for first in range(len(numeric) - height + 1):
        columns = numeric[first : first + min(height, LOOKED_AT)]
        if kind := _kind_of(table.values[: len(columns), columns], _is_named_alike(table, columns)):
            raise DataError(
                f"This is a {kind} matrix of {height:,} by {height:,}, so it has no observations "
                "to plot. Use the table that it was computed from."
            )


def _kind_of(square: Floats, is_named_alike: bool) -> str | None:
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
    return "covariance" if (square**2 > np.outer(diagonal, diagonal)).sum() == 0 else None


def _is_named_alike(table: Table, columns: Indices) -> bool:
    """Whether some column names the rows as the header names these columns."""
    names = [table.names[column] for column in columns]
    return any(table.cells(column, np.arange(len(names))) == names for column in table.texts)
