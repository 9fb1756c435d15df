"""Read xlsx with calamine, after a search of the XML has shown what that would cost.

Calamine holds every blank between a sheet's cells, and copies a shared text for each use.
"""

import io
import re
import zipfile
from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import chain

import numpy as np

from pca_core.blocks import Indices
from pca_core.reading.expansion import Expansion
from pca_core.reading.sheet_markup import find_xlsx_sheet, read_xlsx_markup
from pca_core.reading.workbooks.addresses import cell_at, column_in
from pca_core.reading.workbooks.archive import part, part_ending, positive_int, with_part
from pca_core.reading.workbooks.grid import Extent, Grid, gather
from pca_core.reading.workbooks.workbook import Markup, open_calamine, read_whole
from pca_core.reading.workbooks.xlsx_extent import ADDRESS, CELL_TAG, OPEN, ROW_TAG, find_extent

PACKED_WIDTH = 1000

_CONTENT = rb"(?:(?<=/)>|>(.*?)(?:</(?:[\w.-]++:)?c\s*+>|\Z))"
ROW_OR_CELL = re.compile(
    rb"(%b)([^<>]*+)>|%b([^<>]*+)%b" % (ROW_TAG, CELL_TAG, _CONTENT), re.DOTALL
)
MERGE = re.compile(rb"mergeCell(?<=[<:]mergeCell)\s[^<>]*?ref\s*=\s*[\"']([\w:$]+)")
SHARED_TEXT = re.compile(OPEN + rb"si[\s/>]")
IS_SHARED = re.compile(rb"""\st\s*=\s*["']s["']""")
_VALUE = OPEN + rb"v(?:\s[^<>]*+)?>\s*+\+?(\d++)"
VALUE = re.compile(_VALUE)
_FORMULA = rb"(?:%bf\b[^<>]*+(?:(?<=/)>|>[^<]*+</[^<>]++>)\s*+)?" % OPEN
SHARED_USE = re.compile(rb"""t\s*+=\s*+["']s["'][^<>]*+>\s*+%b%b""" % (_FORMULA, _VALUE))


class Xlsx:
    def __init__(self, archive: zipfile.ZipFile, content: bytes, expansion: Expansion) -> None:
        self._archive, self._expansion = archive, expansion
        self._book, self.sheets = open_calamine(io.BytesIO(content))

    def read(self, sheet: str) -> tuple[Grid, Markup]:
        path, _ = find_xlsx_sheet(self._archive, sheet)
        if self._survey(sheet, path).can_be_read_whole(self._expansion):
            grid = read_whole(self._book, sheet)
        else:
            grid = self._read_scattered(sheet, path)
        return grid, read_xlsx_markup(self._archive, sheet, grid.sheet_rows, grid.sheet_columns)

    def _survey(self, sheet: str, path: str) -> Extent:
        """Return a sheet's extent, and refuse it if it has too many cells or too much text."""
        xml = part(self._archive, path)
        extent = find_extent(xml, self._expansion)
        extent.check_filled(sheet, self._expansion)
        lengths = _shared_lengths(part_ending(self._archive, "sharedstrings.xml"))
        most = self._expansion.most_text(extent.filled)
        if max(lengths, default=0) * extent.filled <= most:
            return extent
        uses = (int(use[1]) for use in SHARED_USE.finditer(xml))
        if sum(lengths[n] for n in uses if n < len(lengths)) > most:
            sizes: Counter[str] = Counter()
            for _, column, attributes, body in _filled_cells(xml):
                if IS_SHARED.search(attributes) and (value := VALUE.search(body)):
                    sizes[column_in(sheet, column)] += lengths[int(value[1])]
            self._expansion.check_text(sizes, extent.filled)
        return extent

    def _read_scattered(self, sheet: str, path: str) -> Grid:
        """Have calamine read a copy in which the cells stand side by side, and put them back."""
        packed, rows, columns = self._packed_copy(path)
        copy = read_whole(open_calamine(packed)[0], sheet)
        values = np.fromiter(chain.from_iterable(copy.rows), object)[: len(rows)]
        copy.rows.clear()
        read = np.s_[: len(values)]  # calamine drops blanks at the end
        grid = gather(sheet, rows[read], columns[read], values, self._expansion)
        return grid._replace(merged=copy.merged)

    def _packed_copy(self, path: str) -> tuple[io.BytesIO, Indices, Indices]:
        """Return that copy of the workbook, and the row and column that each cell came from."""
        xml, rows, columns = part(self._archive, path), array("i"), array("i")
        packed = bytearray(b"<worksheet><sheetData><row>")
        for row, column, attributes, body in _filled_cells(xml):
            rows.append(row)
            columns.append(column)
            packed += b"<c%b>%b</c>" % (attributes, body)
            if len(rows) % PACKED_WIDTH == 0:
                packed += b"</row><row>"
        merges = b"".join(b'<mergeCell ref="%b"/>' % ref for ref in MERGE.findall(xml))
        packed += b"</row></sheetData><mergeCells>%b</mergeCells></worksheet>" % merges
        return with_part(self._archive, path, packed), np.asarray(rows), np.asarray(columns)


def _filled_cells(xml: bytes) -> Iterator[tuple[int, int, bytes, bytes]]:
    """Yield each cell's row and column, its attributes without the address, and its content."""
    row = column = -1
    for found in ROW_OR_CELL.finditer(xml):
        is_row, row_attributes, attributes, body = found.groups()
        if is_row:
            number = ADDRESS.search(row_attributes)
            row, column = positive_int(number[1].decode()) - 1 if number else row + 1, -1
            continue
        before, *rest = ADDRESS.split(attributes)
        row, column = cell_at(rest[0].decode()) if rest else (row, column + 1)
        if body:
            yield max(row, 0), column, before + b"".join(rest[1::2]), body


def _shared_lengths(xml: bytes) -> list[int]:
    """Return the size of each shared text, with its tags."""
    starts = np.fromiter((found.start() for found in SHARED_TEXT.finditer(xml)), np.intp)
    return list(np.diff(starts, append=len(xml)).tolist())
