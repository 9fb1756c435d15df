"""Open a file and tell its kind from its first bytes; its name may lie."""

import gzip
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Literal

from pca_core.errors import FormatError
from pca_core.reading.limits import ReadLimits

Kind = Literal["text", "workbook", "parquet"]

GZIP = b"\x1f\x8b"
SIGNATURES: dict[bytes, Kind] = {
    b"PK\x03\x04": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"PAR1\x15": "parquet",
}
NOT_TABLES = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"<!doctype": "a web page",
    b"<html": "a web page",
    b"<table": "a web page",
    b"<?xml": "XML",
    b"{\\rtf": "rich text",
    b'{"': "JSON",
    b"[{": "JSON",
}
SAVE_AS = "Save the table as CSV, xlsx, ods or Parquet."


@contextmanager
def opened(path: Path, limits: ReadLimits) -> Iterator[tuple[Kind, Path]]:
    """The file's kind, and where its unpacked bytes are."""
    if not _start_of(path).startswith(GZIP):
        yield _kind_of(path), path
        return
    with scratch_file() as unpacked:
        with unpacked.open("wb") as target:
            _unpack(path, target, limits)
        yield _kind_of(unpacked), unpacked


@contextmanager
def scratch_file() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder, "table")


def likely_cells(path: Path) -> float:
    """Roughly how many a file holds, from its size alone."""
    return path.stat().st_size * (10 if _start_of(path).startswith((GZIP, *SIGNATURES)) else 0.2)


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(64)


def _unpack(path: Path, target: IO[bytes], limits: ReadLimits) -> None:
    try:
        with gzip.open(path) as packed:
            while chunk := packed.read(1 << 20):
                limits.check_unpacked(target.tell() + len(chunk))
                target.write(chunk)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise FormatError("The gzip file is damaged or cut short. Pack it again.") from None


def _kind_of(path: Path) -> Kind:
    if not (start := _start_of(path)):
        raise FormatError("The file is empty.")
    for signature, kind in SIGNATURES.items():
        if start.startswith(signature):
            return kind
    squeezed = b"".join(start.split()).lower()
    for signature, what in NOT_TABLES.items():
        if squeezed.startswith(signature.lower()):
            raise FormatError(f"This is {what}, not a table. {SAVE_AS}")
    return "text"
