"""Only so much heavy work at once, so that a worker keeps threads and memory for the rest."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from pca_server.refusals import Busy

HEAVY_CELLS = 1_000_000
PATIENCE_SECONDS = 5


class HeavyJobs:
    def __init__(self, most: int) -> None:
        self._turns = threading.BoundedSemaphore(most)
        self._thread = threading.local()

    @contextmanager
    def turn(self, cells: float) -> Iterator[None]:
        """Light work needs no turn, and nor does a step of a job that has one."""
        if cells < HEAVY_CELLS or getattr(self._thread, "has_turn", False):
            yield
            return
        if not self._turns.acquire(timeout=PATIENCE_SECONDS):
            raise Busy
        self._thread.has_turn = True
        try:
            yield
        finally:
            self._thread.has_turn = False
            self._turns.release()
