"""Groups of rows: their ellipses, and what sets one apart."""

from typing import Literal

import numpy as np

from pca_core.arrays import Codes, Floats, Mask
from pca_core.result import Result
from pca_core.statistics.outliers import CONFIDENCE

EllipseKind = Literal["data", "mean"]


def ellipse_size(kind: EllipseKind, m: int) -> float:
    """The squared Mahalanobis radius for a group of m ≥ 3 rows."""
    from scipy.special import fdtri  # noqa: PLC0415 (slow to import)

    if kind == "data":
        return float(2 * fdtri(2, m - 1, CONFIDENCE))
    return float(2 * (m - 1) / (m * (m - 2)) * fdtri(2, m - 2, CONFIDENCE))


def centroids(scores: Floats, groups: Codes) -> Floats:
    """(groups, k); NaN for a group with no rows."""
    sizes = np.bincount(groups)
    sums = np.column_stack([np.bincount(groups, own) for own in scores.T])
    return np.asarray(sums / np.where(sizes, sizes, np.nan)[:, None])


def share_between(scores: Floats, groups: Codes) -> Floats:
    """η² of each component: how much of its variance lies between the groups' means."""
    offsets = np.nan_to_num(centroids(scores, groups) - scores.mean(0))
    return np.asarray(np.bincount(groups) @ offsets**2 / (len(scores) * scores.var(0)).clip(1e-300))


def contrast(result: Result, chosen: Mask) -> Floats:
    """For each column: the chosen rows' mean less the others', in standard deviations."""
    centered, share = result.centered, chosen.mean()
    mean_z = (
        sum(centered.take(part).sum(0) for part in np.array_split(np.flatnonzero(chosen), 64))
        / chosen.sum()
    )
    spread = np.sqrt(np.where(centered.constant, 1, centered.variances))
    return np.asarray(mean_z / (1 - share) / spread)
