"""Read Parquet, whose names and types need no guessing."""

from collections.abc import Iterator
from dataclasses import replace
from json import JSONDecodeError
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core import messages
from pca_core.dialect import Dialect
from pca_core.errors import FormatError
from pca_core.reading.assembly import build_table
from pca_core.reading.cells.raw_columns import ColumnStore, Part, RawColumns
from pca_core.reading.expansion import Expansion
from pca_core.reading.limits import ReadLimits
from pca_core.reading.parquet_text import check_text, flat_columns, is_nested
from pca_core.table import Table

UNNAMED_INDEX = "__index_level_"
LARGEST_EXACT = 2**53
BATCH_CELLS, BATCH_ROWS = 4_000_000, 16_384


def read_parquet(path: Path, dialect: Dialect, limits: ReadLimits) -> Table:
    from pyarrow import parquet  # noqa: PLC0415 (slow to import, and seldom needed)

    try:
        file = parquet.ParquetFile(path)
        metadata = file.metadata
        limits.check_shape(metadata.num_rows, metadata.num_columns)
        stored = sum(metadata.row_group(n).total_byte_size for n in range(metadata.num_row_groups))
        # Parquet packs tightly, so also count the two bytes that a cell would take as text.
        limits.check_unpacked(max(stored, 2 * metadata.num_rows * metadata.num_columns))
        if not metadata.num_rows or not metadata.num_columns:
            raise FormatError("The Parquet file has no rows.")
        check_text(path, file, Expansion(limits, path.stat().st_size))
        raw, fields = _read_columns(file), file.schema_arrow.names
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
    except pa.ArrowException, OSError, UnicodeError, JSONDecodeError:
        raise FormatError("The Parquet file is damaged or cut short. Export it again.") from None
    names = ["index" if name.startswith(UNNAMED_INDEX) else name for name in fields]
    row_names = frozenset(column for column, name in enumerate(fields) if name in index)
    return replace(build_table(raw, names, dialect), row_names=row_names)


def _read_columns(file: Any) -> RawColumns:
    fields, inexact = list(file.schema_arrow), _inexact_integers(file)
    is_number = [_is_number(field.type) and field.name not in inexact for field in fields]
    store = ColumnStore(file.metadata.num_rows, len(fields), np.flatnonzero(is_number).tolist())
    first_line = 1
    for batch in _flat_batches(file):
        batch.validate(full=True)
        flat = iter(batch.columns)
        columns = [
            _placeholder(field.type, len(batch))
            if is_nested(field.type)
            else _converted(next(flat), number)
            for field, number in zip(fields, is_number, strict=True)
        ]
        numbers = np.empty((len(store.numbers), len(batch)))
        for target, column in zip(numbers, store.numbers, strict=True):
            target[:] = columns[column].to_numpy(zero_copy_only=False)
        texts = {column: columns[column] for column in store.texts}
        store.add(Part(first_line + np.arange(len(batch)), numbers.T, texts))
        first_line += len(batch)
    return store.finish()


def _flat_batches(file: Any) -> Iterator[pa.RecordBatch]:
    """Yield the rows without the columns of lists and records, whose cells may be of any size."""
    rows = max(1, min(BATCH_ROWS, BATCH_CELLS // len(file.schema_arrow)))
    groups = range(file.num_row_groups)
    yield from file.reader.iter_batches(rows, groups, column_indices=flat_columns(file))


def _is_number(kind: pa.DataType) -> bool:
    return any(
        test(kind) for test in (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
    )


def _inexact_integers(file: Any) -> set[str]:
    """Return the names of the integer columns too large for a float, such as long identifiers."""
    long = [field.name for field in file.schema_arrow if field.type in (pa.int64(), pa.uint64())]
    return {
        name
        for batch in (file.iter_batches(columns=long) if long else [])
        for name, column in zip(batch.schema.names, batch.columns, strict=True)
        if (pc.max(column).as_py() or 0) > LARGEST_EXACT
    }


def _converted(column: pa.Array, is_number: bool) -> pa.Array:
    """Return a column as floats if `is_number`, and otherwise as text."""
    kind = column.type
    if is_number:
        return column if kind == pa.float64() else column.cast(pa.float64(), safe=False)
    if kind == pa.uuid():
        return pa.array([str(cell or "") for cell in column.to_pylist()], pa.string())
    try:
        return column.cast(pa.string()).fill_null("")
    except pa.ArrowInvalid, pa.ArrowNotImplementedError:  # bytes that are not text
        return _placeholder(kind, len(column))


def _placeholder(kind: pa.DataType, rows: int) -> pa.Array:
    return pa.repeat(f"({messages.shorten(str(kind))})", rows)
