"""Read delimited text: a clean file by Arrow's parser, any other line by line."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from pca_core.reading.assemble import assemble
from pca_core.reading.layout import Layout, find_layout
from pca_core.reading.limits import ReadLimits
from pca_core.reading.numbers import MISSING_WORDS, matches
from pca_core.reading.records import Record, take_head
from pca_core.reading.rows import gather_columns
from pca_core.reading.text import Text
from pca_core.table import DecimalMark, Table

# Arrow reads a stray quote as the start of a long cell, and keeps a quote that follows a space.
SUSPECT_TEXT = r'[\r\n]|^ +"'


def read_delimited(text: Text, limits: ReadLimits) -> Table:
    head = take_head(text.records(), limits)
    if text.dialect.separator == "\t" and _is_lined_up_with_tabs(head):
        head = [Record(record.line, record.filled) for record in head]
    layout = find_layout(head, text.dialect)
    limits.check_shape(text.line_count - layout.data[0].line + 1, layout.width)
    mark = (
        text.dialect.decimal or layout.decimal or ("." if text.dialect.separator == "," else None)
    )
    types = _plain_number_types(layout, mark)

    notes: list[str] = []
    columns = next(_fast_readings(text, layout, types, mark), None)
    if columns is None:
        columns, notes = gather_columns(text.records(layout.data[0].line), layout, text.dialect)
    if mark != ",":
        columns = [_cast(column, types.get(position)) for position, column in enumerate(columns)]
    return assemble(columns, replace(layout, notes=layout.notes + notes), text.dialect)


def _is_lined_up_with_tabs(head: list[Record]) -> bool:
    lengths, filled = {len(r.cells) for r in head}, {len(r.filled) for r in head}
    return len(lengths) > 1 and len(filled) == 1


def _plain_number_types(layout: Layout, mark: DecimalMark | None) -> dict[int, pa.DataType]:
    """The columns that start as bare numbers, which Arrow can parse by itself.

    While the decimal mark is unknown, only whole numbers are safe: 1.000 may come after 999.
    """
    rows = [record.cells for record in layout.data if len(record.cells) == layout.width]
    cells = pa.array([cell for row in rows for cell in row], pa.string())
    digits = rf"[\d{mark}]+([eE][-+]?\d+)?" if mark else r"\d+"
    number = matches(cells, rf"^ *[-+]?{digits} *$").reshape(-1, layout.width)
    absent = np.asarray(pc.is_in(cells, pa.array(MISSING_WORDS))).reshape(-1, layout.width)
    plain = (number | absent).all(0) & number.any(0) & ~layout.sample.code.any(0)
    return dict.fromkeys(np.flatnonzero(plain).tolist(), pa.float64() if mark else pa.int64())


def _fast_readings(
    text: Text, layout: Layout, types: dict[int, pa.DataType], mark: DecimalMark | None
) -> Iterator[list[pa.ChunkedArray]]:
    """With number columns parsed on the way; or, if one has an odd cell, all as text."""
    body, names = text.from_line(layout.data[0].line), [str(n) for n in range(layout.width)]
    block_size = min(max(1 << 20, 800 * layout.width), 1 << 30)
    for attempt in (types, {}):
        with suppress(pa.ArrowInvalid):
            columns = csv.read_csv(
                pa.BufferReader(body),
                csv.ReadOptions(column_names=names, block_size=block_size),
                csv.ParseOptions(delimiter=text.dialect.separator, newlines_in_values=True),
                csv.ConvertOptions(
                    column_types={
                        name: attempt.get(n, pa.string()) for n, name in enumerate(names)
                    },
                    null_values=MISSING_WORDS,
                    decimal_point=mark or ".",
                ),
            ).columns
            texts = [
                chunk for n, own in enumerate(columns) if n not in attempt for chunk in own.chunks
            ]
            if matches(pa.chunked_array(texts, pa.string()), SUSPECT_TEXT).any():
                return
            yield columns


def _cast(column: pa.ChunkedArray, number_type: pa.DataType | None) -> pa.ChunkedArray:
    """Spare a clean column the slow reading that its neighbour needs."""
    if number_type is not None and column.type != number_type:
        with suppress(pa.ArrowInvalid):
            return pc.cast(column, number_type)
    return column
