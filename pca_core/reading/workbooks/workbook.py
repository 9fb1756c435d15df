"""What every kind of workbook offers, and the part of it that calamine provides."""

from typing import IO, NamedTuple, Protocol

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from pca_core.reading.workbooks.addresses import Cell
from pca_core.reading.workbooks.grid import Grid


class Markup(NamedTuple):
    """Rows and columns count from 0, and a merged range includes both of its corners."""

    hidden_rows: frozenset[int]  # by hand, by a filter or in a collapsed group
    hidden_columns: frozenset[int]
    merged: list[tuple[Cell, Cell]]  # ods only: the other formats' come with the Grid
    uncalculated: list[Cell]  # formulas that no program has calculated


NO_MARKUP = Markup(frozenset(), frozenset(), [], [])


class Workbook(Protocol):
    sheets: dict[str, bool]  # each sheet's name, and whether it is visible

    def read(self, sheet: str) -> tuple[Grid, Markup]: ...


def open_calamine(file: IO[bytes]) -> tuple[CalamineWorkbook, dict[str, bool]]:
    """Return a workbook, and for each sheet whether it is visible."""
    book = CalamineWorkbook.from_filelike(file)
    return book, {s.name: s.visible == SheetVisibleEnum.Visible for s in book.sheets_metadata}


def read_whole(book: CalamineWorkbook, name: str, load_merged_cells: bool = True) -> Grid:
    """Read every cell of a sheet's extent. Calamine cannot skip blanks, so check that first."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=load_merged_cells)
    grid = Grid.whole(sheet.to_python(skip_empty_area=False))
    return grid._replace(merged=sheet.merged_cell_ranges) if load_merged_cells else grid
