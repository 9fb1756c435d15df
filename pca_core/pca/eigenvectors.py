"""Step three of PCA: eigenvalues and eigenvectors, by the route that suits the table's shape."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import reduce
from typing import NamedTuple

import numpy as np

from pca_core.blocks import Floats, blas_in_one_thread, row_blocks, share_out
from pca_core.pca.center import MOST_SHARED_SIDE, Centered

SMALL_CELLS = 20_000
LARGE_SIDE, SPARE_VECTORS = 400, 12
# Rounding costs a product matrix about 1e-16·λ1, and the SVD about 1e-16·√(λ1·λ). Down to
# these fractions of λ1, each is still right to 1e-6 of λ itself.
PRODUCT_RESOLUTION = 1e-8
SVD_RESOLUTION = 1e-18


class Components(NamedTuple):
    """Eigenvalues (k,), largest first, and their unit eigenvectors (p, k)."""

    eigenvalues: Floats
    weights: Floats

    def first(self, count: int) -> "Components":
        return Components(self.eigenvalues[:count], self.weights[:, :count])


Solver = Callable[[Centered, int], Components]


def choose_solver(rows: int, columns: int) -> Solver:
    if rows * columns <= SMALL_CELLS:
        return by_svd
    return by_covariance if rows > columns else by_row_products


def by_svd(centered: Centered, count: int) -> Components:
    """Z = USVᵀ and λ = s² / (n − 1): the slowest route, and the most precise."""
    n, p = centered.values.shape
    if n > p:
        # Z = QR, and the small R has Z's singular values and V. It can be built block by block.
        matrix = np.empty((0, p))
        for block in centered.blocks(at_least=4 * p):
            matrix = np.asarray(np.linalg.qr(np.vstack([matrix, block]), mode="r"))
    else:
        matrix = centered.take()
    vectors, singular_values, _ = np.linalg.svd(matrix.T, full_matrices=False)
    vectors[centered.constant] = 0
    return Components(singular_values**2 / (n - 1), vectors).first(count)


def by_covariance(centered: Centered, count: int) -> Components:
    """The eigenvectors of the p×p covariance matrix: the textbook route, for tall tables."""
    varying = np.flatnonzero(~centered.constant)
    eigenvalues, vectors = _largest_eigenpairs(centered.covariance(varying), count)
    if eigenvalues[-1] < PRODUCT_RESOLUTION * eigenvalues[0]:
        return by_svd(centered, count)
    weights = np.zeros((len(centered.constant), count))
    weights[varying] = vectors
    return Components(eigenvalues, weights)


def by_row_products(centered: Centered, count: int) -> Components:
    """For wide tables: the n×n matrix ZZᵀ has the same eigenvalues, and V = ZᵀU / s."""
    n, p = centered.values.shape

    def work(strips: list[slice]) -> Floats:
        products = np.zeros((n, n))
        for columns in strips:
            strip = centered.take(columns=columns)
            products += strip @ strip.T
        return products

    is_shared = n <= MOST_SHARED_SIDE
    with blas_in_one_thread() if is_shared else nullcontext():
        parts = share_out(work, p, n, 2 * n) if is_shared else [work([*row_blocks(p, n, 2048)])]
        squares, vectors = _largest_eigenpairs(reduce(np.add, parts), count)
        if squares[-1] >= PRODUCT_RESOLUTION * squares[0]:
            return Components(squares / (n - 1), centered.weigh_rows(vectors / np.sqrt(squares)))
    return by_svd(centered, count)


def _largest_eigenpairs(symmetric: Floats, count: int) -> tuple[Floats, Floats]:
    size = len(symmetric)
    if size < LARGE_SIDE or count > size // 8:
        values, vectors = np.linalg.eigh(symmetric)
    elif found := _by_iteration(symmetric, count):
        values, vectors = found
    else:
        from scipy.linalg import eigh  # noqa: PLC0415 (0.2 s to import; few tables need it)

        largest = eigh(symmetric, subset_by_index=(size - count, size - 1))
        values, vectors = (np.asarray(part, np.float64) for part in largest)
    return np.asarray(values[::-1][:count]), np.asarray(vectors[:, ::-1][:, :count])


def _by_iteration(symmetric: Floats, count: int) -> tuple[Floats, Floats] | None:
    """Subspace iteration, smallest first; or None, unless the answer is soon proven right.

    It is if each pair satisfies C·v = λ·v to rounding, and no larger λ can have been missed. What
    lies outside the subspace is bounded by the sum of squares that the subspace leaves over.
    """
    symmetric = symmetric / (size := np.abs(symmetric.diagonal()).max())  # its square must fit
    image = symmetric @ np.random.default_rng(0).normal(
        size=(len(symmetric), count + SPARE_VECTORS)
    )
    worst = np.inf
    while True:
        basis = np.linalg.qr(image).Q
        image = symmetric @ basis
        values, turn = np.linalg.eigh(basis.T @ image)
        vectors, image = basis @ turn, image @ turn
        misses = np.linalg.norm(image - vectors * values, axis=0)
        worst, before = misses[-count:].max(), worst
        if worst <= 1e-14 * values[-1]:
            break
        if not worst < before / 4:
            return None
    outside = np.sqrt(
        max(np.vdot(symmetric, symmetric) - values @ values, 0) + 1e-12 * values[-1] ** 2
    )
    is_proven = max(values[-count - 1], outside) + np.linalg.norm(misses) < values[-count]
    return (values * size, vectors) if is_proven else None


def drop_unresolved(components: Components, centered: Centered) -> Components:
    """Keep the components that rounding, in the solver or in the stored values, cannot fake."""
    eigenvalues, weights = components
    precision = np.finfo(centered.values.dtype).eps
    cell_error = precision * (np.abs(centered.mean) + centered.sd) * centered.factor
    rounding = np.minimum(cell_error**2 @ weights**2, 1e-9 * eigenvalues[0])
    real = eigenvalues > np.maximum(rounding, SVD_RESOLUTION * eigenvalues[0])
    return Components(eigenvalues[real], weights[:, real])
