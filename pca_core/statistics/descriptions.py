"""One sentence on what a component stands for."""

import numpy as np

from pca_core import messages
from pca_core.analysis import Analysis
from pca_core.blocks import evenly_spaced
from pca_core.pca.result import Result
from pca_core.roles.column_names import series_among
from pca_core.statistics.columns import Loadings
from pca_core.statistics.supplementary import Association

MOST_NAMED = 3


def is_curve(result: Result) -> bool:
    """Say whether each row is a spectrum or a series, by its smoothness or the columns' names."""
    if len(result.columns) < 20:
        return False
    sample = result.centered.take(evenly_spaced(len(result.rows), 50))
    is_smooth = np.mean(np.diff(sample) ** 2) < 0.05 * np.mean(sample**2)
    return bool(is_smooth or series_among(result.columns.tolist(), range(len(result.columns))))


def describe(analysis: Analysis, loadings: Loadings, index: int, linked: list[Association]) -> str:
    """Describe a component in a sentence that follows its name: "holds 73% of the variance…"."""
    names = messages.shorten_apart(analysis.result.columns.tolist(), 30)
    along_curve = is_curve(analysis.result)
    strengths = (loadings.weights if along_curve else loadings.correlations)[:, index]
    largest = np.abs(strengths).max()
    strong = np.flatnonzero(
        np.abs(strengths) >= (0.6 * largest if along_curve else min(0.6 * largest, 0.5))
    )
    strong = strong[np.argsort(-np.abs(strengths[strong]), kind="stable")]
    clauses = []
    for verb, sign in [("rises", 1), ("falls", -1)]:
        if listed := [names[n] for n in strong if sign * strengths[n] > 0]:
            if along_curve:
                which = f"the curve around {listed[0]}"
            elif len(listed) == MOST_NAMED + 1:  # "and 1 more" would be no shorter than the name
                which = messages.listing(listed, len(listed))
            else:
                which = messages.listing(listed, MOST_NAMED)
            clauses.append(f"{verb} with {which}")
    share = f"{100 * loadings.shares[index]:.1f}\N{NO-BREAK SPACE}%"
    sentence = f"holds {share} of the variance; it {', and '.join(clauses)}"

    def explained(link: Association) -> float:
        return float(link.values[index] ** (2 if link.measure == "r" else 1))

    if linked and explained(best := max(linked, key=explained)) >= 0.25:
        direction = "goes with" if best.values[index] > 0 else "goes against"
        verb = direction if best.measure == "r" else "separates"
        value = best.values[index]
        size = f"{value:.0%} of its variance lies between the groups".replace(
            "%", "\N{NO-BREAK SPACE}%"
        )
        size = f"r = {messages.fixed(value)}" if best.measure == "r" else size
        name = messages.shorten(analysis.table.names[best.column], 30)
        sentence += f"; and it {verb} {name} ({size})"
    return sentence + "."
