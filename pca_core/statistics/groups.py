"""Groups of rows: their ellipses, and what sets one apart."""

from typing import Literal

import numpy as np

from pca_core.blocks import Codes, Floats, Indices, Mask, tally
from pca_core.pca.result import Result
from pca_core.statistics.outliers import CONFIDENCE

EllipseKind = Literal["data", "mean"]


def ellipse_size(kind: EllipseKind, m: int) -> float:
    """Return the squared Mahalanobis radius of the 95% ellipse for a group of m ≥ 3 rows."""
    from scipy.special import fdtri  # noqa: PLC0415 (slow to import)

    if kind == "data":
        return float(2 * fdtri(2, m - 1, CONFIDENCE))
    return float(2 * (m - 1) / (m * (m - 2)) * fdtri(2, m - 2, CONFIDENCE))


def centroids(scores: Floats, groups: Codes) -> tuple[Indices, Floats]:
    """Return each group's size, and its mean scores (groups, k); NaN for a group with no rows."""
    levels = int(groups.max()) + 1
    sizes = tally(groups, levels)
    sums = np.column_stack([tally(groups, levels, score) for score in scores.T])
    return sizes, sums / np.where(sizes, sizes, np.nan)[:, None]


def share_between(score: Floats, groups: Codes) -> float:
    """Return η², the share of a component's variance that lies between the groups' means."""
    offsets = score - score.mean()
    sizes, means = centroids(offsets[:, None], groups)
    return float(sizes @ np.nan_to_num(means[:, 0]) ** 2 / max(offsets @ offsets, 1e-300))


def contrast(result: Result, chosen: Mask) -> Floats:
    """Return the chosen rows' mean less the others' in each column, in standard deviations."""
    centered, share = result.centered, chosen.mean()
    mean_z = (
        sum(centered.take(part).sum(0) for part in np.array_split(np.flatnonzero(chosen), 64))
        / chosen.sum()
    )
    spread = np.sqrt(np.where(centered.constant, 1, centered.variances))
    return np.asarray(mean_z / (1 - share) / spread)
