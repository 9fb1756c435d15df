"""Read one sheet of a workbook (xlsx, xls or ods), by the same rules as delimited text."""

import datetime
import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetVisibleEnum,
)

from pca_core import messages
from pca_core.dialect import Dialect
from pca_core.errors import SAVE_AS, FormatError, ReadError
from pca_core.reading.assembly import assemble
from pca_core.reading.cells.raw_columns import RawColumns
from pca_core.reading.header.layout import find_layout
from pca_core.reading.limits import ReadLimits
from pca_core.reading.records import Preview, Record, take_head
from pca_core.reading.sheet_markup import Cell, Markup, read_markup
from pca_core.roles.reasons import RowReason
from pca_core.table import Table, spell

BYTES_PER_CELL = 32  # in memory, even if it is blank
SMALLEST_CODE = 1e15  # a number this long is probably an identifier
Rows = list[list[Any]]


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Rows
    markup: Markup

    def filled_rows(self, first_line: int = 1) -> Iterator[tuple[int, Sequence[object]]]:
        for line, row in enumerate(self.rows[first_line - 1 :], start=first_line):
            if any(not isinstance(cell, str) or cell.strip() for cell in row):
                yield line, row

    def head(self) -> list[Record]:
        return take_head(Record(line, [*map(_as_text, row)]) for line, row in self.filled_rows())

    @property
    def has_table(self) -> bool:
        """Whether the sheet has three rows of numbers near its top, or formulas in their place."""
        numeric = (row for row in self.rows[:200] if sum(map(_is_number, row)) >= 2)
        return len(list(islice(numeric, 3))) == 3 or len(self.markup.uncalculated) >= 6


def read_workbook(path: Path, dialect: Dialect, limits: ReadLimits) -> Table:
    sheet, names = _open_sheet(path, dialect.sheet, limits)
    dialect = replace(dialect, sheet=sheet.name, separator=None, encoding=None)
    notes = _check_formulas(sheet, dialect)
    if others := [name for name in names if name != sheet.name]:
        unread = f", not {messages.named(others)}" if limits.names_other_sheets else ""
        notes.append(f"Read the sheet {messages.quoted(sheet.name)}{unread}.")
    layout = find_layout(sheet.head(), dialect)
    raw = _columns_of(list(sheet.filled_rows(layout.data[0].line)))
    hidden = np.flatnonzero(np.isin(raw.lines - 1, list(sheet.markup.hidden_rows))).tolist()
    if dialect.hidden == "skip":
        raw = layout.aside.take_from(raw, dict.fromkeys(hidden, RowReason.HIDDEN))
    table = assemble(raw, replace(layout, notes=layout.notes + notes), dialect)
    columns = tuple(sorted(n for n in sheet.markup.hidden_columns if n < len(table.names)))
    doubts = replace(table.doubts, hidden_rows=len(hidden), hidden_columns=columns)
    return replace(table, doubts=doubts)


def preview_workbook(path: Path, dialect: Dialect, limits: ReadLimits) -> Preview:
    sheet, names = _open_sheet(path, dialect.sheet, limits)
    return Preview(replace(dialect, sheet=sheet.name), sheet.head(), names)


def _open_sheet(path: Path, chosen: str | None, limits: ReadLimits) -> tuple[Sheet, list[str]]:
    """Return the chosen sheet, or else the first visible one with a table, and all sheet names."""
    content, sheets = path.read_bytes(), []
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = workbook.sheet_names
        if chosen is not None and chosen not in names:
            others = f", only {messages.named(names)}" if limits.names_other_sheets else ""
            raise ReadError(f"There is no sheet {messages.quoted(chosen)}{others}.")
        visible = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
        for name in visible if chosen is None else [chosen]:
            sheets.append(_load_sheet(workbook, content, name, limits))
            if sheets[-1].has_table:
                return sheets[-1], names
    except PasswordError:
        raise FormatError("The workbook has a password. Save a copy without one.") from None
    except CalamineError, zipfile.BadZipFile, NotImplementedError:
        raise FormatError(
            f"This is a damaged workbook, or another kind of archive. {SAVE_AS}"
        ) from None
    if not sheets:
        raise FormatError("The workbook has no sheets.")
    return max(sheets, key=lambda sheet: len(sheet.rows)), names


