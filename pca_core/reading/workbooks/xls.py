"""Read xls with xlrd, which shares texts and reads one sheet at a time, unlike calamine."""

import datetime
import io
from itertools import chain
from typing import Any

import numpy as np
import xlrd
from python_calamine import CalamineError, PasswordError

from pca_core.reading.expansion import Expansion
from pca_core.reading.workbooks.grid import Extent, Grid, gather
from pca_core.reading.workbooks.workbook import Markup

ENCRYPTED_XLSX = "EncryptedPackage".encode("utf-16-le")  # such a file is wrapped like an xls
IS_FILLED = ~np.isin(np.arange(7), [xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK])  # by kind of cell
CODED = {xlrd.XL_CELL_DATE, xlrd.XL_CELL_BOOLEAN, xlrd.XL_CELL_ERROR}


class Xls:
    def __init__(self, content: bytes, expansion: Expansion) -> None:
        self._expansion = expansion
        try:
            self._book = xlrd.open_workbook(
                file_contents=content,
                formatting_info=True,
                on_demand=True,
                ragged_rows=True,
                ignore_workbook_corruption=True,  # harmless, and common in exports
                logfile=io.StringIO(),  # or warnings are printed
            )
        except xlrd.XLRDError as error:
            has_password = "encrypted" in str(error) or ENCRYPTED_XLSX in content
            raise (PasswordError if has_password else CalamineError) from error
        # xlrd's public way to a sheet's visibility would load the sheet.
        hidden = self._book._sheet_visibility
        self.sheets = {name: not hidden[n] for n, name in enumerate(self._book.sheet_names())}

    def read(self, sheet: str) -> tuple[Grid, Markup]:
        found = self._book.sheet_by_name(sheet)
        self._book.unload_sheet(sheet)
        merged = [((top, left), (low - 1, end - 1)) for top, low, left, end in found.merged_cells]
        rows = frozenset(row for row, info in found.rowinfo_map.items() if info.hidden)
        columns = frozenset(column for column, info in found.colinfo_map.items() if info.hidden)
        grid = self._grid(found)._replace(merged=merged, shares_text=True)
        return grid, Markup(rows, columns, [], [])

    def _grid(self, sheet: Any) -> Grid:
        filled = {
            row: np.flatnonzero(IS_FILLED.take(kinds)).astype(np.int16)
            for row in range(sheet.nrows)
            if (kinds := sheet.row_types(row))
        }
        filled = {row: columns for row, columns in filled.items() if len(columns)}
        counts = list(map(len, filled.values()))
        width = max((int(columns[-1]) + 1 for columns in filled.values()), default=0)
        extent = Extent(max(filled, default=-1) + 1, width, sum(counts))
        extent.check_filled(sheet.name, self._expansion)
        if extent.can_be_read_whole(self._expansion):
            rows = (self._values(sheet, row) for row in range(extent.height))
            return Grid.whole([(row + [""] * width)[:width] for row in rows])
        picked = (map(self._values(sheet, n).__getitem__, filled[n].tolist()) for n in filled)
        values = np.fromiter(chain.from_iterable(picked), object)
        columns = np.concatenate(list(filled.values()), dtype=np.intp)
        return gather(sheet.name, np.repeat(list(filled), counts), columns, values, self._expansion)

    def _values(self, sheet: Any, row: int) -> list[object]:
        kinds, values = sheet.row_types(row), list(sheet.row_values(row))
        if CODED.isdisjoint(kinds):
            return values
        return list(map(self._decoded, kinds, values, strict=True))

    def _decoded(self, kind: int, value: Any) -> object:
        """Return what a number stands for in a cell that holds a date, a truth or an error."""
        if kind == xlrd.XL_CELL_BOOLEAN:
            return bool(value)
        if kind != xlrd.XL_CELL_DATE:
            return "" if kind == xlrd.XL_CELL_ERROR else value
        try:
            moment: datetime.datetime = xlrd.xldate_as_datetime(value, self._book.datemode)
        except OverflowError, ValueError:  # a number that is merely formatted as a date
            return value
        return moment.time() if 0 <= value < 1 else moment if value % 1 else moment.date()
