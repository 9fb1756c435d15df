"""Uploaded files, kept byte for byte. Each has a random id to open it and a key to delete it.

    uploads/ID/original      the file
    uploads/ID/record.json   written last and removed first, so an upload is whole or absent
    uploads/ID/link-KEY      a mark for each short link to it, and part-ID for each of its parts
    uploads/ID/used          written anew when it is opened

An id opens one table. Another sheet of a workbook, or the table without some columns, is a part:
an upload with an id of its own, which tells nothing of the whole's.
"""

import hashlib
import re
import secrets
import threading
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import IO, NamedTuple

import orjson
from cachetools import TTLCache, cached
from pydantic import BaseModel

from pca_core import DataError, FormatError, messages
from pca_server.errors import NoRoom, StorageFailed
from pca_server.state import FORMAT, Snapshot
from pca_server.storage.checksums import checksum
from pca_server.storage.disk import (
    ABANDONED_SECONDS,
    Disk,
    flush,
    last_change,
    quota_is_full,
    remove,
)
from pca_server.storage.meter import Meter
from pca_server.storage.store import Store, Stored

ID = re.compile(r"[0-9a-f]{32}")
CHUNK_BYTES = 1 << 20
DAY_SECONDS = 86_400
GONE = (
    "The table that this link opens is not on this server. It was deleted or has expired, "
    "or the link is cut off or was made for another server."
)
DAMAGED = "The server's copy of {} is damaged, so it cannot be opened. Upload the file again."


class UploadRecord(BaseModel):
    format: int = FORMAT
    name: str
    bytes: int
    checksum: int | None = None  # CRC-32, from format 3 on
    created: datetime
    key_digest: str
    opening: Snapshot  # what /?data=ID shows
    attached: tuple[str, ...] = ()  # uploads from the same saved analysis, deleted with this one
    is_refused: bool = False  # it gave neither plots nor a question
    terms: str = ""  # a note that must go wherever the data goes
    sheet: str | None = None  # the only one that this id opens, from format 3 on
    whole: str | None = None  # the upload of which this is a part
    has_file: bool = True  # False for a sheet, which is read from the whole's file

    def is_owned_by(self, key: str) -> bool:
        return secrets.compare_digest(digest_of(key), self.key_digest)


class Arrival(NamedTuple):
    """A file that is being taken in. Only this worker can open it yet."""

    upload: str
    path: Path
    bytes: int
    checksum: int


