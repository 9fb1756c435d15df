"""Follow a Recipe from a Table to a Result, keeping a note of every decision."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any, cast

import numpy as np
import pandas as pd

from pca_core import messages
from pca_core.blocks import Indices, Mask, quietly, submatrix
from pca_core.errors import DataError
from pca_core.pca.fit import fit_matrix
from pca_core.pca.numerics.centered_table import Centered
from pca_core.pca.result import Result
from pca_core.preprocessing import transforms
from pca_core.preprocessing.missing import Completed, complete
from pca_core.preprocessing.pivot import pivot
from pca_core.preprocessing.transpose import transpose
from pca_core.preprocessing.word_scores import with_scorings
from pca_core.reading.limits import ReadLimits
from pca_core.recipe import Keep, Recipe
from pca_core.roles.columns import Column, assign_roles, check_active, columns_with_role
from pca_core.roles.row_labels import row_labels, spell_labels
from pca_core.roles.square_matrices import refuse_square_matrix
from pca_core.table import Table

MOST_NOTES_ON_CELLS = 5


@dataclass(frozen=True, eq=False)
class Analysis:
    """A fitted PCA, with the table and the recipe that it came from."""

    table: Table  # pivoted or transposed, if the recipe says so
    recipe: Recipe
    columns: list[Column]
    active: Indices  # for each fitted column, its position in the table
    rows: Indices  # for each fitted row, its position in the table: the row's id everywhere
    incomplete: Indices  # the rows dropped for missing values
    imputed: Mask  # for each fitted row, whether a gap in it was filled
    result: Result
    steps: list[str]  # what was done; each starts with a verb in the past tense

    @property
    def notes(self) -> list[str]:
        return [*self.table.notes, *notes_on_roles(self.columns), *self.steps, *self.result.notes]

    def of_fitted[T: Any](self, column: T) -> T:
        """Return a table column's values in the fitted rows, with no copy if all were fitted."""
        return column if len(self.rows) == len(self.table) else cast(T, column[self.rows])


def arrange(table: Table, recipe: Recipe) -> tuple[Table, list[Column]]:
    """Return the reshaped table and its columns' roles. This works even where PCA cannot."""
    table = shape(table, recipe)
    return table, assign_roles(table, recipe.roles)


@quietly
def shape(table: Table, recipe: Recipe, limits: ReadLimits = ReadLimits()) -> Table:
    """Return the table pivoted, transposed and with its words scored, as the recipe says."""
    if recipe.pivot:
        table = pivot(table, recipe.pivot, limits.cells)
    if recipe.transpose:
        if len(table) > limits.columns:
            raise DataError(f"Transposed, the table would have over {limits.columns:,.0f} columns.")
        table = transpose(table, recipe.roles_in_file, recipe.samples)
    return with_scorings(table, recipe.scorings)


def analyze(table: Table, recipe: Recipe = Recipe()) -> Analysis:
    """Assign roles, prepare the active columns and fit them, as the page and the command do."""
    return analyze_arranged(*arrange(table, recipe), recipe)


@quietly
def analyze_arranged(
    table: Table, columns: list[Column], recipe: Recipe, earlier: Iterable[Analysis] = ()
) -> Analysis:
    """Prepare and fit a table that `arrange` returned.

    If one of the `earlier` analyses fitted the same cells, its cross-products are used again.
    """
    if len(table) < 2:
        raise DataError("PCA needs at least 2 rows to measure spread, and there is only 1.")
    refuse_square_matrix(table)
    check_active(table, columns)
    active = np.array(columns_with_role(columns, "active"))

    rows, notes = _rows_kept(table, recipe.filters)
    if recipe.excluded and (is_excluded := recipe.excluded_among(len(table))[rows]).any():
        rows, excluded = rows[~is_excluded], rows[is_excluded]
        labels = map(messages.shorten, spell_labels(row_labels(table, columns, excluded[:10])))
        # Only ten labels are shown, so blanks stand in for the rest, to be counted.
        listed = messages.listing([*labels, *[""] * (len(excluded) - 10)], at_most=10)
        notes.append(f"Excluded {messages.count(len(excluded), 'row')} by hand: {listed}.")
        if len(rows) < 2:
            raise DataError("Fewer than 2 rows are left. Undo the last exclusion.")
    notes = [*_notes_on_odd_cells(table, active), *notes]

    values, notes_on_values = transforms.apply(submatrix(table.values, rows, active), recipe)
    notes += notes_on_values
    if recipe.most_variable is not None and recipe.most_variable < len(active):
        kept, note = transforms.most_variable(values, recipe.most_variable)
        values, active = submatrix(values, None, kept), active[kept]
        notes.append(note)

    names = [table.names[column] for column in active]
    if recipe.changes_values or (table.extents.present[active] < len(table)).any():
        completed = complete(values, names, recipe.missing, recipe.scale)
    else:
        completed = Completed(values, np.ones(len(rows), bool), np.zeros(len(rows), bool), [])
    values, is_kept, imputed, notes_on_gaps = completed
    fitted = rows if len(values) == len(rows) else rows[is_kept]
    known = None if imputed.any() else _centered_before(earlier, table, recipe, fitted, active)
    result = fit_matrix(
        known or values, recipe.scale, row_labels(table, columns, fitted), pd.Index(names)
    )
    return Analysis(
        table,
        recipe,
        columns,
        active,
        fitted,
        rows[~is_kept],
        imputed,
        result,
        notes + notes_on_gaps,
    )


