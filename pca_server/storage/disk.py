"""The local disk: drafts and cache, within a quota."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pca_core import messages
from pca_server.errors import FULL_DISK, NoRoom
from pca_server.storage.meter import Meter

ABANDONED_SECONDS = 3600


class Disk:
    """The data folder. Each entry is a folder, written as a draft and then renamed into place."""

    def __init__(self, root: Path, quota: float) -> None:
        self.root, self.quota = root, quota
        self.drafts, self.cache = root / "drafts", root / "cache"
        self._used = Meter(lambda: _size(root))

    @contextmanager
    def draft(self, name: str | None = None) -> Iterator[Path]:
        """Yield a new private folder, which is removed afterwards unless it has been published."""
        self.drafts.mkdir(parents=True, exist_ok=True, mode=0o700)
        draft = self.drafts / (name or secrets.token_hex(16))
        draft.mkdir(mode=0o700)
        try:
            yield draft
        finally:
            remove(draft)

    def publish(self, draft: Path, folder: Path) -> None:
        """Rename a draft to `folder`, unless another worker has already published that folder."""
        folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():
                raise

    def make_room(self, wanted: float, is_taken: bool = True) -> None:
        """Evict cache entries, oldest first, until `wanted` more bytes fit the quota and the disk.

        Raises NoRoom, and evicts nothing, if emptying the cache would not be enough. Unless
        `is_taken`, the room is not counted as used.
        """
        self.root.mkdir(parents=True, exist_ok=True, mode=0o700)
        over_disk = wanted - shutil.disk_usage(self.root).free
        if over_disk > 0 or self._used.read() + wanted > self.quota:
            self._evict(self._used.read(afresh=True) + wanted - self.quota, over_disk)
        if is_taken:
            self._used.add(wanted)

    def _evict(self, over_quota: float, over_disk: float) -> None:
        missing = max(over_quota, over_disk)
        cached = {folder: _size(folder) for folder in self.cache.glob("*/*")}
        if missing > sum(cached.values()):
            raise NoRoom(FULL_DISK) if over_disk > over_quota else quota_is_full(self.quota)
        for folder in sorted(cached, key=last_change):
            if missing > 0:
                remove(folder)
                missing -= cached[folder]

    def clear_abandoned(self) -> None:
        """Delete the drafts that have not changed for an hour, since their worker has died."""
        for draft in self.drafts.glob("*"):
            if time.time() - max(map(last_change, [draft, *draft.glob("*")])) > ABANDONED_SECONDS:
                remove(draft)
                draft.unlink(missing_ok=True)  # a progress file is no folder, so rmtree leaves it


def quota_is_full(quota: float) -> NoRoom:
    return NoRoom(
        f"This server's storage of {messages.size(quota)} has no room for that. "
        "Delete an upload of yours on the Data tab, or tell whoever runs the server."
    )


def remove(folder: Path) -> None:
    """Delete what can be deleted of a folder. Windows keeps a mapped file; tidying retries."""
    shutil.rmtree(folder, ignore_errors=True)


def flush(path: Path) -> None:
    """Make the operating system write a file or a folder to the disk now."""
    if os.name == "nt" and path.is_dir():  # Windows cannot open a folder
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def last_change(path: Path) -> float:
    """Return the path's modification time, or the current time if it no longer exists."""
    try:
        return path.stat().st_mtime
    except FileNotFoundError:
        return time.time()


def _size(folder: Path | str) -> int:
    total = 0
    with suppress(FileNotFoundError, PermissionError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                total += _size(entry.path) if entry.is_dir() else entry.stat().st_size
    return total
