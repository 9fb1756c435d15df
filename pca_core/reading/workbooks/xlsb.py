"""Read xlsb with calamine, unless the sheet's records show that this would cost too much."""

import io
import struct
import zipfile
from collections import Counter
from collections.abc import Iterator

from pca_core import messages
from pca_core.errors import ReadError
from pca_core.reading.expansion import Expansion
from pca_core.reading.workbooks.addresses import column_in, letters_of
from pca_core.reading.workbooks.archive import links, part, part_ending
from pca_core.reading.workbooks.grid import Extent, Grid
from pca_core.reading.workbooks.workbook import NO_MARKUP, Markup, open_calamine, read_whole

WORKBOOK = "xl/workbook.bin"
# The types of record, from Microsoft's [MS-XLSB].
ROW, FIRST_FILLED_CELL, SHARED_CELL, LAST_FILLED_CELL, SHARED_TEXT, SHEET = 0, 2, 7, 11, 19, 156
number_at = struct.Struct("<I").unpack_from


class Xlsb:
    def __init__(self, archive: zipfile.ZipFile, content: bytes, expansion: Expansion) -> None:
        self._archive, self._expansion = archive, expansion
        self._book, self.sheets = open_calamine(io.BytesIO(content))

    def read(self, sheet: str) -> tuple[Grid, Markup]:
        extent, sizes = self._survey(sheet)
        extent.check_filled(sheet, self._expansion)
        if extent.height * extent.width > self._expansion.most_sheet_cells:
            raise ReadError(
                f"The sheet {messages.quoted(sheet)} reaches row {extent.height:,} and column "
                f"{letters_of(extent.width - 1)}, which is too large. Delete any stray cells far "
                "from the table, or save it as xlsx or CSV."
            )
        self._expansion.limits.check_shape(extent.height, extent.width)
        named = {column_in(sheet, column): size for column, size in sizes.items()}
        self._expansion.check_text(named, extent.filled)
        return read_whole(self._book, sheet), NO_MARKUP

    def _survey(self, sheet: str) -> tuple[Extent, Counter[int]]:
        """Return a sheet's extent, and the length of the shared texts in each column."""
        texts = part_ending(self._archive, "sharedstrings.bin")
        lengths = [
            number_at(texts, at + 1)[0] for kind, at in _records(texts) if kind == SHARED_TEXT
        ]
        data = part(self._archive, self._path_of(sheet))
        sizes: Counter[int] = Counter()
        row = last_row = last_column = filled = 0
        for kind, at in _records(data):
            if FIRST_FILLED_CELL <= kind <= LAST_FILLED_CELL:
                filled += 1
                if (column := number_at(data, at)[0]) > last_column:
                    last_column = column
                if row > last_row:
                    last_row = row
                if kind == SHARED_CELL:
                    sizes[column] += lengths[number_at(data, at + 8)[0]]
            elif kind == ROW:
                row = number_at(data, at)[0]
        return Extent(last_row + 1, last_column + 1, filled), sizes

    def _path_of(self, sheet: str) -> str:
        targets = {link["Id"]: target for link, target in links(self._archive, WORKBOOK)}
        data = part(self._archive, WORKBOOK)
        for at in (at for kind, at in _records(data) if kind == SHEET):
            link, end = _text_at(data, at + 8)
            if _text_at(data, end)[0] == sheet:
                return targets[link]
        raise KeyError(sheet)


def _records(data: bytes) -> Iterator[tuple[int, int]]:
    """Yield each record's type, and where its content starts."""
    at, end = 0, len(data)
    while at < end:
        kind, size = data[at], data[at + 1]
        if kind < 128 and size < 128:  # as for nearly every cell
            at += 2
        else:
            kind, at = _varint(data, at)
            size, at = _varint(data, at)
        yield kind, at
        at += size


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Return a number stored in seven bits a byte, and where it ends."""
    if data[at] < 128:
        return data[at], at + 1
    high, end = _varint(data, at + 1)
    return data[at] - 128 + (high << 7), end


def _text_at(data: bytes, at: int) -> tuple[str, int]:
    end = at + 4 + 2 * number_at(data, at)[0]
    return data[at + 4 : end].decode("utf-16-le"), end
