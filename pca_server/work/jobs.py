"""The one queue for a worker's slow work, so that no visitor holds up another.

A request is first tried at once. Each slow step in it calls `announce` with its cost, which stops
the attempt. The whole request then waits in the queue, holding no table, and is made again when its
turn comes. So a request must be safe to start twice.
"""

import math
import threading
import time
import traceback
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import Context, ContextVar, copy_context
from dataclasses import dataclass, field
from typing import cast

from pca_core.progress import report, reporting_to
from pca_server.errors import Busy

# Work that should take less is done at once. Any number of threads may be at it, so it must also
# need little memory.
LIGHT_SECONDS = 0.01
LONG_SECONDS = 2  # work that should take more leaves one turn free for shorter work
MOST_QUEUED = 200
UNWANTED_SECONDS = 15  # a job that nobody has asked about for this long is given up


@dataclass(eq=False)
class Job:
    work: Callable[[], object]
    doing: str = ""  # for the visitor, such as "Filling the gaps"
    seconds: float = 0  # the estimate for its slowest step so far
    created: float = field(default_factory=time.monotonic)
    asked: float = field(default_factory=time.monotonic)
    done: float | None = None  # the fraction; None while it waits
    finished: threading.Event = field(default_factory=threading.Event)
    context: Context = field(default_factory=copy_context)  # has the request's own listener
    result: object = None
    error: Exception | None = None

    @property
    def due(self) -> float:
        """The order of the queue. A short job overtakes a long one, but not for ever."""
        return self.created + 10 * self.seconds


class Pending(Exception):  # noqa: N818 (it is no error)
    """The work is in the queue or under way. `progress` is what the browser shows meanwhile."""

    def __init__(self, job: Job, ahead: int) -> None:
        waiting = f": waiting behind {ahead:,} other{'s' if ahead > 1 else ''}" if ahead else ""
        self.done = job.done or 0
        self.progress = {"text": f"{job.doing}{waiting}…", "done": job.done or None}


# These two end an attempt from within. They are no Exception, so that the work cannot catch them.
class _NeedsTurn(BaseException):
    pass


class _Unwanted(BaseException):
    pass


# The job that this thread is attempting, and the slowest step that it may take.
_attempt: ContextVar[tuple[Job, float] | None] = ContextVar("attempt", default=None)


def announce(doing: str, seconds: float) -> None:
    """Say that a step of about this cost comes next. Outside the queue, that does nothing."""
    if (attempt := _attempt.get()) and seconds >= LIGHT_SECONDS:
        job, allowed = attempt
        job.doing = doing
        if seconds >= allowed:
            job.seconds = seconds
            raise _NeedsTurn


class Jobs:
    def __init__(self, turns: int, threads: int) -> None:
        self._turns, self._runners = turns, 0
        self._jobs: dict[Hashable, Job] = {}
        self._changed = threading.Condition()
        # A quarter of the threads never wait, and so are there for quick requests.
        self._seats = threading.BoundedSemaphore(max(1, threads - math.ceil(threads / 4)))

    def serve[T](self, key: Hashable, request: Callable[[], T], patience: float = math.inf) -> T:
        """Return `request()`, after its turn if it needs one. Equal keys share that turn.

        After `patience` seconds it raises Pending, and the caller should ask again. A caller whose
        patience has no end must hold a `seat`.
        """
        attempt = Job(request)
        if _try(attempt, LIGHT_SECONDS):
            return cast(T, attempt.result)
        job = self._queued(key, attempt)
        self._wait_for(job, patience)
        with self._changed:
            if not job.finished.is_set():
                ahead = sum(other.due < job.due for other in self._waiting())
                raise Pending(job, ahead if job.done is None else 0)
            if self._jobs.get(key) is job:
                del self._jobs[key]
        if job.error:
            raise job.error
        return cast(T, job.result)

    def in_background[T](self, key: Hashable, work: Callable[[], T]) -> T:
        """Do as `serve`, with no waiting, for work that a page goes on without."""
        return self.serve(key, work, patience=0) if _attempt.get() else work()

    @contextmanager
    def seat(self) -> Iterator[None]:
        """Let this thread be held for long, by a job or a slow sender; or else raise Busy."""
        if not self._seats.acquire(blocking=False):
            raise Busy
        try:
            yield
        finally:
            self._seats.release()

    def _queued(self, key: Hashable, job: Job) -> Job:
        """Return the job for a key, which is this one unless there already is one."""
        with self._changed:
            if key not in self._jobs and len(self._waiting()) >= MOST_QUEUED:
                raise Busy
            job = self._jobs.setdefault(key, job)
            job.asked = time.monotonic()
            if self._runners < self._turns:
                self._runners += 1
                threading.Thread(target=self._keep_working, daemon=True).start()
            self._changed.notify_all()
            return job

    def _wait_for(self, job: Job, patience: float) -> None:
        deadline, needs_seat = time.monotonic() + patience, patience < math.inf
        if not patience or (needs_seat and not self._seats.acquire(blocking=False)):
            return
        try:
            while time.monotonic() < deadline and not job.finished.wait(0.25):
                job.asked = time.monotonic()
        finally:
            if needs_seat:
                self._seats.release()

    def _waiting(self) -> list[Job]:
        return [job for job in self._jobs.values() if job.done is None]

    def _keep_working(self) -> None:
        while True:
            with self._changed:
                while not (job := self._next()):
                    if not self._jobs:
                        self._runners -= 1
                        return
                    self._changed.wait(1)
                job.done = 0
            self._do(job)

    def _next(self) -> Job | None:
        running = [j for j in self._jobs.values() if j.done is not None and not j.finished.is_set()]
        self._jobs = {
            key: job for key, job in self._jobs.items() if job in running or _is_wanted(job)
        }
        takes_long = sum(job.seconds >= LONG_SECONDS for job in running) < max(1, self._turns - 1)
        possible = (job for job in self._waiting() if takes_long or job.seconds < LONG_SECONDS)
        return min(possible, key=lambda job: job.due, default=None)

    def _do(self, job: Job) -> None:
        def note(fraction: float) -> None:
            job.done = fraction
            job.context.run(report, fraction)
            if not _is_wanted(job):
                raise _Unwanted

        try:
            with reporting_to(note):
                is_over = _try(job, LONG_SECONDS if job.seconds < LONG_SECONDS else math.inf)
        except Exception as error:
            traceback.clear_frames(error.__traceback__)  # they hold the table
            job.error, is_over = error, True
        with self._changed:
            if is_over:
                job.asked = time.monotonic()
                job.finished.set()
            else:
                job.done = None
            self._changed.notify_all()


def _try(job: Job, allowed_seconds: float) -> bool:
    """Attempt a job, and say whether it got to its end."""
    earlier = _attempt.set((job, allowed_seconds))
    try:
        job.result = job.work()
    except _NeedsTurn, _Unwanted:
        return False
    finally:
        _attempt.reset(earlier)
    return True


def _is_wanted(job: Job) -> bool:
    return time.monotonic() - job.asked <= UNWANTED_SECONDS
