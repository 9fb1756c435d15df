"""Decide for each whole column whether it is numbers or text, and make the Table."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core import wording
from pca_core.arrays import Floats, Indices, Mask
from pca_core.errors import ReadError
from pca_core.reading.columns import RawColumns
from pca_core.reading.layout import Layout
from pca_core.reading.numbers import Cells, mark_for, matches, read_cells
from pca_core.reading.summaries import find_footer, find_summaries
from pca_core.table import DecimalMark, Dialect, OddCells, Table, distinct_names

BATCH_CELLS = 1_000_000
FEW_SPELLINGS = 5
SAMPLED_ROWS = 2000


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
    reader = _ColumnReader(columns, dialect.decimal)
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


class _ColumnReader:
    def __init__(self, columns: RawColumns, forced_mark: DecimalMark | None) -> None:
        (self.values, self.columns), self.forced_mark = columns, forced_mark
        height, width = self.values.shape
        self.filled: Mask = np.zeros(height, bool)  # rows with something in them
        self.empty: Mask = np.zeros(width, bool)
        self.votes: Indices = np.zeros(width, np.intp)
        self.text_columns: list[int] = []
        self.coded: set[int] = set()
        self.odd: dict[int, Indices] = {}
        self.ambiguous: dict[int, tuple[int, Floats]] = {}  # first such row; values with a comma

        for position in range(width):
            if position not in self.columns:
                self.filled |= ~np.isnan(self.values[:, position])
                if self.filled.all():
                    break
        unread = [position for position in self.columns if not self._take_if_words(position)]
        # Many short columns are read as one array, since each call compiles its patterns.
        step = max(1, BATCH_CELLS // max(height, 1))
        for batch in (unread[start : start + step] for start in range(0, len(unread), step)):
            chunks = [chunk for position in batch for chunk in self.columns[position].chunks]
            cells = read_cells(pa.chunked_array(chunks, pa.string()).combine_chunks())
            for order, position in enumerate(batch):
                self._read_text(position, cells.at(np.s_[order * height : (order + 1) * height]))
        self.text_columns.sort()

    def settle_ambiguous(
        self, mark: DecimalMark | None, names: list[str], dialect: Dialect
    ) -> DecimalMark:
        """Read cells like 1,234 as the rest of the file suggests; with no hint at all, ask."""
        for position, (row, with_comma) in self.ambiguous.items():
            cell = self.columns[position][row].as_py().strip()
            # Three decimals throughout are usual; 487 beside 8.404 looks like thousands.
            throughout = not (self.values[:, position] == with_comma).any()
            usual = dialect.separator == "," or (
                "." in cell and dialect.separator != ";" and throughout
            )
            if mark is None and not usual:
                low, high = sorted([self.values[row, position], with_comma[row]], key=abs)
                raise ReadError(
                    f"{wording.quoted(cell)} in {wording.quoted(distinct_names(names)[position])} "
                    f"could be {low:g} or {high:g}, and nothing else in the file tells which. "
                    "Choose the decimal mark."
                )
            if mark == ",":
                self.values[:, position] = with_comma
        return mark or "."

    def _take_if_words(self, position: int) -> bool:
        """A long column is text if a random sample is all but wholly words."""
        column = self.columns[position]
        if len(column) < 10 * SAMPLED_ROWS:
            return False
        rows = np.sort(np.random.default_rng(0).integers(len(column), size=SAMPLED_ROWS))
        sample = read_cells(column.take(rows).combine_chunks())
        if sample.word.sum() < 100 + 10 * sample.number.sum():
            return False
        self.text_columns.append(position)
        self.values[:, position] = np.nan
        if not self.filled.all():
            self.filled |= np.asarray(pc.not_equal(pc.utf8_trim_whitespace(column), ""))
        return True

    def _read_text(self, position: int, cells: Cells) -> None:
        cells = cells.in_usual_unit()
        self.empty[position] = cells.blank.all()
        votes = int(cells.votes_for_point())
        comma = self.forced_mark == "," or (self.forced_mark is None and votes < 0)
        values = cells.with_comma if comma else cells.with_point
        number = ~np.isnan(values)
        odd = np.flatnonzero(~number & ~cells.missing)

        if self._is_text(position, cells, int(number.sum()), odd):
            self.text_columns.append(position)
            self.values[:, position] = np.nan
            self.filled |= ~cells.blank
            return
        if self._is_code(position, cells, values):
            self.text_columns.append(position)
            self.coded.add(position)
        self.values[:, position] = values
        self.votes[position] = votes
        self.filled |= number | ~cells.missing
        if len(odd):
            self.odd[position] = odd
        if not votes and not self.forced_mark and (unclear := cells.ambiguous).any():
            self.ambiguous[position] = (
                int(unclear.argmax()),
                cells.with_comma,
            )

    def _is_code(self, position: int, cells: Cells, values: Floats) -> bool:
        """Such as 007 and 120, or the doses 5mg and 10mg: better kept as typed."""
        if cells.unit.any():
            is_percent = matches(self.columns[position], "%").any()
            return not is_percent and len(np.unique(values)) <= min(FEW_SPELLINGS, len(values) / 3)
        if not cells.code.any() or (values % 1 > 0).any():
            return False
        lengths = pc.utf8_length(pc.utf8_trim_whitespace(self.columns[position]))
        return len(lengths.filter(cells.number).unique()) == 1 or 2 * int(cells.code.sum()) > len(
            values
        )

    def _is_text(self, position: int, cells: Cells, numbers: int, odd: Indices) -> bool:
        words = odd[~cells.censored[odd]]
        if len(words) <= numbers / 10:
            return numbers == 0 and len(odd) > 0
        spellings = self.columns[position].take(words).unique()
        has_digits = matches(spellings, r"\d").sum()
        return bool(len(words) > numbers or (len(spellings) > FEW_SPELLINGS or has_digits > 2))


def _describe_odd(column: pa.ChunkedArray, odd: Indices, kept: Mask) -> OddCells:
    firsts = pd.Series(pd.array(column.take(odd), dtype="str"), odd).drop_duplicates()[
        :FEW_SPELLINGS
    ]
    rows = [int(kept[:row].sum()) for row in firsts.index]
    return OddCells(len(odd), tuple(zip(rows, map(wording.shorten, firsts), strict=True)))
