"""Long work in a worker: how much may run at once, and how any worker can follow it.

HeavyJobs makes large readings, fits and exports take turns, which leaves threads and memory for
other requests. Resampler runs the one job that outlasts its request. Since the next request may
reach another worker, a job records its progress in a file in the data folder.
"""

import threading
import time
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import numpy as np
from cachetools import TTLCache

from pca_core import DataError, Result
from pca_core.progress import reporting_to
from pca_core.statistics.resampling import Resampled, resample
from pca_server.errors import Busy, log_fault
from pca_server.state import Source
from pca_server.storage.disk_cache import DiskCache

HEAVY_CELLS = 1_000_000  # work on a smaller table needs no turn
TURN_WAIT_SECONDS = 5
RESAMPLING_WAIT_SECONDS = 60
PROGRESS_STEPS = 100
ABANDONED_SECONDS = 30  # a job that has not reported for this long is taken to have died

Key = tuple[Source, *tuple[object, ...]]  # identifies an analysis


class HeavyJobs:
    """Limits how many of a worker's threads work on large tables at once."""

    def __init__(self, most: int) -> None:
        self._turns = threading.BoundedSemaphore(most)
        self._thread = threading.local()

    @contextmanager
    def turn(self, cells: float) -> Iterator[None]:
        """Wait for a turn to work on this many cells; raise Busy if none comes in time.

        Light work starts at once, and so does a thread that already has a turn.
        """
        if cells < HEAVY_CELLS or getattr(self._thread, "has_turn", False):
            yield
            return
        if not self._turns.acquire(timeout=TURN_WAIT_SECONDS):
            raise Busy
        self._thread.has_turn = True
        try:
            yield
        finally:
            self._thread.has_turn = False
            self._turns.release()


class Resampler:
    """Resamples in a background thread, and shares the answer through the disk cache.

    There is no queue: a worker runs one job at a time, and a page that is waiting asks again.
    """

    def __init__(self, cache: DiskCache) -> None:
        self._cache = cache
        self._running, self._finished_lock = threading.Lock(), threading.Lock()
        # Answers are kept in memory too, since the disk may be full. None stands for a failure.
        self._finished: MutableMapping[Path, Resampled | None] = TTLCache(8, ttl=300)

    def poll(self, key: Key, result: Result) -> Resampled | float:
        """Return the answer, or the fraction done. The first idle worker to ask starts the job."""
        place = self._cache.place(*key, "resampled")
        with self._finished_lock:
            if place in self._finished:
                if answer := self._finished[place]:
                    return answer
                raise DataError("Resampling failed, perhaps for lack of memory.")
        with suppress(OSError), np.load(place / "answer.npz") as stored:
            return Resampled(*(stored[field][()] for field in Resampled._fields))
        progress = place.with_suffix(".progress")
        if (done := read_progress(progress)) is not None:
            return done
        if self._running.acquire(blocking=False):
            threading.Thread(target=self._run, args=(place, progress, result), daemon=True).start()
        return 0

    def wait(self, key: Key, result: Result) -> Resampled:
        """Poll until the answer is ready; raise Busy if that takes too long."""
        deadline = time.monotonic() + RESAMPLING_WAIT_SECONDS
        while not isinstance(answer := self.poll(key, result), Resampled):
            if time.monotonic() > deadline:
                raise Busy
            time.sleep(0.02)
        return answer

    def _run(self, place: Path, progress: Path, result: Result) -> None:
        answer = None
        with recording_progress(progress):
            try:
                answer = resample(result)
                parts = answer._asdict()
                self._cache.save(
                    place, answer.weights.nbytes, lambda to: np.savez(to / "answer.npz", **parts)
                )
            except Exception as error:
                log_fault(error)
            with self._finished_lock:
                self._finished[place] = answer
        self._running.release()


@contextmanager
def recording_progress(path: Path) -> Iterator[None]:
    """Record the progress that the enclosed work reports, in a file that is removed afterwards."""
    _write_progress(path, 0)
    try:
        with reporting_to(partial(_write_progress, path)):
            yield
    finally:
        with suppress(OSError):
            path.unlink()


def read_progress(path: Path) -> float | None:
    """Return the fraction done that a file records, or None if its job is not running."""
    with suppress(OSError):
        reported = path.stat()
        if time.time() - reported.st_mtime < ABANDONED_SECONDS:
            return reported.st_size / PROGRESS_STEPS
    return None


def _write_progress(path: Path, done: float) -> None:
    """Store a fraction as the file's length, which no reader can find half-written."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with path.open("ab") as file:
            file.truncate(int(PROGRESS_STEPS * done))
