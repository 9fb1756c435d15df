"""Weigh the first records of a file: which are titles, names, units and data?"""

from collections import Counter
from itertools import takewhile

import numpy as np

from pca_core.dialect import Dialect
from pca_core.reading.cells.numbers import read_grid
from pca_core.reading.header.number_header import is_header_of_numbers
from pca_core.reading.records import Record


class HeadCounts:
    """Counts of words and numbers in each record of the head."""

    def __init__(self, head: list[Record]) -> None:
        self.head = head
        lengths = np.array([len(record.cells) for record in head])
        self.cells = cells = read_grid([record.cells for record in head], int(lengths.max()))
        self.comment = np.array([record.is_comment for record in head])
        if not cells.number[~self.comment].any():  # every row's name starts with such a mark
            self.comment &= ~cells.number.any(1)
        number, word = cells.number & ~self.comment[:, None], cells.word

        # The table is as wide as the records that hold most of the numbers.
        votes: Counter[int] = Counter()
        for length, numbers in zip(lengths, number.sum(1), strict=True):
            votes[int(length)] += 1 + numbers * (100 if numbers > 1 else 2)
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
        firsts = [record.cells[0].strip() for record in self.head[self.first_solid :]]
        if is_header_of_numbers(self.cells.at(np.s_[self.first_solid :]), self.numeric, firsts):
            return self.first_solid
        return best

    def rows_above(self, header: int | None) -> list[int]:
        """Rows of words, as wide as the table, that lead up to the header: its columns' groups."""
        if header is None or self.first_solid is None:
            return []
        rows = []
        for row in reversed(range(header)):
            if self.head[row].line + 1 != self.head[row + 1].line:
                break
            if self.comment[row]:  # as in "!Sample_title", with a cell for every column
                rows += [row] if len(self.head[row].filled) == self.width > 2 else []
            elif self._fits(row) and self.words[row] > 1:
                rows.append(row)
            else:
                break
        return [row for row in reversed(rows) if self.head[row].cells[0][:2] != "# "]

    def rows_below(self, header: int | None) -> list[int]:
        """Comments, and rows of words such as units, between the header and the data."""
        if header is None or self.first_solid is None:
            return []
        return list(takewhile(self._is_annotation, range(header + 1, len(self.head))))

    def start_without_header(self) -> int:
        start = self.first_solid or 0
        while start and self._is_sparse_data(start - 1):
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

    def _is_sparse_data(self, row: int) -> bool:
        if self.comment[row]:
            return self.head[row].cells[0].strip() != "#" and self._is_data_despite_its_mark(row)
        is_full = self.filled[row] >= max(self.used, 3)
        return bool(self.numbers[row] > self.words[row] or (is_full and not self.words[row]))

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

    def _header_merit(self, row: int) -> tuple[bool, bool, bool, float, int]:
        """Best: of the data's width, in its paragraph, and the first that names each column."""
        assert self.first_solid is not None
        paragraph = self.head[self.first_solid].line - self.head[row].line
        paragraph -= sum("".join(r.cells).count("\n") for r in self.head[row : self.first_solid])
        remark = self.comment[row] and self.head[row].cells[0] != "#"
        over_numbers = zip(self.head[row].cells, self.numeric, strict=False)
        names = [cell for cell, numeric in over_numbers if numeric and cell.strip()]
        is_index = int(self.numeric[0] and self.cells.blank[row, 0])  # an index has no name
        variety = (len(set(names)) + is_index) / max(self.numeric.sum(), 1)
        # A header may repeat a name; a row of groups or units repeats most of its words.
        if variety > 0.6 and len(names) + is_index == self.numeric.sum():
            variety = 1
        return self._fits(row), not remark, paragraph == self.first_solid - row, variety, -row

    def _is_annotation(self, row: int) -> bool:
        if self.comment[row]:
            return not self._is_data_despite_its_mark(row)
        return bool(self.words[row] and not self.numbers[row])

    def _is_data_despite_its_mark(self, row: int) -> bool:
        """A row called "#1" or "@ann" only looks like a comment."""
        numbers = self.cells.number[row, self.numeric].sum()
        return bool(len(self.head[row].cells) == self.width and numbers > self.words[row])
