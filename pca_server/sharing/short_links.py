"""Query strings that the server keeps, each under a key made from its content."""

import base64
import hashlib
import re
import threading
from contextlib import suppress

from cachetools import LRUCache, cached

from pca_core import DataError, messages
from pca_server.errors import NoRoom
from pca_server.storage.disk import Disk
from pca_server.storage.meter import Meter
from pca_server.storage.store import Store

KEY = re.compile(r"[a-z2-7]{16}")  # 80 bits
# Links take at most this share of the quota. Those to examples, which anyone can make and nobody
# can delete, take half of it, so that they crowd out neither uploads nor the links to those.
SHARE_OF_QUOTA = 0.1
LONGEST_TO_EXAMPLE = 100_000  # a link to an upload may list millions of excluded rows
UNKNOWN = (
    "This server does not know that link. Its table was deleted or has expired, or the link is "
    "cut off or was made for another server."
)
DAMAGED = "The server's copy of this link is damaged. Ask whoever gave it to you to share it again."


class ShortLinks:
    def __init__(self, store: Store, disk: Disk) -> None:
        self._store, self._disk = store, disk
        self._size = Meter(lambda: sum(each.size for each in store.under("links")))
        self._held: LRUCache[str, str] = LRUCache(2_000_000, len)
        self._lock = threading.Lock()
        self.load = cached(self._held, key=str, lock=self._lock)(self._load)

    def store(self, query: str, upload: str | None) -> str:
        """Store a query, and return its key. `upload` is the upload that it opens, if any."""
        if not upload and len(query) > LONGEST_TO_EXAMPLE:
            raise DataError("That is more than a link to an example can hold.")
        key = _key_of(query.encode())
        with suppress(DataError):  # it is not there yet, or is damaged
            self._load(key)
            return key
        room = SHARE_OF_QUOTA * self._disk.quota / (1 if upload else 2)
        if self._size.read() + len(query) > room:
            raise NoRoom(f"This server's room for links, {messages.size(room)}, is full.")
        if self._store.folder:
            self._disk.make_room(len(query))
        if upload:  # a link may quote the table, so it must go when that is deleted
            self._store.write(f"uploads/{upload}/link-{key}", b"")
        self._store.write(f"links/{key}/query", query.encode())
        self._size.add(len(query))
        return key

    def remove(self, key: str) -> None:
        self._store.remove(f"links/{key}/query")
        with self._lock:
            self._held.pop(key, None)

    def _load(self, key: str) -> str:
        try:
            query = self._store.read(f"links/{key}/query") if KEY.fullmatch(key) else None
        except FileNotFoundError:
            query = None
        if query is None:
            raise DataError(UNKNOWN)
        if _key_of(query) != key:
            raise DataError(DAMAGED)
        return query.decode()


def _key_of(query: bytes) -> str:
    return base64.b32encode(hashlib.sha256(query).digest()[:10]).decode().lower()
