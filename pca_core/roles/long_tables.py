"""Recognize a table with one value a line, and find how to pivot it.

A key is a column whose values repeat. A pivot takes its rows from one key and its columns from
another.
"""

import re
from itertools import combinations

import numpy as np
import pandas as pd

from pca_core.blocks import Indices
from pca_core.preprocessing.pivot import combined_codes, first_of_each, place_lines
from pca_core.recipe import Pivot
from pca_core.statistics.groups import share_between
from pca_core.table import Table

VALUE = re.compile(
    r"(?i)(obs|result|data|measure(ment)?|numeric)?[ _.]*(value|val|res|result|wert|valeur|valor)"
)
VARIABLE = re.compile(
    r"(?i)(variable|indicator|item|parameter|param|analyte|metric|series|question|characteristic"
    r"|determinand|compound|gene|feature|species|taxon|attribute|key|measure|test)"
    r"([ _.]*(name|code|id))?"
)
TIME = re.compile(r"(?i)year|time([ _]period)?|date|month|day|week")
LOOKED_AT_LINES = 200_000
GLANCED_AT_LINES = 5000  # for the quick tests that every table goes through
MOST_KEYS = 25


def find_long_table(table: Table, active: list[int]) -> Pivot | None:
    """Return a pivot if the table has one column of values, and keys that say what each is."""
    has_value_name = sum(bool(VALUE.fullmatch(table.names[column])) for column in active) == 1
    most_active = 12 if has_value_name else 5
    if not 0 < len(active) <= most_active or len(table) < 6:
        return None
    lines, values = table.all_rows[:LOOKED_AT_LINES], _value_column(table, active)
    others = [column for column in active if column != values]
    if not has_value_name and not all(
        could_be_key(table, column, lines[:GLANCED_AT_LINES]) or TIME.fullmatch(table.names[column])
        for column in others
    ):
        return None  # the usual case, decided quickly
    keys = _keys(table, values, lines)
    is_named_as_long = has_value_name and any(VARIABLE.fullmatch(table.names[key]) for key in keys)
    # With further measurements it is an ordinary table, unless the names say otherwise.
    if others and not is_named_as_long:
        keys_tell_lines_apart = combined_codes(table, keys, lines).max() > 0.9 * len(lines)
        if not keys_tell_lines_apart or not all(_is_a_code(table, n, keys, lines) for n in others):
            return None
    return _best_pivot(table, keys, values, lines)


def likely_pivot(table: Table) -> Pivot | None:
    """Return the best pivot of a table that the user says is long, or None if there is none."""
    if not (numbers := np.flatnonzero(table.extents.present).tolist()):
        return None
    lines, values = table.all_rows[:LOOKED_AT_LINES], _value_column(table, numbers)
    return _best_pivot(table, _keys(table, values, lines), values, lines)


def splitting_columns(table: Table, how: Pivot) -> list[int]:
    """Return the keys that tell apart the several values in a pivot's cells, the best first."""
    placed = place_lines(table, how)
    cells = pd.factorize(placed.cells)[0]
    filled = int(cells.max()) + 1
    if filled == len(cells):
        return []

    def gain(column: int) -> int:
        """Count the further cells that would be filled if the pivot used this column too."""
        codes, levels = table.groups(column)
        return len(pd.unique(cells * len(levels) + codes[placed.lines])) - filled

    keys = _keys(table, how.values, placed.lines[:LOOKED_AT_LINES])
    gains = {column: gain(column) for column in keys if column not in (*how.rows, how.columns)}
    useful = [column for column in gains if gains[column] > 0.02 * filled]
    return sorted(useful, key=gains.__getitem__, reverse=True)


def _value_column(table: Table, numbers: list[int]) -> int:
    """Pick the column of measurements: by its name, else the most varied, else the last."""

    def merit(column: int) -> tuple[bool, int]:
        has_value_name = bool(VALUE.fullmatch(table.names[column]))
        return has_value_name, _distinct(table, column, table.all_rows[:GLANCED_AT_LINES])

    return max(reversed(numbers), key=merit)


def _distinct(table: Table, column: int, lines: Indices) -> int:
    return len(pd.unique(table.column(column)[lines]))


def could_be_key(table: Table, column: int, lines: Indices) -> bool:
    """Whether a column could name observations or variables: words or whole numbers, repeated."""
    lines = lines[:LOOKED_AT_LINES]
    if column not in table.texts and np.nansum(table.values[lines, column] % 1):
        return False
    return 2 <= _distinct(table, column, lines) <= len(lines) / 2


def _wordiness(table: Table, column: int) -> float:
    """Return the mean length of a column's distinct texts; 0 for a column of numbers."""
    if column not in table.texts:
        return 0
    return float(np.mean([len(level) for level in table.groups(column).levels[:100]]))


def _keys(table: Table, values: int, lines: Indices) -> list[int]:
    """Return the columns whose values repeat. Of a code and its wording, only the wording stays."""
    by_pattern = {}
    possible = [
        column
        for column in range(min(len(table.names), 4 * MOST_KEYS))
        if column != values and could_be_key(table, column, lines)
    ]
    for column in sorted(possible[:MOST_KEYS], key=lambda column: _wordiness(table, column)):
        by_pattern[combined_codes(table, [column], lines).tobytes()] = column
    return sorted(by_pattern.values())


def _is_a_code(table: Table, column: int, keys: list[int], lines: Indices) -> bool:
    """Whether a column of numbers is no measurement: a time, a subject, or a code for a key."""
    if TIME.fullmatch(table.names[column]):
        return True
    if column in table.rated or not could_be_key(table, column, lines):
        return False
    codes = combined_codes(table, [column], lines)
    sizes = np.bincount(codes)
    is_crossed = sizes.min() == sizes.max()  # each value equally often, as a subject's number is
    worded = (combined_codes(table, [key], lines) for key in keys if key in table.texts)
    return is_crossed or any((codes[first_of_each(key)][key] == codes).all() for key in worded)


def _best_pivot(table: Table, keys: list[int], values: int, lines: Indices) -> Pivot | None:
    """Return the pivot on the two keys that make the largest well-filled table, if any do."""
    codes = {key: combined_codes(table, [key], lines) for key in keys}
    sizes = np.log1p(np.abs(np.nan_to_num(table.values[lines, values])))

    def fitness_as_columns(key: int) -> tuple[bool, bool, float]:
        name = table.names[key]
        # Variables differ in their units, so they explain more of the values' sizes.
        explained = share_between(sizes, codes[key].astype(np.uint32))
        return bool(VARIABLE.fullmatch(name)), not TIME.fullmatch(name), explained

    def merit(rows: int, columns: int) -> tuple[bool, bool, int] | None:
        height, width = int(codes[rows].max()) + 1, int(codes[columns].max()) + 1
        filled = len(pd.unique(codes[rows] * width + codes[columns]))
        is_nested = filled < 1.5 * max(height, width)  # as towns are in countries
        is_sparse = filled < 0.05 * height * width
        if height < 3 or is_nested or is_sparse:
            return None
        names_variables = bool(VARIABLE.fullmatch(table.names[columns]))
        has_usual_shape = not TIME.fullmatch(table.names[rows]) and width > 2
        return names_variables, has_usual_shape, filled

    fitness = {key: fitness_as_columns(key) for key in keys}
    pairs = (sorted(pair, key=fitness.__getitem__) for pair in combinations(keys, 2))
    merits = {(rows, columns): found for rows, columns in pairs if (found := merit(rows, columns))}
    if not merits:
        return None
    rows, columns = max(merits, key=merits.__getitem__)
    return Pivot((rows,), columns, values)
