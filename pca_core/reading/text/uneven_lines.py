"""Deal with lines that have more or fewer cells than the table: pad, skip or refuse them."""

from collections.abc import Iterable, Iterator

from pca_core import messages
from pca_core.dialect import SEPARATOR_NAMES, Dialect
from pca_core.errors import ReadError
from pca_core.reading.cells.numbers import read_grid
from pca_core.reading.header.layout import Layout
from pca_core.reading.records import LONGEST_FOOTER, Record
from pca_core.roles.reasons import RowReason


class UnevenLines:
    """Brings records to the table's width, and sets aside or refuses those that do not fit."""

    def __init__(self, layout: Layout, dialect: Dialect) -> None:
        self.layout, self.dialect, self.width = layout, dialect, layout.width
        self.numbers_end = int(layout.numeric.nonzero()[0].max(initial=-1)) + 1
        self.padded: list[int] = []
        self.waiting: list[Record] = []  # uneven lines, which are a footer if no data follows

    def even_records(self, records: Iterable[Record]) -> Iterator[Record]:
        """Yield records at the table's width, holding back uneven ones that may be a footer."""
        for record in records:
            if (cells := self._evened(record)) is not None:
                yield from self.release_waiting()
                yield Record(record.line, cells)
            elif record.is_comment and not _looks_like_data(record):
                if not self.layout.aside.add(record, RowReason.REMARK):
                    yield from self.release_waiting()
                    yield self._padded(record)
            else:
                self.waiting.append(record)
                if len(self.waiting) > LONGEST_FOOTER:
                    yield from self.release_waiting()

    def release_waiting(self) -> Iterator[Record]:
        """Refuse, skip or pad the waiting lines, as the dialect says: they are not a footer."""
        waiting, self.waiting = self.waiting, []
        for record in waiting:
            if self.dialect.uneven == "refuse" and not self.layout.aside.is_restored(record.line):
                raise ReadError(self._complaint(record), "--uneven skip or --uneven pad")
            if self.dialect.uneven != "skip" or not self.layout.aside.add(record, RowReason.UNEVEN):
                yield self._padded(record)

    def finish(self) -> Iterator[Record]:
        """Set the waiting lines aside as the file's footer, unless any of them looks like data."""
        if any(map(_looks_like_data, self.waiting)):
            yield from self.release_waiting()
        for record in self.waiting:
            if not self.layout.aside.add(record, RowReason.REMARK):
                yield self._padded(record)

    def notes(self) -> list[str]:
        lines = messages.numbered("line", self.padded)
        return [f"Padded or cut {lines}: not {self.width} fields long."] if self.padded else []

    def _evened(self, record: Record) -> list[str] | None:
        """Return the record's cells at the table's width, or None if that would take a guess."""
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

    def _padded(self, record: Record) -> Record:
        self.padded.append(record.line)
        return Record(record.line, (record.cells + [""] * self.width)[: self.width])

    def _complaint(self, record: Record) -> str:
        others = "the header has" if self.layout.header_line else "the other lines have"
        separator = self.dialect.separator or ","
        if any(cell.startswith('"') for cell in record.cells):
            hint = 'It opens a quote (") that is never closed.'
        elif len(record.cells) > self.width:
            hint = f"Is there an unquoted {SEPARATOR_NAMES.get(separator, separator)} in a cell?"
        else:
            hint = "Is a value missing, or the line cut short?"
        return (
            f"Line {record.line:,} has {messages.count(len(record.cells), 'field')}, "
            f"but {others} {self.width:,}: {record.text}. {hint}"
        )


def _looks_like_data(record: Record) -> bool:
    """Say whether a record is mostly numbers, and not a remark such as "Count: 12"."""
    if record.cells[0].rstrip().endswith(":") or record.cells[0].strip() == "#":
        return False
    if not any(map(_is_plain_number, record.cells)) and record.is_comment:
        return False
    numbers = int(read_grid([record.cells], len(record.cells)).number.sum())
    return 2 * numbers >= len(record.filled) + 2 * record.is_comment


def _is_plain_number(cell: str) -> bool:
    return cell.strip().lstrip("-").replace(".", "").replace(",", "").isdigit()
