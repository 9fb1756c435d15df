"""Roughly how much memory a cached value keeps in use."""

from dataclasses import is_dataclass

import numpy as np
import pandas as pd

from pca_core import Analysis, Table
from pca_core.blocks import is_mapped

# A memory-mapped array costs a worker no memory, but counts a little so that its file gets closed.
MAPPED_SHARE, LEAST_MAPPED = 0.03, 2_000_000
STRING_BYTES = 50


def bytes_held(value: object) -> float:
    """Estimate the bytes that a value keeps alive. A table counts in each value that shares it."""
    match value:
        case np.ndarray() if is_mapped(value):
            return max(MAPPED_SHARE * value.nbytes, LEAST_MAPPED)
        case np.ndarray():
            return value.nbytes
        case str():
            return STRING_BYTES + len(value)
        case Table():
            return bytes_held(value.values) if is_mapped(value.values) else value.nbytes
        case Analysis():
            row_bytes = 0 if len(value.rows) == len(value.table) else 2 * value.rows.nbytes
            return bytes_held((value.table, value.result)) + row_bytes
        case pd.DataFrame() | pd.Series():
            return 8 * value.size
        case tuple() | list():
            return sum(map(bytes_held, value))
        case dict():
            return bytes_held(tuple(value.values()))
    return bytes_held(vars(value)) if is_dataclass(value) else 0
