"""The formats that can be read. A file's first bytes tell which it has, since its name may lie."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from pca_core.dialect import Dialect
from pca_core.errors import SAVE_AS, FormatError
from pca_core.reading.limits import ReadLimits
from pca_core.reading.parquet import read_parquet
from pca_core.reading.records import Preview
from pca_core.reading.sheets import preview_workbook, read_workbook
from pca_core.reading.spss_and_stata import read_spss, read_stata
from pca_core.reading.text.delimited import preview_delimited, read_delimited
from pca_core.reading.text.lines import scratch_file
from pca_core.table import Table


class Format(NamedTuple):
    name: str
    signature: bytes  # a pattern for the file's first bytes
    read: Callable[[Path, Dialect, ReadLimits], Table]
    settings: tuple[str, ...]  # the fields of a Dialect that the format leaves open
    preview: Callable[[Path, Dialect, ReadLimits], Preview] | None = None
    cells_per_byte: float = 10  # a rough upper bound, for judging a file by its size


TEXT_SETTINGS = ("separator", "header", "decimal", "encoding", "uneven")
FORMATS = [
    Format(
        "workbook",
        rb"PK\x03\x04|\xd0\xcf\x11\xe0",
        read_workbook,
        ("sheet", "header", "decimal", "formulas"),
        preview_workbook,
    ),
    Format("Parquet", rb"PAR1\x15", read_parquet, ("decimal",)),
    Format("SPSS", rb"\$FL[23]@\(#\)", read_spss, ("decimal",)),
    Format("Stata", rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01", read_stata, ("decimal",)),
    Format("text", rb"", read_delimited, TEXT_SETTINGS, preview_delimited, cells_per_byte=0.2),
]
GZIP = b"\x1f\x8b"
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


@contextmanager
def opened(path: Path, limits: ReadLimits) -> Iterator[tuple[Format, Path]]:
    """Yield a file's format and its path, or the path of an unpacked copy if it is gzipped."""
    if not _start_of(path).startswith(GZIP):
        yield _format_of(path), path
        return
    with scratch_file() as unpacked:
        with unpacked.open("wb") as target:
            _unpack(path, target, limits)
        yield _format_of(unpacked), unpacked


def likely_cells(path: Path) -> float:
    """Estimate how many cells a file holds, from its size and format."""
    is_packed = _start_of(path).startswith(GZIP)
    return path.stat().st_size * (10 if is_packed else _format_of(path).cells_per_byte)


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(64)


def _unpack(path: Path, target: IO[bytes], limits: ReadLimits) -> None:
    try:
        with gzip.open(path) as packed:
            while chunk := packed.read(1 << 20):
                limits.check_unpacked(target.tell() + len(chunk))
                target.write(chunk)
    except gzip.BadGzipFile, EOFError, zlib.error:
        raise FormatError("The gzip file is damaged or cut short. Pack it again.") from None


def _format_of(path: Path) -> Format:
    if not (start := _start_of(path)):
        raise FormatError("The file is empty.")
    squeezed = b"".join(start.split()).lower()
    for signature, what in NOT_TABLES.items():
        if squeezed.startswith(signature.lower()):
            raise FormatError(f"This is {what}, not a table. {SAVE_AS}")
    return next(known for known in FORMATS if re.match(known.signature, start))
