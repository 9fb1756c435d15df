"""Make the Table from a file's columns, without the rows and columns that are not data."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core import wording
from pca_core.arrays import Floats, Indices, Mask
from pca_core.errors import ReadError
from pca_core.reading.column_kinds import FEW_SPELLINGS, ColumnReader
from pca_core.reading.columns import RawColumns
from pca_core.reading.layout import Layout
from pca_core.reading.numbers import mark_for
from pca_core.reading.summaries import find_footer, find_summaries
from pca_core.table import DecimalMark, Dialect, OddCells, Table, distinct_names


def assemble(columns: RawColumns, layout: Layout, dialect: Dialect) -> Table:
    """A table from columns as a file has them: already numbers, or still text."""
    height, footer_notes = find_footer(columns, layout.numeric)
    dialect = replace(dialect, header=layout.header_line)
    table = build_table(columns.first(height), layout.names, dialect, layout.decimal)
    annotations = tuple(tuple(row[: len(table.names)]) for row in layout.annotations)
    return replace(
        table, annotations=annotations, notes=(*layout.notes, *footer_notes, *table.notes)
    )


def build_table(
    columns: RawColumns, names: list[str], dialect: Dialect, mark: DecimalMark | None
) -> Table:
    """`mark` is the decimal mark that the columns already parsed had, if they showed one."""
    reader = ColumnReader(columns, dialect.decimal)
    mark = reader.settle_ambiguous(
        dialect.decimal or mark or mark_for(reader.votes), names, dialect
    )

    width = len(names)
    while width > 1 and not names[width - 1].strip() and reader.empty[width - 1]:
        width -= 1  # trailing separators
    kept, notes = reader.filled, []
    values = _compacted(reader.values[:, :width], kept)
    if len(values) == 0:
        raise ReadError("There is a header, but no rows of data under it.")

    def text_of(column: int) -> pa.ChunkedArray:
        return columns.texts[column] if kept.all() else columns.texts[column].filter(kept)

    labels = next(map(text_of, reader.text_columns), None)
    if 0 < len(summaries := find_summaries(values, labels, names)) < len(values):
        texts = [] if labels is None else list(filter(None, labels.take(summaries).to_pylist()))
        count, which = wording.count(len(summaries), "row"), wording.named(texts) or "the last"
        notes.append(f"Skipped {count} of totals or other summaries: {which}.")
        is_data = np.ones(len(values), bool)
        is_data[summaries] = False
        values, kept[kept.copy()] = _compacted(values, is_data), is_data

    return Table(
        names=distinct_names(names[:width]),
        values=values,
        texts={
            column: pd.Series(pd.array(pc.utf8_trim_whitespace(text_of(column)), dtype="str"))
            for column in reader.text_columns
        },
        coded=frozenset(reader.coded),
        unnamed=frozenset(column for column in range(width) if not names[column].strip()),
        odd_cells={
            column: _describe_odd(columns.texts[column], odd, kept)
            for column, odd in reader.odd.items()
        },
        dialect=replace(dialect, decimal=mark),
        notes=tuple(notes),
    )


def _compacted(values: Floats, kept: Mask) -> Floats:
    """Those rows, moved to the top in place."""
    height = int(kept.sum())
    for column in values.T if height < len(values) else []:
        column[:height] = column[kept]
    return values[:height]


def _describe_odd(column: pa.ChunkedArray, odd: Indices, kept: Mask) -> OddCells:
    cells = pd.Series(pd.array(column.take(odd), dtype="str"), odd)
    firsts = cells.drop_duplicates().head(FEW_SPELLINGS)
    rows = [int(kept[:row].sum()) for row in firsts.index]
    return OddCells(len(odd), tuple(zip(rows, map(wording.shorten, firsts), strict=True)))
