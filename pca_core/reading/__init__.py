"""From a file's bytes to a Table.

formats          which kind of file it is, by its content, and which reader it needs
text/            the reader of delimited text
sheets           the reader of workbooks; sheet_markup finds what is hidden or merged in them
workbooks/       a sheet's cells, from each kind of workbook, without paying for its blanks
parquet          the reader of Parquet; parquet_text measures its text first
spss_and_stata   the reader of SPSS and Stata files
limits           how large a file may be; expansion, how large it may grow when it is read
records          a file's lines split into cells, still as typed
header/          which records are titles, names, units and data
cells/           which cells and columns are numbers, and which numbers stand for gaps
rows/            which rows are remarks or summaries, and not data
assembly         the Table, with a note for each decision
"""

from os import PathLike
from pathlib import Path

from pca_core.blocks import quietly
from pca_core.dialect import Dialect
from pca_core.errors import ReadError
from pca_core.reading.formats import Format, opened
from pca_core.reading.limits import ReadLimits
from pca_core.reading.records import Preview
from pca_core.table import Table

__all__ = ["Format", "Preview", "ReadLimits", "preview", "read_table"]


@quietly
def read_table(
    path: str | PathLike[str], dialect: Dialect = Dialect(), limits: ReadLimits = ReadLimits()
) -> Table:
    """Read delimited text, a workbook, Parquet, or an SPSS or Stata file, gzipped or not.

    Whatever `dialect` leaves open is worked out, and reported in the table's own `dialect` and
    `notes`. Raises `DataError` with the cause.
    """
    with opened(Path(path), limits) as (file_format, content):
        return file_format.read(content, dialect, limits)


def preview(path: Path, dialect: Dialect, limits: ReadLimits) -> tuple[Format, Preview]:
    """Return a file's format and its first records, even if no table can be read from it."""
    with opened(path, limits) as (file_format, content):
        if file_format.preview is None:
            return file_format, Preview(dialect)
        try:
            return file_format, file_format.preview(content, dialect, limits)
        except ReadError:  # as with a wrong encoding, which the user can then change
            return file_format, Preview(dialect)
