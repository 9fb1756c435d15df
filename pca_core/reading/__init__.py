"""From a file's bytes to a Table.

formats                which kind of file it is, by its content
text, separator        a text file's records: rows of cells, still as typed
survey, layout         which records are titles, names, units and data
delimited, rows        the data records as columns, by the fast route or line by line
sheets, parquet, labelled   the same for the other formats
numbers, column_kinds  which cells and columns are numbers
answers, missing_codes which words are numbers, and which numbers are gaps
remarks, summaries     which rows are not data
assemble               the Table, with a note for each decision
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
    with opened(Path(path), limits) as (found, content):
        return found.read(content, dialect, limits)


def preview(path: Path, dialect: Dialect, limits: ReadLimits) -> tuple[Format, Preview]:
    """A file's format, and its top split into cells; it works where no table can be read."""
    with opened(path, limits) as (found, content):
        try:
            return found, found.preview(content, dialect, limits) if found.preview else Preview(
                dialect
            )
        except ReadError:  # as with a wrong encoding, which the user can then change
            return found, Preview(dialect)