def digest_of(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


class Uploads:
    def __init__(self, store: Store, disk: Disk) -> None:
        self.store, self.disk = store, disk
        self.arriving: dict[str, Arrival] = {}
        self._copies = disk.cache / "originals"  # of those in a bucket
        self._size = Meter(lambda: sum(each.size for each in store.under("uploads")))
        self._mark_used = cached(TTLCache(5000, 3600), lock=threading.Lock())(self._write_used)

    def make_room(self, size: float) -> None:
        """Raise NoRoom unless an upload of this size fits the disk and the store."""
        self.disk.make_room(size, is_taken=False)
        # A folder is on that disk, so only a bucket is still to be asked.
        if not self.store.folder and self._size.read() + size > self.disk.quota:
            raise quota_is_full(self.disk.quota)

    @contextmanager
    def receiving(self, stream: IO[bytes], upload: str | None = None) -> Iterator[Arrival]:
        """Write a stream to a draft, under a new id unless one is given.

        The file can be read at once, but is removed afterwards unless it has been published.
        """
        upload, running = upload or secrets.token_hex(16), 0
        with self.disk.draft() as draft:
            with (path := draft / "original").open("wb") as file:
                while chunk := stream.read(CHUNK_BYTES):
                    self.disk.make_room(len(chunk))
                    file.write(chunk)
                    running = zlib.crc32(chunk, running)
            self.arriving[upload] = Arrival(upload, path, path.stat().st_size, running)
            try:
                yield self.arriving[upload]
            finally:
                self.arriving.pop(upload, None)

    def publish(self, upload: str, record: UploadRecord, path: Path | None) -> None:
        """Store an upload, or else nothing of it. `path` is its file, unless it is a sheet."""
        described = record.model_dump_json().encode()
        self.make_room(len(described))
        try:
            if record.whole:
                self.store.write(f"uploads/{record.whole}/part-{upload}", b"")
            if path:
                flush(path)
                self.store.write(f"uploads/{upload}/original", path)
                self._size.add(record.bytes)
            self.store.write(f"uploads/{upload}/record.json", described)
        except OSError, NoRoom, StorageFailed:
            with suppress(StorageFailed):  # then tidying finds what is left
                self.remove(upload)
            raise
        if path and not self.store.folder:
            self.disk.publish(path.parent, self._copies / upload)

    def __contains__(self, upload: object) -> bool:
        return isinstance(upload, str) and self.exists(upload)

    def exists(self, upload: str, seconds_old: float = 1) -> bool:
        return upload in self.arriving or self.is_stored(upload, seconds_old)

    def is_stored(self, upload: str, seconds_old: float = 1) -> bool:
        return bool(ID.fullmatch(upload)) and self.store.has(
            f"uploads/{upload}/record.json", seconds_old
        )

    def record(self, upload: str) -> UploadRecord:
        if not ID.fullmatch(upload):
            raise DataError(GONE)
        try:
            fields = orjson.loads(self.store.read(f"uploads/{upload}/record.json"))
            is_newer = fields["format"] > FORMAT
            record = None if is_newer else UploadRecord.model_validate(fields)
        except FileNotFoundError:
            raise DataError(GONE) from None
        except ValueError, KeyError, TypeError:
            raise DataError(DAMAGED.format("this upload")) from None
        if record is None:
            raise DataError("That upload was stored by a newer Eigenlens than this server runs.")
        return record

    def at_hand(self, upload: str, record: UploadRecord) -> Path | None:
        """Return an upload's file, unchecked, if it is on this disk at its full size."""
        path = self._local_path(_holder(upload, record))
        return path if path.exists() and path.stat().st_size == record.bytes else None

    def file(self, upload: str, record: UploadRecord) -> Path:
        """Return the path of an upload's file. Raises DataError if it is gone or has changed."""
        holder = _holder(upload, record)
        path = self._local_path(holder)
        if _is_intact(path, record):
            return path
        if not self.store.folder:
            remove(path.parent)
            with suppress(FileNotFoundError), self.disk.draft() as draft:
                self.disk.make_room(record.bytes)
                self.store.copy_to(f"uploads/{holder}/original", draft / path.name)
                self.disk.publish(draft, path.parent)
        if not self.exists(upload, seconds_old=0):
            remove(self._copies / holder)
            raise DataError(GONE)
        if not _is_intact(path, record):
            raise FormatError(DAMAGED.format(messages.quoted(record.name)))
        return path

    def note_use(self, upload: str) -> None:
        """Postpone an upload's expiry, at most once an hour."""
        self._mark_used(upload)

    def marks(self, upload: str, kind: str) -> list[str]:
        """Return the keys of an upload's "link" marks, or the ids of its "part" marks."""
        names = (each.name.rpartition("/")[2] for each in self.store.under(f"uploads/{upload}"))
        return [name.removeprefix(f"{kind}-") for name in names if name.startswith(f"{kind}-")]

    def withdraw(self, upload: str) -> None:
        """Make an upload stop opening, before the rest of it is removed."""
        self.store.remove(f"uploads/{upload}/record.json")

    def remove(self, upload: str) -> None:
        self.withdraw(upload)
        for each in self.store.under(f"uploads/{upload}"):
            self.store.remove(each.name)

    def overdue(self, days: float | None) -> list[str]:
        """Return the uploads not opened for that many days, and those left half made."""
        found: dict[str, list[Stored]] = defaultdict(list)
        for each in self.store.under("uploads"):
            found[each.name.split("/")[1]].append(each)
        overdue = []
        for upload, objects in found.items():
            is_whole = any(each.name.endswith("/record.json") for each in objects)
            allowed = (days and days * DAY_SECONDS) if is_whole else ABANDONED_SECONDS
            changes = [each.changed for each in objects]
            if self.store.folder:  # until format 3, a use only touched the folder
                changes.append(last_change(self.store.folder / "uploads" / upload))
            if ID.fullmatch(upload) and allowed and time.time() - max(changes) > allowed:
                overdue.append(upload)
        return overdue

    def _write_used(self, upload: str) -> None:
        with suppress(OSError, NoRoom, StorageFailed):  # a store that is read-only still opens
            self.store.write(f"uploads/{upload}/used", b"")

    def _local_path(self, upload: str) -> Path:
        folder = self.store.folder / "uploads" if self.store.folder else self._copies
        return folder / upload / "original"


def _holder(upload: str, record: UploadRecord) -> str:
    """Return the id under which an upload's file is stored."""
    return upload if record.has_file or not record.whole else record.whole


def _is_intact(path: Path, record: UploadRecord) -> bool:
    try:
        return path.stat().st_size == record.bytes and record.checksum in {None, checksum(path)}
    except FileNotFoundError:
        return False
