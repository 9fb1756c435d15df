"""Step 3 of PCA: find the cloud's own axes, and the variance along each."""

from typing import NamedTuple

import numpy as np

from pca_core.blocks import Floats


def eigenvectors(covariance: Floats) -> Components:
    """Solve C·v = λ·v for a covariance matrix (p, p), and return the largest λ first.

    Each eigenvector v is a direction through the cloud, and its eigenvalue λ is the variance in
    that direction. The sign of v is arbitrary; `orientation.py` settles it.
    """
    eigenvalues, vectors = np.linalg.eigh(covariance)  # smallest first
    return Components(np.asarray(eigenvalues[::-1]), np.asarray(vectors[:, ::-1]))


class Components(NamedTuple):
    """Eigenvalues (k,), largest first, and their unit eigenvectors (p, k)."""

    eigenvalues: Floats
    weights: Floats

    def first(self, count: int) -> Components:
        return Components(self.eigenvalues[:count], self.weights[:, :count])
