"""A file's columns, gathered part by part: numbers into the table itself, and the rest as text."""

from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pca_core.arrays import Floats, allocate


class RawColumns(NamedTuple):
    values: Floats  # rows × all columns; not yet filled in for those in `texts`
    texts: dict[int, pa.ChunkedArray]

    def first(self, rows: int) -> "RawColumns":
        return RawColumns(self.values[:rows], {n: text[:rows] for n, text in self.texts.items()})


class ColumnStore:
    def __init__(self, most_rows: int, width: int, numbers: Collection[int] = ()) -> None:
        self._values, self._height = allocate(most_rows, width), 0
        self._numbers = sorted(numbers)
        self._texts: dict[int, list[pa.Array]] = {n: [] for n in range(width) if n not in numbers}
        # Adjacent columns are copied together, as one slice.
        breaks = np.flatnonzero(np.diff(self._numbers, prepend=-2, append=-2) != 1).tolist()
        self._runs = list(pairwise(breaks)) if numbers else []

    def add(self, part: pa.Table) -> None:
        for position, chunks in self._texts.items():
            chunks += part.column(position).chunks
        row = self._height
        for batch in part.select(self._numbers).to_batches() if self._numbers else []:
            block = batch.to_tensor(null_to_nan=True, row_major=False).to_numpy()
            if (infinite := np.isinf(block)).any():
                block = np.where(infinite, np.nan, block)
            for start, end in self._runs:
                left = self._numbers[start]
                self._values[row : row + len(block), left : left + end - start] = block[
                    :, start:end
                ]
            row += len(block)
        self._height += part.num_rows

    def finish(self) -> RawColumns:
        texts = {n: pa.chunked_array(chunks, pa.string()) for n, chunks in self._texts.items()}
        return RawColumns(self._values[: self._height], texts)
