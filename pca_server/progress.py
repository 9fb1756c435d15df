"""Progress that any worker can read. It is a file's length, and so is never read half-written."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from pca_core.progress import reporting_to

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
