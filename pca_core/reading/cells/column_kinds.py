"""Decide for each whole column whether it is numbers or text."""

from collections import defaultdict
from enum import StrEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core import messages
from pca_core.blocks import Floats, Indices, Mask
from pca_core.dialect import DecimalMark, Dialect
from pca_core.errors import ReadError
from pca_core.reading.cells.answers import MOST_ANSWERS, numbers_in
from pca_core.reading.cells.numbers import Cells, mark_for, matches, read_cells
from pca_core.reading.cells.raw_columns import RawColumns
from pca_core.table import distinct_names

BATCH_CELLS = 1_000_000
FEW_SPELLINGS = 5  # so many different words may be slips or notes in a column of numbers
SAMPLED_ROWS = 2000


class Form(StrEnum):
    """The kinds of cell in a column of numbers that are not ordinary numbers."""

    BELOW = "below a limit"
    ABOVE = "above a limit"
    UNDETECTED = "not detected"
    DASH = "a dash"
    ABBREVIATED = "abbreviated"
    BLANK = "blank"


class ColumnReader:
    """Reads the cells that are still text into `raw.values`, and records what it found."""

    def __init__(self, raw: RawColumns, dialect: Dialect) -> None:
        self.raw, self.dialect = raw, dialect
        height, width = raw.values.shape
        self.filled: Mask = np.zeros(height, bool)  # rows with something in them
        self.empty: Mask = np.zeros(width, bool)
        self.votes: Indices = np.zeros(width, np.intp)  # above 0 for a point, below for a comma
        self.texts: dict[int, pa.ChunkedArray] = {}  # the columns that stay text
        self.coded: set[int] = set()  # those of them that have values too, such as 007
        self.odd: dict[int, Indices] = {}  # the lines of each column's odd cells
        self.forms: dict[Form, dict[int, Indices]] = defaultdict(dict)  # rows, by column
        self.ambiguous: dict[int, tuple[Indices, Floats]] = {}  # rows, and values with a comma

        for column in range(width):
            if column not in raw.texts:
                self.filled |= ~np.isnan(raw.values[:, column])
                if self.filled.all():
                    break
        unread = [column for column in raw.texts if not self._take_if_words(column)]
        self._read_in_batches(unread)

    def _read_in_batches(self, unread: list[int]) -> None:
        """Read many short columns as one array, since each `read_cells` compiles its patterns."""
        raw, height = self.raw, len(self.raw.values)
        step = max(1, BATCH_CELLS // max(height, 1))
        for batch in (unread[start : start + step] for start in range(0, len(unread), step)):
            chunks = [chunk for column in batch for chunk in raw.texts[column].chunks]
            typed = pa.chunked_array(chunks, pa.string()).combine_chunks()
            is_text = np.asarray(typed.is_valid(), bool).reshape(len(batch), height)
            cells, end = read_cells(typed.drop_null()), 0
            for column, rows in zip(batch, map(np.flatnonzero, is_text), strict=True):
                start, end = end, end + len(rows)
                self._read_column(column, rows, cells.at(np.s_[start:end]))

    def settle_decimal_mark(self, seen: DecimalMark | None, names: list[str]) -> DecimalMark:
        """Return the file's decimal mark, and read cells such as 1,234 by it.

        Raise ReadError if there are such cells and nothing tells what they mean.
        """
        mark = self.dialect.decimal or seen or mark_for(self.votes)
        separator = self.dialect.separator
        for column, (rows, with_comma) in self.ambiguous.items():
            values = self.raw.values[:, column]
            cell = self.raw.texts[column][int(rows[0])].as_py().strip()
            # Three decimals throughout are usual; 487 beside 8.404 looks like thousands.
            throughout = len(rows) == np.count_nonzero(~np.isnan(values))
            point_is_likely = separator == "," or ("." in cell and separator != ";" and throughout)
            if mark is None and not point_is_likely:
                low, high = sorted([values[rows[0]], with_comma[0]], key=abs)
                raise ReadError(
                    f"{messages.quoted(cell)} in {messages.quoted(distinct_names(names)[column])} "
                    f"could be {low:g} or {high:g}, and nothing else in the file tells which. "
                    f"Choose the decimal mark: a point gives {values[rows[0]]:g}.",
                    "--decimal point or --decimal comma",
                )
            if mark == ",":
                values[rows] = with_comma
        return mark or "."

    def fill_in_as_chosen(self) -> None:
        """Give dashes, blanks and undetected cells the values that the user said they stand for."""
        values = self.raw.values
        if self.dialect.dashes == "zero":
            for column, rows in self.forms[Form.DASH].items():
                values[rows, column] = 0
        if self.dialect.blanks == "zero":
            for column in set(range(values.shape[1])) - self.texts.keys():
                is_blank = np.isnan(values[:, column]) & self.filled
                is_blank &= ~np.isin(self.raw.lines, self.odd.get(column, []))
                if 0 < is_blank.sum() < self.filled.sum():
                    values[is_blank, column] = 0
                    self.forms[Form.BLANK][column] = np.flatnonzero(is_blank)
        if self.dialect.undetected == "half":
            for column, rows in self.forms[Form.UNDETECTED].items():
                detected = np.delete(values[:, column], self.forms[Form.BELOW].get(column, []))
                if (detected > 0).any():
                    values[rows, column] = detected[detected > 0].min() / 2

    def _take_if_words(self, column: int) -> bool:
        """Take a long column as text if a sample is nearly all words; return whether it was."""
        text = self.raw.texts[column]
        if len(text) < 10 * SAMPLED_ROWS or text.null_count:
            return False
        rows = np.sort(np.random.default_rng(0).integers(len(text), size=SAMPLED_ROWS))
        sample = read_cells(text.take(rows).combine_chunks())
        is_nearly_all_words = sample.word.sum() >= 100 + 10 * sample.number.sum()
        if not is_nearly_all_words:
            return False
        self._take_as_text(column)
        return True

    def _take_as_text(self, column: int) -> None:
        self.texts[column] = text = self.raw.text_of(column)
        self.raw.values[:, column] = np.nan
        if not self.filled.all():
            self.filled |= np.asarray(pc.not_equal(pc.utf8_trim_whitespace(text), ""))

    def _read_column(self, column: int, rows: Indices, cells: Cells) -> None:
        """Read one column as numbers, or take it as text if it holds too many words.

        `cells` are those that are still text, and `rows` says where they stand.
        """
        values = self.raw.values[:, column]
        values[rows] = np.nan
        bare = values[~np.isnan(values)]
        cells = cells.in_usual_unit(int(np.count_nonzero(bare)))
        self.empty[column] = cells.blank.all() and not len(bare)
        votes, forced_mark = int(cells.votes_for_point()), self.dialect.decimal
        if self.raw.mark:
            votes += int(np.count_nonzero(bare % 1)) * (1 if self.raw.mark == "." else -1)
        has_comma = forced_mark == "," or (forced_mark is None and votes < 0)
        read = cells.with_comma if has_comma else cells.with_point
        is_number = ~np.isnan(read)
        is_odd = ~is_number & ~cells.missing

        numbers = len(bare) + int((is_number & ~cells.censored).sum())
        is_unusable = not numbers and (is_odd | is_number).any()
        if is_unusable or self._are_words(column, rows[is_odd & ~cells.censored], numbers):
            self._take_as_text(column)
            return
        values[rows] = read
        self.votes[column] = votes
        self.filled |= ~np.isnan(values)
        self.filled[rows[is_odd]] = True
        if not len(bare) and self._is_code(column, cells, read):
            self.texts[column] = self.raw.text_of(column)
            self.coded.add(column)
        else:
            self._record_forms(column, rows, cells)
        if self.dialect.undetected == "half":
            is_odd &= ~cells.undetected
        if is_odd.any():
            self.odd[column] = self.raw.lines[rows[is_odd]]
        if not votes and not forced_mark and (unclear := cells.ambiguous).any():
            self.ambiguous[column] = rows[unclear], cells.with_comma[unclear]

    def _record_forms(self, column: int, rows: Indices, cells: Cells) -> None:
        masks = {
            Form.BELOW: cells.below,
            Form.ABOVE: cells.above,
            Form.UNDETECTED: cells.undetected,
            Form.DASH: cells.dash,
            Form.ABBREVIATED: cells.abbreviated,
        }
        for form, found in masks.items():
            if found.any():
                self.forms[form][column] = rows[found]

    def _is_code(self, column: int, cells: Cells, values: Floats) -> bool:
        """Whether a column is better kept as typed, as 007 and 120 are, or 5mg and 10mg."""
        text = self.raw.texts[column].drop_null()
        if cells.unit.any() or cells.abbreviated.any():
            is_percent = matches(text, "%").any()
            return not is_percent and len(np.unique(values)) <= min(FEW_SPELLINGS, len(values) / 3)
        if not cells.code.any() or (values % 1 > 0).any():
            return False
        lengths = pc.utf8_length(pc.utf8_trim_whitespace(text))
        is_one_length = len(lengths.filter(cells.number).unique()) == 1
        return is_one_length or 2 * int(cells.code.sum()) > len(values)

    def _are_words(self, column: int, words: Indices, numbers: int) -> bool:
        """Whether the words in those rows are more than a few slips among the numbers."""
        if not len(words):
            return False
        spellings = self.raw.texts[column].take(words).unique()
        if self._are_numbered_answers(column, spellings):
            return True
        if len(words) <= numbers / 10:
            return False
        with_digits = matches(spellings, r"\d").sum()  # such as the ranges 18-25 and 26-35
        return bool(len(words) > numbers or len(spellings) > FEW_SPELLINGS or with_digits > 2)

    def _are_numbered_answers(self, column: int, words: pa.Array) -> bool:
        """Whether the words are steps of a scale, as "1 - Never" is among 2, 3 and 4."""
        if len(words) > MOST_ANSWERS or not matches(words, r"\d").any():
            return False
        answers = pc.utf8_trim_whitespace(self.raw.text_of(column)).unique()
        return len(answers) <= 2 * MOST_ANSWERS and bool(numbers_in(answers.to_pylist()))
