"""Find the header, and where the data starts, among the first records of a file."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pca_core import wording
from pca_core.arrays import Mask
from pca_core.errors import ReadError
from pca_core.reading.number_header import is_header_of_numbers
from pca_core.reading.numbers import Cells, mark_for, read_grid
from pca_core.table import DecimalMark, Dialect

HEAD_RECORDS, HEAD_CELLS, HEAD_FULL_ROWS = 500, 20_000, 8


class Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]

    @property
    def extent(self) -> int:
        """How many cells there are, without the blank ones at the end."""
        return next((n for n in range(len(self.cells), 0, -1) if self.cells[n - 1].strip()), 0)

    @property
    def is_comment(self) -> bool:
        first = self.cells[0]
        return first.startswith(("#", "//")) and not first.startswith(
            ("#N", "#DIV", "#REF", "#VAL")
        )

    @property
    def text(self) -> str:
        return wording.quoted(" ".join(self.filled[:20]))


@dataclass(frozen=True)
class Layout:
    names: list[str]  # as typed, one for each field of a data record; "" where there is none
    header_line: int
    annotations: list[list[str]]
    data: list[Record]  # the first data records
    sample: Cells  # the same, read as numbers
    numeric: Mask  # the columns that mostly hold numbers there
    notes: list[str]

    @property
    def width(self) -> int:
        return len(self.names)

    @property
    def decimal(self) -> DecimalMark | None:
        return mark_for(self.sample.votes_for_point()[self.numeric])


def take_head(records: Iterable[Record]) -> list[Record]:
    head: list[Record] = []
    cells = widest = 0
    for record in records:
        head.append(record)
        cells, widest = cells + len(record.cells), max(widest, len(record.cells))
        if len(head) == HEAD_RECORDS or cells >= max(HEAD_CELLS, HEAD_FULL_ROWS * widest):
            break
    return head


def find_layout(head: list[Record], dialect: Dialect) -> Layout:
    if dialect.header:
        head = [record for record in head if record.line >= dialect.header]
        if not head or head[0].line != dialect.header:
            raise ReadError(f"Line {dialect.header} holds no names. Choose another header line.")
    if not head:
        raise ReadError("There are no rows, only blank cells.")
    survey = _Survey(head)
    header = (
        survey.find_header(dialect) if dialect.header is None else 0 if dialect.header else None
    )
    beside = survey.rows_beside(header)
    start = survey.start_without_header() if header is None else max([header, *beside]) + 1
    if start == len(head):
        raise ReadError("There is a header, but no rows of data under it.")

    notes = []
    if skipped := head[: start if header is None else min([header, *beside])]:
        lines = wording.count(len(skipped), "line")
        notes.append(f"Skipped {lines} above the table, starting with {skipped[0].text}.")
    if header is None:
        notes.append("There is no header, so the columns are numbered.")
    elif header == survey.first_solid and not dialect.header:
        notes.append(f"Took the numbers on line {head[header].line} as the columns' names.")
    notes += [f"Line {head[row].line} is not data: {head[row].text}." for row in beside]

    names = [""] * survey.width if header is None else survey.names_in(header, start)
    width = len(names)
    return Layout(
        names=names,
        header_line=0 if header is None else head[header].line,
        annotations=[(head[row].cells + [""] * width)[:width] for row in beside],
        data=head[start:],
        sample=survey.cells.at(np.s_[start:, :width]),
        numeric=survey.numeric[:width],
        notes=notes,
    )


class _Survey:
    """Counts of words and numbers in each record of the head."""

    def __init__(self, head: list[Record]) -> None:
        self.head = head
        lengths = np.array([len(record.cells) for record in head])
        self.cells = cells = read_grid([record.cells for record in head], int(lengths.max()))
        self.comment = np.array([record.is_comment for record in head])
        number, word = cells.number & ~self.comment[:, None], cells.word

        # The table is as wide as the records that hold most of the numbers.
        votes: Counter[int] = Counter()
        for length, numbers in zip(lengths, number.sum(1), strict=True):
            votes[int(length)] += 1 + 100 * numbers
        self.width = votes.most_common(1)[0][0]
        body = (lengths == self.width) & number.any(1)
        self.numeric = number[body].sum(0) >= np.maximum(word[body].sum(0), 1)
        self.used = int((~cells.blank[body]).any(0).sum()) or self.width

        self.filled = (~cells.blank).sum(1)
        self.numbers, self.words = number[:, self.numeric].sum(1), word[:, self.numeric].sum(1)
        # A pair such as "Year, 2020" above a wider table is a title, though it holds a number.
        solid = (self.numbers > self.words) & (self.filled >= min(3, self.used))
        candidates = [solid & (lengths >= self.width), self.numbers > self.words]
        self.first_solid = next((int(found.argmax()) for found in candidates if found.any()), None)

    def find_header(self, dialect: Dialect) -> int | None:
        if self.first_solid is None:
            return int(np.argmax(self.filled >= self.filled.max()))
        above = [row for row in range(self.first_solid) if self._may_be_header(row, dialect)]
        best = max(above, key=self._header_merit, default=None)
        if best is not None and self._variety(best) > self.used / 2:
            return best
        if is_header_of_numbers(self.cells.at(np.s_[self.first_solid :]), self.numeric):
            return self.first_solid
        return best

    def rows_beside(self, header: int | None) -> list[int]:
        """Rows of words that touch the header: units, or the groups of a table's columns."""
        if header is None or self.first_solid is None:
            return []
        rows = []
        for step in (-1, 1):
            row = header + step
            while 0 <= row < len(self.head) and self._is_annotation(row, above=step < 0):
                if step < 0 and self.head[row].line + 1 != self.head[row + 1].line:
                    break
                rows.append(row)
                row += step
        return sorted(rows)

    def start_without_header(self) -> int:
        start = self.first_solid or 0
        while start and self.numbers[start - 1] > self.words[start - 1]:
            if self.head[start - 1].line + 1 != self.head[start].line:
                break
            start -= 1
        return start

    def names_in(self, header: int, start: int) -> list[str]:
        record = self.head[header]
        names = record.cells[: record.extent]
        if record.is_comment and record.cells[0] != "#":
            names[0] = names[0].lstrip("#/")
        elif record.is_comment and len(names) == self.width + 1:
            del names[0]
        if len(record.cells) == self.width - 1 and self._has_row_names(start):
            return ["", *record.cells]
        if len(names) == len(record.cells) and not self.cells.blank[start:, len(names) :].all():
            return names  # too short for the data, which the reading of the rows will report
        return names + [""] * (self.width - len(names))

    def _has_row_names(self, start: int) -> bool:
        """R writes no name above its row names."""
        firsts = [record.cells[0] for record in self.head[start:]]
        values = self.cells.with_point[start:, 0]
        return (
            not self.cells.blank[start:, self.width - 1].all()
            and len(set(firsts)) == len(firsts)
            and not (values % 1 > 0).any()
        )

    def _fits(self, row: int) -> bool:
        record = self.head[row]
        lone_hash = record.cells[0] == "#" and record.extent == self.width + 1
        return lone_hash or (record.extent <= self.width <= len(record.cells) + 1)

    def _may_be_header(self, row: int, dialect: Dialect) -> bool:
        # Every sentence has spaces, so there only the count tells a header from a title.
        must_fit = dialect.separator == " " or self.comment[row]
        return bool(
            self.words[row] >= max(self.numbers[row], 1)
            and self.filled[row] >= self.used / 2
            and (self._fits(row) or (self.filled[row] > 2 and not must_fit))
        )

    def _variety(self, row: int) -> int:
        return len(set(self.head[row].filled))

    def _header_merit(self, row: int) -> tuple[bool, bool, bool, int, int]:
        """Best: in the same paragraph as the data, of its width, and with distinct names."""
        assert self.first_solid is not None
        paragraph = self.head[self.first_solid].line - self.head[row].line
        paragraph -= sum("".join(r.cells).count("\n") for r in self.head[row : self.first_solid])
        remark = self.comment[row] and self.head[row].cells[0] != "#"
        variety = min(self._variety(row) + 1, self.width)  # the corner may be blank
        return self._fits(row), not remark, paragraph == self.first_solid - row, variety, -row

    def _is_annotation(self, row: int, above: bool) -> bool:
        if above:
            return bool(self._fits(row) and self.words[row] > 1 and not self.comment[row])
        return bool(self.words[row] >= max(self.numbers[row], 1) or self.comment[row]) and (
            row < (self.first_solid or 0) or self.numbers[row] == 0
        )
