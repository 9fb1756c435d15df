"""Carry choices of rows and columns from one reading of a table over to another."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pca_core.blocks import Indices, Mask
from pca_core.recipe import Keep, Recipe, Roles, RowSet, Scoring
from pca_core.roles.columns import assign_roles, roles_of
from pca_core.roles.reasons import ColumnReason
from pca_core.table import Table

GONE = -1


@dataclass(frozen=True, eq=False)
class Matching:
    """Two readings of one file, with methods that translate choices from the old to the new."""

    old: Table
    new: Table

    @cached_property
    def rows(self) -> Indices:
        """Return each old row's position in the new table, or GONE."""
        old, new = self.old, self.new
        if old.lines is not None and new.lines is not None:
            return pd.Index(new.lines).get_indexer(pd.Index(old.lines))
        return _by_name(old.cells(0, old.all_rows), new.cells(0, new.all_rows))

    @cached_property
    def columns(self) -> Indices:
        """Return each old column's position in the new table, or GONE."""
        if not self.old.is_reshaped:
            return np.arange(len(self.old.names))
        return _by_name(self.old.names, self.new.names)

    @property
    def keeps_columns(self) -> bool:
        return np.array_equal(self.columns, np.arange(len(self.new.names)))

    @property
    def keeps_numbers(self) -> bool:
        return self.old is self.new or np.array_equal(self.old.values, self.new.values, True)

    def recipe(self, old: Recipe, new: Recipe) -> Recipe:
        """Return the new recipe, with the old one's choices of rows and columns."""
        return replace(
            new,
            roles=self.roles(old.roles),
            keep=old.keep and self.keep(old.keep),
            keep_also=tuple(filter(None, map(self.keep, old.keep_also))),
            excluded=self.excluded(old),
        )

    def excluded(self, old: Recipe) -> tuple[RowSet, ...]:
        masks = (self.mask(rows.mask(len(self.old))) for rows in old.excluded)
        return tuple(RowSet.of(mask) for mask in masks if mask.any())

    def roles(self, roles: Roles | None) -> Roles | None:
        """Return the new table's guessed roles, overruled by those that the user had chosen."""
        if roles is None:
            return None
        columns = assign_roles(self.new, None)
        for place, column in zip(self.columns, assign_roles(self.old, roles), strict=True):
            can_be = column.role != "active" or (place != GONE and self.new.has_numbers(place))
            if place != GONE and column.reason == ColumnReason.CHOSEN and can_be:
                columns[place] = columns[place]._replace(role=column.role, reason=column.reason)
        return roles_of(columns)

    def keep(self, keep: Keep) -> Keep | None:
        if not 0 <= keep.column < len(self.columns) or self.columns[keep.column] == GONE:
            return None
        renamed = self._renamed_levels(keep.column)
        levels = dict.fromkeys(renamed.get(level, level) for level in keep.levels)
        return Keep(int(self.columns[keep.column]), tuple(levels))

    def scorings(self, scorings: Iterable[Scoring]) -> tuple[Scoring, ...]:
        carried = []
        for scoring in scorings:
            if (column := int(self.columns[scoring.column])) in self.new.texts:
                renamed = self._renamed_levels(scoring.column)
                scores = tuple((renamed.get(word, word), score) for word, score in scoring.scores)
                carried.append(Scoring(column, scores))
        return tuple(carried)

    def mask(self, old: Mask) -> Mask:
        new, places = np.zeros(len(self.new), bool), self.rows[old]
        new[places[places != GONE]] = True
        return new

    def row(self, old: int | None) -> int | None:
        if old is None or old >= len(self.rows) or self.rows[old] == GONE:
            return None
        return int(self.rows[old])

    def _renamed_levels(self, column: int) -> dict[str, str]:
        """Map each value of a column to its new spelling, as after a change of encoding."""
        old, new = self.old.groups(column), self.new.groups(int(self.columns[column]))
        rows = np.flatnonzero(self.rows != GONE)
        now = dict(zip(old.codes[rows].tolist(), new.codes[self.rows[rows]].tolist(), strict=True))
        return {old.levels[before]: new.levels[after] for before, after in now.items()}


def _by_name(old: Collection[str], new: Collection[str]) -> Indices:
    """Return each old name's position among the new names, or GONE.

    If there are as many names as before but some differ, they count as respelled and keep their
    positions.
    """
    positions = {name: position for position, name in enumerate(new)}
    found = np.array([positions.get(name, GONE) for name in old], np.intp)
    is_respelled = len(old) == len(new) and len(set(found.tolist()) - {GONE}) < len(new)
    return np.arange(len(new)) if is_respelled else found
