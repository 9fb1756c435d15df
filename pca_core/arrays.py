"""Names for the arrays that travel through the package."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

BLOCK_CELLS = 65_536  # half a megabyte, so that a block stays in the processor's cache


# A cell may hold 1e308. Arithmetic on it may overflow without fuss, since `fit` refuses it by name.
quietly = np.errstate(all="ignore")


def row_blocks(rows: int, columns: int, at_least: int = 1) -> Iterator[slice]:
    """Cut the rows of a table into blocks, so that no step needs a copy of the whole."""
    height = max(at_least, BLOCK_CELLS // max(columns, 1))
    return (slice(start, start + height) for start in range(0, rows, height))


def evenly_spaced(count: int, about: int) -> slice:
    """A sample of `count` items that spans them all."""
    return slice(None, None, max(1, count // about))
