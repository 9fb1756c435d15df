"""Whether this server can keep what it is given."""

import secrets
import tempfile
import time
from pathlib import Path

from pca_server.errors import NoRoom, StorageFailed
from pca_server.settings import Settings
from pca_server.storage.store import Store

RECHECK_SECONDS = 30
LOST_ON_RESTART = (
    "This server forgets its uploads and short links whenever it restarts or sleeps, because it "
    "has neither a bucket nor a volume. Full links to examples last. The hosting guide says how "
    "to add a bucket."
)
UNWRITABLE = "This server cannot store anything just now, so uploads and short links do not work."


def outlasts_restarts(settings: Settings) -> bool:
    if settings.store or not settings.needs_volume:
        return True
    folder = settings.data_dir.absolute()
    return any(path.is_mount() for path in [folder, *folder.parents][:-1])


class StorageCondition:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._checked = store, -float("inf")
        self.is_lasting = outlasts_restarts(settings)
        self.failure: str | None = None  # why the last trial of writing failed

    @property
    def problem(self) -> str | None:
        """What a visitor who shares or uploads should know, as of the last trial."""
        return UNWRITABLE if self.failure else None if self.is_lasting else LOST_ON_RESTART

    def check(self) -> None:
        """Try writing to the store, unless that has just worked."""
        if not self.failure and time.monotonic() - self._checked < RECHECK_SECONDS:
            return
        self._checked, name = time.monotonic(), f"trials/{secrets.token_hex(8)}"
        try:
            self._store.write(name, b"trial")
            self._store.remove(name)
            self.failure = None
        except (NoRoom, StorageFailed) as error:
            self.failure = error.description
        except OSError as error:
            self.failure = error.strerror


def working_folder(settings: Settings) -> Path:
    """Return the folder for drafts and cache. With a bucket, a temporary one will do."""
    try:
        settings.data_dir.mkdir(parents=True, exist_ok=True, mode=0o700)
        tempfile.TemporaryFile(dir=settings.data_dir).close()
    except OSError:
        if settings.store:
            return Path(tempfile.mkdtemp(prefix="eigenlens-"))
    return settings.data_dir
