"""Read Parquet, whose names and types need no guessing."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from pca_core.errors import FormatError
from pca_core.reading.assemble import build_table
from pca_core.reading.columns import ColumnStore, Part
from pca_core.reading.limits import ReadLimits
from pca_core.table import Dialect, Table

PANDAS_INDEX = "__index_level_"
LARGEST_EXACT = 2**53


def read_parquet(path: Path, limits: ReadLimits) -> Table:
    from pyarrow import parquet  # noqa: PLC0415 (slow to import, and seldom needed)

    try:
        file = parquet.ParquetFile(path)
        about = file.metadata
        limits.check_shape(about.num_rows, about.num_columns)
        stored = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
        # As text, a cell takes two bytes at the very least.
        limits.check_unpacked(max(stored, 2 * about.num_rows * about.num_columns))
        table = file.read()
        table.validate(full=True)
        names = ["index" if name.startswith(PANDAS_INDEX) else name for name in table.column_names]
        columns = list(map(_numbers_or_text, table.columns))
    except (pa.ArrowException, OSError, UnicodeError):
        raise FormatError("The Parquet file is damaged or cut short. Export it again.") from None
    if not table.num_rows or not columns:
        raise FormatError("The Parquet file has no rows.")
    numbers = {n for n, column in enumerate(columns) if not pa.types.is_string(column.type)}
    store = ColumnStore(table.num_rows, len(columns), numbers)
    for batch in pa.table(columns, names).to_batches():
        store.add(Part.of_batch(batch, store.numbers, store.texts))
    return build_table(store.finish(), names, Dialect(), None)


def _numbers_or_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    is_exact = pa.types.is_integer(kind) and (pc.max(column).as_py() or 0) <= LARGEST_EXACT
    if is_exact or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return column.cast(pa.float64(), safe=False)
    if pa.types.is_nested(kind) or pa.types.is_binary(kind):
        return pa.chunked_array([pa.repeat(f"({kind})", len(column))])
    return column.cast(pa.string()).fill_null("")
