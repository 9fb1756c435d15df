"""Array types, and the means to work on a large table one block of rows at a time.

A block fits in the processor's cache, so no step needs a copy of the whole table, and blocks can
go to several threads, since numpy and Arrow release the interpreter's lock while they work.
In order, this file cuts a table into blocks, holds it without copying, and shares out the work.
"""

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
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Codes = NDArray[np.unsignedinteger[Any]]  # each row's group, in the narrowest type that fits

BLOCK_CELLS = 65_536  # half a megabyte, so that a block stays in the processor's cache
MOST_COPIED_CELLS = 4_000_000  # a larger part of a table stays a Submatrix
MOST_CELLS_IN_MEMORY = 32_000_000  # a larger new table goes into a temporary file
THREADS = min(os.cpu_count() or 1, 8)
SHARES = 8  # however many cores there are, so that sums round alike on every computer
LEAST_SHARE_CELLS = 250_000

# A decorator that silences numpy's warnings. A cell may hold 1e308 and overflow on the way to
# `fit`, which then refuses it and names its column.
quietly = np.errstate(all="ignore")


def row_blocks(rows: int, columns: int, at_least: int = 1) -> Iterator[slice]:
    """Cut a table's rows into slices of about BLOCK_CELLS cells, but `at_least` rows.

    With `rows` and `columns` swapped, it cuts the columns into strips instead.
    """
    height = max(at_least, BLOCK_CELLS // max(columns, 1))
    return (slice(start, start + height) for start in range(0, rows, height))


def evenly_spaced(count: int, about: int) -> slice:
    """Return a slice that takes roughly `about` of `count` items, from start to end."""
    return slice(None, None, max(1, count // about))


def tally(codes: Codes, levels: int, amounts: Floats | None = None) -> NDArray[Any]:
    """Count the rows that have each code, or add up their `amounts`.

    It goes by blocks, because np.bincount would first widen all the codes to eight bytes.
    """
    parts = (
        np.bincount(codes[rows], None if amounts is None else amounts[rows], levels)
        for rows in row_blocks(len(codes), 1, at_least=levels)
    )
    return np.asarray(sum(parts))


def allocate(rows: int, columns: int) -> Floats:
    """Return an unfilled table, stored column by column. A large one lies in a temporary file."""
    shape = rows, columns
    # A narrow table counts as 16 columns, because a tall analysis allocates many of them.
    if rows * max(columns, 16) <= MOST_CELLS_IN_MEMORY:
        return np.empty(shape, order="F")
    with tempfile.TemporaryFile() as file:
        if hasattr(os, "posix_fallocate"):  # or a full disk would show as a crash on writing
            os.posix_fallocate(file.fileno(), 0, 8 * math.prod(shape))
        return np.asarray(np.memmap(file, np.float64, "w+", shape=shape, order="F"))


def is_mapped(array: object) -> bool:
    """Say whether an array's values lie in a memory-mapped file."""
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
        """Index as numpy would, except that two lists give all their combinations."""
        rows, columns = where if isinstance(where, tuple) else (where, np.s_[:])
        rows, columns = rows if self.rows is None else self.rows[rows], self.columns[columns]
        if np.ndim(rows) == 0 or np.ndim(columns) == 0:  # true of a slice, as of a number
            return np.asarray(self.whole[rows, columns])
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows.ravel()
        part = np.empty((len(rows), columns.size), order="F")
        for target, column in zip(part.T, columns.ravel(), strict=True):
            np.take(self.whole[:, column], rows, out=target, mode="clip")  # "raise" would buffer
        return part


Matrix = Floats | Submatrix


def submatrix(values: Matrix, rows: Indices | None, columns: Indices | None = None) -> Matrix:
    """Return these rows and columns of a table, where None stands for all.

    Adjacent whole columns come as a view, any other small part as a copy, and a large one as a
    Submatrix.
    """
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
    """Return the values as one array, copying them only if they are a Submatrix."""
    if isinstance(values, np.ndarray):
        return values
    whole = allocate(*values.shape)
    for rows in row_blocks(*values.shape):
        whole[rows] = values[rows]
    return whole


def in_threads[Item, Answer](
    work: Callable[[Item], Answer], items: Iterable[Item]
) -> Iterator[Answer]:
    """Yield `work(item)` for each item in order, with threads working a few items ahead."""
    with ThreadPoolExecutor(THREADS) as pool:
        waiting: deque[Future[Answer]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > THREADS:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def share_out[Answer](
    work: Callable[[list[slice]], Answer], rows: int, columns: int, at_least: int = 1
) -> list[Answer]:
    """Deal a table's blocks of rows into a few shares, and return `work(share)` for each.

    The shares are worked on side by side. A small table is one share, and needs no threads.
    """
    blocks = list(row_blocks(rows, columns, at_least))
    shares = min(SHARES, len(blocks) // 2, rows * columns // LEAST_SHARE_CELLS)
    if shares < 2:
        return [work(blocks)]
    ends = [len(blocks) * share // shares for share in range(shares + 1)]
    with blas_in_one_thread(), ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(quietly(work), (blocks[a:b] for a, b in pairwise(ends))))


class _BlasLimit:
    """The limit on BLAS's threads. It holds for the whole process, so its users are counted."""

    controller = staticmethod(cache(ThreadpoolController))
    lock = threading.Lock()
    in_force = ExitStack()
    users = 0


@contextmanager
def blas_in_one_thread() -> Iterator[None]:
    """Keep BLAS to one thread meanwhile: on small blocks, more cost more than they give."""
    with _BlasLimit.lock:
        if not _BlasLimit.users:
            _BlasLimit.in_force.enter_context(
                _BlasLimit.controller().limit(limits=1, user_api="blas")
            )
        _BlasLimit.users += 1
    try:
        yield
    finally:
        with _BlasLimit.lock:
            _BlasLimit.users -= 1
            if not _BlasLimit.users:
                _BlasLimit.in_force.close()
