"""An analysis as one file, which any Eigenlens opens when it is uploaded.

It is a zip of eigenlens.json and the tables that it names. Those are the files byte for byte,
but of a workbook only the table that was read from it, as an extract.
"""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Annotated

import orjson
from pydantic import BaseModel, Field, ValidationError

from pca_core import Dialect, FormatError
from pca_core.examples import EXAMPLES
from pca_core.reading import ReadLimits
from pca_server.backend import Backend
from pca_server.sharing.snapshots import take_snapshot
from pca_server.state import FORMAT, Snapshot, Source, State
from pca_server.storage.archives import ZIP_ERRORS, starts_with_member
from pca_server.storage.extracts import write_extract

MANIFEST, TABLE, SECOND_TABLE = "eigenlens.json", "table", "second-table"
LARGEST_MANIFEST = 20_000_000  # excluding half of ten million rows takes 3.4 MB
DAMAGED = "This saved analysis is damaged or cut short. Save it again."
MANIFEST_ERRORS = (orjson.JSONDecodeError, ValidationError, KeyError, TypeError)


class Manifest(BaseModel):
    format: int = FORMAT
    name: str
    second_name: str | None = None
    snapshot: Snapshot
    terms: Annotated[str, Field(max_length=5000)] = ""


def write_saved(state: State, backend: Backend, file: IO[bytes]) -> None:
    source, second = state.source, backend.second_file(state)
    # Leave out the uploads' ids, which would let whoever gets the file open them on this server.
    snapshot = rehomed(take_snapshot(state, backend), "", None)
    chosen, meant = (
        replace(each, dialect=replace(each.dialect, sheet=None))
        for each in (snapshot.chosen, snapshot.meant)
    )
    manifest = Manifest(
        name=backend.dataset(source).title,
        second_name=second and backend.record(second).name,
        snapshot=replace(snapshot, chosen=chosen, meant=meant),  # an extract has no sheets
        terms=backend.dataset(source).terms,
    )
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
        if source.kind == "data":
            _add_upload(archive, TABLE, source, state.dialect, backend)
        elif isinstance(EXAMPLES[source.name].data, str):
            archive.writestr(TABLE, EXAMPLES[source.name].path.read_bytes())
        else:
            archive.writestr(TABLE, backend.table(source, Dialect()).to_frame().to_csv(index=False))
        if manifest.terms:
            archive.writestr("TERMS.txt", manifest.terms)
        if second:
            _add_upload(archive, SECOND_TABLE, Source("data", second), Dialect(), backend)


def _add_upload(
    archive: zipfile.ZipFile, name: str, source: Source, dialect: Dialect, backend: Backend
) -> None:
    if "sheet" not in backend.preview(source, dialect)[0].settings:
        archive.write(backend.file(source.name).path, name)
        return
    with archive.open(name, "w", force_zip64=True) as member:
        write_extract(backend.table(source, dialect), member)


def is_saved(path: Path) -> bool:
    return starts_with_member(path, MANIFEST)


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
