"""Resampling runs in the background, and reports through the data folder to every worker."""

import hashlib
import logging
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np

from pca_core import DataError, Result
from pca_core.statistics.resampling import Resampled, resample
from pca_server.folders import creating

ABANDONED_SECONDS = 120
REPORT_EVERY = 0.02


class Resampler:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._pool = ThreadPoolExecutor(1, "resampling")

    def poll(self, key: object, result: Result) -> Resampled | float:
        """The answer, or the fraction done. The first worker to ask starts the job."""
        job = self.folder / hashlib.sha256(repr(key).encode()).hexdigest()[:32]
        if (job / "done").exists():
            with np.load(job / "done" / "answer.npz") as stored:
                return Resampled(*(own[()] for own in map(stored.get, Resampled._fields)))
        if (job / "failed").exists():
            shutil.rmtree(job, ignore_errors=True)
            raise DataError("Resampling failed, perhaps for lack of memory.")
        with suppress(FileNotFoundError):
            if time.time() - job.stat().st_mtime > ABANDONED_SECONDS:  # its worker died
                shutil.rmtree(job, ignore_errors=True)
        with suppress(FileExistsError):
            job.mkdir(parents=True, mode=0o700)
            self._pool.submit(_run, job, result)
        return max((float(mark.name[3:]) for mark in job.glob("at-*")), default=0)

    def wait(self, key: object, result: Result) -> Resampled:
        while not isinstance(answer := self.poll(key, result), Resampled):
            time.sleep(0.05)
        return answer


def _run(job: Path, result: Result) -> None:
    def report(done: float) -> None:
        (job / f"at-{done // REPORT_EVERY * REPORT_EVERY:.2f}").touch()

    try:
        answer = resample(result, report)
        with creating(job / "done") as draft:
            np.savez(draft / "answer.npz", **answer._asdict())
        for mark in job.glob("at-*"):
            mark.unlink()
    except Exception:
        logging.getLogger(__name__).exception("Resampling failed")
        (job / "failed").touch()
