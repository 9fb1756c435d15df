"""Swap rows and columns, for tables that have one observation in each column."""

import numpy as np
import pandas as pd

from pca_core import messages
from pca_core.errors import DataError
from pca_core.ranges import read_ranges
from pca_core.recipe import Roles
from pca_core.roles.column_names import describes_samples
from pca_core.roles.columns import Column, assign_roles
from pca_core.roles.reasons import ColumnReason, RowReason
from pca_core.roles.samples import MOST_FEATURES, find_samples, possible_samples
from pca_core.table import Table, distinct_names

MOST_DESCRIBING_ROWS = 10


def transpose(table: Table, roles: Roles | None, chosen: str | None) -> Table:
    """Return the table with the `chosen` columns, or the guessed samples, as its rows.

    Column names become labels, labels become column names, and each row of words becomes a group
    column.
    """
    if len(table) > MOST_FEATURES:
        raise DataError(f"Transposed, the table would have over {MOST_FEATURES:,} columns.")
    columns = assign_roles(table, roles)
    samples = sample_columns(table, columns) if chosen is None else read_ranges(chosen, table.names)
    samples = [column for column in samples if table.has_numbers(column)]
    if len(samples) < 2:
        raise DataError("Transposing needs at least 2 columns of numbers, to become the rows.")
    aside = sorted(set(range(len(columns))) - set(samples))
    naming = _naming_column(table, columns, aside)
    rows = np.arange(len(table))
    features = [f"Row {row + 1}" for row in rows] if naming is None else table.cells(naming, rows)

    text_rows = [table.names, *table.annotations]
    titles = ["Name", *(_title_of(row, aside) for row in table.annotations)]
    values = np.full((len(samples), len(text_rows) + len(table)), np.nan, order="F")
    values[:, len(text_rows) :] = table.values[:, samples].T
    describing = [
        n for n, name in enumerate(features[:MOST_DESCRIBING_ROWS]) if describes_samples(name)
    ]
    notes = [f"Transposed: {len(samples):,} of the file's columns are now the rows."]
    if lost := [
        table.names[n] for n in aside if n != naming and columns[n].reason != ColumnReason.EMPTY
    ]:
        notes.append(f"Left out when transposing, as not samples: {messages.named(lost)}.")
    if table.annotations:
        notes.append(f"Made {messages.count(len(table.annotations), 'row')} of words into columns.")
    if odd := sum(table.odd_cells[n].total for n in table.odd_cells.keys() & set(samples)):
        notes.append(
            f"Counted as missing: {messages.count(odd, 'cell')} with text among the numbers."
        )
    return Table(
        names=distinct_names([*titles, *features]),
        values=values,
        texts={
            position: pd.Series([row[sample].strip() for sample in samples], dtype="str")
            for position, row in enumerate(text_rows)
        },
        describing=frozenset(len(text_rows) + row for row in describing),
        is_reshaped=True,
        set_aside=tuple(row for row in table.set_aside if row.reason != RowReason.WORDS),
        dialect=table.dialect,
        notes=(*table.notes, *notes),
    )


def sample_columns(table: Table, columns: list[Column]) -> list[int]:
    """Guess which columns become rows: a block of samples if there is one, else all numbers."""
    possible, guessed = possible_samples(table, columns), assign_roles(table, None)
    if not (found := find_samples(table, guessed)):
        return possible
    added = [n for n in possible if columns[n].reason == ColumnReason.CHOSEN]
    return sorted(set(found.choices[0]) & set(possible) | set(added))


def _naming_column(table: Table, columns: list[Column], aside: list[int]) -> int | None:
    """Return the column whose cells name the new columns, if there is one.

    It is the first label column, by preference one of text; else the first that is not a sample.
    """
    filled = [column for column in aside if columns[column].reason != ColumnReason.EMPTY]
    labels = [column for column in filled if columns[column].role == "label"]
    worded = [column for column in labels if column in table.texts and column <= labels[0] + 1]
    return next(iter(worded or labels or filled), None)


def _title_of(annotation: tuple[str, ...], aside: list[int]) -> str:
    return next(
        (annotation[n].strip().lstrip("!#") for n in aside if annotation[n].strip()), "Group"
    )
