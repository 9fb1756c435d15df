"""Results that workers share through the data folder. Any of it may vanish at any time."""

import hashlib
from collections.abc import Callable, Container
from contextlib import suppress
from pathlib import Path

import orjson

import pca_core
from pca_server.errors import NoRoom
from pca_server.state import Source
from pca_server.storage.checksums import checksum
from pca_server.storage.disk import Disk, remove

CHECKSUMS = "checksums.json"


class DiskCache:
    """Its entries are folders: cache/code-VERSION/SOURCE/KEY."""

    def __init__(self, disk: Disk, uploads: Container[str]) -> None:
        # Each version of pca_core gets a folder, since another may read a file differently.
        sources = sorted(
            [*Path(pca_core.__file__).parent.rglob("*.py"), *Path(__file__).parent.glob("*.py")]
        )
        digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources))
        self.disk, self.folder = disk, disk.cache / f"code-{digest.hexdigest()[:16]}"
        self._uploads = uploads

    def find(self, source: Source, key: object) -> Path | None:
        """Return an entry's folder, or None if there is none. A damaged one is removed."""
        if not (place := self._place(source, key)).exists():
            return None
        with suppress(OSError, ValueError):
            if orjson.loads((place / CHECKSUMS).read_bytes()) == _checksums(place):
                return place
        remove(place)
        return None

    def save(
        self, source: Source, key: object, size: int, write: Callable[[Path], object]
    ) -> Path | None:
        """Store an entry of about `size` bytes and return its folder; None if there is no room.

        `write` is given an empty folder to fill.
        """
        place = self._place(source, key)
        try:
            with self.disk.draft() as draft:
                self.disk.make_room(size)
                write(draft)
                (draft / CHECKSUMS).write_bytes(orjson.dumps(_checksums(draft)))
                self.disk.publish(draft, place)
        except OSError, NoRoom:
            return None
        # If it was deleted meanwhile, the deleting may have been here before this entry was.
        if source.kind == "data" and source.name not in self._uploads:
            self.forget(source.name)
            return None
        return place

    def forget(self, upload: str) -> None:
        for folder in self.disk.cache.glob(f"*/{upload}"):
            remove(folder)

    def sources(self) -> set[str]:
        """Return the names of the examples and the ids of the uploads that have entries."""
        return {folder.name for folder in self.disk.cache.glob("*/*")}

    def clear_outdated(self) -> None:
        """Delete the entries that other versions of the code made."""
        for outdated in set(self.disk.cache.glob("code-*")) - {self.folder}:
            remove(outdated)

    def _place(self, source: Source, key: object) -> Path:
        return self.folder / source.name / hashlib.sha256(repr((source, key)).encode()).hexdigest()


def _checksums(folder: Path) -> dict[str, int]:
    return {path.name: checksum(path) for path in folder.iterdir() if path.name != CHECKSUMS}
