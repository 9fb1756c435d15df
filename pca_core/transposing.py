"""Swap rows and columns, for tables that have one observation in each column."""

import numpy as np
import pandas as pd

from pca_core import wording
from pca_core.errors import DataError
from pca_core.recipe import Roles
from pca_core.roles import Column, assign_roles
from pca_core.table import Table, distinct_names

MOST_COLUMNS = 200_000


def transpose(table: Table, roles: Roles | None) -> Table:
    """The names become labels, the labels names, and each annotation row a group column."""
    if len(table) > MOST_COLUMNS:
        raise DataError(f"Transposed, the table would have over {MOST_COLUMNS:,} columns.")
    columns = assign_roles(table, roles)
    aside = [n for n, own in enumerate(columns) if n in table.texts or not _is_sample(own)]
    samples = sorted(set(range(len(columns))) - set(aside))
    if len(samples) < 2:
        raise DataError("Transposing needs at least 2 columns of numbers, to become the rows.")
    naming = min(aside, key=lambda column: columns[column].role != "label", default=None)
    rows = np.arange(len(table))
    features = [f"Row {row + 1}" for row in rows] if naming is None else table.cells(naming, rows)

    text_rows = [table.names, *table.annotations]
    titles = [
        "Name",
        *(row[naming].strip() if naming is not None else "" for row in table.annotations),
    ]
    values = np.full((len(samples), len(text_rows) + len(table)), np.nan, order="F")
    values[:, len(text_rows) :] = table.values[:, samples].T
    notes = [f"Transposed: the file's {len(samples):,} columns of numbers are now the rows."]
    if lost := [table.names[n] for n in aside if n != naming and columns[n].reason != "empty"]:
        notes.append(f"Left out when transposing, as not measurements: {wording.named(lost)}.")
    if odd := sum(cells.total for cells in table.odd_cells.values()):
        notes.append(
            f"Counted as missing: {wording.count(odd, 'cell')} with text among the numbers."
        )
    return Table(
        names=distinct_names([*titles, *features]),
        values=values,
        texts={
            position: pd.Series([row[sample].strip() for sample in samples], dtype="str")
            for position, row in enumerate(text_rows)
        },
        dialect=table.dialect,
        notes=(*table.notes, *notes),
    )


def _is_sample(column: Column) -> bool:
    """A sample may well be constant or look like codes; that was a guess about a variable."""
    ruled_out = column.reason in {"empty", "bookkeeping", "your choice"}
    return column.role == "active" or (column.role != "label" and not ruled_out)
