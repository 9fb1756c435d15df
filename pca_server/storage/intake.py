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
from pca_server.storage.uploads import Arrival, UploadRecord, digest_of
from pca_server.work.jobs import LIGHT_SECONDS, announce


class Receipt(NamedTuple):
    upload: str
    key: str  # the secret that deletes the upload
    problem: str | None  # why the table gives no plots, which the user may yet correct


class _Reading(NamedTuple):
    opening: Snapshot
    sheet: str | None
    problem: str | None


def receive(stream: IO[bytes], name: str, backend: Backend) -> Receipt:
    """Store an uploaded table or saved analysis, and return its receipt.

    Raises FormatError, and keeps nothing, if the file can never give a table.
    """
    key = secrets.token_hex(16)
    with backend.uploads.receiving(stream) as arrival:
        if saved_analysis.is_saved(arrival.path):
            return _receive_saved(arrival.path, key, backend)
        return _keep(arrival, name, key, backend)


def _receive_saved(path: Path, key: str, backend: Backend) -> Receipt:
    with ExitStack() as drafts:
        with saved_analysis.open_saved(path, backend.settings.read_limits) as (manifest, archive):

            def unpack(member: str) -> Arrival:
                return drafts.enter_context(backend.uploads.receiving(archive.open(member)))

            first = unpack(saved_analysis.TABLE)
            second = unpack(saved_analysis.SECOND_TABLE) if manifest.second_name else None
        saved = saved_analysis.rehomed(
            manifest.snapshot, first.upload, second.upload if second else None
        )
        receipt = _keep(first, manifest.name, key, backend, saved, manifest.terms)
        if second:
            with suppress(FormatError):  # the page will say that the second file is missing
                _keep(second, manifest.second_name or "", key, backend)
        return receipt


def _keep(
    arrival: Arrival,
    name: str,
    key: str,
    backend: Backend,
    saved: Snapshot | None = None,
    terms: str = "",
) -> Receipt:
    """Read a received file, and publish it with a record of the state that it opens in."""
    try:
        opening, sheet, problem = backend.jobs.serve(
            arrival.upload, lambda: _read(arrival.upload, saved, backend)
        )
        second = opening.chosen.view.explore.second_file
        record = UploadRecord(
            name=messages.shorten(name, 100) or "Uploaded table",
            bytes=arrival.bytes,
            checksum=arrival.checksum,
            created=datetime.now(UTC),
            key_digest=digest_of(key),
            opening=opening,
            is_refused=problem is not None,
            attached=(second,) if second else (),
            terms=terms,
            sheet=sheet,
        )
        backend.uploads.publish(arrival.upload, record, arrival.path)
    except Exception:
        backend.forget(arrival.upload)
        raise
    if saved and sheet:  # what was read so far may include a sheet that the id does not open
        backend.forget(arrival.upload)
    return Receipt(arrival.upload, key, problem)


def _read(upload: str, saved: Snapshot | None, backend: Backend) -> _Reading:
    announce("Reading the file", LIGHT_SECONDS)  # even a small one, since a class uploads at once
    state = restore(saved, backend) if saved else State(Source("data", upload))
    problem = _problem_of(state, backend)
    try:
        sheet = backend.table(state.source, state.dialect).dialect.sheet
    except DataError:
        sheet = backend.preview(state.source, state.dialect)[1].dialect.sheet
    return _Reading(take_snapshot(state, backend), sheet, problem)


def _problem_of(state: State, backend: Backend) -> str | None:
    """Return why the table cannot be fitted; None if it can, or if a question may resolve it."""
    try:
        backend.analysis(state.source, state.dialect, state.recipe)
    except FormatError:
        raise
    except DataError as error:
        return None if backend.question(state) else str(error)
    return None
