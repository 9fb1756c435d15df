"""Swap rows and columns, for tables that have one observation in each column."""

import numpy as np
import pandas as pd

from pca_core import wording
from pca_core.errors import DataError
from pca_core.guessing import guess_roles
from pca_core.table import Table, distinct_names

MOST_COLUMNS = 200_000
NOT_OBSERVATIONS = {"row names", "an id", "counts the rows", "empty"}


def transpose(table: Table) -> Table:
    """The names become labels, the labels names, and each annotation row a group column."""
    if len(table) > MOST_COLUMNS:
        raise DataError(f"Transposed, the table would have over {MOST_COLUMNS:,} columns.")
    guesses = guess_roles(table)
    aside = [n for n, g in enumerate(guesses) if n in table.texts or g.reason in NOT_OBSERVATIONS]
    samples = sorted(set(range(len(guesses))) - set(aside))
    if len(samples) < 2:
        raise DataError("Transposing needs at least 2 columns of numbers, to become the rows.")
    naming = min(aside, key=lambda column: guesses[column].role != "label", default=None)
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
    if lost := [table.names[n] for n in aside if n != naming and guesses[n].reason != "empty"]:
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
