"""Make the Table from a file's columns, with a note for each decision."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core import messages
from pca_core.blocks import Indices
from pca_core.dialect import DecimalMark, Dialect
from pca_core.errors import ReadError
from pca_core.reading.cells.answers import score_answers
from pca_core.reading.cells.column_kinds import FEW_SPELLINGS, ColumnReader, Form
from pca_core.reading.cells.missing_codes import blank_codes
from pca_core.reading.cells.raw_columns import RawColumns
from pca_core.reading.header.layout import Layout
from pca_core.reading.rows.remarks import find_remarks
from pca_core.reading.rows.set_aside import KEPT_CELLS, RowsAside
from pca_core.reading.rows.summaries import find_summaries
from pca_core.roles.reasons import RowReason
from pca_core.table import Doubts, OddCells, Table, distinct_names

NO_ROWS = "There is a header, but no rows of data under it."


def assemble(raw: RawColumns, layout: Layout, dialect: Dialect) -> Table:
    """Make the Table from a text file or a sheet, without the remarks at its foot."""
    raw = layout.aside.take_from(raw, find_remarks(raw, layout.numeric))
    dialect = replace(dialect, header=layout.header_line)
    table = build_table(raw, layout.names, dialect, layout.aside, layout.decimal)
    width = len(table.names)
    annotations = [*layout.annotations, *layout.aside.annotations]
    return replace(
        table,
        annotations=tuple(tuple((row + [""] * width)[:width]) for row in annotations),
        notes=(*layout.notes, *table.notes),
    )


def build_table(
    raw: RawColumns,
    names: list[str],
    dialect: Dialect,
    aside: RowsAside | None = None,
    mark: DecimalMark | None = None,
) -> Table:
    """Make the Table from columns whose names are known. `mark` is the decimal mark seen so far."""
    aside = aside or RowsAside(dialect)
    reader = ColumnReader(raw, dialect)
    mark = reader.settle_decimal_mark(mark, names)
    reader.fill_in_as_chosen()
    raw = _without_padding(raw, reader, names)
    raw, doubts = _set_rows_aside(raw, reader, names, aside)

    names = names[: raw.values.shape[1]]
    distinct = distinct_names(names)
    summary_lines = [row.line for row in aside.rows if row.reason.role == "summary"]
    table = Table(
        names=distinct,
        values=raw.values,
        texts={
            column: pd.Series(pd.array(pc.utf8_trim_whitespace(raw.texts[column]), dtype="str"))
            for column in sorted(reader.texts)
        },
        coded=frozenset(reader.coded),
        unnamed=frozenset(column for column, name in enumerate(names) if not name.strip()),
        odd_cells={
            column: odd
            for column, lines in reader.odd.items()
            if (odd := _describe_odd(raw, column, lines)).total
        },
        converted=_conversions(reader),
        lines=raw.lines,
        set_aside=aside.rows,
        doubts=replace(
            doubts,
            dashes=_counts(reader.forms[Form.DASH]),
            undetected=_counts(reader.forms[Form.UNDETECTED]),
        ),
        dialect=replace(
            dialect,
            decimal=mark,
            codes=dialect.codes or (),
            set_aside=tuple(sorted({*dialect.set_aside, *summary_lines})),
        ),
        notes=(*aside.notes(), *_notes_on_forms(reader, distinct)),
    )
    return blank_codes(score_answers(table), dialect.codes)


def _without_padding(raw: RawColumns, reader: ColumnReader, names: list[str]) -> RawColumns:
    """Drop the empty rows, and the empty, unnamed columns that trailing separators make."""
    width = len(names)
    while width > 1 and not names[width - 1].strip() and reader.empty[width - 1]:
        width -= 1
    texts = {column: text for column, text in (raw.texts | reader.texts).items() if column < width}
    raw = RawColumns(raw.lines, raw.values[:, :width], texts).without(~reader.filled)
    if not len(raw.lines):
        raise ReadError(NO_ROWS)
    return raw


def _set_rows_aside(
    raw: RawColumns, reader: ColumnReader, names: list[str], aside: RowsAside
) -> tuple[RawColumns, Doubts]:
    """Move summaries, repeated headers and the rows that the user chose into `aside`.

    Return the remaining rows, and the doubts about some of those.
    """
    summaries, doubtful = find_summaries(raw.values, _row_names(raw, reader), names)
    header = [name.strip() for name in names[: raw.values.shape[1]]]
    headers = _rows_of_names(raw, reader)
    repeats = {row: RowReason.HEADER for row, words in headers.items() if words == header}
    # Taking rows out moves the others, so the doubted ones are noted by their lines first.
    doubted = [(int(raw.lines[row]), raw.cells_of(row, KEPT_CELLS)) for row in doubtful]
    other_headers = {
        int(raw.lines[row])
        for row in headers.keys() - repeats
        if row < len(raw.lines) - 2  # a second table has at least two rows
    }

    raw = aside.take_from(raw, aside.chosen_in(raw) | summaries | repeats)
    if not len(raw.lines):
        raise ReadError(NO_ROWS)
    lines_aside = {row.line for row in aside.rows}
    return raw, Doubts(
        second_header=min(other_headers - lines_aside, default=None),
        summaries=tuple(
            (line, next(filter(None, cells), ""))
            for line, cells in doubted
            if line not in lines_aside and not aside.is_restored(line)
        ),
    )


def _row_names(raw: RawColumns, reader: ColumnReader) -> pa.ChunkedArray | None:
    """Return each row's first words. "Total" may stand in any early column, even among ids."""
    columns = [column for column in sorted(raw.texts) if column in reader.texts or column == 0][:3]
    if not columns:
        return None
    first, *others = (raw.texts[column] for column in columns)
    for text in others:
        first = pc.if_else(pc.equal(first.fill_null(""), ""), text, first)
    return first.fill_null("")


