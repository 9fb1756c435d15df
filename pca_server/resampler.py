"""Resampling runs in the background, and reports through the data folder to every worker.

There is no queue. A worker runs one job at a time, and a page that is waiting asks again.
"""

import threading
import time
from collections.abc import MutableMapping
from contextlib import suppress
from pathlib import Path

import numpy as np
from cachetools import TTLCache

from pca_core import DataError, Result
from pca_core.statistics.resampling import Resampled, resample
from pca_server.disk_cache import DiskCache
from pca_server.refusals import Busy, log_fault
from pca_server.state import Source

ABANDONED_SECONDS, LONGEST_WAIT_SECONDS = 30, 60
Key = tuple[Source, *tuple[object, ...]]


class Resampler:
    def __init__(self, cache: DiskCache) -> None:
        self._cache = cache
        self._running, self._reading = threading.Lock(), threading.Lock()
        # In memory too, since the disk may be full. None stands for a failure.
        self._finished: MutableMapping[Path, Resampled | None] = TTLCache(8, ttl=300)

    def poll(self, key: Key, result: Result) -> Resampled | float:
        """The answer, or the fraction done. The first idle worker to ask starts the job."""
        place = self._cache.place(*key, "resampled")
        with self._reading:
            if place in self._finished:
                if answer := self._finished[place]:
                    return answer
                raise DataError("Resampling failed, perhaps for lack of memory.")
        with suppress(OSError), np.load(place / "answer.npz") as stored:
            return Resampled(*(stored[field][()] for field in Resampled._fields))
        progress = place.with_suffix(".progress")
        with suppress(OSError):
            reported = progress.stat()
            if time.time() - reported.st_mtime < ABANDONED_SECONDS:
                return reported.st_size / 100
        if self._running.acquire(blocking=False):
            _report(progress, 0)
            threading.Thread(target=self._run, args=(place, progress, result), daemon=True).start()
        return 0

    def wait(self, key: Key, result: Result) -> Resampled:
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        while not isinstance(answer := self.poll(key, result), Resampled):
            if time.monotonic() > deadline:
                raise Busy
            time.sleep(0.02)
        return answer

    def _run(self, place: Path, progress: Path, result: Result) -> None:
        answer = None
        try:
            answer = resample(result, lambda done: _report(progress, done))
            parts = answer._asdict()
            self._cache.save(
                place, answer.weights.nbytes, lambda to: np.savez(to / "answer.npz", **parts)
            )
        except Exception as error:
            log_fault(error)
        with self._reading:
            self._finished[place] = answer
        with suppress(OSError):
            progress.unlink()
        self._running.release()


def _report(progress: Path, done: float) -> None:
    """The file's length is the percentage, so it is never read half-written."""
    with suppress(OSError):
        progress.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with progress.open("ab") as file:
            file.truncate(int(100 * done))
