"""Measure a Parquet file's text before it is written out for every row."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pca_core import messages
from pca_core.reading.expansion import FREE_TEXT, Expansion

BATCH_ROWS, MOST_BATCHES = 250_000, 10_000


def is_nested(kind: pa.DataType) -> bool:
    return bool(_storage(kind).num_fields)


def flat_columns(file: Any) -> list[int]:
    """Return the positions, among the columns as stored, of those in no list or record."""
    positions, start = [], 0
    for field in file.schema_arrow:
        if not is_nested(field.type):
            positions.append(start)
        start += _leaves(field.type)
    return positions


def check_text(path: Path, file: Any, expansion: Expansion) -> None:
    """Refuse a file whose texts, each counted as often as it is used, take too much room."""
    columns = [n for n in flat_columns(file) if "BYTE_ARRAY" in file.schema.column(n).physical_type]
    cells, total = file.metadata.num_rows * len(columns), 0
    sizes: Counter[str] = Counter()
    for column, size in _sizes(path, file, columns, expansion.most_text(cells)):
        sizes[messages.quoted(file.schema.column(column).name)] += size
        if (total := total + size) > expansion.most_text(cells):
            expansion.check_text(sizes, cells)


def _sizes(path: Path, file: Any, columns: list[int], most: float) -> Iterator[tuple[int, int]]:
    """Yield each column's position with the bytes of its text, piece by piece."""
    from pyarrow import parquet  # noqa: PLC0415 (slow to import, and seldom needed)

    metadata = file.metadata
    coded = parquet.ParquetFile(path, metadata=metadata, read_dictionary=columns)
    kinds = [field.type for field in coded.schema_arrow if not is_nested(field.type)]
    is_coded = dict(zip(flat_columns(file), map(pa.types.is_dictionary, kinds), strict=True))
    for group in range(metadata.num_row_groups):
        for column in columns:
            chunk = metadata.row_group(group).column(column)
            stored = chunk.total_uncompressed_size
            if chunk.physical_type == "FIXED_LEN_BYTE_ARRAY":
                yield column, file.schema.column(column).length * chunk.num_values
            elif "DELTA_BYTE_ARRAY" in chunk.encodings or not is_coded[column]:
                # Arrow can only write these texts out, so it does so a few at a time.
                rows = max(FREE_TEXT // max(stored, 1), chunk.num_values // MOST_BATCHES, 1)
                for batch in file.reader.iter_batches(rows, [group], [column], False):
                    yield column, _size(batch.column(0))
            elif stored > most or not any("DICTIONARY" in name for name in chunk.encodings):
                yield column, stored
            else:
                for batch in coded.reader.iter_batches(BATCH_ROWS, [group], [column], False):
                    yield column, _size(batch.column(0))


def _size(cells: pa.Array) -> int:
    if not pa.types.is_dictionary(cells.type):
        return int(cells.nbytes)
    return pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0


def _leaves(kind: pa.DataType) -> int:
    """Count the stored columns that make up a type."""
    kind = _storage(kind)
    return sum(_leaves(kind.field(n).type) for n in range(kind.num_fields)) or 1


def _storage(kind: pa.DataType) -> pa.DataType:
    return kind.storage_type if isinstance(kind, pa.BaseExtensionType) else kind
