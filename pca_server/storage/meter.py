"""The size of something that takes long to measure, such as a folder of many files."""

import threading
import time
from collections.abc import Callable

REST = 20  # measuring may take one part in this many of the time


class Meter:
    """Measures anew whenever that is cheap, and otherwise adds what it was told of since."""

    def __init__(self, measure: Callable[[], float]) -> None:
        self._measure, self._lock = measure, threading.Lock()
        self._size, self._due = 0.0, 0.0

    def read(self, afresh: bool = False) -> float:
        with self._lock:
            if afresh or time.monotonic() >= self._due:
                start = time.monotonic()
                self._size = self._measure()
                self._due = time.monotonic() + REST * (time.monotonic() - start)
            return self._size

    def add(self, size: float) -> None:
        self._size += size
