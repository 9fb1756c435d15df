"""Read one sheet of a workbook (xlsx, xls or ods), by the same rules as delimited text."""

import datetime
import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetVisibleEnum,
)

from pca_core import wording
from pca_core.errors import FormatError, ReadError
from pca_core.reading.assemble import assemble
from pca_core.reading.columns import RawColumns
from pca_core.reading.layout import find_layout
from pca_core.reading.limits import ReadLimits
from pca_core.reading.records import Record, take_head
from pca_core.reading.source import SAVE_AS
from pca_core.table import Dialect, Table, spell

BYTES_PER_CELL = 32  # a blank one too
SMALLEST_CODE = 1e15  # so many digits suggest an identifier
Rows = Sequence[Sequence[object]]


@dataclass(frozen=True)
class Sheet:
    rows: Rows
    all_names: list[str]
    dialect: Dialect

    def filled_rows(self, first_line: int = 1) -> Iterator[tuple[int, Sequence[object]]]:
        for line, row in enumerate(self.rows[first_line - 1 :], start=first_line):
            if any(not isinstance(cell, str) or cell.strip() for cell in row):
                yield line, row

    def records(self) -> Iterator[Record]:
        return (Record(line, list(map(_as_text, row))) for line, row in self.filled_rows())


def open_sheet(path: Path, dialect: Dialect, limits: ReadLimits) -> Sheet:
    """The chosen sheet; without a choice, the first visible one with a table of numbers."""
    file = io.BytesIO(path.read_bytes())
    try:
        if zipfile.is_zipfile(file):
            limits.check_unpacked(sum(i.file_size for i in zipfile.ZipFile(file).infolist()))
        file.seek(0)
        workbook = CalamineWorkbook.from_filelike(file)
        names = workbook.sheet_names
        if dialect.sheet is not None and dialect.sheet not in names:
            raise ReadError(
                f"There is no sheet {wording.quoted(dialect.sheet)}, only {wording.named(names)}."
            )
        sheets = []
        visible = [
            s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible
        ]
        for name in visible if dialect.sheet is None else [dialect.sheet]:
            rows = _cells_of(workbook, name, limits)
            sheets.append(
                Sheet(rows, names, Dialect(None, dialect.decimal, None, dialect.header, name))
            )
            if _has_numbers(rows):
                return sheets[-1]
    except PasswordError:
        raise FormatError("The workbook has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, NotImplementedError):
        raise FormatError(
            f"This is a damaged workbook, or another kind of archive. {SAVE_AS}"
        ) from None
    if not sheets:
        raise FormatError("The workbook has no sheets.")
    return max(sheets, key=lambda sheet: len(sheet.rows))


def read_sheet(sheet: Sheet) -> Table:
    layout, notes = find_layout(take_head(sheet.records()), sheet.dialect), []
    cells = np.array([row for _, row in sheet.filled_rows(layout.data[0].line)], object)
    if others := [name for name in sheet.all_names if name != sheet.dialect.sheet]:
        chosen = wording.quoted(sheet.dialect.sheet or "")
        notes.append(f"Read the sheet {chosen}, not {wording.named(others)}.")
    return assemble(_columns_of(cells), replace(layout, notes=layout.notes + notes), sheet.dialect)


def _columns_of(cells: NDArray[np.object_]) -> RawColumns:
    """A column that holds only numbers and blanks is taken as it is; any other, as text."""
    kinds = np.frompyfunc(type, 1, 1)(cells)
    is_number = (kinds == float) | (kinds == int)  # noqa: E721 (of each cell)
    values = np.where(is_number, cells, np.nan).astype(np.float64, order="F")
    is_amount = np.abs(values) < SMALLEST_CODE
    is_plain = (is_amount | (cells == "")).all(axis=0) & is_amount.any(axis=0)
    texts = {
        column: pa.chunked_array([list(map(_as_text, cells[:, column]))], pa.string())
        for column in np.flatnonzero(~is_plain).tolist()
    }
    return RawColumns(values, texts)


def _cells_of(workbook: CalamineWorkbook, name: str, limits: ReadLimits) -> Rows:
    """A word merged down several rows, such as their group, belongs to each of them."""
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:  # ods
        sheet, merged = workbook.get_sheet_by_name(name, load_merged_cells=False), []
    height, width = (last + 1 for last in sheet.end or (0, 0))
    if height * width * BYTES_PER_CELL > limits.unpacked_bytes:
        raise ReadError(
            f"The sheet {wording.quoted(name)} reaches row {height:,} and column {width:,}, which "
            "is too large. Delete any stray cells far from the table, or save it as CSV."
        )
    limits.check_shape(height, width)
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in merged:
        if top < len(rows) and left < len(rows[top]) and isinstance(rows[top][left], str):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return rows


def _has_numbers(rows: Rows) -> bool:
    found = (row for row in rows[:200] if sum(type(cell) in {int, float} for cell in row) >= 2)
    return len(list(islice(found, 3))) == 3


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        text = spell(cell)
        return text + "0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 is ambiguous
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return str(cell)
