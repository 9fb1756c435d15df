"""An analysis as files: tables, a methods paragraph, and scripts that reproduce it."""

import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO

from pca_core.errors import DataError
from pca_core.export.contents import Export
from pca_core.export.methods import SIGNATURE, methods
from pca_core.export.scripts import INPUT, script
from pca_core.export.tables import prepared_input, tables
from pca_core.export.writers import write_csv, write_workbook

__all__ = ["Export", "Writer", "files", "write_archive", "write_folder"]

Writer = Callable[[IO[bytes]], object]


def files(export: Export) -> dict[str, Writer]:
    """Map each file's name to a function that writes it. Nothing is computed before then."""
    makers = tables(export)

    def text(make: Callable[[], str]) -> Writer:
        return lambda file: file.write(make().encode())

    return {
        **{f"{name}.csv": partial(write_csv, make) for name, make in makers.items()},
        "tables.xlsx": lambda file: write_workbook(makers, methods(export), file),
        "methods.txt": text(lambda: methods(export) + "\n"),
        INPUT: partial(write_csv, partial(prepared_input, export)),
        "reproduce.py": text(partial(script, export, "py")),
        "reproduce.R": text(partial(script, export, "R")),
    }


def write_archive(export: Export, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, write in files(export).items():
            with archive.open(name, "w", force_zip64=True) as member:
                write(member)


def write_folder(export: Export, folder: Path, source: Path) -> None:
    """Write every file of the export into a folder.

    An earlier export is replaced, but no other file is, and never `source`, the table that was
    read.
    """
    writers, record = files(export), folder / "methods.txt"
    is_export = record.is_file() and SIGNATURE.encode() in record.read_bytes()
    for path in map(folder.joinpath, writers):
        if path.exists() and (not is_export or path.samefile(source)):
            raise DataError(f"That would overwrite {path}. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    # The methods go first, so that even an interrupted export is recognized as one.
    for name in sorted(writers, key=lambda name: name != record.name):
        with (folder / name).open("wb") as file:
            writers[name](file)
