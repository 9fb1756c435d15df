"""Read one sheet of a workbook (xlsx, xlsb, xls or ods), by the same rules as delimited text."""

import datetime
import io
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, PasswordError

from pca_core import messages
from pca_core.blocks import row_blocks
from pca_core.dialect import Dialect
from pca_core.errors import SAVE_AS, FormatError, ReadError
from pca_core.reading.assembly import assemble
from pca_core.reading.cells.raw_columns import RawColumns
from pca_core.reading.expansion import Expansion
from pca_core.reading.header.layout import find_layout
from pca_core.reading.limits import ReadLimits
from pca_core.reading.records import Preview, Record, take_head
from pca_core.reading.workbooks.addresses import Cell, column_in
from pca_core.reading.workbooks.archive import refusing_damage
from pca_core.reading.workbooks.grid import Grid, within
from pca_core.reading.workbooks.ods import Ods
from pca_core.reading.workbooks.workbook import Markup, Workbook
from pca_core.reading.workbooks.xlsb import WORKBOOK, Xlsb
from pca_core.reading.workbooks.xlsx import Xlsx
from pca_core.roles.reasons import RowReason
from pca_core.table import Table, spell

XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
KINDS: dict[str, type[Xlsx | Xlsb | Ods]] = {
    "xl/workbook.xml": Xlsx,
    WORKBOOK: Xlsb,
    "content.xml": Ods,
}
SMALLEST_CODE = 1e15  # a number this long is probably an identifier


@dataclass(frozen=True)
class Sheet:
    name: str
    grid: Grid
    markup: Markup

    def filled_rows(self, first_line: int = 1) -> Iterator[tuple[int, list[object]]]:
        for position, row in zip(self.grid.sheet_rows, self.grid.rows, strict=True):
            if position + 1 >= first_line and any(map(_is_filled, row)):
                yield position + 1, row

    def head(self) -> list[Record]:
        return take_head(Record(line, [*map(_as_text, row)]) for line, row in self.filled_rows())

    @property
    def has_table(self) -> bool:
        """Whether the sheet has three rows of numbers near its top, or formulas in their place."""
        numeric = (row for row in self.grid.rows[:200] if sum(map(_is_number, row)) >= 2)
        return len(list(islice(numeric, 3))) == 3 or len(self.markup.uncalculated) >= 6


def read_workbook(path: Path, dialect: Dialect, limits: ReadLimits) -> Table:
    sheet, names = _open_sheet(path, dialect.sheet, limits)
    dialect = replace(dialect, sheet=sheet.name, separator=None, encoding=None)
    notes = _check_formulas(sheet, dialect)
    if others := [name for name in names if name != sheet.name]:
        unread = f", not {messages.named(others)}" if limits.names_other_sheets else ""
        notes.append(f"Read the sheet {messages.quoted(sheet.name)}{unread}.")
    if strays := sheet.grid.strays:
        cells, listed = messages.count(len(strays), "cell"), messages.listing(strays, len(strays))
        notes.append(f"Left out {cells} far from the table: {listed}.")
    layout = find_layout(sheet.head(), dialect)
    raw = _columns_of(list(sheet.filled_rows(layout.data[0].line)))
    hidden = np.flatnonzero(np.isin(raw.lines - 1, list(sheet.markup.hidden_rows))).tolist()
    if dialect.hidden == "skip":
        raw = layout.aside.take_from(raw, dict.fromkeys(hidden, RowReason.HIDDEN))
    table = assemble(raw, replace(layout, notes=layout.notes + notes), dialect)
    in_sheet = enumerate(sheet.grid.sheet_columns[: len(table.names)])
    columns = tuple(n for n, column in in_sheet if column in sheet.markup.hidden_columns)
    doubts = replace(table.doubts, hidden_rows=len(hidden), hidden_columns=columns)
    return replace(table, doubts=doubts)


def preview_workbook(path: Path, dialect: Dialect, limits: ReadLimits) -> Preview:
    sheet, names = _open_sheet(path, dialect.sheet, limits)
    return Preview(replace(dialect, sheet=sheet.name), sheet.head(), names)


def _open_sheet(path: Path, chosen: str | None, limits: ReadLimits) -> tuple[Sheet, list[str]]:
    """Return the chosen sheet, or else the first visible one with a table, and all sheet names."""
    content, sheets = path.read_bytes(), []
    expansion = Expansion(limits, len(content))
    try:
        workbook = _open_workbook(content, expansion)
        names = list(workbook.sheets)
        if chosen is not None and chosen not in names:
            others = f", only {messages.named(names)}" if limits.names_other_sheets else ""
            raise ReadError(f"There is no sheet {messages.quoted(chosen)}{others}.")
        visible = [name for name in names if workbook.sheets[name]]
        for name in visible if chosen is None else [chosen]:
            sheets.append(_load_sheet(workbook, name, expansion))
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
    return max(sheets, key=lambda sheet: len(sheet.grid.rows)), names


