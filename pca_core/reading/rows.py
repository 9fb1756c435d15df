"""Gather records into columns one at a time, so that a faulty line can be named."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np
import pyarrow as pa

from pca_core import wording
from pca_core.errors import ReadError
from pca_core.reading.columns import TextRows
from pca_core.reading.layout import Layout
from pca_core.reading.numbers import read_grid
from pca_core.reading.records import Record
from pca_core.table import SEPARATOR_NAMES, Dialect

BATCH_CELLS = 2_000_000
LONGEST_FOOTER = 100


class Gatherer:
    """Gives parts of the table, all as text, and notes the lines that it left out or mended."""

    def __init__(self, layout: Layout, dialect: Dialect) -> None:
        self.layout, self.dialect, self.width = layout, dialect, layout.width
        self.numbers_end = int(np.flatnonzero(layout.numeric).max(initial=-1)) + 1
        self.comments: list[int] = []
        self.uneven: list[int] = []
        self.footer: list[Record] = []

    def parts(self, records: Iterable[Record]) -> Iterator[TextRows]:
        return self._in_parts(self._even_rows(records))

    def before_other_rows(self) -> Iterator[TextRows]:
        """Data follows that was read elsewhere, so what looked like a footer is none."""
        return self._in_parts(self._settle_uneven() if self.footer else iter([]))

    def at_the_end(self) -> Iterator[TextRows]:
        return (
            self.before_other_rows() if any(map(self._looks_like_data, self.footer)) else iter([])
        )

    def _in_parts(self, rows: Iterator[list[str]]) -> Iterator[TextRows]:
        width = self.width
        while flat := list(chain.from_iterable(islice(rows, max(1, BATCH_CELLS // width)))):
            yield TextRows(pa.array(flat), width)

    def _even_rows(self, records: Iterable[Record]) -> Iterator[list[str]]:
        for record in records:
            if (cells := self._evened(record)) is not None:
                if self.footer:  # data follows, so that was no footer
                    yield from self._settle_uneven()
                yield cells
            elif record.is_comment:
                self.comments.append(record.line)
            else:
                self.footer.append(record)
                if len(self.footer) > LONGEST_FOOTER:
                    yield from self._settle_uneven()

    def notes(self) -> list[str]:
        notes = []
        if self.comments:
            notes.append(f"Skipped comments on {_lines(self.comments)}.")
        if self.uneven:
            done = "Skipped" if self.dialect.uneven == "skip" else "Padded or cut"
            notes.append(f"{done} {_lines(self.uneven)}: not {self.width} fields long.")
        if self.footer:
            notes.append(
                f"Skipped the footer from line {self.footer[0].line:,}: {self.footer[0].text}."
            )
        return notes

    def _evened(self, record: Record) -> list[str] | None:
        """The record at the table's width, where there is only one way to get it there."""
        cells = record.cells
        if len(cells) == self.width:
            return cells
        if len(cells) > self.width:
            if self.dialect.separator == "\t" and len(record.filled) == self.width:
                return record.filled  # lined up with extra tabs
            return cells[: self.width] if record.extent <= self.width else None
        # Some programs leave off blank remarks at the end; but a lost number shifts the rest.
        if 0 < self.numbers_end <= len(cells) and _is_plain_number(cells[self.numbers_end - 1]):
            return cells + [""] * (self.width - len(cells))
        return None

    def _looks_like_data(self, record: Record) -> bool:
        cells = read_grid([record.cells], len(record.cells))
        numbers = int(cells.number.sum())
        return 2 * numbers >= len(record.filled) and not record.cells[0].rstrip().endswith(":")

    def _settle_uneven(self) -> Iterator[list[str]]:
        if self.dialect.uneven == "refuse":
            raise ReadError(self._complaint(self.footer[0]))
        self.uneven += [record.line for record in self.footer]
        if self.dialect.uneven == "pad":
            yield from ((record.cells + [""] * self.width)[: self.width] for record in self.footer)
        self.footer = []

    def _complaint(self, record: Record) -> str:
        others = "the header has" if self.layout.header_line else "the other lines have"
        separator = SEPARATOR_NAMES[self.dialect.separator or ","]
        hint = (
            f"Is there an unquoted {separator} in a cell?"
            if len(record.cells) > self.width
            else "Is a value missing, or the line cut short?"
        )
        return (
            f"Line {record.line:,} has {wording.count(len(record.cells), 'field')}, "
            f"but {others} {self.width:,}: {record.text}. {hint}"
        )


def _is_plain_number(cell: str) -> bool:
    return cell.strip().lstrip("-").replace(".", "").replace(",", "").isdigit()


def _lines(numbers: list[int]) -> str:
    listed = wording.listing([f"{number:,}" for number in numbers], at_most=10)
    return f"line{'s' * (len(numbers) > 1)} {listed}"
