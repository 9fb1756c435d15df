"""Decide whether an upload may begin, before any of its bytes are read."""

import hashlib
import shutil
from contextlib import suppress
from time import time

from werkzeug.exceptions import Forbidden, RequestEntityTooLarge, TooManyRequests

from pca_core import messages
from pca_server.backend import Backend
from pca_server.errors import StorageFailed

LINKS_SHARE = 0.01  # of the quota, so that Share still works when uploads have filled the rest


def too_large(backend: Backend) -> RequestEntityTooLarge:
    limit = messages.size(backend.settings.max_upload_bytes)
    return RequestEntityTooLarge(
        f"The file is over the limit of {limit}. Save a copy with fewer rows or columns."
    )


def admit(size: int, client: str, backend: Backend, is_counted: bool) -> None:
    """Raise an HTTP error unless the client may upload `size` bytes now.

    If `is_counted`, the attempt counts towards the client's hourly limit.
    """
    settings = backend.settings
    if not settings.uploads:
        raise Forbidden("Uploads are switched off on this server.")
    if size > settings.max_upload_bytes:
        raise too_large(backend)
    if _tally(client, backend, is_counted) >= settings.max_uploads_per_hour:
        uploads = messages.count(settings.max_uploads_per_hour, "upload")
        minutes = messages.count(60 - int(time() % 3600 // 60), "minute")
        raise TooManyRequests(
            f"Your network has made the {uploads} that it may in an hour. Try again in {minutes}."
        )
    backend.storage.check()
    if backend.storage.failure:
        raise StorageFailed(f"{backend.storage.problem} {backend.storage.failure}")
    backend.uploads.make_room(size + min(LINKS_SHARE * backend.disk.quota, 1e7))


def _tally(client: str, backend: Backend, is_counted: bool) -> int:
    """Return how many uploads the client has made this hour; then add one if `is_counted`.

    The tally is a file with a byte for each upload, so that all workers share it.
    """
    hour = backend.disk.root / "tallies" / str(int(time() // 3600))
    for earlier in hour.parent.glob("*"):
        if earlier.name < hour.name:
            shutil.rmtree(earlier, ignore_errors=True)
    with suppress(OSError):  # a full disk has its own message
        hour.mkdir(parents=True, exist_ok=True, mode=0o700)
        with (hour / hashlib.sha256(client.encode()).hexdigest()[:16]).open("ab", 0) as file:
            earlier_uploads = file.tell()
            if is_counted:
                file.write(b".")
            return earlier_uploads
    return 0
