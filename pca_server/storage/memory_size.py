"""Roughly how much memory a cached value keeps in use."""

from dataclasses import is_dataclass

import numpy as np

from pca_core import Analysis, Result, Table
from pca_core.blocks import is_mapped

# A mapped file takes no memory of a worker's own, but it must not be kept open for ever.
MAPPED_SHARE, LEAST_MAPPED = 0.03, 2_000_000


def bytes_held(value: object) -> float:
    """A shared table counts once for each entry that keeps it alive."""
    match value:
        case np.ndarray() if is_mapped(value):
            return max(MAPPED_SHARE * value.nbytes, LEAST_MAPPED)
        case np.ndarray():
            return value.nbytes
        case str():
            return len(value)
        case Table():
            return bytes_held(value.values) if is_mapped(value.values) else value.nbytes
        case Analysis():
            own_rows = 0 if len(value.rows) == len(value.table) else 2 * value.rows.nbytes
            return bytes_held((value.table, value.result)) + own_rows
        case Result():  # its weights may be as large as a wide table
            return bytes_held((value.centered, vars(value).get("components")))
        case tuple():
            return sum(map(bytes_held, value))
        case dict():
            return bytes_held(tuple(value.values()))
    return bytes_held(vars(value)) if is_dataclass(value) else 0
