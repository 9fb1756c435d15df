"""A file's columns, gathered part by part: bare numbers as numbers, and the rest as text."""

from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.blocks import Floats, Indices, Mask, allocate
from pca_core.dialect import DecimalMark
from pca_core.table import spell


class Part(NamedTuple):
    """Some consecutive rows of a file, as they are added to a ColumnStore."""

    lines: Indices
    numbers: Floats  # rows × the store's number columns
    texts: dict[int, pa.Array]  # the other columns, and the number columns' odd cells among nulls


class RawColumns(NamedTuple):
    """A file's cells before each column has been judged to be numbers or text."""

    lines: Indices
    values: Floats  # rows × all columns; it holds the cells that `texts` does not
    texts: dict[int, pa.ChunkedArray]
    mark: DecimalMark | None = (
        None  # the decimal mark that the numbers in `values` were written with
    )

    def text_of(self, column: int) -> pa.ChunkedArray:
        """Return a whole column as text, including its cells that were read as numbers."""
        text = self.texts[column]
        if not text.null_count:
            return text
        numbers = pa.array(self.values[:, column], from_pandas=True).cast(pa.string())
        return pc.coalesce(text, numbers, "")

    def cells_of(self, row: int, at_most: int | None = None) -> list[str]:
        """Return a row's cells as text, from the first `at_most` columns."""
        cells = [spell(value) for value in self.values[row, :at_most].tolist()]
        for column, text in self.texts.items():
            if column < len(cells) and (cell := text[row].as_py()) is not None:
                cells[column] = cell
        return cells

    def without(self, dropped: Mask) -> RawColumns:
        """Return the other rows. They are moved up in place, so `self` cannot be used again."""
        if not dropped.any():
            return self
        first, kept = int(dropped.argmax()), ~dropped
        height = int(kept.sum())
        if first < height:
            for column in self.values.T:
                column[first:height] = column[first:][kept[first:]]
        texts = {column: text.filter(kept) for column, text in self.texts.items()}
        return RawColumns(self.lines[kept], self.values[:height], texts, self.mark)


class ColumnStore:
    """Gathers Parts into RawColumns. `numbers` lists the columns that arrive as numbers."""

    def __init__(self, most_rows: int, width: int, numbers: Collection[int] = ()) -> None:
        self._values, self._height = allocate(most_rows, width), 0
        self._lines = np.empty(most_rows, np.intp)
        self.numbers = sorted(numbers)
        self.texts = sorted(set(range(width)) - set(numbers))
        self._chunks: dict[int, list[pa.Array]] = {column: [] for column in self.texts}
        # Adjacent columns are copied together, as one slice.
        breaks = np.flatnonzero(np.diff(self.numbers, prepend=-2, append=-2) != 1).tolist()
        self._runs = list(pairwise(breaks)) if numbers else []

    def add(self, part: Part) -> None:
        lines, block, texts = part
        for column in texts.keys() - self._chunks.keys():
            self._chunks[column] = [pa.nulls(self._height, pa.string())]
        nulls = pa.nulls(len(lines), pa.string())
        for column, chunks in self._chunks.items():
            chunks.append(texts.get(column, nulls))
        if (infinite := np.isinf(block)).any():
            block = np.where(infinite, np.nan, block)
        rows = np.s_[self._height : self._height + len(lines)]
        for start, end in self._runs:
            columns = np.s_[self.numbers[start] : self.numbers[end - 1] + 1]
            self._values[rows, columns] = block[:, start:end]
        self._lines[rows] = lines
        self._height += len(lines)

    def finish(self, mark: DecimalMark | None = None) -> RawColumns:
        texts = {
            column: pa.chunked_array(self._chunks[column], pa.string())
            for column in sorted(self._chunks)
        }
        return RawColumns(self._lines[: self._height], self._values[: self._height], texts, mark)
