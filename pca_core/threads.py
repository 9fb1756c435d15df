"""Use every core on a large table. numpy and Arrow let go of the interpreter while they work."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import pairwise
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from pca_core.arrays import quietly, row_blocks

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
