"""The progress of an upload's reading, as a file, since any worker may be asked for it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from pca_core.progress import reporting_to

PROGRESS_STEPS = 100
ABANDONED_SECONDS = 30  # a job that has not reported for this long is taken to have died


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
