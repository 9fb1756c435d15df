"""All that must last, as named objects in the data folder or in an S3 bucket."""

import logging
import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache
from obstore.exceptions import BaseError, PermissionDeniedError, UnauthenticatedError
from obstore.store import LocalStore, S3Store

from pca_server.errors import CANNOT_WRITE, FULL_DISK, NoRoom, StorageFailed
from pca_server.storage.disk import flush

REFUSED = "The server's storage refused it access. Tell whoever runs the server."
NO_ANSWER = "The server's storage does not answer. Nothing is lost; try again in a moment."
RESTING_SECONDS = 5  # after a bucket has not answered, so that not every request waits to find out


class Stored(NamedTuple):
    name: str
    size: int
    changed: float  # seconds since 1970


class Store:
    """Each object appears whole or not at all. A failure raises StorageFailed, or else NoRoom."""

    def __init__(self, folder: Path, bucket: str | None) -> None:
        self.folder = None if bucket else folder
        self._bucket = bucket and _connect(bucket, patience=15, retries=2)
        # For asking whether an object exists, which nearly every request does.
        self._glancing = bucket and _connect(bucket, patience=2, retries=0)
        self._seen: LRUCache[str, tuple[bool, float]] = LRUCache(20_000)
        self._lock, self._resting_until = threading.Lock(), 0.0

    def has(self, name: str, seconds_old: float = 1) -> bool:
        """Say whether an object exists. A bucket's answer may be this old, or its last one."""
        if not self._glancing:
            return self.folder is not None and (self.folder / name).exists()
        with self._lock:
            exists, when = self._seen.get(name, (None, 0))
        if exists is not None and time.monotonic() - when < seconds_old:
            return exists
        try:
            with self._opened() as objects:
                (objects if exists is None else self._glancing).head(name)
        except FileNotFoundError:
            return self._note(name, exists=False)
        except StorageFailed:
            if exists is None:
                raise
            return exists
        return self._note(name, exists=True)

    def read(self, name: str) -> bytes:
        """Return an object's content, or raise FileNotFoundError."""
        with self._opened() as objects:
            return bytes(objects.get(name).bytes())

    def copy_to(self, name: str, path: Path) -> None:
        with self._opened() as objects, path.open("wb") as file:
            file.writelines(objects.get(name).stream(min_chunk_size=1 << 20))

    def write(self, name: str, content: bytes | Path) -> None:
        """Store bytes, or a file of the data folder. A folder takes the file itself, not a copy."""
        if self.folder:
            (self.folder / name.partition("/")[0]).mkdir(parents=True, exist_ok=True, mode=0o700)
        with self._opened() as objects:
            if self.folder and isinstance(content, Path):
                objects.rename(content.relative_to(self.folder).as_posix(), name)
            else:
                objects.put(name, content, max_concurrency=2)
        if self.folder:  # or a power cut could undo it
            for path in [Path(name), *Path(name).parents]:
                flush(self.folder / path)
        self._note(name, exists=True)

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError), self._opened() as objects:
            objects.delete(name)
        self._note(name, exists=False)

    def under(self, prefix: str) -> list[Stored]:
        with self._opened() as objects:
            found = objects.list(prefix).collect()
        return [
            Stored(each["path"], each["size"], each["last_modified"].timestamp()) for each in found
        ]

    def _note(self, name: str, exists: bool) -> bool:
        with self._lock:
            self._seen[name] = exists, time.monotonic()
        return exists

    @contextmanager
    def _opened(self) -> Iterator[LocalStore | S3Store]:
        """Yield the folder or the bucket, and turn its failures into ours."""
        if time.monotonic() < self._resting_until:
            raise StorageFailed(NO_ANSWER)
        try:
            yield self._bucket or LocalStore(self.folder, automatic_cleanup=True, mkdir=True)
        except (BaseError, ConnectionError) as error:
            # Without the ids, since each of them opens an upload.
            cause = re.sub("[0-9a-z]{16,}", "…", str(error).partition("\n")[0])
            logging.getLogger("eigenlens").error("Storage failed: %s", cause)
            if self.folder:
                is_full = re.search("No space left|quota exceeded|not enough space", cause)
                raise (NoRoom(FULL_DISK) if is_full else StorageFailed(CANNOT_WRITE)) from None
            if isinstance(error, PermissionDeniedError | UnauthenticatedError):
                raise StorageFailed(REFUSED) from None
            self._resting_until = time.monotonic() + RESTING_SECONDS
            raise StorageFailed(NO_ANSWER) from None


def _connect(address: str, patience: float, retries: int) -> S3Store:
    """Open a bucket with the AWS_* variables, to wait through `patience` seconds of silence."""
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL", "")
    silence = timedelta(seconds=patience)
    return S3Store.from_url(
        address,
        client_options={
            "allow_http": endpoint.startswith("http://"),
            "connect_timeout": min(silence, timedelta(seconds=5)),
            "read_timeout": silence,
            "timeout": timedelta(hours=1),  # a large file may take long, as long as it keeps coming
        },
        retry_config={"max_retries": retries, "retry_timeout": silence},
    )
