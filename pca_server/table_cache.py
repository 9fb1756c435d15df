"""Parsed tables on disk, so that the other workers map them instead of parsing again."""

import hashlib
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import feather
from pydantic import TypeAdapter

import pca_core
from pca_core.table import Dialect, OddCells, Table
from pca_server.folders import creating


@dataclass(frozen=True)
class _Description:
    """The fields of a Table that are not its cells."""

    names: tuple[str, ...]
    coded: frozenset[int]
    unnamed: frozenset[int]
    odd_cells: dict[int, OddCells]
    annotations: tuple[tuple[str, ...], ...]
    dialect: Dialect
    notes: tuple[str, ...]


_DESCRIPTION = TypeAdapter(_Description)


class TableCache:
    def __init__(self, folder: Path) -> None:
        # A table that other code parsed may differ from what this code would make of the file.
        sources = sorted(Path(pca_core.__file__).parent.rglob("*.py"))
        digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources))
        self.folder = folder / f"tables-{digest.hexdigest()[:16]}"
        for outdated in set(folder.glob("tables-*")) - {self.folder}:
            shutil.rmtree(outdated, ignore_errors=True)

    def load(self, upload: str) -> Table | None:
        folder = self.folder / upload
        try:
            description = _DESCRIPTION.validate_json((folder / "table.json").read_bytes())
            values = np.asarray(np.load(folder / "values.npy", mmap_mode="r"))
            stored = feather.read_table(folder / "texts.arrow", memory_map=True)
        except OSError:
            return None
        columns = zip(stored.column_names, stored.columns, strict=True)
        texts = {int(name): pd.Series(pd.array(column, dtype="str")) for name, column in columns}
        return Table(values=values, texts=texts, **vars(description))

    def save(self, upload: str, table: Table) -> None:
        description = _Description(
            **{name: getattr(table, name) for name in _Description.__annotations__}
        )
        texts = pa.table({str(column): pa.array(text) for column, text in table.texts.items()})
        with suppress(OSError), creating(self.folder / upload) as draft:  # it is only a cache
            np.save(draft / "values.npy", table.values)
            feather.write_feather(texts, draft / "texts.arrow", compression="uncompressed")
            (draft / "table.json").write_bytes(_DESCRIPTION.dump_json(description))
