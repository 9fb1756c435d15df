"""Notice an analysis that is probably not what was meant, and offer the recipe that is."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pca_core import wording
from pca_core.analysis import Analysis
from pca_core.arrays import evenly_spaced
from pca_core.guessing import AXIS
from pca_core.naming import series_among
from pca_core.recipe import Recipe
from pca_core.result import Result
from pca_core.roles import having


class Advice(NamedTuple):
    problem: str
    fix: str
    recipe: Recipe


def advise(analysis: Analysis) -> list[Advice]:
    checks = (_one_column_dominates, _looks_transposed, _is_a_spectrum)
    return [advice for check in checks if (advice := check(analysis))]


def is_curve(result: Result) -> bool:
    """Whether each row is a spectrum or a series: by the columns' names, or by being smooth."""
    if len(result.columns) < 20:
        return False
    sample = result.centered.take(evenly_spaced(len(result.rows), 50))
    is_smooth = np.mean(np.diff(sample) ** 2) < 0.05 * np.mean(sample**2)
    return bool(is_smooth or series_among(result.columns.tolist(), range(len(result.columns))))


def _one_column_dominates(analysis: Analysis) -> Advice | None:
    result = analysis.result
    contributions = result.components.weights[:, 0] ** 2
    if result.scale == "standardize" or contributions.max() < 0.95 or result.shares[0] < 0.9:
        return None
    name = wording.quoted(result.columns[int(contributions.argmax())])
    return Advice(
        f"{name} makes up {contributions.max():.1%} of PC1, because its numbers vary the most.",
        "Standardize",
        replace(analysis.recipe, scale="standardize"),
    )


def _looks_transposed(analysis: Analysis) -> Advice | None:
    """Features in rows differ in level far more than the samples do, so all columns agree."""
    result, table = analysis.result, analysis.table
    if analysis.recipe.transpose or len(result.rows) <= len(result.columns) or len(table) > 100_000:
        return None
    grouped = any(
        2 <= len(set(row[1:])) <= len(row) / 2 and all(row[1:]) for row in table.annotations
    )
    means, spreads = result.centered.mean, result.centered.sd
    alike = np.ptp(means) < 0.5 * spreads.mean() and spreads.max() < 2 * spreads.min()
    agree = alike and result.shares[0] > 0.9 and len(result.columns) > 2
    named_rows = any(column in table.texts for column in having(analysis.columns, "label"))
    has_axis = any(column.reason == AXIS.reason for column in analysis.columns)
    if not ((named_rows and (agree or (grouped and alike))) or (has_axis and alike)):
        return None
    if series_among(table.names, analysis.active.tolist()):
        return None
    return Advice(
        "The columns are much alike, as samples are. Is each observation a column in this file?",
        "Transpose",
        analysis.recipe.transposed(True),
    )


def _is_a_spectrum(analysis: Analysis) -> Advice | None:
    if analysis.result.scale != "standardize" or not is_curve(analysis.result):
        return None
    return Advice(
        "The columns look like one spectrum or series, in one unit. Standardizing magnifies "
        "the noise in its quiet parts.",
        "Center only",
        replace(analysis.recipe, scale="center"),
    )
