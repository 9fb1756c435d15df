"""Clear away what has expired or was abandoned: when a worker starts, and then every hour."""

import threading
import time
from contextlib import suppress

from flask import Flask

from pca_core import DataError
from pca_server.library import Library
from pca_server.refusals import log_fault

EVERY_SECONDS = 3600


def tidy(library: Library) -> None:
    try:
        library.disk.clear_abandoned()
        library.disk_cache.clear_outdated()
        if days := library.settings.expiry_days:
            for upload in library.uploads.unused_for(days):
                with suppress(DataError):  # another worker was first
                    library.delete(upload)
        library.forget_deleted()
    except OSError as error:
        log_fault(error)


def register(server: Flask, library: Library) -> None:
    tidy(library)
    last = time.monotonic()

    # On a request and not by a timer, since a thread would not survive gunicorn's --preload.
    @server.before_request
    def tidy_when_due() -> None:
        nonlocal last
        if time.monotonic() - last > EVERY_SECONDS:
            last = time.monotonic()
            threading.Thread(target=tidy, args=(library,), daemon=True).start()
