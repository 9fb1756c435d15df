"""The one queue for a worker's slow work, so that no visitor holds up another.

A request never does slow work itself, and never waits while it holds anything. `Jobs.run` queues
the work and raises Pending, which unwinds the request to `Jobs.serve`. That waits for the job and
starts the request again, or else lets the browser ask again later.
"""

import math
import threading
import time
import traceback
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal, cast

from pca_core import DataError
from pca_core.progress import report, reporting_to
from pca_server.errors import Busy

LIGHT_SECONDS = 0.1  # work that should take less is done at once
LONG_SECONDS = 2  # work that should take more leaves one turn free for shorter work
MOST_QUEUED = 200
UNWANTED_SECONDS = 15  # a job that nobody has asked about for this long is given up
# A result waits only to be fetched, since it may be large. A refusal is small, and is needed again.
RESULT_SECONDS, REFUSAL_SECONDS = 3, 60

_place: ContextVar[Literal["request", "job"] | None] = ContextVar("place", default=None)


@dataclass(eq=False)
class Job:
    key: Hashable
    doing: str  # for the visitor, such as "Filling the gaps"
    seconds: float  # an estimate
    work: Callable[[], object]
    # The order of the queue. A short job overtakes a long one, but not for ever.
    due: float
    asked: float = field(default_factory=time.monotonic)
    done: float | None = None  # the fraction; None while it waits
    finished: threading.Event = field(default_factory=threading.Event)
    result: object = None
    error: Exception | None = None


class Pending(Exception):  # noqa: N818 (it is no error)
    """The work is in the queue or under way."""

    def __init__(self, job: Job, ahead: int) -> None:
        self.job = job
        waiting = f": waiting behind {ahead:,} other{'s' if ahead > 1 else ''}" if ahead else ""
        self.text = f"{job.doing}{waiting}…"

    @property
    def progress(self) -> dict[str, object]:
        """What the browser shows meanwhile."""
        return {"text": self.text, "done": self.job.done or None}


class _Unwanted(BaseException):
    """Ends a job from within. It is no Exception, so that the work cannot catch it by mistake."""


class Jobs:
    def __init__(self, turns: int, threads: int) -> None:
        self._turns, self._runners = turns, 0
        self._jobs: dict[Hashable, Job] = {}
        self._changed = threading.Condition()
        # A quarter of the threads never wait, and so are there for quick requests.
        self._seats = threading.BoundedSemaphore(max(1, threads - math.ceil(threads / 4)))

    def serve[T](self, request: Callable[[], T], patience: float = math.inf) -> T:
        """Return `request()`, waiting for the jobs that it needs for up to `patience` seconds.

        After that it raises Pending. A request with endless patience must hold a `seat`.
        """
        deadline, earlier = time.monotonic() + patience, _place.set("request")
        try:
            while True:
                try:
                    return request()
                except Pending as pending:
                    if not self._wait_for(pending.job, deadline):
                        raise
        finally:
            _place.reset(earlier)

    @contextmanager
    def seat(self) -> Iterator[None]:
        """Let this thread be held for long, by a job or a slow sender; or else raise Busy."""
        if not self._seats.acquire(blocking=False):
            raise Busy
        try:
            yield
        finally:
            self._seats.release()

    def run[T](self, key: Hashable, doing: str, seconds: float, work: Callable[[], T]) -> T:
        """Return `work()`. Within `serve`, slow work goes to the queue, and Pending is raised.

        Requests for the same `key` share one job.
        """
        is_slow = seconds >= LIGHT_SECONDS and _place.get() == "request"
        return self.run_apart(key, doing, seconds, work) if is_slow else work()

    def run_apart[T](self, key: Hashable, doing: str, seconds: float, work: Callable[[], T]) -> T:
        """Do as `run`, but as a job of its own even if it is light or is asked for by a job."""
        if _place.get() is None:
            return work()
        with self._changed:
            if not (job := self._jobs.get(key)):
                job = self._add(Job(key, doing, seconds, work, due=time.monotonic() + 10 * seconds))
            job.asked = time.monotonic()
            if not job.finished.is_set():
                ahead = sum(other.due < job.due for other in self._waiting())
                raise Pending(job, ahead if job.done is None else 0)
        if job.error:
            raise job.error
        return cast(T, job.result)

    def _wait_for(self, job: Job, deadline: float) -> bool:
        """Wait until a job has ended, and say whether it did so before the deadline."""
        needs_seat = deadline < math.inf
        if needs_seat and not self._seats.acquire(blocking=False):
            return False
        try:
            while not job.finished.wait(min(0.25, deadline - time.monotonic())):
                job.asked = time.monotonic()
                report(job.done or 0)
                if job.asked >= deadline:
                    return False
            return True
        finally:
            if needs_seat:
                self._seats.release()

    def _add(self, job: Job) -> Job:
        if len(self._waiting()) >= MOST_QUEUED:
            raise Busy
        self._jobs[job.key] = job
        if self._runners < self._turns:
            self._runners += 1
            threading.Thread(target=self._keep_working, daemon=True).start()
        self._changed.notify_all()
        return job

    def _waiting(self) -> list[Job]:
        return [job for job in self._jobs.values() if job.done is None]

    def _keep_working(self) -> None:
        _place.set("job")
        while self._work_on_next():
            pass

    def _work_on_next(self) -> bool:
        """Do the next job when there is one. Return False once the queue has emptied."""
        with self._changed:
            while not (job := self._next()):
                if not self._jobs:
                    self._runners -= 1
                    return False
                self._changed.wait(1)
            job.done = 0
        self._do(job)
        return True

    def _next(self) -> Job | None:
        now = time.monotonic()
        for job in list(self._jobs.values()):
            kept = REFUSAL_SECONDS if isinstance(job.error, DataError) else RESULT_SECONDS
            is_stale = job.finished.is_set() and now - job.asked > kept
            if is_stale or (job.done is None and now - job.asked > UNWANTED_SECONDS):
                del self._jobs[job.key]
        running = [j for j in self._jobs.values() if j.done is not None and not j.finished.is_set()]
        takes_long = sum(job.seconds > LONG_SECONDS for job in running) < max(1, self._turns - 1)
        possible = (job for job in self._waiting() if takes_long or job.seconds <= LONG_SECONDS)
        return min(possible, key=lambda job: job.due, default=None)

    def _do(self, job: Job) -> None:
        def note(fraction: float) -> None:
            job.done = fraction
            if time.monotonic() - job.asked > UNWANTED_SECONDS:
                raise _Unwanted

        is_wanted = True
        try:
            with reporting_to(note):
                job.result = job.work()
        except _Unwanted:
            is_wanted = False
        except Exception as error:
            traceback.clear_frames(error.__traceback__)  # they hold the table
            job.error = error
        with self._changed:
            job.asked, job.work = time.monotonic(), lambda: None
            job.finished.set()
            if not is_wanted:
                del self._jobs[job.key]
            self._changed.notify_all()
