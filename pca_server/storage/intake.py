"""Take in a table or a saved analysis: store it, read it, and record how it was read."""

import secrets
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, NamedTuple

from pca_core import DataError, FormatError, messages
from pca_server.backend import Backend
from pca_server.sharing import saved_analysis
from pca_server.sharing.snapshots import restore, take_snapshot
from pca_server.state import Snapshot, Source, State
from pca_server.storage.uploads import UploadRecord, digest_of


class Receipt(NamedTuple):
    upload: str
    key: str  # the secret that deletes the upload
    problem: str | None  # why the table gives no plots, which the user may yet correct


def receive(stream: IO[bytes], name: str, backend: Backend) -> Receipt:
    """Store an uploaded table or saved analysis, and return its receipt.

    Raises FormatError, and keeps nothing, if the file can never give a table.
    """
    key = secrets.token_hex(16)
    with backend.uploads.receiving(stream) as upload:
        path = backend.uploads.path(upload)
        if saved_analysis.is_saved(path):
            return _receive_saved(path, key, backend)
        return _keep(upload, name, key, backend)


def _receive_saved(path: Path, key: str, backend: Backend) -> Receipt:
    with ExitStack() as drafts:
        with saved_analysis.open_saved(path, backend.settings.read_limits) as (manifest, archive):

            def unpack(member: str) -> str:
                return drafts.enter_context(backend.uploads.receiving(archive.open(member)))

            upload = unpack(saved_analysis.TABLE)
            second = unpack(saved_analysis.SECOND_TABLE) if manifest.second_name else None
        opening = saved_analysis.rehomed(manifest.snapshot, upload, second)
        receipt = _keep(upload, manifest.name, key, backend, opening)
        if second:
            with suppress(FormatError):  # the page will say that the second file is missing
                _keep(second, manifest.second_name or "", key, backend)
        return receipt


def _keep(
    upload: str, name: str, key: str, backend: Backend, opening: Snapshot | None = None
) -> Receipt:
    """Read a received file, and publish it with a record of the state that it opens in."""
    try:
        state = restore(opening, backend) if opening else State(Source("data", upload))
        problem = _problem_of(state, backend)
        second = state.view.explore.second_file
        record = UploadRecord(
            name=messages.shorten(name, 100) or "Uploaded table",
            bytes=backend.uploads.path(upload).stat().st_size,
            created=datetime.now(UTC),
            key_digest=digest_of(key),
            opening=opening or take_snapshot(state, backend),
            is_refused=problem is not None,
            attached=(second,) if second else (),
        )
        backend.uploads.publish(upload, record)
    except Exception:
        backend.disk_cache.forget(upload)
        raise
    return Receipt(upload, key, problem)


def _problem_of(state: State, backend: Backend) -> str | None:
    """Return why the table cannot be fitted; None if it can, or if a question may resolve it."""
    try:
        backend.analysis(state.source, state.dialect, state.recipe)
    except FormatError:
        raise
    except DataError as error:
        return None if backend.question(state) else str(error)
    return None
