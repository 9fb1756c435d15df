"""Make a table with one value a line into one with a row for each observation."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_core import messages
from pca_core.blocks import Indices
from pca_core.errors import DataError
from pca_core.recipe import Pivot
from pca_core.roles.samples import MOST_FEATURES
from pca_core.table import Table, distinct_names

MOST_CELLS_PER_LINE, ALWAYS_ALLOWED_CELLS = 20, 5_000_000
MOST_CARRIED_COLUMNS = 50


class Placement(NamedTuple):
    """The row and column of the wide table to which each used line of the long table goes."""

    lines: Indices  # rows of the long table
    row: Indices
    column: Indices

    @property
    def cells(self) -> Indices:
        return np.asarray(self.row * (self.column.max() + 1) + self.column)


def pivot(table: Table, how: Pivot, most_cells: float = math.inf) -> Table:
    """Return the wide table, with rows and columns in the order that the file first names them."""
    placed = place_lines(table, how)
    height, width = int(placed.row.max()) + 1, int(placed.column.max()) + 1
    largest = min(max(ALWAYS_ALLOWED_CELLS, MOST_CELLS_PER_LINE * len(placed.lines)), most_cells)
    if height * width > largest or width > MOST_FEATURES:
        raise DataError(
            f"Pivoted, the table would have {height:,} rows and {width:,} columns, nearly all "
            "empty. Choose columns whose values repeat."
        )
    # Only the cells that have a line are worked on, since the wide table may be nearly empty.
    cell_of_line, cells = pd.factorize(placed.cells)
    counts = np.bincount(cell_of_line)
    means = np.bincount(cell_of_line, table.values[placed.lines, how.values]) / counts

    firsts = placed.lines[first_of_each(placed.row)]
    kept = [*how.rows, *_constant_in_each_row(table, how, placed, firsts)]
    names = table.cells(how.columns, placed.lines[first_of_each(placed.column)])
    texts = [pd.Series(table.cells(column, firsts), dtype="str") for column in kept]
    titles = [table.names[column] for column in kept]
    if len(how.rows) > 1:
        texts.insert(0, texts[0].str.cat(pd.concat(texts[1 : len(how.rows)], axis=1), sep=" "))
        titles.insert(0, " and ".join(titles[: len(how.rows)]))
    values = np.full((height, len(texts) + width), np.nan, order="F")
    if how.absent == "zero":
        values[:, len(texts) :] = 0
    values[cells // width, len(texts) + cells % width] = means
    return Table(
        names=distinct_names([*titles, *names]),
        values=values,
        texts=dict(enumerate(texts)),
        is_reshaped=True,
        set_aside=table.set_aside,
        dialect=table.dialect,
        notes=(*table.notes, *_notes(table, how, counts, height * width - len(cells))),
    )


def place_lines(table: Table, how: Pivot) -> Placement:
    _check(table, how)
    is_used = ~np.isnan(table.values[:, how.values])
    for keep in how.where:
        codes, levels = table.groups(keep.column)
        is_used &= pd.Index(levels).isin(keep.levels)[codes]
    if not len(lines := np.flatnonzero(is_used)):
        raise DataError(
            f"No line is left with a value in {messages.quoted(table.names[how.values])}."
        )
    return Placement(
        lines, combined_codes(table, how.rows, lines), combined_codes(table, [how.columns], lines)
    )


def combined_codes(table: Table, columns: Sequence[int], lines: Indices) -> Indices:
    """Number each combination of these columns' values from 0, in order of appearance."""
    combined = np.zeros(len(lines), np.intp)
    for column in columns:
        codes, levels = table.groups(column)
        combined = pd.factorize(combined * len(levels) + codes[lines])[0]
    return combined


def first_of_each(codes: Indices) -> Indices:
    """Return where each of the codes 0, 1, 2… first occurs; they must first occur in order."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def _check(table: Table, how: Pivot) -> None:
    used = [*how.rows, how.columns, how.values]
    if not all(0 <= n < len(table.names) for n in [*used, *(keep.column for keep in how.where)]):
        raise DataError(f"The pivot names a column beyond the table's {len(table.names):,}.")
    if len(set(used)) < max(len(used), 3):
        raise DataError("A pivot needs different columns for its rows, columns and values.")
    if not table.has_numbers(how.values):
        name = messages.quoted(table.names[how.values])
        raise DataError(f"A pivot's values must be numbers, and {name} is text.")


def _constant_in_each_row(
    table: Table, how: Pivot, placed: Placement, firsts: Indices
) -> list[int]:
    """Return the text columns that describe an observation, such as a country's region."""

    def describes_rows(column: int) -> bool:
        codes = table.groups(column).codes
        return bool(
            np.ptp(codes[firsts]) and (codes[firsts][placed.row] == codes[placed.lines]).all()
        )

    others = [n for n in table.texts if n not in (*how.rows, how.columns, how.values)]
    return list(filter(describes_rows, others[:MOST_CARRIED_COLUMNS]))


def _notes(table: Table, how: Pivot, counts: Indices, absent: int) -> list[str]:
    rows = messages.named([table.names[column] for column in how.rows])
    columns, values = (messages.quoted(table.names[n]) for n in (how.columns, how.values))
    notes = [f"Pivoted: a row for each {rows}, a column for each {columns}, filled from {values}."]
    if (used := int(counts.sum())) < len(table):
        conditions = [
            f" where {messages.quoted(table.names[keep.column])} is {messages.named(keep.levels)}"
            for keep in how.where
        ]
        notes.append(
            f"Used the {used:,} of {len(table):,} lines with a value{' and'.join(conditions)}."
        )
    if several := int(np.count_nonzero(counts > 1)):
        notes.append(f"Took the mean in {messages.count(several, 'cell')} with several values.")
    if how.absent == "zero" and absent:
        notes.append(f"Put 0 in {messages.count(absent, 'cell')} for which there is no line.")
    return notes
