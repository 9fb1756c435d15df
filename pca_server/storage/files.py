"""From an upload's id to its table: which file that is, which sheet, and at what cost."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import pyarrow as pa

from pca_core import DataError, Dialect, Table, read_table
from pca_core.reading import Format, Preview, ReadLimits, preview
from pca_core.reading.formats import likely_cells
from pca_server.state import Source
from pca_server.storage.disk_cache import DiskCache
from pca_server.storage.extracts import EXTRACT, is_extract, read_extract
from pca_server.storage.table_cache import load_table, save_table
from pca_server.storage.uploads import UploadRecord, Uploads

SECONDS_PER_CELL, SECONDS_PER_FETCHED_BYTE = 1e-7, 1e-7
OTHER_SHEET = "This link opens one sheet of a workbook. Only its uploader can open the others."


class TableFile:
    """The file behind an upload's id. `record` is None while the file is still being taken in."""

    def __init__(
        self, upload: str, record: UploadRecord | None, uploads: Uploads, limits: ReadLimits
    ) -> None:
        self._upload, self._record, self._uploads, self._limits = upload, record, uploads, limits

    @property
    def path(self) -> Path:
        if self._record is None:
            return self._uploads.arriving[self._upload].path
        return self._uploads.file(self._upload, self._record)

    @property
    def reading_seconds(self) -> float:
        if self._record is None:
            return SECONDS_PER_CELL * likely_cells(self.path)
        if at_hand := self._uploads.at_hand(self._upload, self._record):
            return SECONDS_PER_CELL * likely_cells(at_hand)
        return 0.1 + SECONDS_PER_FETCHED_BYTE * self._record.bytes

    def allowed(self, dialect: Dialect) -> Dialect:
        """Return the dialect without the sheet that the id implies; raise DataError for another."""
        # Before format 3 a link named its sheet itself, and those links must go on working.
        if self._record is None or self._record.format < 3 or dialect.sheet is None:
            return dialect
        if dialect.sheet != self._record.sheet:
            raise DataError(OTHER_SHEET)
        return replace(dialect, sheet=None)

    def table(self, dialect: Dialect, cache: DiskCache) -> Table:
        """Load the table from the disk cache, or else read the file and cache the result."""
        source = Source("data", self._upload)
        if (found := cache.find(source, dialect)) and (table := load_table(found)):
            return table
        read = read_extract if is_extract(path := self.path) else read_table
        table = read(path, self._with_sheet(dialect), self._limits)
        saved = cache.save(source, dialect, table.nbytes, partial(save_table, table))
        table = (saved and load_table(saved)) or table  # mapped, so that the workers share it
        pa.default_memory_pool().release_unused()
        return table

    def preview(self, dialect: Dialect) -> tuple[Format, Preview]:
        if is_extract(path := self.path):
            return EXTRACT, Preview(dialect)
        return preview(path, self._with_sheet(dialect), self._limits)

    def _with_sheet(self, dialect: Dialect) -> Dialect:
        return replace(
            dialect, sheet=dialect.sheet or (self._record.sheet if self._record else None)
        )