def _rows_of_names(raw: RawColumns, reader: ColumnReader) -> dict[int, list[str]]:
    """Return the cells of each row that, like a header, has distinct words for most numbers."""
    numeric = raw.values.shape[1] - len(reader.texts)
    lines, counts = np.unique_counts(np.concatenate([raw.lines[:0], *reader.odd.values()]))
    rows = np.flatnonzero(np.isin(raw.lines, lines[counts > max(1, numeric / 2)]))
    cells = {row: [cell.strip() for cell in raw.cells_of(row)] for row in rows[:10_000].tolist()}
    return {row: words for row, words in cells.items() if len(set(words)) > 0.8 * len(words)}


def _describe_odd(raw: RawColumns, column: int, lines: Indices) -> OddCells:
    """Count a column's odd cells on those of the lines that remain, and give a few examples."""
    rows = np.searchsorted(raw.lines, lines).clip(max=len(raw.lines) - 1)
    rows = rows[raw.lines[rows] == lines]
    cells = pd.Series(pd.array(raw.texts[column].take(rows), dtype="str"), rows)
    firsts = cells.drop_duplicates().head(FEW_SPELLINGS)
    examples = zip(firsts.index.tolist(), map(messages.shorten, firsts), strict=True)
    return OddCells(len(rows), tuple(examples))


def _counts(rows: dict[int, Indices]) -> tuple[tuple[int, int], ...]:
    return tuple((column, len(found)) for column, found in rows.items())


def _treatments(dialect: Dialect) -> dict[Form, str]:
    """Return the forms of cell that are given a value, each with the words for its note."""
    treatments = {
        Form.BELOW: "below a limit (<x) as half the limit",
        Form.ABOVE: "above a limit (>x) as the limit",
        Form.ABBREVIATED: "with K, M, B or T as thousands, millions, billions or trillions",
    }
    if dialect.dashes == "zero":
        treatments[Form.DASH] = "with a dash as 0"
    if dialect.blanks == "zero":
        treatments[Form.BLANK] = "with nothing in it as 0"
    if dialect.undetected == "half":
        treatments[Form.UNDETECTED] = "marked as not detected as half the column's smallest value"
    return treatments


def _conversions(reader: ColumnReader) -> dict[int, str]:
    """Return what was converted in each column, such as "3 below a limit"."""
    described: dict[int, list[str]] = {}
    for form in _treatments(reader.dialect):
        for column, rows in reader.forms[form].items():
            described.setdefault(column, []).append(f"{len(rows):,} {form}")
    return {column: ", ".join(parts) for column, parts in described.items()}


def _notes_on_forms(reader: ColumnReader, names: tuple[str, ...]) -> list[str]:
    return [
        f"Read {messages.count(sum(map(len, found.values())), 'cell')} {treatment}, "
        f"in {messages.named([names[column] for column in found])}."
        for form, treatment in _treatments(reader.dialect).items()
        if (found := reader.forms[form])
    ]
