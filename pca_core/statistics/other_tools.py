"""The same analysis, as other programs would print it."""

from typing import NamedTuple

import numpy as np

from pca_core.blocks import Floats
from pca_core.pca.result import Result


class Printout(NamedTuple):
    tool: str
    call: str
    divisor: str
    variances: Floats
    scores: Floats  # of the first row
    loadings_are: str
    loadings: Floats  # of the first column
    signs: str


def printouts(result: Result, weights: Floats) -> list[Printout]:
    """Return what Eigenlens, scikit-learn, prcomp and FactoMineR would print for this fit.

    `weights` are the first k eigenvectors as shown. The other tools have no Pareto scaling, so
    their calls then take the scaled table Z.
    """
    n, eigenvalues = len(result.rows), result.components.eigenvalues[: weights.shape[1]]
    scores = result.centered.rotate(weights, np.s_[:1])[0]
    standardized = result.scale == "standardize"
    # Dividing by a standard deviation that was taken over n makes every value a little larger.
    stretch = np.sqrt(n / (n - 1)) if standardized else 1
    over_n = eigenvalues * stretch**2 * (n - 1) / n
    largest_positive = np.sign(weights[np.abs(weights).argmax(0), np.arange(weights.shape[1])])
    sum_positive = np.where(weights.sum(0) < 0, -1, 1)
    data, flag = "Z" if result.scale == "pareto" else "X", str(standardized).upper()
    return [
        Printout(
            "Eigenlens",
            "",
            "n − 1",
            eigenvalues,
            scores,
            "weights",
            weights[0],
            "weights sum to more than 0, unless flipped",
        ),
        Printout(
            "scikit-learn",
            "PCA().fit(StandardScaler().fit_transform(X))"
            if standardized
            else f"PCA().fit({data})",
            "n to scale, n − 1 for λ" if standardized else "n − 1",
            eigenvalues * stretch**2,
            scores * stretch * largest_positive,
            "components_: the weights",
            weights[0] * largest_positive,
            "the largest weight is positive",
        ),
        Printout(
            "prcomp",
            f"prcomp({data}, scale. = {flag})",
            "n − 1; it prints √λ",
            eigenvalues,
            scores,
            "rotation: the weights",
            weights[0],
            "whatever LAPACK gives, so any may be reversed",
        ),
        Printout(
            "FactoMineR",
            f"PCA({data}, scale.unit = {flag})",
            "n",
            over_n,
            scores * stretch * sum_positive,
            "var$coord: weights × √λ",
            weights[0] * np.sqrt(over_n) * sum_positive,
            "weights sum to more than 0",
        ),
    ]
