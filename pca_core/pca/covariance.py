"""Step 2 of PCA: measure how each pair of columns varies together."""

import numpy as np

from pca_core.blocks import Floats


def covariance(z: Floats) -> Floats:
    """Return C = ZᵀZ / (n − 1), the covariance matrix (p, p) of a centered table (n, p).

    Its diagonal holds the columns' variances. If they were standardized, C is their correlation
    matrix. A tall table's ZᵀZ is added up block by block instead, in `numerics/moments.py`.
    """
    return np.asarray(z.T @ z / (len(z) - 1))
