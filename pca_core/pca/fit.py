"""The way in: check that a table can be analyzed, center it, and return its Result."""

from os import PathLike

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pca_core import messages
from pca_core.blocks import Floats, Mask, Matrix
from pca_core.errors import DataError
from pca_core.pca.center import SCALE_POWERS, Scale
from pca_core.pca.numerics.centered_table import Centered, center_table
from pca_core.pca.result import Result

COPIED_CELLS = 1_000_000  # a larger array is used in place
SMALLEST, LARGEST = 1e-140, 1e140  # their squares still fit in a float


def fit(data: pd.DataFrame | ArrayLike, scale: Scale = "standardize") -> Result:
    """Return the exact PCA of a table of numbers, with one observation in each row.

    `scale` is "standardize" (divide each column by its standard deviation), "center" (keep its
    units) or "pareto" (divide by the square root of its standard deviation).
    Raises `DataError`, a `ValueError`, for text, missing values or too little data.
    """
    table = _as_table(data)
    result = fit_matrix(_as_floats(table), scale, table.index, table.columns)
    result.keep_alive = table
    return result


def fit_matrix(
    values: Matrix | Centered, scale: Scale, rows: pd.Index, columns: pd.Index
) -> Result:
    """Return the PCA of an array of floats, or of a centered table, with the given labels."""
    if scale not in SCALE_POWERS:
        raise DataError(f"scale must be one of {', '.join(SCALE_POWERS)}, not {scale!r}.")
    _check_size(len(rows), len(columns))
    with np.errstate(all="ignore"):
        centered = values if isinstance(values, Centered) else center_table(values, scale)
        _check_values(centered, columns)
    return Result(centered, rows, columns)


def _as_table(data: pd.DataFrame | ArrayLike) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        # While this shallow copy lives, pandas copies on write, so later edits miss the fit.
        return data.copy(deep=False).infer_objects()
    if isinstance(data, str | PathLike):
        raise DataError("fit takes numbers. For a file, use analyze(read_table(path)).result.")
    try:
        array = np.asanyarray(data)
    except ValueError:
        raise DataError("The rows are not all of the same length.") from None
    if array.ndim != 2:
        raise DataError(f"PCA needs a table of rows and columns, not a {array.ndim}-D array.")
    return pd.DataFrame(array, copy=array.size <= COPIED_CELLS).infer_objects()


def _check_size(rows: int, columns: int) -> None:
    if rows < 2:
        raise DataError(f"PCA needs at least 2 rows to measure spread, not {rows}.")
    if columns < 2:
        raise DataError(f"PCA needs at least 2 columns of numbers, not {columns}.")


def _as_floats(table: pd.DataFrame) -> Floats:
    dtypes = set(table.dtypes.to_numpy())
    if any(dtype.kind not in "fiub" for dtype in dtypes):
        text = np.array([dtype.kind not in "fiub" for dtype in table.dtypes])
        raise DataError(f"Not numbers: {_names(table.columns, text)}. Leave such columns out.")
    if dtypes in ({np.dtype(np.float32)}, {np.dtype(np.float64)}):
        return table.to_numpy()  # float32 is widened a block at a time
    return table.to_numpy(np.float64, na_value=np.nan)


def _check_values(centered: Centered, columns: pd.Index) -> None:
    """Raise DataError for values that are missing, infinite, extreme or all constant.

    Such faults show in the means and spreads, so a good table is not scanned again for them.
    """
    values, size = centered.values, np.abs(centered.mean) + centered.sd
    suspect = ~((size > SMALLEST) & (size < LARGEST))
    if (gaps := ~np.isfinite(values[:, suspect])).any():
        raise DataError(
            f"Missing or infinite values in {_names(columns[suspect], gaps.any(axis=0))} "
            f"({messages.count(int(gaps.any(axis=1).sum()), 'row')}). Drop or fill those rows."
        )
    if (extreme := values[:, suspect].any(axis=0)).any():
        raise DataError(
            f"The values in {_names(columns[suspect], extreme)} are too large or too small to "
            f"square. Rescale them to between {SMALLEST:g} and {LARGEST:g}."
        )
    if centered.constant.all():
        raise DataError("Every column is constant, so there is no variance to analyze.")


def _names(columns: pd.Index, chosen: Mask | np.bool_) -> str:
    return messages.named([str(name) for name in columns[np.asarray(chosen)]])
