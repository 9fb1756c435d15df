"""Count the words and numbers in a file's first records, to tell titles, names and data apart."""

from collections import Counter
from itertools import takewhile

import numpy as np

from pca_core.dialect import Dialect
from pca_core.reading.cells.numbers import read_grid
from pca_core.reading.header.number_header import is_header_of_numbers
from pca_core.reading.records import Record


class HeadCounts:
    """Counts of words and numbers in each record of a file's head. Rows are positions in it."""

    def __init__(self, head: list[Record]) -> None:
        self.head = head
        lengths = np.array([len(record.cells) for record in head])
        self.cells = cells = read_grid([record.cells for record in head], int(lengths.max()))
        self.comment = np.array([record.is_comment for record in head])
        if not cells.number[~self.comment].any():  # the rows' names only look like comments
            self.comment &= ~cells.number.any(1)
        number, word = cells.number & ~self.comment[:, None], cells.word

        # The table is as wide as the records that hold most of the numbers.
        votes: Counter[int] = Counter()
        for length, numbers in zip(lengths, number.sum(1), strict=True):
            votes[int(length)] += 1 + numbers * (100 if numbers > 1 else 2)
        self.width = votes.most_common(1)[0][0]
        body = (lengths == self.width) & number.any(1)
        self.numeric = number[body].sum(0) >= np.maximum(word[body].sum(0), 1)
        self.used_columns = int((~cells.blank[body]).any(0).sum()) or self.width

        self.filled = (~cells.blank).sum(1)
        self.numbers, self.words = number[:, self.numeric].sum(1), word[:, self.numeric].sum(1)
        # A pair such as "Year, 2020" above a wider table is a title, though it holds a number.
        is_data = (self.numbers > self.words) & (self.filled >= min(3, self.used_columns))
        candidates = [is_data & (lengths >= self.width), self.numbers > self.words]
        self.first_data_row = next(
            (int(found.argmax()) for found in candidates if found.any()), None
        )

    def find_header(self, dialect: Dialect) -> int | None:
        """Return the row that holds the columns' names, or None if there is none."""
        if self.first_data_row is None:
            return int(np.argmax(self.filled >= self.filled.max()))
        above = [row for row in range(self.first_data_row) if self._may_be_header(row, dialect)]
        best = max(above, key=self._header_merit, default=None)
        if best is not None and self._distinct_cells(best) > self.used_columns / 2:
            return best
        first_cells = [record.cells[0].strip() for record in self.head[self.first_data_row :]]
        if is_header_of_numbers(
            self.cells.at(np.s_[self.first_data_row :]), self.numeric, first_cells
        ):
            return self.first_data_row
        return best

    def rows_above(self, header: int | None) -> list[int]:
        """Return the rows of words just above the header that describe or group its columns."""
        if header is None or self.first_data_row is None:
            return []
        rows = []
        for row in reversed(range(header)):
            if self.head[row].line + 1 != self.head[row + 1].line:
                break
            if self.comment[row]:  # as in "!Sample_title", with a cell for every column
                if len(self.head[row].filled) == self.width > 2:
                    rows.append(row)
            elif self._fits_width(row) and self.words[row] > 1:
                rows.append(row)
            else:
                break
        return [row for row in reversed(rows) if self.head[row].cells[0][:2] != "# "]

    def rows_below(self, header: int | None) -> list[int]:
        """Return the comments, and rows of words such as units, between the header and the data."""
        if header is None or self.first_data_row is None:
            return []
        return list(takewhile(self._is_annotation, range(header + 1, len(self.head))))

    def start_without_header(self) -> int:
        """Return the row where the data starts in a file that has no header."""
        start = self.first_data_row or 0
        while start and self._is_sparse_data(start - 1):
            if self.head[start - 1].line + 1 != self.head[start].line:
                break
            start -= 1
        return start

    def names_in(self, header: int, start: int) -> list[str]:
        """Return the columns' names from the header row, given the row where the data starts."""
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
        """Say whether a row just above the first clear row of data is data too, despite gaps."""
        if self.comment[row]:
            return self.head[row].cells[0].strip() != "#" and self._is_data_despite_its_mark(row)
        is_full = self.filled[row] >= max(self.used_columns, 3)
        return bool(self.numbers[row] > self.words[row] or (is_full and not self.words[row]))

    def _has_row_names(self, start: int) -> bool:
        """Say whether the first column holds row names, above which R writes no header cell."""
        first_cells = [record.cells[0] for record in self.head[start:]]
        values = self.cells.with_point[start:, 0]
        return (
            not self.cells.blank[start:, self.width - 1].all()
            and len(set(first_cells)) == len(first_cells)
            and not (values % 1 > 0).any()
        )

    def _fits_width(self, row: int) -> bool:
        record = self.head[row]
        lone_hash = record.cells[0] == "#" and record.extent == self.width + 1
        return lone_hash or (record.extent <= self.width <= len(record.cells) + 1)

    def _may_be_header(self, row: int, dialect: Dialect) -> bool:
        # If spaces separate the cells, only their number tells a header from a title.
        must_fit = dialect.separator == " " or self.comment[row]
        return bool(
            self.words[row] >= max(self.numbers[row], 1)
            and self.filled[row] >= self.used_columns / 2
            and (self._fits_width(row) or (self.filled[row] > 2 and not must_fit))
        )

    def _distinct_cells(self, row: int) -> int:
        return len(set(self.head[row].filled))

    def _header_merit(self, row: int) -> tuple[bool, bool, bool, float, int]:
        """Return a sort key that is greatest for the likeliest header.

        In order of importance, a header has the data's width, is not a comment, has no blank line
        between it and the data, names each column differently, and comes early.
        """
        assert self.first_data_row is not None
        records = self.head[row : self.first_data_row]
        lines = self.head[self.first_data_row].line - self.head[row].line
        line_breaks_in_cells = sum("".join(record.cells).count("\n") for record in records)
        adjoins_data = lines - line_breaks_in_cells == len(records)
        remark = self.comment[row] and self.head[row].cells[0] != "#"
        over_numbers = zip(self.head[row].cells, self.numeric, strict=False)
        names = [cell for cell, numeric in over_numbers if numeric and cell.strip()]
        is_index = int(self.numeric[0] and self.cells.blank[row, 0])  # an index has no name
        variety = (len(set(names)) + is_index) / max(self.numeric.sum(), 1)
        # A header may repeat a name; a row of groups or units repeats most of its words.
        if variety > 0.6 and len(names) + is_index == self.numeric.sum():
            variety = 1
        return self._fits_width(row), not remark, adjoins_data, variety, -row

    def _is_annotation(self, row: int) -> bool:
        if self.comment[row]:
            return not self._is_data_despite_its_mark(row)
        return bool(self.words[row] and not self.numbers[row])

    def _is_data_despite_its_mark(self, row: int) -> bool:
        """Say whether a row that starts like a comment is data, named "#1" or "@ann" perhaps."""
        numbers = self.cells.number[row, self.numeric].sum()
        return bool(len(self.head[row].cells) == self.width and numbers > self.words[row])
