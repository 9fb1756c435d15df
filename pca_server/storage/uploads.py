"""Uploaded files, kept byte for byte. Each has a random id to open it and a key to delete it."""

import hashlib
import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import IO

import orjson
from pydantic import BaseModel

from pca_core import DataError
from pca_server.state import FORMAT, Snapshot
from pca_server.storage.disk import Disk, last_change

ID = re.compile(r"[0-9a-f]{32}")
CHUNK_BYTES, BYTES_BETWEEN_QUOTA_CHECKS = 1 << 20, 1 << 26
DAY_SECONDS = 86_400
GONE = (
    "The table that this link opens is not on this server. It was deleted or has expired, "
    "or the link is cut off or was made for another server."
)


class UploadRecord(BaseModel):
    format: int = FORMAT
    name: str
    bytes: int
    created: datetime
    key_digest: str
    opening: Snapshot  # what /?data=ID shows
    attached: tuple[str, ...] = ()  # uploads from the same saved analysis, deleted with this one
    is_refused: bool = False  # it gave neither plots nor a question

    def is_owned_by(self, key: str) -> bool:
        return secrets.compare_digest(digest_of(key), self.key_digest)


def digest_of(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


class Uploads:
    def __init__(self, disk: Disk) -> None:
        self.disk, self.folder = disk, disk.root / "uploads"

    @contextmanager
    def receiving(self, stream: IO[bytes]) -> Iterator[str]:
        """Write a stream to a draft, and yield its new id.

        The file can be read at once, but is removed afterwards unless it has been published.
        """
        with self.disk.draft(secrets.token_hex(16)) as draft:
            with (draft / "original").open("wb") as file:
                checked = 0
                while chunk := stream.read(CHUNK_BYTES):
                    file.write(chunk)
                    if file.tell() - checked > BYTES_BETWEEN_QUOTA_CHECKS:
                        checked = file.tell()
                        self.disk.make_room(0)
            self.disk.make_room(0)  # others may have been uploading meanwhile
            yield draft.name

    def publish(self, upload: str, record: UploadRecord) -> None:
        draft = self.disk.drafts / upload
        (draft / "record.json").write_bytes(record.model_dump_json().encode())
        self.disk.make_room(0)
        self.disk.publish(draft, self.folder / upload)

    def path(self, upload: str) -> Path:
        """Return the path of an upload's file, published or not; raise DataError if it is gone."""
        if ID.fullmatch(upload):
            for folder in (self.folder, self.disk.drafts):
                if (path := folder / upload / "original").exists():
                    return path
        raise DataError(GONE)

    def __contains__(self, upload: str) -> bool:
        try:
            return bool(self.path(upload))
        except DataError:
            return False

    def record(self, upload: str) -> UploadRecord:
        try:
            fields = orjson.loads(self.path(upload).with_name("record.json").read_bytes())
        except FileNotFoundError:
            raise DataError(GONE) from None
        if fields["format"] > FORMAT:
            raise DataError("That upload was stored by a newer Eigenlens than this server runs.")
        return UploadRecord.model_validate(fields)

    def note_use(self, upload: str) -> None:
        """Postpone an upload's expiry by touching its folder, at most once a minute."""
        folder = self.path(upload).parent
        if time.time() - last_change(folder) > 60:
            with suppress(OSError):  # the folder may be read-only
                os.utime(folder)

    def unused_for(self, days: float) -> list[str]:
        """Return the ids of the uploads that nobody has opened for that many days."""
        since = time.time() - days * DAY_SECONDS
        return [folder.name for folder in self.folder.glob("*") if last_change(folder) < since]
