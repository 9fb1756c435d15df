"""Read delimited text, a span at a time: a clean one by Arrow's parser, any other line by line."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from pca_core.arrays import Floats
from pca_core.progress import report
from pca_core.reading.assemble import assemble
from pca_core.reading.columns import ColumnStore, Part, TextRows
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
PART_BYTES, PART_BYTES_PER_TEXT_COLUMN = 1 << 20, 800  # each part holds an array for each of those
WIDE = 300  # from here, Arrow parses the cells sooner as one long column


def read_delimited(text: Text, limits: ReadLimits) -> Table:
    head = take_head(text.records(), limits)
    if text.dialect.separator == "\t" and _is_lined_up_with_tabs(head):
        head = [Record(record.line, record.filled) for record in head]
    layout = find_layout(head, text.dialect)
    spans = text.spans_from(layout.data[0].line)
    most_rows = sum(span.filled_lines for span in spans)
    limits.check_shape(most_rows, layout.width)
    mark = (
        text.dialect.decimal or layout.decimal or ("." if text.dialect.separator == "," else None)
    )

    numbers = _plain_number_columns(layout, mark)
    while True:  # a second time if a column has an odd cell, since all its text is needed then
        store = ColumnStore(most_rows, layout.width, numbers)
        parser = _Parser(text, layout, mark, store)
        size = min(PART_BYTES + PART_BYTES_PER_TEXT_COLUMN * len(store.texts), 1 << 26)
        for part in parser.parts(joined(spans, size)):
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
        self, text: Text, layout: Layout, mark: DecimalMark | None, store: ColumnStore
    ) -> None:
        self.text, self.mark, self.width = text, mark, layout.width
        self.numbers, self.texts = store.numbers, store.texts
        self.gatherer = Gatherer(layout, text.dialect)
        self.spoiled: set[int] = set()  # of `numbers`, those that turn out to hold something else
        self.number_type = pa.float64() if mark else pa.int64()

    def parts(self, spans: list[Span]) -> Iterator[Part]:
        gatherer = self.gatherer
        for span, part in zip(spans, in_threads(self._by_arrow, spans), strict=True):
            report(span.start / spans[-1].end)
            if part is not None:
                if len(part.numbers):
                    yield from map(self._from_text, gatherer.before_other_rows())
                yield part
                continue
            is_quoted = b'"' in span.read(self.text.path)  # then a cell may run past the span
            records = self.text.records(span._replace(end=spans[-1].end) if is_quoted else span)
            yield from map(self._from_text, gatherer.parts(records))
            if is_quoted:
                break
        yield from map(self._from_text, gatherer.at_the_end())

    def _by_arrow(self, span: Span) -> Part | None:
        """None if the span needs reading line by line."""
        body, part = span.read(self.text.path), None
        ways: list[Callable[[bytes], Part | None]] = (
            [self._as_one_column] if self.width >= WIDE else []
        )
        if not ways or b'"' in body:  # a separator within quotes is beyond the first way
            ways += [self._typed, self._untyped]
        for way in ways:
            with suppress(pa.ArrowInvalid):
                part = way(body)
            if part:
                break
        if part and b'"' in body:
            is_suspect = matches(pa.chunked_array(part.texts, pa.string()), SUSPECT_TEXT).any()
            return None if is_suspect else part
        return part

    def _typed(self, body: bytes) -> Part:
        types = [pa.string()] * self.width
        for position in self.numbers:
            types[position] = self.number_type
        return Part.of_batch(self._parse(body, types), self.numbers, self.texts)

    def _untyped(self, body: bytes) -> Part:
        """For a span with an odd cell among the numbers."""
        batch = self._parse(body, [pa.string()] * self.width)
        by_column = TextRows(pa.concat_arrays(batch.columns), batch.num_rows)
        return self._from_text(TextRows(by_column.end_to_end(range(len(batch))), self.width))

    def _as_one_column(self, body: bytes) -> Part | None:
        separator = (self.text.dialect.separator or ",").encode()
        lines = list(filter(None, body.splitlines()))
        if any(line.count(separator) != self.width - 1 for line in lines):
            return None
        cells = b"\n".join([*lines, b""]).replace(separator, b"\n")
        column = self._parse(cells, [pa.string()]).column(0)
        is_whole = len(column) == len(lines) * self.width
        return self._from_text(TextRows(column, self.width)) if is_whole else None

    def _parse(self, body: bytes, types: list[pa.DataType]) -> pa.RecordBatch:
        names = [str(n) for n in range(len(types))]
        table = csv.read_csv(
            pa.BufferReader(body),
            csv.ReadOptions(use_threads=False, block_size=len(body) + 1, column_names=names),
            csv.ParseOptions(
                delimiter=self.text.dialect.separator,
                newlines_in_values=True,
                ignore_empty_lines=len(types) == self.width,
            ),
            csv.ConvertOptions(
                column_types=dict(zip(names, types, strict=True)),
                null_values=MISSING_WORDS,
                decimal_point=self.mark or ".",
            ),
        )
        if not table.num_rows:
            raise pa.ArrowInvalid("only blank lines")
        return table.combine_chunks().to_batches()[0]

    def _from_text(self, rows: TextRows) -> Part:
        """With the number columns read as Arrow's parser would read them."""
        cells = rows.end_to_end(self.numbers)
        is_missing = pc.is_in(cells, pa.array(MISSING_WORDS))
        if pc.any(is_missing).as_py():
            cells = pc.if_else(is_missing, None, cells)
        if self.mark == ",":
            cells = pc.replace_substring(pc.replace_substring(cells, ".", "?"), ",", ".")
        numbers = self._cast(cells, self.numbers).reshape(len(self.numbers), rows.height)
        return Part(numbers.T, rows.columns(self.texts))

    def _cast(self, cells: pa.Array, columns: list[int], is_trimmed: bool = False) -> Floats:
        """These columns, end to end. Any with an odd cell are found by halving."""
        with suppress(pa.ArrowInvalid):
            return np.asarray(cells.cast(self.number_type), np.float64)
        if not is_trimmed:
            return self._cast(pc.ascii_trim(cells, " "), columns, True)
        if len(columns) == 1:
            self.spoiled.update(columns)
            return np.empty(len(cells))
        half = len(columns) // 2
        cut = half * (len(cells) // len(columns))
        halves = (cells[:cut], columns[:half]), (cells[cut:], columns[half:])
        return np.concatenate([self._cast(*own, True) for own in halves])
