"""Doubts that show only once the table has been fitted."""

import numpy as np

from pca_core import messages
from pca_core.blocks import evenly_spaced
from pca_core.questions.question import Question, Situation
from pca_core.statistics.descriptions import is_curve


def gappy_column(now: Situation) -> Question | None:
    """One column alone costs a good part of the rows."""
    analysis = now.analysis
    if not analysis or now.recipe.missing != "auto" or len(analysis.active) < 3:
        return None
    incomplete = np.union1d(analysis.incomplete, analysis.rows[analysis.imputed])
    rows = len(analysis.rows) + len(analysis.incomplete)
    if len(incomplete) < max(4, 0.15 * rows):
        return None
    sample = incomplete[
        evenly_spaced(len(incomplete), max(1000, 5_000_000 // len(analysis.active)))
    ]
    cells = now.table.values[np.ix_(sample, analysis.active)]
    gaps = np.isnan(cells) | np.isin(cells, now.recipe.missing_codes)
    sole_gaps = gaps[gaps.sum(axis=1) == 1].sum(axis=0) * len(incomplete) / len(sample)
    if sole_gaps.max() < max(4, 0.15 * rows):
        return None
    column = int(analysis.active[sole_gaps.argmax()])
    name = messages.quoted(now.table.names[column])
    is_filled = analysis.imputed.any()
    answers = [now.giving_role("Leave it out", [column], "supplementary")]
    if not is_filled:
        answers.append(
            now.preparing("Fill the gaps", ["--missing", "iterative"], missing="iterative")
        )
    return Question(
        f"gaps {column}",
        f"{sole_gaps.max() / rows:.0%} of the rows lack only {name}, "
        f"and are {'filled in' if is_filled else 'dropped'} for it. Leave that column out instead?",
        [*answers, now.as_is("Keep it" if is_filled else "Drop the rows")],
    )


def dominant_column(now: Situation) -> Question | None:
    if not now.analysis or now.recipe.scale == "standardize":
        return None
    result = now.analysis.result
    contributions = result.components.weights[:, 0] ** 2
    if contributions.max() < 0.95 or result.shares[0] < 0.9:
        return None
    name = messages.quoted(result.columns[int(contributions.argmax())])
    return Question(
        "dominant",
        f"{name} makes up {contributions.max():.1%} of PC1, because its numbers vary the most. "
        "Give every column the same weight?",
        [
            now.preparing("Yes, standardize", ["--scale", "standardize"], scale="standardize"),
            now.as_is("No"),
        ],
    )


def standardized_spectrum(now: Situation) -> Question | None:
    if not now.analysis or now.recipe.scale != "standardize" or not is_curve(now.analysis.result):
        return None
    return Question(
        "spectrum",
        "The columns look like one spectrum or series, whose quiet parts standardizing magnifies. "
        "Are they all in one unit?",
        [
            now.preparing("Yes, only center them", ["--scale", "center"], scale="center"),
            now.as_is("No"),
        ],
    )
