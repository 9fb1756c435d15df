"""Read ods: with calamine where that is cheap, and otherwise cell by cell.

Calamine reads all sheets on opening, and writes out every repeated row, cell and space.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from pca_core.reading.expansion import Expansion
from pca_core.reading.sheet_markup import ods_rows_and_columns, ods_run, read_ods_markup
from pca_core.reading.workbooks.archive import local_name, part, with_part
from pca_core.reading.workbooks.grid import Extent, Grid, gather
from pca_core.reading.workbooks.workbook import Markup, open_calamine, read_whole

OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"

MOST_SPACES = 100  # kept of one run; a few bytes can ask for billions

_COUNT = rb"""\s*=\s*["']([^"']*)"""
SHEET_OR_ROW = re.compile(rb"<table:table(-row)?[\s>]")
ROWS_REPEATED = re.compile(rb"number-rows-repeated" + _COUNT)
CELLS_REPEATED = re.compile(rb"number-columns-repeated" + _COUNT)
SPACES = re.compile(rb"text:c" + _COUNT)
SIGNS_OF_CONTENT = (b"office:", b"table:formula")


class Run(NamedTuple):
    """One value, and the block of cells that it is repeated over."""

    rows: range
    columns: range
    value: object


class Ods:
    def __init__(self, archive: zipfile.ZipFile, content: bytes, expansion: Expansion) -> None:
        self._xml, self._expansion = part(archive, "content.xml"), expansion
        self._is_cheap = _is_cheap(self._xml, expansion)
        file = io.BytesIO(content) if self._is_cheap else _without_rows(archive)
        self._book, self.sheets = open_calamine(file)

    def read(self, sheet: str) -> tuple[Grid, Markup]:
        if self._is_cheap:
            grid = read_whole(self._book, sheet, load_merged_cells=False)
        else:
            grid = self._read_scattered(sheet)._replace(shares_text=True)
        return grid, read_ods_markup(self._xml, sheet, grid.sheet_rows, grid.sheet_columns)

    def _read_scattered(self, sheet: str) -> Grid:
        expansion, extent = self._expansion, Extent(0, 0, 0)
        rows: list[int] = []
        columns: list[int] = []
        values: list[object] = []
        for run in _runs(self._xml, sheet):
            cells = len(run.rows) * len(run.columns)
            width = max(extent.width, run.columns.stop)
            extent = Extent(run.rows.stop, width, extent.filled + cells)
            extent.check_filled(sheet, expansion)
            for row in run.rows:
                rows += [row] * len(run.columns)
                columns += run.columns
            values += [run.value] * cells
        return gather(sheet, np.array(rows), np.array(columns), np.array(values, object), expansion)


def _without_rows(archive: zipfile.ZipFile) -> io.BytesIO:
    """Return a copy in which calamine finds the sheets, but none of their rows."""
    xml = part(archive, "content.xml").replace(b":table-row", b":skipped-row")
    return with_part(archive, "content.xml", xml)


def _is_cheap(xml: bytes, expansion: Expansion) -> bool:
    """Whether calamine can hold all sheets, judged by a few searches in each row."""
    extents, row, written = [Extent(0, 0, 0)], 0, 0
    repeated_bytes = _spaces(xml)
    for tag, following in pairwise([*SHEET_OR_ROW.finditer(xml), None]):
        assert tag is not None
        if not tag[1]:
            extents.append(Extent(0, 0, 0))
            row = 0
            continue
        start, end = tag.start(), following.start() if following else len(xml)
        end = max(start, xml.rfind(b"</table:table-row", start, end))
        repeated = ROWS_REPEATED.search(xml, start, xml.find(b">", start))
        times = abs(int(repeated[1])) if repeated else 1
        row += times
        # Blanks that pad a row or a sheet to its full size cost nothing.
        if (last := max(xml.rfind(sign, start, end) for sign in SIGNS_OF_CONTENT)) < 0:
            continue
        filled = xml[start : xml.find(b">", last)]
        cells = filled.count(b"<table:table-cell") + filled.count(b"<table:covered-table-cell")
        copies = sum(abs(int(count) - 1) for count in CELLS_REPEATED.findall(filled))
        written += cells
        extents[-1] = Extent(row, max(extents[-1].width, cells + copies), 0)
        if times > 1 or copies:
            longest = max(map(len, xml[start:end].split(b"table-cell"))) + _spaces(xml[start:end])
            repeated_bytes += longest * (times * (cells + copies) - cells)
    area = sum(extent.height * extent.width for extent in extents)
    return (
        Extent(area, 1, written).can_be_read_whole(expansion)
        and all(extent.width <= expansion.limits.columns for extent in extents)
        and repeated_bytes <= expansion.most_text(written)
    )


def _spaces(xml: bytes) -> int:
    return sum(abs(int(count)) for count in SPACES.findall(xml))


def _runs(xml: bytes, sheet: str) -> Iterator[Run]:
    rows = range(0)
    for row in ods_rows_and_columns(xml, sheet):
        if local_name(row.tag) == "table-row":
            rows, columns = ods_run(row, "rows-repeated", rows.stop), range(0)
            for cell in row:
                columns = ods_run(cell, "columns-repeated", columns.stop)
                if (value := _value(cell)) != "":
                    yield Run(rows, columns, value)


def _value(cell: Element) -> object:
    if (number := cell.get(OFFICE + "value")) is not None:
        return float(number)
    if (flag := cell.get(OFFICE + "boolean-value")) is not None:
        return flag.lower() == "true"
    stored = cell.get(OFFICE + "string-value") or cell.get(OFFICE + "date-value")
    return stored or "\n".join(map(_text, cell.findall(TEXT + "p")))


def _text(element: Element) -> str:
    if element.tag == TEXT + "s":  # a run of spaces
        return " " * min(int(element.get(TEXT + "c", 1)), MOST_SPACES)
    return (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
