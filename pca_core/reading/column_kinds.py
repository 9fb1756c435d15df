"""Decide for each whole column whether it is numbers or text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core import wording
from pca_core.arrays import Floats, Indices, Mask
from pca_core.errors import ReadError
from pca_core.reading.columns import RawColumns
from pca_core.reading.numbers import Cells, matches, read_cells
from pca_core.table import DecimalMark, Dialect, distinct_names

BATCH_CELLS = 1_000_000
FEW_SPELLINGS = 5
SAMPLED_ROWS = 2000


class ColumnReader:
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
            self.ambiguous[position] = int(unclear.argmax()), cells.with_comma

    def _is_code(self, position: int, cells: Cells, values: Floats) -> bool:
        """Such as 007 and 120, or the doses 5mg and 10mg: better kept as typed."""
        if cells.unit.any():
            is_percent = matches(self.columns[position], "%").any()
            return not is_percent and len(np.unique(values)) <= min(FEW_SPELLINGS, len(values) / 3)
        if not cells.code.any() or (values % 1 > 0).any():
            return False
        lengths = pc.utf8_length(pc.utf8_trim_whitespace(self.columns[position]))
        is_one_length = len(lengths.filter(cells.number).unique()) == 1
        return is_one_length or 2 * int(cells.code.sum()) > len(values)

    def _is_text(self, position: int, cells: Cells, numbers: int, odd: Indices) -> bool:
        words = odd[~cells.censored[odd]]
        if len(words) <= numbers / 10:
            return numbers == 0 and len(odd) > 0
        spellings = self.columns[position].take(words).unique()
        has_digits = matches(spellings, r"\d").sum()
        return bool(len(words) > numbers or (len(spellings) > FEW_SPELLINGS or has_digits > 2))
