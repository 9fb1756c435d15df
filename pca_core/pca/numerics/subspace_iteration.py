"""The few largest eigenvalues of a large symmetric matrix, by repeated multiplication."""

import numpy as np

from pca_core.blocks import Floats
from pca_core.pca.eigenvectors import Components

SPARE_VECTORS = 12  # iterated beside the wanted ones, which then converge sooner


def subspace_iteration(symmetric: Floats, count: int) -> Components | None:
    """Return the `count` largest eigenpairs, or None unless they are soon proven right.

    They are right if each pair satisfies C·v = λ·v to rounding, and no larger λ can have been
    missed. An eigenvalue outside the subspace is bounded by the sum of squares that it leaves over.
    """
    size = np.abs(symmetric.diagonal()).max()
    symmetric = symmetric / size  # so that its squares fit in a float
    start = np.random.default_rng(0).normal(size=(len(symmetric), count + SPARE_VECTORS))
    image, worst = symmetric @ start, np.inf
    while True:
        basis = np.linalg.qr(image).Q
        image = symmetric @ basis
        values, rotation = np.linalg.eigh(basis.T @ image)  # smallest first
        vectors, image = basis @ rotation, image @ rotation
        residuals = np.linalg.norm(image - vectors * values, axis=0)
        worst, worst_before = residuals[-count:].max(), worst
        if worst <= 1e-14 * values[-1]:
            break
        if not worst < worst_before / 4:  # too slow to beat a direct solver
            return None
    left_over = max(np.vdot(symmetric, symmetric) - values @ values, 0)
    outside = np.sqrt(left_over + 1e-12 * values[-1] ** 2)
    if max(values[-count - 1], outside) + np.linalg.norm(residuals) < values[-count]:
        return Components((values * size)[::-1], vectors[:, ::-1]).first(count)
    return None
