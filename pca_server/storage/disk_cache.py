"""Results that workers share through the data folder. Any of it may vanish at any time."""

import hashlib
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pca_core
from pca_server.errors import NoRoom
from pca_server.state import Source
from pca_server.storage.disk import Disk


class DiskCache:
    def __init__(self, disk: Disk) -> None:
        # Each version of pca_core gets a folder, since another may read a file differently.
        sources = sorted(
            [*Path(pca_core.__file__).parent.rglob("*.py"), *Path(__file__).parent.glob("*.py")]
        )
        digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources))
        self.disk, self.folder = disk, disk.cache / f"code-{digest.hexdigest()[:16]}"

    def place(self, source: Source, *key: object) -> Path:
        """Return the folder for a source and key's entry, whether or not it exists."""
        return self.folder / source.name / hashlib.sha256(repr((source, key)).encode()).hexdigest()

    def save(self, place: Path, size: int, write: Callable[[Path], object]) -> None:
        """Store an entry of about `size` bytes, unless the disk or its quota has no room for it.

        `write` is given an empty folder to fill.
        """
        with suppress(OSError, NoRoom), self.disk.draft() as draft:
            self.disk.make_room(size)
            write(draft)
            self.disk.publish(draft, place)

    def forget(self, upload: str) -> None:
        for folder in self.disk.cache.glob(f"code-*/{upload}"):
            self.disk.remove(folder)

    def clear_outdated(self) -> None:
        """Delete the entries that other versions of the code made."""
        for outdated in set(self.disk.cache.glob("code-*")) - {self.folder}:
            shutil.rmtree(outdated, ignore_errors=True)
