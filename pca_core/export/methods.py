"""A paragraph for a paper's methods section."""

from itertools import groupby

import numpy as np

from pca_core import messages
from pca_core.analysis import Analysis
from pca_core.blocks import Floats
from pca_core.export.contents import Export
from pca_core.roles.column_names import axis_points
from pca_core.roles.reasons import ColumnReason
from pca_core.statistics.columns import varimax
from pca_core.version import VERSION

SIGNATURE = "Principal component analysis was done with Eigenlens"
SCALING = {
    "standardize": "standardized, so the PCA is of the correlation matrix",
    "center": "centered but not scaled, so the PCA is of the covariance matrix",
    "pareto": "centered and divided by the square root of its standard deviation (Pareto scaling)",
}
DEFAULT, CHOSEN = "the program's default number", "a number that we chose"
MOST_NAMES, LONGEST_NAME = 30, 300  # a paper's reader must be able to tell the columns apart


def methods(export: Export) -> str:
    """Write the methods paragraph, and others for any notes on reading and the data's terms."""
    analysis = export.analysis
    paragraph = " ".join([*_data(export), *_preparation(analysis), *_components(export)])
    notes = {
        "Notes on reading the file": " ".join(analysis.table.notes),
        "Terms of the data": export.terms,
    }
    return "\n\n".join([paragraph, *(f"{title}: {text}" for title, text in notes.items() if text)])


def _data(export: Export) -> list[str]:
    table, result = export.analysis.table, export.result
    names = list(result.columns)
    is_series = len(names) > 12 and axis_points(names)
    used = f"from {names[0]} to {names[-1]}" if is_series else _named(names)
    recipe = export.analysis.recipe
    turned = ("pivoted, " if recipe.pivot else "") + ("transposed, " if recipe.transpose else "")
    sentences = [
        f"{SIGNATURE} {VERSION} on {_named([export.title])}, {turned}a table of "
        f"{len(table):,} rows and {len(table.names):,} columns.",
        f"We analyzed {len(result.rows):,} rows and {len(names):,} columns ({used}).",
    ]
    columns = export.analysis.columns
    if others := [column.name for column in columns if column.role in {"supplementary", "group"}]:
        sentences.append(f"{_named(others)} took no part in the fit.")
    ignored = sorted((c for c in columns if c.role == "ignored"), key=lambda c: c.reason)
    for reason, same in groupby(ignored, key=lambda c: c.reason):
        why = "" if reason == ColumnReason.CHOSEN else f" ({reason})"
        sentences.append(f"We left out {_named([column.name for column in same])}{why}.")
    return sentences


def _named(names: list[str]) -> str:
    return messages.listing([messages.quoted(name, LONGEST_NAME) for name in names], MOST_NAMES)


def _preparation(analysis: Analysis) -> list[str]:
    sentences = [f"We {step[0].lower()}{step[1:]}" for step in analysis.steps]
    if not len(analysis.incomplete) and not analysis.imputed.any():
        sentences.append("No values were missing.")
    scaling = f"Each column was {SCALING[analysis.result.scale]}; variances use the divisor n − 1."
    return [*sentences, scaling, *analysis.result.notes]


def _components(export: Export) -> list[str]:
    result, k = export.result, export.k
    each = f" ({_shares(result.shares[:k])})" if k > 1 else ""
    sentences = [
        f"We kept {k:,} of {messages.count(result.rank, 'component')}, {export.kept_by}, holding "
        f"{100 * result.shares[:k].sum():.1f}% of the variance{each}.",
        _signs(export),
    ]
    if export.varimax:
        sentences.append(
            "After varimax rotation with Kaiser normalization, the kept components hold "
            f"{_shares(varimax(export.loadings)[0].shares)}."
        )
    if export.new_rows:
        count = messages.count(len(export.new_rows.rows), "further row")
        sentences.append(f"We projected {count}, using the fitted means and scales.")
    return [*sentences, *export.also_used]


def _shares(shares: Floats) -> str:
    return messages.listing([f"{100 * share:.1f}%" for share in shares], at_most=10)


def _signs(export: Export) -> str:
    rule = "each component's weights sum to more than 0"
    if len(export.weights) == 2:
        rule = "PC1's weights sum to more than 0 and PC2 is PC1 turned by 90°"
    flipped = [f"PC{n + 1}" for n in np.flatnonzero(export.signs < 0)]
    reversal = f", and then reversed for {messages.listing(flipped, 10)}" if flipped else ""
    return f"Signs were set so that {rule}{reversal}."
