"""Read delimited text, one span of lines at a time.

A span of regular lines takes the fast route, through Arrow's parser. Any other takes the careful
route, line by line, which can name a faulty line.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core import messages
from pca_core.blocks import Indices, in_threads
from pca_core.dialect import DecimalMark, Dialect
from pca_core.progress import report
from pca_core.reading.assembly import assemble
from pca_core.reading.cells.numbers import matches, plain_number_pattern, read_plain_numbers
from pca_core.reading.cells.raw_columns import ColumnStore, Part
from pca_core.reading.header.layout import Layout, find_layout
from pca_core.reading.limits import ReadLimits
from pca_core.reading.records import Preview, Record, take_head
from pca_core.reading.text.grid import Grid, IrregularError, split_regular_lines
from pca_core.reading.text.lines import Text, open_text
from pca_core.reading.text.spans import Span, joined
from pca_core.reading.text.uneven_lines import UnevenLines
from pca_core.table import Table

# Arrow reads a stray quote as the start of a long cell, and keeps a quote that follows a space.
SUSPECT_TEXT = r'[\r\n]|^ +"'
PART_BYTES, PART_BYTES_PER_COLUMN = 1 << 20, 200  # a part has a fixed cost for each column
BATCH_CELLS, CAST_CELLS = 2_000_000, 12_000


def read_delimited(path: Path, dialect: Dialect, limits: ReadLimits) -> Table:
    with open_text(path, dialect, limits) as text:
        head = take_head(text.records(), limits)
        if text.dialect.separator == "\t" and _is_lined_up_with_tabs(head):
            head = [Record(record.line, record.filled) for record in head]
        layout = find_layout(head, text.dialect)
        spans = text.spans_from(layout.data[0].line)
        most_rows = sum(span.filled_lines for span in spans)
        limits.check_shape(most_rows, layout.width)

        has_commas = text.dialect.separator == ","
        mark = dialect.decimal or layout.decimal or ("." if has_commas else None)
        store = ColumnStore(most_rows, layout.width, _plain_number_columns(layout, mark))
        parser = _Parser(text, layout, mark, store)
        size = min(PART_BYTES + PART_BYTES_PER_COLUMN * layout.width, 1 << 26)
        for part in parser.parts(joined(spans, size)):
            store.add(part)

    notes = layout.notes + parser.uneven.notes()
    if text.stray_quotes:
        lines = messages.numbered("line", sorted(text.stray_quotes))
        notes.append(f'Took a quote (") that is never closed as part of the text, on {lines}.')
    return assemble(store.finish(mark), replace(layout, notes=notes), text.dialect)


def preview_delimited(path: Path, dialect: Dialect, limits: ReadLimits) -> Preview:
    with open_text(path, dialect, limits) as text:
        return Preview(text.dialect, take_head(text.records()))


def _is_lined_up_with_tabs(head: list[Record]) -> bool:
    """Say whether the records differ in length only by blank cells, as when tabs align them."""
    lengths = {len(record.cells) for record in head}
    filled = {len(record.filled) for record in head}
    return len(lengths) > 1 and len(filled) == 1


def _plain_number_columns(layout: Layout, mark: DecimalMark | None) -> list[int]:
    """Return the columns whose first rows are bare numbers, and so need not be kept as text."""
    is_even = np.array([len(record.cells) == layout.width for record in layout.data])
    cells = [
        cell for record in layout.data if len(record.cells) == layout.width for cell in record.cells
    ]
    sample = layout.sample.at(is_even)
    is_bare = matches(pa.array(cells, pa.string()), plain_number_pattern(mark))
    is_bare = is_bare.reshape(-1, layout.width)
    is_usual = is_bare | sample.missing | sample.censored
    return np.flatnonzero(is_usual.all(0) & is_bare.any(0) & ~sample.code.any(0)).tolist()


class _Parser:
    """Turns spans of a text file into Parts for a ColumnStore."""

    def __init__(
        self, text: Text, layout: Layout, mark: DecimalMark | None, store: ColumnStore
    ) -> None:
        self.text, self.mark, self.width = text, mark, layout.width
        self.numbers, self.texts = store.numbers, store.texts
        self.uneven = UnevenLines(layout, text.dialect)

    def parts(self, spans: list[Span]) -> Iterator[Part]:
        for span, part in zip(spans, in_threads(self._by_arrow, spans), strict=True):
            report(span.start / spans[-1].end)
            if part is not None:
                if not np.isnan(part.numbers).all() or any(map(_has_text, part.texts.values())):
                    yield from self._by_line(self.uneven.release_waiting())
                    yield part
                continue
            is_quoted = b'"' in span.read(self.text.path)  # then a cell may run past the span
            records = self.text.records(span._replace(end=spans[-1].end) if is_quoted else span)
            yield from self._by_line(self.uneven.even_records(records))
            if is_quoted:
                break
        yield from self._by_line(self.uneven.finish())

    def _by_arrow(self, span: Span) -> Part | None:
        """Parse a span by the fast route; return None if it has an uneven line or an odd quote."""
        body = span.read(self.text.path)
        try:
            grid = split_regular_lines(body, self.text.dialect.separator or ",", self.width)
        except IrregularError:
            return None
        if grid.height != span.filled_lines:  # a quote has joined some lines
            return None
        part = self._part(span.lines_in(body), grid)
        texts = pa.chunked_array(part.texts.values(), pa.string())
        return None if b'"' in body and matches(texts.drop_null(), SUSPECT_TEXT).any() else part

    def _by_line(self, records: Iterable[Record]) -> Iterator[Part]:
        """Turn the careful route's records, all of the table's width, into parts."""
        records = iter(records)
        while batch := list(islice(records, max(1, BATCH_CELLS // self.width))):
            lines, rows = zip(*batch, strict=True)
            cells = pa.array(list(chain.from_iterable(rows)), pa.string())
            yield self._part(np.array(lines), Grid.of_rows(cells, self.width))

    def _part(self, lines: Indices, grid: Grid) -> Part:
        """Convert a grid's number columns, keeping as text any cell that is not a bare number."""
        height = grid.height
        texts = dict(zip(self.texts, _cut(grid.end_to_end(self.texts), height), strict=True))
        numbers = np.empty((len(self.numbers), height))
        # A few columns at a time, so that an odd cell slows only its neighbours.
        step = max(1, CAST_CELLS // height)
        for first in range(0, len(self.numbers), step):
            columns = self.numbers[first : first + step]
            cells = grid.end_to_end(columns)
            values, is_odd = read_plain_numbers(cells, self.mark)
            numbers[first : first + step] = values.reshape(-1, height)
            if is_odd is not None:
                odd_cells = zip(columns, _cut(pc.if_else(is_odd, cells, None), height), strict=True)
                texts |= {column: odd for column, odd in odd_cells if odd.null_count < height}
        return Part(lines, numbers.T, texts)


def _cut(cells: pa.Array, height: int) -> list[pa.Array]:
    """Cut columns that were laid end to end into one array each."""
    return [cells.slice(start, height) for start in range(0, len(cells), height)]


def _has_text(cells: pa.Array) -> bool:
    return bool(matches(cells.drop_null(), r"\S").any())