def _load_sheet(workbook: CalamineWorkbook, content: bytes, name: str, limits: ReadLimits) -> Sheet:
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:  # ods, whose merged cells are in the markup
        sheet, merged = workbook.get_sheet_by_name(name, load_merged_cells=False), []
    height, width = (last + 1 for last in sheet.end or (0, 0))
    if height * width * BYTES_PER_CELL > limits.unpacked_bytes:
        raise ReadError(
            f"The sheet {messages.quoted(name)} reaches row {height:,} and column {width:,}, which "
            "is too large. Delete any stray cells far from the table, or save it as CSV."
        )
    limits.check_shape(height, width)
    rows = sheet.to_python(skip_empty_area=False)
    # Formulas with no stored result lie outside the sheet's extent if nothing follows them.
    markup = read_markup(content, name, height + 10, width + 10)
    for row, column in markup.uncalculated:
        if row < len(rows) and column < width:
            rows[row][column] = ""
    _fill_merged(rows, [*merged, *markup.merged])
    return Sheet(name, rows, markup)


def _fill_merged(rows: Rows, merged: list[tuple[Cell, Cell]]) -> None:
    """Copy a cell merged downwards to each of its rows, and a merged heading to each column."""
    for (top, left), (bottom, right) in merged:
        if top >= len(rows) or left >= len(first := rows[top]):
            continue
        cell = first[left]
        if right > left and isinstance(cell, str) and not any(map(_is_number, first)):
            is_title = not any(first[:left]) and not any(first[right + 1 :])
            for column in [] if is_title else range(left, min(right + 1, len(first))):
                first[column] = cell
        for row in rows[top + 1 : bottom + 1]:
            if row[left] != "":  # pandas writes spans that reach too far
                break
            row[left] = cell


def _check_formulas(sheet: Sheet, dialect: Dialect) -> list[str]:
    """Return a note on uncalculated formulas, or raise ReadError if the dialect refuses them."""
    if not (cells := sheet.markup.uncalculated):
        return []
    with_numbers = [row for row, values in enumerate(sheet.rows) if any(map(_is_number, values))]
    # Formulas only in a few rows under the data are its totals, which would be set aside anyway.
    rows = {row for row, _ in cells}
    is_footer = len(rows) < len(with_numbers) / 2 and min(rows) > with_numbers[-1]
    if dialect.formulas == "refuse" and not is_footer:
        row, column = cells[0]
        raise ReadError(
            f"The sheet {messages.quoted(sheet.name)} has {messages.count(len(cells), 'formula')} "
            f"that no program has calculated, the first in row {row + 1:,}, column {column + 1:,}. "
            "Recalculate the workbook in a spreadsheet program and save it, or choose to count "
            "such formulas as blank.",
            "--formulas blank",
        )
    return [f"Counted {messages.count(len(cells), 'formula')} as blank: none was ever calculated."]


def _columns_of(rows: list[tuple[int, Sequence[object]]]) -> RawColumns:
    """Turn rows into columns: as numbers if they hold only numbers and blanks, else as text."""
    lines, cells = np.array([line for line, _ in rows]), np.array([row for _, row in rows], object)
    kinds = np.frompyfunc(type, 1, 1)(cells)
    is_number = (kinds == float) | (kinds == int)  # noqa: E721 (compares each cell's type)
    values = np.where(is_number, cells, np.nan).astype(np.float64, order="F")
    is_amount = np.abs(values) < SMALLEST_CODE
    is_plain = (is_amount | (cells == "")).all(axis=0) & is_amount.any(axis=0)
    texts = {
        column: pa.chunked_array([list(map(_as_text, cells[:, column]))], pa.string())
        for column in np.flatnonzero(~is_plain).tolist()
    }
    return RawColumns(lines, values, texts)


def _is_number(cell: object) -> bool:
    return type(cell) in {int, float}


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        text = spell(cell)
        # Write 1.234 as 1.2340, so that its point cannot be taken for a thousands separator.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return str(cell)
