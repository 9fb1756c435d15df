"""Read delimited text, a span at a time: a clean one by Arrow's parser, any other line by line."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from pca_core.reading.assemble import assemble
from pca_core.reading.columns import ColumnStore
from pca_core.reading.layout import Layout, find_layout
from pca_core.reading.limits import ReadLimits
from pca_core.reading.numbers import MISSING_WORDS, matches
from pca_core.reading.records import Record, take_head
from pca_core.reading.rows import Gatherer
from pca_core.reading.spans import Span, joined
from pca_core.reading.text import Text
from pca_core.table import DecimalMark, Table
from pca_core.threads import in_threads

# Arrow reads a stray quote as the start of a long cell, and keeps a quote that follows a space.
SUSPECT_TEXT = r'[\r\n]|^ +"'
PART_BYTES, PART_BYTES_PER_COLUMN = 1 << 20, 800  # Arrow spends a while on each column of a part


def read_delimited(text: Text, limits: ReadLimits) -> Table:
    head = take_head(text.records(), limits)
    if text.dialect.separator == "\t" and _is_lined_up_with_tabs(head):
        head = [Record(record.line, record.filled) for record in head]
    layout = find_layout(head, text.dialect)
    size = min(max(PART_BYTES, PART_BYTES_PER_COLUMN * layout.width), 1 << 26)
    spans = joined(text.spans_from(layout.data[0].line), size)
    most_rows = sum(span.filled_lines for span in spans)
    limits.check_shape(most_rows, layout.width)
    mark = (
        text.dialect.decimal or layout.decimal or ("." if text.dialect.separator == "," else None)
    )

    numbers = _plain_number_columns(layout, mark)
    while True:  # a second time if a column has an odd cell, since all its text is needed then
        parser, store = (
            _Parser(text, layout, mark, numbers),
            ColumnStore(most_rows, layout.width, numbers),
        )
        for part in parser.parts(spans):
            if not parser.spoiled:
                store.add(part)
        if not parser.spoiled:
            notes = layout.notes + parser.gatherer.notes()
            return assemble(store.finish(), replace(layout, notes=notes), text.dialect)
        numbers -= parser.spoiled


def _is_lined_up_with_tabs(head: list[Record]) -> bool:
    lengths, filled = {len(r.cells) for r in head}, {len(r.filled) for r in head}
    return len(lengths) > 1 and len(filled) == 1


def _plain_number_columns(layout: Layout, mark: DecimalMark | None) -> set[int]:
    """The columns that start as bare numbers, which Arrow can parse by itself.

    While the decimal mark is unknown, only whole numbers are safe: 1.000 may come after 999.
    """
    rows = [record.cells for record in layout.data if len(record.cells) == layout.width]
    cells = pa.array([cell for row in rows for cell in row], pa.string())
    digits = rf"[\d{mark}]+([eE][-+]?\d+)?" if mark else r"\d+"
    number = matches(cells, rf"^ *[-+]?{digits} *$").reshape(-1, layout.width)
    absent = np.asarray(pc.is_in(cells, pa.array(MISSING_WORDS))).reshape(-1, layout.width)
    plain = (number | absent).all(0) & number.any(0) & ~layout.sample.code.any(0)
    return set(np.flatnonzero(plain).tolist())


class _Parser:
    def __init__(
        self, text: Text, layout: Layout, mark: DecimalMark | None, numbers: set[int]
    ) -> None:
        self.text, self.mark, self.numbers = text, mark, sorted(numbers)
        self.gatherer = Gatherer(layout, text.dialect)
        self.spoiled: set[int] = set()  # of `numbers`, those that turn out to hold something else
        self.names = [str(n) for n in range(layout.width)]
        self.number_type = pa.float64() if mark else pa.int64()

    def parts(self, spans: list[Span]) -> Iterator[pa.Table]:
        gatherer = self.gatherer
        for span, part in zip(spans, in_threads(self._by_arrow, spans), strict=True):
            if part is not None:
                if part.num_rows:
                    yield from map(self._with_numbers, gatherer.before_other_rows())
                yield part
                continue
            is_quoted = b'"' in span.read(self.text.path)  # then a cell may run past the span
            records = self.text.records(span._replace(end=spans[-1].end) if is_quoted else span)
            yield from map(self._with_numbers, gatherer.parts(records))
            if is_quoted:
                break
        yield from map(self._with_numbers, gatherer.at_the_end())

    def _by_arrow(self, span: Span) -> pa.Table | None:
        """With number columns parsed on the way; or, if one has an odd cell, all as text first."""
        body = span.read(self.text.path)
        for typed in (set(self.numbers), set()):
            types = [
                self.number_type if n in typed else pa.string() for n in range(len(self.names))
            ]
            with suppress(pa.ArrowInvalid):
                part = csv.read_csv(
                    pa.BufferReader(body),
                    csv.ReadOptions(
                        use_threads=False, block_size=len(body) + 1, column_names=self.names
                    ),
                    csv.ParseOptions(
                        delimiter=self.text.dialect.separator, newlines_in_values=True
                    ),
                    csv.ConvertOptions(
                        column_types=dict(zip(self.names, types, strict=True)),
                        null_values=MISSING_WORDS,
                        decimal_point=self.mark or ".",
                    ),
                )
                texts = [n for n in range(len(types)) if n not in typed]
                if b'"' in body and matches(_end_to_end(part, texts), SUSPECT_TEXT).any():
                    return None
                return part if typed else self._with_numbers(part)
        return None

    def _with_numbers(self, part: pa.Table) -> pa.Table:
        """A part that is all text, with its number columns parsed as Arrow's parser would have."""
        cells, height = _end_to_end(part, self.numbers), part.num_rows
        cells = pc.if_else(
            pc.is_in(cells, pa.array(MISSING_WORDS)), None, pc.ascii_trim(cells, " ")
        )
        if self.mark == ",":
            cells = pc.replace_substring(pc.replace_substring(cells, ".", "?"), ",", ".")
        columns = part.columns
        for order, position in enumerate(self.numbers):
            if position not in self.spoiled:  # since a failure is slow
                try:
                    columns[position] = cells.slice(order * height, height).cast(self.number_type)
                except pa.ArrowInvalid:
                    self.spoiled.add(position)
        return pa.table(columns, self.names)


def _end_to_end(part: pa.Table, columns: list[int]) -> pa.Array:
    """Many short columns are quicker as one, since each call compiles its pattern."""
    chunks = [chunk for position in columns for chunk in part.column(position).chunks]
    return pa.chunked_array(chunks, pa.string()).combine_chunks()
