"""A file's columns, gathered part by part: numbers into the table itself, and the rest as text."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pca_core.arrays import Floats, allocate


class TextRows(NamedTuple):
    """Some rows' cells, row after row. In one array, since Arrow spends a while on each it has."""

    cells: pa.Array
    width: int

    @property
    def height(self) -> int:
        return len(self.cells) // self.width

    def end_to_end(self, columns: Sequence[int]) -> pa.Array:
        starts = np.arange(self.height) * self.width
        return self.cells.take(np.add.outer(np.array(columns, np.intp), starts).ravel())

    def columns(self, columns: Sequence[int]) -> list[pa.Array]:
        cells, height = self.end_to_end(columns), self.height
        return [cells.slice(order * height, height) for order in range(len(columns))]


class Part(NamedTuple):
    """Some rows: their number columns, and each of their other columns."""

    numbers: Floats
    texts: list[pa.Array]

    @classmethod
    def of_batch(cls, batch: pa.RecordBatch, numbers: list[int], texts: list[int]) -> "Part":
        block = np.empty((batch.num_rows, 0))
        if numbers:
            block = batch.select(numbers).to_tensor(null_to_nan=True, row_major=False).to_numpy()
        return cls(block, [batch.column(position) for position in texts])


class RawColumns(NamedTuple):
    values: Floats  # rows × all columns; not yet filled in for those in `texts`
    texts: dict[int, pa.ChunkedArray]

    def first(self, rows: int) -> "RawColumns":
        return RawColumns(self.values[:rows], {n: text[:rows] for n, text in self.texts.items()})


class ColumnStore:
    def __init__(self, most_rows: int, width: int, numbers: Collection[int] = ()) -> None:
        self._values, self._height = allocate(most_rows, width), 0
        self.numbers = sorted(numbers)
        self.texts = sorted(set(range(width)) - set(numbers))
        self._chunks: list[list[pa.Array]] = [[] for _ in self.texts]
        # Adjacent columns are copied together, as one slice.
        breaks = np.flatnonzero(np.diff(self.numbers, prepend=-2, append=-2) != 1).tolist()
        self._runs = list(pairwise(breaks)) if numbers else []

    def add(self, part: Part) -> None:
        block, texts = part
        for chunks, text in zip(self._chunks, texts, strict=True):
            chunks.append(text)
        if (infinite := np.isinf(block)).any():
            block = np.where(infinite, np.nan, block)
        rows = self._values[self._height : self._height + len(block)]
        for start, end in self._runs:
            rows[:, self.numbers[start] : self.numbers[end - 1] + 1] = block[:, start:end]
        self._height += len(block)

    def finish(self) -> RawColumns:
        texts = (pa.chunked_array(chunks, pa.string()) for chunks in self._chunks)
        return RawColumns(self._values[: self._height], dict(zip(self.texts, texts, strict=True)))