def _centered_before(
    earlier: Iterable[Analysis], table: Table, recipe: Recipe, rows: Indices, active: Indices
) -> Centered | None:
    """Return these rows and columns as an earlier analysis centered them, if one did."""
    for other in earlier:
        if (
            other.table is table
            and _cell_treatment(other.recipe) == _cell_treatment(recipe)
            and np.isin(active, other.active).all()
            and not other.imputed.any()
            and (other.rows is rows or np.array_equal(other.rows, rows))
        ):
            return other.result.centered.only(np.searchsorted(other.active, active), recipe.scale)
    return None


def _cell_treatment(recipe: Recipe) -> object:
    """Return the choices that decide a cell's value. SNV mixes the columns, so roles count too."""
    return recipe.missing_codes, recipe.log, recipe.snv, recipe.roles if recipe.snv else None


def dropped_rows(analysis: Analysis) -> dict[str, Indices]:
    """Return the positions of the table's rows that were not fitted, by cause."""
    table = analysis.table
    in_kept_groups = np.zeros(len(table), bool)
    in_kept_groups[_rows_kept(table, analysis.recipe.filters)[0]] = True
    causes = {
        "in groups that were not kept": np.flatnonzero(~in_kept_groups),
        "excluded by hand": np.flatnonzero(
            in_kept_groups & analysis.recipe.excluded_among(len(table))
        ),
        "with missing values": analysis.incomplete,
    }
    return {cause: rows for cause, rows in causes.items() if len(rows)}


def why_dropped(analysis: Analysis, row: int) -> str:
    """Return a phrase that says why this row of the table was not fitted."""
    table, recipe = analysis.table, analysis.recipe
    if recipe.excluded_among(len(table))[row]:
        return "excluded by hand"
    for keep in recipe.filters:
        codes, levels = table.groups(keep.column)
        if levels[codes[row]] not in keep.levels:
            return f"its {messages.quoted(table.names[keep.column])} is not kept"
    for cause, found in gaps_in_row(analysis, row).items():
        if found.any():
            return f"{cause} {messages.named([table.names[n] for n in analysis.active[found]], 3)}"
    return "SNV is undefined for a flat row"


def gaps_in_row(analysis: Analysis, row: int) -> dict[str, Mask]:
    """Return, by cause, which fitted columns have no usable value in this row of the table."""
    recipe, cells = analysis.recipe, analysis.table.values[row, analysis.active]
    causes = {
        "missing": np.isnan(cells),
        "a missing-value code in": np.isin(cells, recipe.missing_codes),
    }
    if recipe.log != "none":
        causes["no logarithm of"] = np.isnan(transforms.take_logs(cells, recipe.log))
    return causes


def _rows_kept(table: Table, filters: Iterable[Keep]) -> tuple[Indices, list[str]]:
    is_kept, conditions = np.ones(len(table), bool), []
    for keep in filters:
        if not 0 <= keep.column < len(table.names):
            raise DataError(f"There is no column {keep.column + 1} to choose rows by.")
        name = messages.quoted(table.names[keep.column])
        if not keep.levels:
            raise DataError(f"No rows are kept. Tick a group of {name}.")
        codes, levels = table.groups(keep.column)
        if not (is_ticked := pd.Index(levels).isin(keep.levels)).all():
            is_kept &= is_ticked[codes]
            conditions.append(f"{name} is {messages.named(keep.levels)}")
    if not conditions:
        return table.all_rows, []
    rows, where = np.flatnonzero(is_kept), f"where {', and '.join(conditions)}"
    if len(rows) < 2:
        raise DataError(f"PCA needs at least 2 rows, and has {len(rows)} {where}.")
    return rows, [f"Kept the {len(rows):,} of {len(table):,} rows {where}."]


def notes_on_roles(columns: list[Column]) -> list[str]:
    aside = [c for c in columns if c.role != "active"]
    by_reason = groupby(sorted(aside, key=lambda c: c.reason), key=lambda c: c.reason)
    parts = [
        f"{messages.named([c.name for c in same], 6)} ({reason})" for reason, same in by_reason
    ]
    return [f"Not in the PCA: {'; '.join(parts)}."] if parts else []


def _notes_on_odd_cells(table: Table, active: Indices) -> list[str]:
    columns = sorted(table.odd_cells.keys() & set(active.tolist()))
    notes = []
    for column in columns[:MOST_NOTES_ON_CELLS]:
        total, examples = table.odd_cells[column]
        listed = ", ".join(f'"{text}" in row {row + 1:,}' for row, text in examples)
        if total > len(examples):
            listed += ", …"
        notes.append(
            f"Counted {messages.count(total, 'cell')} of {messages.quoted(table.names[column])} "
            f"as missing: {listed}."
        )
    if rest := [table.names[column] for column in columns[MOST_NOTES_ON_CELLS:]]:
        notes.append(f"Counted text among the numbers as missing also in {messages.named(rest)}.")
    return notes
