"""From a file's bytes to a Table.

source            what kind of file it is, by its content
spans             where a text file can be cut between lines
text, sheets      its records: rows of cells, still as typed
survey, layout    which records are titles, names, units and data
delimited, rows   the data records as columns, by the fast parser or line by line
columns           those columns, gathered part by part
numbers           which cells are numbers
column_kinds      which columns are numbers
summaries         which rows are totals or remarks
assemble          the Table, with a note for each decision
"""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

from pca_core.arrays import quietly
from pca_core.reading import source
from pca_core.reading.delimited import read_delimited
from pca_core.reading.limits import ReadLimits
from pca_core.reading.parquet import read_parquet
from pca_core.reading.records import Record, take_head
from pca_core.reading.sheets import open_sheet, read_sheet
from pca_core.reading.text import open_text
from pca_core.table import Dialect, Table

__all__ = ["Preview", "ReadLimits", "preview", "read_table"]


@quietly
def read_table(
    path: str | PathLike[str], dialect: Dialect = Dialect(), limits: ReadLimits = ReadLimits()
) -> Table:
    """Read delimited text, a workbook or Parquet, gzipped or not.

    Whatever `dialect` leaves open is worked out, and reported in the table's own `dialect` and
    `notes`. Raises `DataError` with the cause.
    """
    with source.opened(Path(path), limits) as (kind, content):
        if kind == "parquet":
            return read_parquet(content, limits)
        if kind == "workbook":
            return read_sheet(open_sheet(content, dialect, limits))
        with open_text(content, dialect, limits) as text:
            return read_delimited(text, limits)


class Preview(NamedTuple):
    kind: source.Kind
    dialect: Dialect
    records: list[Record]
    sheets: list[str]


def preview(path: Path, dialect: Dialect, limits: ReadLimits = ReadLimits()) -> Preview:
    """The top of a file, split into cells; it works where the table itself cannot be read."""
    with source.opened(path, limits) as (kind, content):
        if kind == "parquet":
            return Preview(kind, dialect, [], [])
        if kind == "workbook":
            sheet = open_sheet(content, dialect, limits)
            return Preview(kind, sheet.dialect, take_head(sheet.records()), sheet.all_names)
        with open_text(content, dialect, limits) as text:
            return Preview(kind, text.dialect, take_head(text.records()), [])
