"""Clear away what has expired or was abandoned: when a worker starts, and then every hour."""

import logging
import threading
import time

from flask import Flask

from pca_server.backend import Backend
from pca_server.errors import NoRoom, StorageFailed, log_fault

EVERY_SECONDS = 3600


def tidy(backend: Backend) -> None:
    try:
        backend.disk.clear_abandoned()
        backend.disk_cache.clear_outdated()
        for upload in backend.uploads.overdue(backend.settings.expiry_days):
            backend.delete(upload)
        backend.forget_deleted()
    except (OSError, NoRoom, StorageFailed) as error:
        log_fault(error)


def register(server: Flask, backend: Backend) -> None:
    backend.storage.check()
    if problem := backend.storage.problem:
        advice = "See docs/hosting.md for EIGENLENS_STORE and EIGENLENS_DATA_DIR."
        logging.getLogger("eigenlens").warning(
            " ".join(filter(None, [problem, backend.storage.failure, advice]))
        )
    if not backend.storage.failure:
        tidy(backend)
    last_tidied = time.monotonic()

    # Requests trigger this, since a timer's thread would not survive gunicorn's --preload.
    @server.before_request
    def tidy_when_due() -> None:
        nonlocal last_tidied
        if time.monotonic() - last_tidied > EVERY_SECONDS:
            last_tidied = time.monotonic()
            threading.Thread(target=tidy, args=(backend,), daemon=True).start()
