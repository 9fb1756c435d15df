"""A sheet's table as rows of values, whether it fills the sheet or lies scattered over it."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pca_core import messages
from pca_core.blocks import Indices, Mask, row_blocks
from pca_core.errors import ReadError
from pca_core.reading.expansion import Expansion
from pca_core.reading.workbooks.addresses import Cell, letters_of

FREE_BLANKS, CELLS_PER_FILLED = 100_000, 5
FAR_ROWS, FAR_COLUMNS = 100, 20
MOST_WITH_GAPS = 2_000_000  # cells
MOST_STRAYS = 10  # so that a note can name them all

Rows = list[list[Any]]


class Grid(NamedTuple):
    rows: Rows  # equally long, with "" for a blank
    sheet_rows: Sequence[int]  # where each row stands in the sheet, from 0
    sheet_columns: Sequence[int]
    merged: Sequence[tuple[Cell, Cell]] = ()  # both corners, as positions in the sheet
    strays: Sequence[str] = ()  # the cells that were left out, each with its address
    shares_text: bool = False  # then its text has not been measured as it would be written out

    @classmethod
    def whole(cls, rows: Rows) -> Grid:
        """Make a grid from every row and column of a sheet, from A1 on."""
        return cls(rows, range(len(rows)), range(len(rows[0]) if rows else 0))


class Extent(NamedTuple):
    """How far a sheet's cells reach from A1, and how many of them are filled."""

    height: int
    width: int
    filled: int

    def can_be_read_whole(self, expansion: Expansion) -> bool:
        """Whether it is cheap to hold every cell of the extent, blank or not, as calamine does."""
        most = min(FREE_BLANKS + CELLS_PER_FILLED * self.filled, expansion.most_sheet_cells)
        return self.height * self.width <= most and self.width <= expansion.limits.columns

    def check_filled(self, sheet: str, expansion: Expansion) -> None:
        """Refuse a sheet that is too large even without its blanks."""
        if self.filled > expansion.most_sheet_cells:
            raise self.too_large(sheet, expansion)

    def too_large(self, sheet: str, expansion: Expansion) -> ReadError:
        """Return a refusal that another sheet may escape; but raise one past the server's limit."""
        if self.filled > expansion.limits.cells:
            expansion.limits.check_shape(self.height, self.width)
        return ReadError(
            f"The sheet {messages.quoted(sheet)} has {messages.count(self.height, 'row')} of "
            f"{messages.count(self.width, 'cell')}, over the limit of "
            f"{expansion.most_sheet_cells:,.0f} cells for this workbook. "
            "Delete what is not part of the table, or save the table as CSV."
        )


def within(positions: Sequence[int], start: int, stop: int) -> slice:
    """Return the slice of sorted positions that lie from `start` up to `stop`."""
    return slice(bisect_left(positions, start), bisect_left(positions, stop))


def gather(
    sheet: str, rows: Indices, columns: Indices, values: NDArray[np.object_], expansion: Expansion
) -> Grid:
    """Make a grid from single cells, without the strays and the empty rows."""
    if not (is_filled := values != "").any():
        return Grid.whole([])
    is_stray = np.zeros(len(values), bool)
    is_stray[is_filled] = _strays(rows[is_filled], columns[is_filled])
    strays = [
        f"{letters_of(columns[n])}{rows[n] + 1} ({_shown(values[n])})"
        for n in np.flatnonzero(is_stray)
    ]
    is_kept = is_filled & ~is_stray
    sheet_rows, reach = np.unique(rows[is_kept]), int(columns[is_kept].max()) + 1
    # Links name columns by position, so gaps are closed only where keeping them would cost much.
    affordable = min(MOST_WITH_GAPS, expansion.most_sheet_cells, expansion.limits.cells)
    keeps_gaps = len(sheet_rows) * reach <= affordable and reach <= expansion.limits.columns
    sheet_columns = np.arange(reach) if keeps_gaps else _with_narrow_gaps(columns[is_kept])
    height, width = len(sheet_rows), len(sheet_columns)
    expansion.limits.check_shape(height, width)
    if height * width > expansion.most_sheet_cells:
        raise Extent(height, width, len(values)).too_large(sheet, expansion)
    cells = np.empty((height, width), object)
    cells.fill("")
    for block in row_blocks(len(values), 1):
        kept = block.start + np.flatnonzero(is_kept[block])
        places = sheet_rows.searchsorted(rows[kept]), sheet_columns.searchsorted(columns[kept])
        cells[places] = values[kept]
    return Grid(cells.tolist(), sheet_rows.tolist(), sheet_columns.tolist(), strays=strays)


def _shown(value: object) -> str:
    return messages.quoted(str(value).removesuffix(".0"), 20)


def _strays(rows: Indices, columns: Indices) -> Mask:
    """Mark the few cells far from all others. If there are many, they are taken to be data."""
    is_stray = _in_thin_bands(rows, FAR_ROWS) | _in_thin_bands(columns, FAR_COLUMNS)
    return (
        is_stray if is_stray.sum() <= min(MOST_STRAYS, len(rows) / 2) else np.zeros_like(is_stray)
    )


def _in_thin_bands(positions: Indices, far: int) -> Mask:
    """Cut the rows (or columns) into bands at each wide gap, and mark the cells of thin bands.

    A band is thin if its cells would fill at most half of one row (or column) of the table.
    """
    used, counts = np.unique(positions, return_counts=True)
    band = np.cumsum(np.diff(used, prepend=used[0]) > far)
    is_thin = np.bincount(band, counts) <= min(MOST_STRAYS, counts.max() / 2)
    return np.isin(positions, used[is_thin[band]])


def _with_narrow_gaps(columns: Indices) -> Indices:
    """Return the used columns and the narrow gaps before them, which keep a table's layout."""
    used = np.unique(columns)
    gaps = np.diff(used, prepend=-1) - 1
    firsts = np.where(gaps < FAR_COLUMNS, used - gaps, used)
    return np.concatenate([np.arange(a, b + 1) for a, b in zip(firsts, used, strict=True)])
