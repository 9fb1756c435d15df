"""Step 4 of PCA: turn the cloud of rows so that the eigenvectors become its axes."""

import numpy as np

from pca_core.blocks import Floats


def rotate(z: Floats, weights: Floats) -> Floats:
    """Return the scores T = Z·V (n, k): where each row of Z lies along each eigenvector.

    The columns of T are uncorrelated, and their variances are the eigenvalues.
    """
    # This equals z @ weights, but keeps each column together in memory.
    return np.asarray(weights.T @ z.T).T


def rotate_back(scores: Floats, weights: Floats, mean: Floats, divisor: Floats) -> Floats:
    """Return T·Vᵀ · divisor + mean: the table (n, p) rebuilt from its scores, in its own units.

    With every component this is the table itself; with fewer, it is an approximation.
    """
    return np.asarray(scores @ (weights.T * divisor) + mean)
