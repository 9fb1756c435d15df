"""How many components to keep, by four rules that seldom agree."""

from typing import Literal, NamedTuple

import numpy as np

from pca_core.blocks import Floats
from pca_core.pca.result import Result

Rule = Literal["parallel", "kaiser", "stick", "threshold"]
RULES: dict[Rule, str] = {
    "parallel": "parallel analysis",
    "kaiser": "Kaiser's rule",
    "stick": "the broken stick",
    "threshold": "a variance threshold",
}
CLOSE = 0.05  # within this fraction of a rule's line, a call is close


class Verdict(NamedTuple):
    keep: int
    close: list[int]  # components beside the cut, from 0, that nearly went the other way
    at_least: bool = False  # the rule ran out of components to test


def kaiser_line(result: Result) -> Floats:
    """Return Kaiser's line at each component: the average column's variance, 1 if standardized."""
    return np.full(result.rank, result.centered.variances[~result.centered.constant].mean())


def broken_stick(result: Result) -> Floats:
    """Return the expected pieces of the total variance, broken at random into one per component."""
    pieces = np.cumsum(1 / np.arange(result.rank, 0, -1))[::-1] / result.rank
    return pieces * float(result.centered.variances.sum())


def above_line(result: Result, line: Floats) -> Verdict:
    """Keep components until the first that is not above the line."""
    ratios = result.components.eigenvalues[: len(line)] / line
    keep = int(np.argmin([*(ratios > 1 + 1e-12), False]))
    close = [n for n in (keep - 1, keep) if 0 <= n < len(line) and abs(ratios[n] - 1) < CLOSE]
    return Verdict(keep, close, keep == len(line) < result.rank)


def reaching(result: Result, share: float) -> Verdict:
    """Keep the fewest components that together hold this share of the variance."""
    cumulative = result.shares.cumsum()
    keep = min(int(np.searchsorted(cumulative, share - 1e-12)) + 1, result.rank)
    return Verdict(
        keep, [n for n in (keep - 2, keep - 1) if n >= 0 and abs(cumulative[n] - share) < 0.01]
    )


def blurred_pairs(result: Result) -> list[int]:
    """Return the components, from 0, whose λ is too close to the next to tell them apart.

    By North's rule, that is within one standard error, λ·√(2/rows).
    """
    eigenvalues = result.components.eigenvalues
    gaps = -np.diff(eigenvalues) / eigenvalues[:-1]
    return np.flatnonzero(gaps < np.sqrt(2 / len(result.rows))).tolist()