def _open_workbook(content: bytes, expansion: Expansion) -> Workbook:
    if content.startswith(XLS_SIGNATURE):
        from pca_core.reading.workbooks.xls import Xls  # noqa: PLC0415 (seldom needed)

        with refusing_damage():
            return Xls(content, expansion)
    archive = zipfile.ZipFile(io.BytesIO(content))
    expansion.limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
    kinds = [KINDS[name] for name in map(str.lower, archive.namelist()) if name in KINDS]
    if len(kinds) > 1:  # calamine might read another part than the one that was measured
        raise zipfile.BadZipFile
    kind = kinds[0] if kinds else Xlsx
    with refusing_damage():
        return kind(archive, content, expansion)


def _load_sheet(workbook: Workbook, name: str, expansion: Expansion) -> Sheet:
    with refusing_damage():
        grid, markup = workbook.read(name)
    for cell in markup.uncalculated:
        rows, columns = _covered(grid, cell, cell)
        for row in grid.rows[rows]:
            row[columns] = [""] * len(row[columns])
    _fill_merged(grid, merged := [*grid.merged, *markup.merged])
    if merged or grid.shares_text:
        _check_text(name, grid, expansion)
    return Sheet(name, grid, markup)


def _covered(grid: Grid, first: Cell, last: Cell) -> tuple[slice, slice]:
    """Return the grid's rows and columns that lie in a range of the sheet."""
    (top, left), (bottom, right) = first, last
    return within(grid.sheet_rows, top, bottom + 1), within(grid.sheet_columns, left, right + 1)


def _fill_merged(grid: Grid, merged: Iterable[tuple[Cell, Cell]]) -> None:
    """Copy a cell merged downwards to each of its rows, and a merged heading to each column."""
    for first_cell, last_cell in merged:
        rows, columns = _covered(grid, first_cell, last_cell)
        if rows.start >= rows.stop or columns.start >= columns.stop:
            continue
        first, left = grid.rows[rows.start], columns.start
        is_in_grid = (grid.sheet_rows[rows.start], grid.sheet_columns[left]) == first_cell
        if not is_in_grid or (cell := first[left]) == "":
            continue
        if columns.stop > left + 1 and isinstance(cell, str) and not any(map(_is_number, first)):
            is_title = not any(first[:left]) and not any(first[columns.stop :])
            if not is_title:
                first[columns] = [cell] * (columns.stop - left)
        for row in range(rows.start + 1, rows.stop):
            if grid.rows[row][left] != "":  # pandas writes spans that reach too far
                break
            grid.rows[row][left] = cell


def _check_text(sheet: str, grid: Grid, expansion: Expansion) -> None:
    """Refuse too much text while repeated and merged cells still share theirs."""
    sizes = np.zeros(width := len(grid.sheet_columns), np.int64)
    for block in row_blocks(len(grid.rows), width):
        columns = zip(*grid.rows[block], strict=True)
        sizes += [sum(len(cell) for cell in cells if type(cell) is str) for cells in columns]
    named = {column_in(sheet, grid.sheet_columns[n]): int(sizes[n]) for n in range(width)}
    expansion.check_text(named, len(grid.rows) * width)


def _check_formulas(sheet: Sheet, dialect: Dialect) -> list[str]:
    """Return a note on uncalculated formulas, or raise ReadError if the dialect refuses them."""
    if not (cells := sheet.markup.uncalculated):
        return []
    with_numbers = [line - 1 for line, row in sheet.filled_rows() if any(map(_is_number, row))]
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


def _columns_of(numbered: list[tuple[int, list[object]]]) -> RawColumns:
    """Turn rows into columns: as numbers if they hold only numbers and blanks, else as text."""
    lines, rows = np.array([line for line, _ in numbered]), [row for _, row in numbered]
    values = np.full((len(rows), len(rows[0])), np.nan, order="F")
    has_amounts, has_others = np.zeros((2, len(rows[0])), bool)
    for block in row_blocks(*values.shape):
        cells = np.array(rows[block], object)
        kinds = np.frompyfunc(type, 1, 1)(cells)
        is_number = (kinds == float) | (kinds == int)  # noqa: E721 (compares each cell's type)
        values[block][is_number] = cells[is_number]
        is_amount = np.abs(values[block]) < SMALLEST_CODE
        has_amounts |= is_amount.any(axis=0)
        is_other = ~is_amount
        is_other[~is_amount] = cells[~is_amount] != ""
        has_others |= is_other.any(axis=0)
    worded = np.flatnonzero(has_others | ~has_amounts).tolist()
    texts = {column: _as_texts([row[column] for row in rows]) for column in worded}
    return RawColumns(lines, values, texts)


def _is_filled(cell: object) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


def _is_number(cell: object) -> bool:
    return type(cell) in {int, float}


def _as_texts(cells: list[object]) -> pa.ChunkedArray:
    words = [cell if type(cell) is str else _as_text(cell) for cell in cells]
    return pa.chunked_array([words], pa.string())


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        text = spell(cell)
        # Write 1.234 as 1.2340, so that its point cannot be taken for a thousands separator.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return str(cell)
