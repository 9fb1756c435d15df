"""What to call each row."""

import pandas as pd

from pca_core.blocks import Indices
from pca_core.roles.columns import Column, columns_with_role
from pca_core.table import Table, spell


def row_labels(table: Table, columns: list[Column], rows: Indices) -> pd.Index:
    """Return a label for each of these rows, or their numbers from 1 if no column labels them.

    Of several label columns, the first that holds text is preferred.
    """
    label = min(
        columns_with_role(columns, "label"), key=lambda n: n not in table.texts, default=None
    )
    if label is None and len(rows) == len(table):
        return pd.RangeIndex(1, len(rows) + 1, name="row")
    if label is None:
        return pd.Index(rows + 1, name="row")
    cells = table.column(label)
    cells = cells if len(rows) == len(table) else cells[rows]
    labels: pd.Index = pd.Index(cells, name=table.names[label], copy=False)
    return labels


def spell_labels(labels: pd.Index) -> list[str]:
    """Return the labels as text, with 3.0 written as "3"."""
    if pd.api.types.is_string_dtype(labels):
        return labels.tolist()
    return list(map(spell if labels.dtype.kind == "f" else str, labels.tolist()))
