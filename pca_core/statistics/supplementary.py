"""Columns and rows that took no part in the fit, related to its components."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pca_core import messages
from pca_core.analysis import Analysis, arrange
from pca_core.blocks import Floats, Indices, Mask, quietly
from pca_core.errors import DataError
from pca_core.pca.fit import LARGEST
from pca_core.pca.numerics.centered_table import Centered
from pca_core.preprocessing import transforms
from pca_core.reading.cells.answers import scores_of
from pca_core.recipe import Recipe, Scoring
from pca_core.roles.columns import columns_with_role
from pca_core.roles.row_labels import row_labels, spell_labels
from pca_core.statistics.groups import share_between
from pca_core.table import MISSING_LEVEL, Table


class Association(NamedTuple):
    column: int
    measure: str  # "r" for a number, "η²" for a group
    values: Floats  # one for each component


@quietly
def associations(
    analysis: Analysis, scores: Floats, at_most: int | None = None
) -> list[Association]:
    """Return how strongly each supplementary and group column is tied to each component.

    Each measure is taken over the fitted rows that have a value in that column.
    """
    table, found = analysis.table, []

    def known_scores(known: Mask) -> Iterable[Floats]:
        return scores.T if known.all() else (score[known] for score in scores.T)

    for column in columns_with_role(analysis.columns, "supplementary")[:at_most]:
        values = analysis.of_fitted(table.values[:, column])
        known = ~np.isnan(values) & ~np.isin(values, analysis.recipe.missing_codes)
        if len(values := values[known]) > 2 and np.ptp(values) > 0:
            direction = _direction(values)
            correlations = [direction @ _direction(score) for score in known_scores(known)]
            found.append(Association(column, "r", np.nan_to_num(correlations)))
    for column in columns_with_role(analysis.columns, "group")[:at_most]:
        codes, levels = table.groups(column)
        codes = analysis.of_fitted(codes)
        known = (np.array(levels, object) != MISSING_LEVEL)[codes]
        if known.any() and np.ptp(groups := codes[known]) > 0:
            shares = [share_between(score, groups) for score in known_scores(known)]
            found.append(Association(column, "η²", np.array(shares)))
    return found


def _direction(values: Floats) -> Floats:
    """Center the values and scale them to length 1; the dot product of two such is their r."""
    offsets: Floats = values - values.mean()
    offsets /= np.linalg.norm(offsets)
    return offsets


class NewRows(NamedTuple):
    centered: Centered  # by the fitted mean and scale
    labels: list[str]
    rows: Indices  # positions in their own table
    notes: list[str]


def _recipe_for(second: Table, analysis: Analysis) -> Recipe:
    """Return a recipe that reshapes a second table, and scores its words, like the fitted one."""
    fitted, recipe = analysis.table, analysis.recipe
    shaping = Recipe(pivot=recipe.pivot, transpose=recipe.transpose)
    shaped = arrange(second, shaping)[0] if fitted.rated else second
    scorings = tuple(
        Scoring(shaped.names.index(name), tuple(scores_of(fitted, column).items()))
        for column in fitted.rated
        if (name := fitted.names[column]) in shaped.names
        and shaped.names.index(name) in shaped.texts
    )
    return replace(shaping, scorings=scorings)


@quietly
def project(analysis: Analysis, table: Table) -> NewRows:
    """Prepare another table's rows as the fitted ones were, matching columns by name."""
    recipe = analysis.recipe
    table, columns = arrange(table, _recipe_for(table, analysis))
    # SNV was taken over all active columns, before the most variable were picked.
    needed = (
        columns_with_role(analysis.columns, "active") if recipe.snv else analysis.active.tolist()
    )
    position = {name: n for n, name in enumerate(table.names) if table.has_numbers(n)}
    names = [analysis.table.names[column] for column in needed]
    if absent := [name for name in names if name not in position]:
        raise DataError(f"The second file has no numbers under {messages.named(absent, 10)}.")
    values, _ = transforms.apply(table.values[:, [position[name] for name in names]], recipe)
    values = values[:, np.flatnonzero(np.isin(needed, analysis.active))]
    rows = np.flatnonzero((np.abs(values) < LARGEST).all(axis=1))
    if not len(rows):
        raise DataError("No row of the second file has a value in every active column.")
    lost = len(table) - len(rows)
    notes = [f"Left out {messages.count(lost, 'row')} with missing values."] if lost else []
    centered = replace(analysis.result.centered, values=values[rows])
    return NewRows(centered, spell_labels(row_labels(table, columns, rows)), rows, notes)
