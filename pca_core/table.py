"""A table as it was read: every column is numbers or text, and no role is assigned yet."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pca_core.blocks import Codes, Floats, Indices, row_blocks
from pca_core.dialect import Dialect
from pca_core.roles.reasons import RowReason


class AsideRow(NamedTuple):
    """A row below the header that is not among the table's data."""

    line: int
    reason: RowReason
    cells: tuple[str, ...]  # the first few

    @property
    def name(self) -> str:
        return next((cell.strip() for cell in self.cells if cell.strip()), "")


@dataclass(frozen=True)
class Doubts:
    """What the reader saw but could not decide. The questions are made from it."""

    hidden_rows: int = 0
    hidden_columns: tuple[int, ...] = ()
    dashes: tuple[tuple[int, int], ...] = ()  # a column, and how many of its cells are a dash
    undetected: tuple[tuple[int, int], ...] = ()  # the same, for cells such as <LOD
    codes: tuple[tuple[int, float], ...] = ()  # a column, and a number that may mean "missing"
    second_header: int | None = None  # a line of other names, in the middle of the table
    summaries: tuple[tuple[int, str], ...] = ()  # a line that may be a summary, and its name


class OddCells(NamedTuple):
    """The cells of a number column that were not numbers, and so count as missing."""

    total: int
    examples: tuple[tuple[int, str], ...]  # (row, text), the first of each spelling


class Groups(NamedTuple):
    codes: Codes  # for each row, a position in `levels`
    levels: list[str]


class Extents(NamedTuple):
    """The count, the lowest and the highest of the numbers in each column."""

    present: Indices  # how many cells hold a number
    low: Floats
    high: Floats


MISSING_LEVEL = "(blank)"
MOST_KEPT_LEVELS = 1000  # the groups of a column with more values are not cached


@dataclass(frozen=True, eq=False)
class Table:
    names: tuple[str, ...]
    values: Floats  # rows × columns; NaN for a missing cell, and all down a text column
    texts: Mapping[int, pd.Series] = field(default_factory=dict)
    coded: frozenset[int] = frozenset()  # text columns, such as 007, that have values as well
    rated: frozenset[int] = frozenset()  # coded columns whose words are in order, such as "Agree"
    unnamed: frozenset[int] = frozenset()  # columns whose name is made up
    row_names: frozenset[int] = frozenset()  # columns that the file itself calls its index
    is_reshaped: bool = False  # then its columns of numbers are measurements, whatever their names
    describing: frozenset[int] = frozenset()  # except these, such as a row of doses once transposed
    odd_cells: Mapping[int, OddCells] = field(default_factory=dict)
    converted: Mapping[int, str] = field(default_factory=dict)  # what was done to a column's cells
    annotations: tuple[tuple[str, ...], ...] = ()  # rows of words about the columns, such as units
    lines: Indices | None = None  # each row's line in the file, unless the table was reshaped
    set_aside: tuple[AsideRow, ...] = ()
    doubts: Doubts = Doubts()
    dialect: Dialect = Dialect()
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        size = f"Table of {len(self):,} rows × {len(self.names):,} columns"
        return "\n".join([size, repr(self.to_frame().head()), *self.notes])

    @property
    def nbytes(self) -> int:
        return self.values.nbytes + sum(text.nbytes for text in self.texts.values())

    def to_frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.values, columns=list(self.names))
        for column, text in self.texts.items():
            if column not in self.rated:
                frame[self.names[column]] = text
        return frame

    def has_numbers(self, column: int) -> bool:
        return column not in self.texts or column in self.coded

    def column(self, column: int) -> Any:
        """Return a column's text if it has any, and otherwise its numbers, without copying."""
        return self.texts[column].array if column in self.texts else self.values[:, column]

    def cells(self, column: int, rows: Indices) -> list[str]:
        """Return some cells of a column, as text."""
        if column in self.texts:
            return self.texts[column].iloc[rows].tolist()
        return [spell(value) for value in self.values[rows, column]]

    def groups(self, column: int) -> Groups:
        """Return a column's distinct values, sorted, and which of them each row has."""
        if column not in self._groups:
            cells: Any = self.texts[column] if column in self.texts else self.values[:, column]
            codes, found = pd.factorize(cells, sort=True, use_na_sentinel=False)
            if column in self.rated:  # from "Disagree" to "Agree", not by the alphabet
                scores = np.empty(len(found))
                scores[codes] = self.values[:, column]
                order = np.argsort(scores, kind="stable")
                codes, found = np.argsort(order)[codes], found[order]
            levels = found.tolist() if column in self.texts else map(spell, found)
            groups = Groups(
                codes.astype(np.min_scalar_type(len(found))),
                [level or MISSING_LEVEL for level in levels],
            )
            if len(found) > MOST_KEPT_LEVELS:
                return groups
            self._groups[column] = groups
        return self._groups[column]

    @cached_property
    def all_rows(self) -> Indices:
        """Return 0, 1, 2…, as one array shared by every analysis that leaves no row out."""
        return np.arange(len(self))

    @cached_property
    def extents(self) -> Extents:
        height, width = self.values.shape
        present, (low, high) = np.full(width, height), np.empty((2, width))
        for columns in row_blocks(width, height):
            part = self.values[:, columns]
            low[columns], high[columns] = part.min(0), part.max(0)
            if np.isnan(low[columns]).any():
                present[columns] -= np.count_nonzero(np.isnan(part), axis=0)
                low[columns], high[columns] = np.fmin.reduce(part), np.fmax.reduce(part)
        return Extents(present, low, high)

    @cached_property
    def _groups(self) -> dict[int, Groups]:
        return {}


def spell(value: float) -> str:
    """Return the shortest text that reads back as this number, or "" for a missing one."""
    return "" if math.isnan(value) else repr(float(value)).removesuffix(".0")


def distinct_names(names: Iterable[str]) -> tuple[str, ...]:
    """Tidy column names so that each is one line, none is blank, and no two are the same."""
    uses: Counter[str] = Counter()
    taken: dict[str, None] = {}
    for position, text in enumerate(names, start=1):
        name = stem = " ".join(text.split()) or f"Column {position}"
        while name in taken:
            uses[stem] += 1
            name = f"{stem} ({uses[stem] + 1})"
        taken[name] = None
    return tuple(taken)
