"""The arrays that travel through the package, and the means to work on them a block at a time."""

import math
import mmap
import os
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Codes = NDArray[np.unsignedinteger[Any]]  # as narrow as they can be

BLOCK_CELLS = 65_536  # half a megabyte, so that a block stays in the processor's cache
MOST_COPIED_CELLS = 4_000_000
MOST_CELLS_IN_MEMORY = 32_000_000


# A cell may hold 1e308. Arithmetic on it may overflow without fuss, since `fit` refuses it by name.
quietly = np.errstate(all="ignore")


def row_blocks(rows: int, columns: int, at_least: int = 1) -> Iterator[slice]:
    """Cut the rows of a table into blocks, so that no step needs a copy of the whole."""
    height = max(at_least, BLOCK_CELLS // max(columns, 1))
    return (slice(start, start + height) for start in range(0, rows, height))


def evenly_spaced(count: int, about: int) -> slice:
    """A sample of `count` items that spans them all."""
    return slice(None, None, max(1, count // about))


def tally(codes: Codes, levels: int, amounts: Floats | None = None) -> NDArray[Any]:
    """np.bincount, which alone would first widen all codes to eight bytes."""
    parts = (
        np.bincount(codes[rows], None if amounts is None else amounts[rows], levels)
        for rows in row_blocks(len(codes), 1, at_least=levels)
    )
    return np.asarray(sum(parts))


def allocate(rows: int, columns: int) -> Floats:
    """An empty table, column by column. A large one lies in a temporary file."""
    shape = rows, columns
    if rows * max(columns, 16) <= MOST_CELLS_IN_MEMORY:  # a tall table needs many narrow ones
        return np.empty(shape, order="F")
    with tempfile.TemporaryFile() as file:
        if hasattr(os, "posix_fallocate"):  # or a full disk would show as a crash on writing
            os.posix_fallocate(file.fileno(), 0, 8 * math.prod(shape))
        return np.asarray(np.memmap(file, np.float64, "w+", shape=shape, order="F"))


def is_mapped(array: object) -> bool:
    return isinstance(array, mmap.mmap) or (isinstance(array, np.ndarray) and is_mapped(array.base))


class Submatrix:
    """Some rows and columns of a large table. Only the part that is asked for gets copied."""

    def __init__(self, whole: Floats, rows: Indices | None, columns: Indices) -> None:
        self.whole, self.rows, self.columns = whole, rows, columns
        self.shape = len(whole if rows is None else rows), len(columns)
        self.dtype, self.size = whole.dtype, math.prod(self.shape)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, where: Any) -> Floats:
        """As numpy would, except that two lists give all their combinations."""
        rows, columns = where if isinstance(where, tuple) else (where, np.s_[:])
        rows, columns = rows if self.rows is None else self.rows[rows], self.columns[columns]
        if np.ndim(rows) == 0 or np.ndim(columns) == 0:  # a slice, too
            return np.asarray(self.whole[rows, columns])
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows.ravel()
        part = np.empty((len(rows), columns.size), order="F")
        for own, column in zip(part.T, columns.ravel(), strict=True):
            np.take(self.whole[:, column], rows, out=own, mode="clip")  # "raise" would buffer
        return part


Matrix = Floats | Submatrix


def submatrix(values: Matrix, rows: Indices | None, columns: Indices | None = None) -> Matrix:
    """None stands for all. There is no copy of all rows of adjacent columns, or of a large part."""
    columns = np.arange(values.shape[1]) if columns is None else columns
    rows = None if rows is None or len(rows) == len(values) else rows
    if isinstance(values, Submatrix):
        if values.rows is not None:
            rows = values.rows if rows is None else values.rows[rows]
        columns, values = values.columns[columns], values.whole
    if rows is None and (np.diff(columns) == 1).all():
        return values[:, columns[0] : columns[-1] + 1]
    part = Submatrix(values, rows, columns)
    return part[:] if part.size <= MOST_COPIED_CELLS else part


def in_one_piece(values: Matrix) -> Floats:
    if isinstance(values, np.ndarray):
        return values
    whole = allocate(*values.shape)
    for rows in row_blocks(*values.shape):
        whole[rows] = values[rows]
    return whole


# Use every core on a large table. numpy and Arrow let go of the interpreter while they work.
A = TypeVar("A")
B = TypeVar("B")
THREADS = min(os.cpu_count() or 1, 8)
SHARES = 8  # however many cores there are, so that sums round alike on every computer
LEAST_SHARE_CELLS = 250_000


def in_threads(work: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
    """In order, and never far ahead of whoever takes the results."""
    with ThreadPoolExecutor(THREADS) as pool:
        waiting: deque[Future[B]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > THREADS:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def share_out(
    work: Callable[[list[slice]], B], rows: int, columns: int, at_least: int = 1
) -> list[B]:
    """Deal a table's blocks of rows into a few shares, and work on those side by side."""
    blocks = list(row_blocks(rows, columns, at_least))
    shares = min(SHARES, len(blocks) // 2, rows * columns // LEAST_SHARE_CELLS)
    if shares < 2:
        return [work(blocks)]
    ends = [len(blocks) * share // shares for share in range(shares + 1)]
    with blas_in_one_thread(), ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(quietly(work), (blocks[a:b] for a, b in pairwise(ends))))


_blas = cache(ThreadpoolController)
_guard, _limit, _holders = threading.Lock(), ExitStack(), list[None]()


@contextmanager
def blas_in_one_thread() -> Iterator[None]:
    """Its own threads cost more than they give on small blocks. The last to leave restores them."""
    with _guard:
        if not _holders:
            _limit.enter_context(_blas().limit(limits=1, user_api="blas"))
        _holders.append(None)
    try:
        yield
    finally:
        with _guard:
            _holders.pop()
            if not _holders:
                _limit.close()
