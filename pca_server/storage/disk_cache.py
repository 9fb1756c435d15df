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
        # What other code made of a file may differ from what this code would.
        sources = sorted(Path(pca_core.__file__).parent.rglob("*.py"))
        digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources))
        self.disk, self.folder = disk, disk.cache / f"code-{digest.hexdigest()[:16]}"

    def place(self, source: Source, *key: object) -> Path:
        return self.folder / source.name / hashlib.sha256(repr((source, key)).encode()).hexdigest()

    def save(self, place: Path, size: int, write: Callable[[Path], object]) -> None:
        """If there is room."""
        with suppress(OSError, NoRoom), self.disk.draft() as draft:
            self.disk.make_room(size)
            write(draft)
            self.disk.publish(draft, place)

    def forget(self, upload: str) -> None:
        for folder in self.disk.cache.glob(f"code-*/{upload}"):
            self.disk.remove(folder)

    def clear_outdated(self) -> None:
        for outdated in set(self.disk.cache.glob("code-*")) - {self.folder}:
            shutil.rmtree(outdated, ignore_errors=True)
