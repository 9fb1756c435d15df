"""An analysis as one file, which any Eigenlens opens when it is uploaded.

It is a zip of eigenlens.json and the tables that it names, byte for byte.
"""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

import orjson
from pydantic import BaseModel, ValidationError

from pca_core import Dialect, FormatError
from pca_core.examples import EXAMPLES
from pca_core.reading import ReadLimits
from pca_server.backend import Backend
from pca_server.sharing.snapshots import take_snapshot
from pca_server.state import FORMAT, Snapshot, Source, State

MANIFEST, TABLE, SECOND_TABLE = "eigenlens.json", "table", "second-table"
LARGEST_MANIFEST = 20_000_000  # excluding half of ten million rows takes 3.4 MB
DAMAGED = "This saved analysis is damaged or cut short. Save it again."
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)  # the last is for a password
MANIFEST_ERRORS = (orjson.JSONDecodeError, ValidationError, KeyError, TypeError)


class Manifest(BaseModel):
    format: int = FORMAT
    name: str
    second_name: str | None = None
    snapshot: Snapshot


def write_saved(state: State, backend: Backend, file: IO[bytes]) -> None:
    source, second = state.source, backend.second_file(state)
    # Leave out the uploads' ids, which would let whoever gets the file open them on this server.
    snapshot = rehomed(take_snapshot(state, backend), "", None)
    manifest = Manifest(
        name=backend.dataset(source).title,
        second_name=second and backend.record(second).name,
        snapshot=snapshot,
    )
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
        if source.kind == "data":
            archive.write(backend.uploads.path(source.name), TABLE)
        elif isinstance(EXAMPLES[source.name].data, str):
            archive.writestr(TABLE, EXAMPLES[source.name].path.read_bytes())
        else:
            archive.writestr(TABLE, backend.table(source, Dialect()).to_frame().to_csv(index=False))
        if second:
            archive.write(backend.uploads.path(second), SECOND_TABLE)


def is_saved(path: Path) -> bool:
    """Say whether a file is a saved analysis, even one whose end is cut off.

    It is if it is a zip whose first member, named after a 30-byte header, is the manifest.
    """
    with path.open("rb") as file:
        start = file.read(30 + len(MANIFEST))
    return start.startswith(b"PK\x03\x04") and start.endswith(MANIFEST.encode())


@contextmanager
def open_saved(path: Path, limits: ReadLimits) -> Iterator[tuple[Manifest, zipfile.ZipFile]]:
    """Yield a saved analysis's manifest and archive; raise FormatError if either is damaged."""
    try:
        with zipfile.ZipFile(path) as archive:
            limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
            with archive.open(MANIFEST) as member:
                fields = orjson.loads(member.read(LARGEST_MANIFEST))
            if fields["format"] > FORMAT:
                raise FormatError("This was saved by a newer Eigenlens than this server runs.")
            yield Manifest.model_validate(fields), archive
    except (*ZIP_ERRORS, *MANIFEST_ERRORS):
        raise FormatError(DAMAGED) from None


def rehomed(snapshot: Snapshot, upload: str, second_file: str | None) -> Snapshot:
    """Return the snapshot pointed at other uploads, without its lesson or shelved choices."""

    def move(state: State) -> State:
        view = replace(state.view, explore=replace(state.view.explore, second_file=second_file))
        source = Source("data", upload)
        return replace(state, source=source, view=view, place=None, presenting=False, shelved=())

    return replace(snapshot, chosen=move(snapshot.chosen), meant=move(snapshot.meant))
