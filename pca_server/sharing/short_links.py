"""Query strings that the server keeps, each under a key made from its content."""

import base64
import hashlib
import re
from contextlib import suppress

from pca_core import DataError
from pca_server.storage.disk import Disk

KEY = re.compile(r"[a-z2-7]{16}")  # 80 bits
UNKNOWN = (
    "This server does not know that link. Its table was deleted or has expired, or the link is "
    "cut off or was made for another server."
)


class ShortLinks:
    def __init__(self, disk: Disk) -> None:
        self.disk, self.folder = disk, disk.root / "links"

    def store(self, query: str, upload: str | None) -> str:
        """Store a query, and return its key. `upload` is the upload that it opens, if any."""
        key = base64.b32encode(hashlib.sha256(query.encode()).digest()[:10]).decode().lower()
        if not (self.folder / key).exists():
            self.disk.make_room(len(query))
            if upload:  # a link may quote the table, so it must go when that is deleted
                (self.disk.root / "uploads" / upload / f"link-{key}").touch()
            with self.disk.draft() as draft:
                (draft / "query").write_text(query)
                self.disk.publish(draft, self.folder / key)
        return key

    def load(self, key: str) -> str:
        if KEY.fullmatch(key):
            with suppress(FileNotFoundError):
                return (self.folder / key / "query").read_text()
        raise DataError(UNKNOWN)

    def remove_those_to(self, upload: str) -> None:
        """Remove the links that open an upload; `store` marked each in the upload's folder."""
        for mark in (self.disk.root / "uploads" / upload).glob("link-*"):
            self.disk.remove(self.folder / mark.name.removeprefix("link-"))
