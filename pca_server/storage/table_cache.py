"""Parsed tables on disk, so that the other workers map them instead of parsing again."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import feather
from pydantic import TypeAdapter

from pca_core.blocks import Floats, is_mapped, row_blocks
from pca_core.dialect import Dialect
from pca_core.table import AsideRow, Doubts, OddCells, Table


@dataclass(frozen=True)
class _Description:
    """The fields of a Table that are not its cells."""

    names: tuple[str, ...]
    coded: frozenset[int]
    rated: frozenset[int]
    unnamed: frozenset[int]
    row_names: frozenset[int]
    converted: dict[int, str]
    set_aside: tuple[AsideRow, ...]
    doubts: Doubts
    odd_cells: dict[int, OddCells]
    annotations: tuple[tuple[str, ...], ...]
    dialect: Dialect
    notes: tuple[str, ...]


SMALLEST_MAPPED = 10**7  # bytes; smaller arrays are read, as each mapping keeps a file open
_DESCRIPTION = TypeAdapter(_Description)


def load_table(folder: Path) -> Table | None:
    """Return the table saved in a folder, or None if that has just been evicted."""
    try:
        description = _DESCRIPTION.validate_json((folder / "table.json").read_bytes())
        values = _load_values(folder / "values.npy")
        lines = _load_values(folder / "lines.npy")
        stored = feather.read_table(folder / "texts.arrow", memory_map=is_mapped(values))
    except OSError:
        return None
    columns = zip(stored.column_names, stored.columns, strict=True)
    texts = {int(name): pd.Series(pd.array(column, dtype="str")) for name, column in columns}
    return Table(values=values, texts=texts, lines=lines, **vars(description))


def save_table(table: Table, folder: Path) -> None:
    description = _Description(
        **{name: getattr(table, name) for name in _Description.__annotations__}
    )
    texts = pa.table({str(column): pa.array(text) for column, text in table.texts.items()})
    _save_values(table.values, folder / "values.npy")
    assert table.lines is not None  # only tables as they were read are stored
    np.save(folder / "lines.npy", table.lines)
    feather.write_feather(texts, folder / "texts.arrow", compression="uncompressed")
    (folder / "table.json").write_bytes(_DESCRIPTION.dump_json(description))


def _load_values(path: Path) -> NDArray[Any]:
    return np.asarray(np.load(path, "r" if path.stat().st_size > SMALLEST_MAPPED else None))


def _save_values(values: Floats, path: Path) -> None:
    """Write an array as a column-major .npy file, a block of columns at a time.

    np.save would go cell by cell if the array is a slice, as when reading left spare rows below it.
    """
    header = {"descr": values.dtype.str, "fortran_order": True, "shape": values.shape}
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for columns in row_blocks(*values.shape[::-1]):
            file.write(np.ascontiguousarray(values[:, columns].T).data)
