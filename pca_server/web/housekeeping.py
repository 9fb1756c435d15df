"""Clear away what has expired or was abandoned: when a worker starts, and then every hour."""

import threading
import time
from contextlib import suppress

from flask import Flask

from pca_core import DataError
from pca_server.backend import Backend
from pca_server.errors import log_fault

EVERY_SECONDS = 3600


def tidy(backend: Backend) -> None:
    try:
        backend.disk.clear_abandoned()
        backend.disk_cache.clear_outdated()
        if days := backend.settings.expiry_days:
            for upload in backend.uploads.unused_for(days):
                with suppress(DataError):  # another worker has just deleted it
                    backend.delete(upload)
        backend.forget_deleted()
    except OSError as error:
        log_fault(error)


def register(server: Flask, backend: Backend) -> None:
    tidy(backend)
    last_tidied = time.monotonic()

    # Requests trigger this, since a timer's thread would not survive gunicorn's --preload.
    @server.before_request
    def tidy_when_due() -> None:
        nonlocal last_tidied
        if time.monotonic() - last_tidied > EVERY_SECONDS:
            last_tidied = time.monotonic()
            threading.Thread(target=tidy, args=(backend,), daemon=True).start()
