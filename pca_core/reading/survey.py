"""Weigh the first records of a file: which are titles, names, units and data?"""

from collections import Counter

import numpy as np

from pca_core.reading.number_header import is_header_of_numbers
from pca_core.reading.numbers import read_grid
from pca_core.reading.records import Record
from pca_core.table import Dialect


class Survey:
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
        is_full = self.filled[row] >= max(self.used, 3) and not self.comment[row]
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

    def _header_merit(self, row: int) -> tuple[bool, bool, bool, int, int]:
        """Best: in the same paragraph as the data, of its width, and with distinct names."""
        assert self.first_solid is not None
        paragraph = self.head[self.first_solid].line - self.head[row].line
        paragraph -= sum("".join(r.cells).count("\n") for r in self.head[row : self.first_solid])
        remark = self.comment[row] and self.head[row].cells[0] != "#"
        over_numbers = zip(self.head[row].cells, self.numeric, strict=False)
        variety = len({cell for cell, numeric in over_numbers if numeric and cell.strip()})
        variety += self.numeric[0] and self.cells.blank[row, 0]  # an index has no name
        return self._fits(row), not remark, paragraph == self.first_solid - row, variety, -row

    def _is_annotation(self, row: int, above: bool) -> bool:
        if above:
            return bool(self._fits(row) and self.words[row] > 1 and not self.comment[row])
        return bool(self.comment[row] or (self.words[row] and not self.numbers[row]))
