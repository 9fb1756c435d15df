"""Take in a table or a saved analysis: store it, read it, and record how it was read."""

import secrets
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, NamedTuple

from pca_core import DataError, FormatError, wording
from pca_server import saved_analysis
from pca_server.guesses import restore, take_snapshot
from pca_server.library import Library
from pca_server.state import Snapshot, Source, State
from pca_server.uploads import Record, digest_of


class Receipt(NamedTuple):
    upload: str
    key: str  # deletes it
    problem: str | None  # one that the user could correct


def receive(stream: IO[bytes], name: str, library: Library) -> Receipt:
    """Raises FormatError, and keeps nothing, if the file can never give a table."""
    key = secrets.token_hex(16)
    with library.uploads.receiving(stream) as upload:
        path = library.uploads.path(upload)
        if saved_analysis.is_saved(path):
            return _receive_saved(path, key, library)
        return _keep(upload, name, key, library)


def _receive_saved(path: Path, key: str, library: Library) -> Receipt:
    with ExitStack() as drafts:
        with saved_analysis.open_saved(path, library.settings.read_limits) as (manifest, archive):

            def unpack(member: str) -> str:
                return drafts.enter_context(library.uploads.receiving(archive.open(member)))

            upload = unpack(saved_analysis.TABLE)
            second = unpack(saved_analysis.SECOND_TABLE) if manifest.second_name else None
        opening = saved_analysis.rehomed(manifest.snapshot, upload, second)
        receipt = _keep(upload, manifest.name, key, library, opening)
        if second:
            with suppress(FormatError):  # its own section will say that it is not there
                _keep(second, manifest.second_name or "", key, library)
        return receipt


def _keep(
    upload: str, name: str, key: str, library: Library, opening: Snapshot | None = None
) -> Receipt:
    try:
        state = restore(opening, library) if opening else State(Source("data", upload))
        problem = _problem_of(state, library)
        second = state.view.explore.second_file
        record = Record(
            name=wording.shorten(name, 100) or "Uploaded table",
            bytes=library.uploads.path(upload).stat().st_size,
            created=datetime.now(UTC),
            key_digest=digest_of(key),
            opening=opening or take_snapshot(state, library),
            is_refused=problem is not None,
            attached=(second,) if second else (),
        )
        library.uploads.publish(upload, record)
    except Exception:
        library.disk_cache.forget(upload)
        raise
    return Receipt(upload, key, problem)


def _problem_of(state: State, library: Library) -> str | None:
    """What keeps the table from being fitted, unless answering a question may lead on."""
    try:
        library.analysis(state.source, state.dialect, state.recipe)
    except FormatError:
        raise
    except DataError as error:
        return None if library.question(state) else str(error)
    return None
