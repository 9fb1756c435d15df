"""Split regular lines into cells of text with Arrow's parser."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv

WIDE = 300  # with this many columns, Arrow spends longer on setting them up than on their cells


class IrregularError(Exception):
    """The lines differ in width, or Arrow cannot split them."""


class Grid(NamedTuple):
    """A block of cells as text, from which whole columns can be taken."""

    height: int
    end_to_end: Callable[[Sequence[int]], pa.Array]  # the cells of some columns, as one array

    @classmethod
    def of_rows(cls, cells: pa.Array, width: int) -> Grid:
        """Make a grid from a flat array that holds one row after another."""
        starts = np.arange(0, len(cells), width)

        def end_to_end(columns: Sequence[int]) -> pa.Array:
            return cells.take(np.add.outer(np.array(columns, np.intp), starts).ravel())

        return cls(len(starts), end_to_end)


def split_regular_lines(body: bytes, separator: str, width: int) -> Grid:
    """Split lines of `width` cells each into a Grid; raise IrregularError for any others."""
    if not separator.isascii() or not body.strip(b"\r\n"):
        raise IrregularError
    if width < WIDE or b'"' in body:
        columns, nothing = _parse(body, separator, width), [pa.array([], pa.string())]
        return Grid(
            len(columns[0]), lambda some: pa.concat_arrays([columns[n] for n in some] or nothing)
        )
    # With each cell on a line of its own, a wide table is one long column.
    lines = list(filter(None, body.splitlines()))
    if any(line.count(separator.encode()) != width - 1 for line in lines):
        raise IrregularError
    one_a_line = b"\n".join([*lines, b""]).replace(separator.encode(), b"\n")
    return Grid.of_rows(_parse(one_a_line, separator, 1, keep_empty_lines=True)[0], width)


def _parse(
    body: bytes, separator: str, width: int, keep_empty_lines: bool = False
) -> list[pa.Array]:
    names = list(map(str, range(width)))
    try:
        table = csv.read_csv(
            pa.BufferReader(body),
            csv.ReadOptions(use_threads=False, block_size=len(body) + 1, column_names=names),
            csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=not keep_empty_lines,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        raise IrregularError from None
    if not table.num_rows:
        raise IrregularError
    return list(table.combine_chunks().to_batches()[0].columns)
