"""Rules that pick one set of eigenvectors, whatever the solver and the order of the rows.

An eigenvector is only defined up to its sign, or up to a turn among equal eigenvalues.
"""

import numpy as np

from pca_core.blocks import Floats, Mask
from pca_core.pca.eigenvectors import Components

ABOUT_ZERO = 1e-8
TIED = 1e-10


def orient(components: Components) -> Components:
    weights = _settle_ties(components)
    return Components(components.eigenvalues, weights * conventional_signs(weights))


def conventional_signs(weights: Floats) -> Floats:
    """Return the ±1 for each component that makes its weights sum to more than 0.

    With two columns, PC2 is instead PC1 turned anticlockwise, so that the scores are a rotation of
    the data and not its mirror image.
    """
    sums, sizes = weights.sum(axis=0), np.abs(weights)
    first_largest = np.argmax(sizes >= sizes.max(axis=0) - ABOUT_ZERO, axis=0)
    tiebreak = weights[first_largest, np.arange(len(sums))]
    signs: Floats = np.sign(np.where(np.abs(sums) > ABOUT_ZERO, sums, tiebreak))
    if weights.shape == (2, 2):
        signs[1] = signs[0] * np.sign(np.linalg.det(weights))
    return signs


def tied_with_next(eigenvalues: Floats) -> Mask:
    """Mark each eigenvalue, but the last, that equals the next one to within rounding."""
    return eigenvalues[1:] >= eigenvalues[:-1] * (1 - TIED)


def _settle_ties(components: Components) -> Floats:
    """Turn each set of equal components to lie as close to the first columns as it can."""
    weights = components.weights.copy()
    preference = np.sqrt(np.arange(len(weights)) + np.pi)[:, None]
    ends = np.flatnonzero(~tied_with_next(components.eigenvalues)) + 1
    for tied in np.split(weights, ends, axis=1):
        if tied.shape[1] > 1:
            tied[:] = tied @ np.linalg.eigh(tied.T @ (preference * tied)).eigenvectors
    return weights
