"""Only so much heavy work at once, so that a worker keeps threads and memory for the rest."""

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


# Resampling runs in the background, and reports through the data folder to every worker.
# There is no queue. A worker runs one job at a time, and a page that is waiting asks again.
LONGEST_WAIT_SECONDS = 60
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
        if (done := read_progress(progress)) is not None:
            return done
        if self._running.acquire(blocking=False):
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
        with recording_progress(progress):
            try:
                answer = resample(result)
                parts = answer._asdict()
                self._cache.save(
                    place, answer.weights.nbytes, lambda to: np.savez(to / "answer.npz", **parts)
                )
            except Exception as error:
                log_fault(error)
            with self._reading:
                self._finished[place] = answer
        self._running.release()


# Progress that any worker can read. It is a file's length, and so is never read half-written.
STEPS, ABANDONED_SECONDS = 100, 30


@contextmanager
def recording_progress(path: Path) -> Iterator[None]:
    _write(path, 0)
    try:
        with reporting_to(partial(_write, path)):
            yield
    finally:
        with suppress(OSError):
            path.unlink()


def read_progress(path: Path) -> float | None:
    """None, unless the work is going on."""
    with suppress(OSError):
        reported = path.stat()
        if time.time() - reported.st_mtime < ABANDONED_SECONDS:
            return reported.st_size / STEPS
    return None


def _write(path: Path, done: float) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with path.open("ab") as file:
            file.truncate(int(STEPS * done))
