"""A table as it was read, as a file that holds nothing else of the file that it came from.

It stands in for a workbook in a saved analysis, and for a table whose columns are partly withheld.
It is a zip of table.json, which has the names and the text, and of the numbers as raw floats.
"""

import zipfile
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
from pydantic import BaseModel

from pca_core import Dialect, FormatError, Table
from pca_core.blocks import allocate
from pca_core.reading import Format, ReadLimits
from pca_core.table import distinct_names
from pca_server.storage.archives import ZIP_ERRORS, starts_with_member

DESCRIPTION, NUMBERS = "table.json", "numbers"
FLOAT = np.dtype("<f8")


class _Description(BaseModel):
    names: list[str]
    rows: int
    texts: dict[int, list[str]]
    coded: frozenset[int]
    rated: frozenset[int]
    unnamed: frozenset[int]
    row_names: frozenset[int]
    annotations: tuple[tuple[str, ...], ...]
    notes: tuple[str, ...]


def without_columns(table: Table, withheld: Collection[int]) -> Table:
    """Return the table with these columns blank and nameless, so that the rest stay in place."""
    values, blank = allocate(*table.values.shape), pd.Series([""] * len(table), dtype="str")
    for column in range(len(table.names)):
        values[:, column] = np.nan if column in withheld else table.values[:, column]

    def covered(cells: tuple[str, ...], by: str) -> tuple[str, ...]:
        return tuple(by if column in withheld else cell for column, cell in enumerate(cells))

    return replace(
        table,
        names=distinct_names(covered(table.names, "Withheld")),
        values=values,
        texts={**table.texts, **dict.fromkeys(withheld, blank)},
        coded=table.coded.difference(withheld),
        rated=table.rated.difference(withheld),
        row_names=table.row_names.difference(withheld),
        annotations=tuple(covered(row, "") for row in table.annotations),
        notes=("Whoever shared this table withheld some of its columns.",),  # others may quote them
    )


def write_extract(table: Table, file: IO[bytes]) -> None:
    same = ("coded", "rated", "unnamed", "row_names", "annotations", "notes")
    description = _Description(
        names=list(table.names),
        rows=len(table),
        texts={column: text.tolist() for column, text in table.texts.items()},
        **{name: getattr(table, name) for name in same},
    )
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(DESCRIPTION, description.model_dump_json())
        with archive.open(NUMBERS, "w", force_zip64=True) as member:
            for column in table.values.T:
                member.write(column.astype(FLOAT).tobytes())


def is_extract(path: Path) -> bool:
    return starts_with_member(path, DESCRIPTION)


def read_extract(path: Path, dialect: Dialect, limits: ReadLimits) -> Table:
    """Read an extract. It may come from anyone, so all of it is checked."""
    try:
        with zipfile.ZipFile(path) as archive:
            limits.check_unpacked(archive.getinfo(DESCRIPTION).file_size)
            found = _Description.model_validate_json(archive.read(DESCRIPTION))
            limits.check_shape(found.rows, len(found.names))
            if not _is_consistent(found, archive.getinfo(NUMBERS).file_size):
                raise ValueError
            values = allocate(found.rows, len(found.names))
            with archive.open(NUMBERS) as member:
                for column in values.T:
                    column[:] = np.frombuffer(member.read(FLOAT.itemsize * found.rows), FLOAT)
                    column[np.isinf(column)] = np.nan
    except FormatError:
        raise
    except (*ZIP_ERRORS, KeyError, ValueError):
        raise FormatError("The table in this saved analysis is damaged. Save it again.") from None
    return Table(
        names=distinct_names(found.names),
        values=values,
        texts={
            column: pd.Series(text, dtype="str") for column, text in sorted(found.texts.items())
        },
        lines=np.arange(1, found.rows + 1),
        dialect=replace(dialect, sheet=None),
        **{name: value for name, value in found if name not in {"names", "rows", "texts"}},
    )


def _is_consistent(found: _Description, number_bytes: int) -> bool:
    columns = set(range(len(found.names)))
    return (
        number_bytes == FLOAT.itemsize * found.rows * len(columns) > 0
        and found.rated <= found.coded <= found.texts.keys()
        and {*found.texts, *found.unnamed, *found.row_names} <= columns
        and all(len(text) == found.rows for text in found.texts.values())
        and all(len(row) == len(columns) for row in found.annotations)
    )


EXTRACT = Format("extract", b"", read_extract, settings=())
