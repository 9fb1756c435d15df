"""Questions that arise only once the table has been fitted."""

import numpy as np

from pca_core import messages
from pca_core.blocks import Floats, Indices, evenly_spaced
from pca_core.questions.question import Question, Situation
from pca_core.statistics.descriptions import is_curve

SAMPLED_CELLS = 5_000_000


def gappy_column(now: Situation) -> Question | None:
    """Ask whether to leave out a column whose gaps cause many rows to be dropped or filled in.

    The evidence is that at least 15% of the rows lack this column and no other.
    """
    analysis = now.analysis
    if not analysis or now.recipe.missing != "auto" or len(analysis.active) < 3:
        return None
    incomplete = np.union1d(analysis.incomplete, analysis.rows[analysis.imputed])
    rows = len(analysis.rows) + len(analysis.incomplete)
    many_rows = max(4, 0.15 * rows)
    if len(incomplete) < many_rows:
        return None
    sole_gaps = _sole_gaps(now, incomplete, analysis.active)
    if sole_gaps.max() < many_rows:
        return None
    column = int(analysis.active[sole_gaps.argmax()])
    name = messages.quoted(now.table.names[column])
    is_filled = analysis.imputed.any()
    answers = [now.giving_role("Leave it out", [column], "supplementary")]
    if not is_filled:
        fill = now.preparing("Fill the gaps", ["--missing", "iterative"], missing="iterative")
        answers.append(fill)
    return Question(
        f"gaps {column}",
        f"{sole_gaps.max() / rows:.0%} of the rows lack only {name}, "
        f"and are {'filled in' if is_filled else 'dropped'} for it. Leave that column out instead?",
        [*answers, now.as_is("Keep it" if is_filled else "Drop the rows")],
    )


def _sole_gaps(now: Situation, incomplete: Indices, active: Indices) -> Floats:
    """Estimate, for each active column, how many of the incomplete rows lack only that one."""
    sample = incomplete[evenly_spaced(len(incomplete), max(1000, SAMPLED_CELLS // len(active)))]
    cells = now.table.values[np.ix_(sample, active)]
    gaps = np.isnan(cells) | np.isin(cells, now.recipe.missing_codes)
    return np.asarray(gaps[gaps.sum(axis=1) == 1].sum(axis=0) * len(incomplete) / len(sample))


def dominant_column(now: Situation) -> Question | None:
    """Ask whether to standardize, when one column decides an unstandardized PCA.

    The evidence is that it makes up 95% of PC1, which in turn holds 90% of the variance.
    """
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
    """Ask whether only to center columns that are being standardized.

    The evidence is that they form one curve, as `is_curve` judges, and so may share a unit.
    """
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
