"""Three routes from a centered table to the same eigenvectors, and the choice between them."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import reduce

import numpy as np

from pca_core.blocks import Floats, blas_in_one_thread, row_blocks, share_out
from pca_core.pca.eigenvectors import Components, eigenvectors
from pca_core.pca.numerics.centered_table import Centered
from pca_core.pca.numerics.moments import MOST_SHARED_SIDE
from pca_core.pca.numerics.subspace_iteration import subspace_iteration

SMALL_CELLS = 20_000
LARGE_SIDE = 400  # from this side on, it pays to find only the eigenvectors that are wanted
# Rounding costs a product matrix about 1e-16·λ1, and the SVD about 1e-16·√(λ1·λ). Down to
# these fractions of λ1, each is still right to 1e-6 of λ itself.
PRODUCT_RESOLUTION = 1e-8
SVD_RESOLUTION = 1e-18


Solver = Callable[[Centered, int], Components]


def choose_solver(rows: int, columns: int) -> Solver:
    """Pick the most precise route for a small table, and the fastest for a larger one."""
    if rows * columns <= SMALL_CELLS:
        return by_svd
    return by_covariance if rows > columns else by_row_products


def by_svd(centered: Centered, count: int) -> Components:
    """Find the components from Z = USVᵀ, with λ = s² / (n − 1).

    This is the slowest route and the most precise. The others fall back on it when an eigenvalue is
    too small for them to resolve.
    """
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
    """Find the components from the p×p covariance matrix: the textbook route, for tall tables."""
    varying = np.flatnonzero(~centered.constant)
    eigenvalues, vectors = _largest_eigenpairs(centered.covariance(varying), count)
    if eigenvalues[-1] < PRODUCT_RESOLUTION * eigenvalues[0]:
        return by_svd(centered, count)
    weights = np.zeros((len(centered.constant), count))
    weights[varying] = vectors
    return Components(eigenvalues, weights)


def by_row_products(centered: Centered, count: int) -> Components:
    """Find a wide table's components from the n×n matrix ZZᵀ, which is smaller than ZᵀZ.

    The two have the same nonzero eigenvalues s², and the eigenvectors U of ZZᵀ give V = ZᵀU / s.
    """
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


def _largest_eigenpairs(symmetric: Floats, count: int) -> Components:
    size = len(symmetric)
    if size < LARGE_SIDE or count > size // 8:
        return eigenvectors(symmetric).first(count)
    if found := subspace_iteration(symmetric, count):
        return found
    from scipy.linalg import eigh  # noqa: PLC0415 (0.2 s to import; few tables need it)

    largest = eigh(symmetric, subset_by_index=(size - count, size - 1))
    values, vectors = (np.asarray(part, np.float64) for part in largest)
    return Components(values[::-1], vectors[:, ::-1])


def drop_unresolved(components: Components, centered: Centered) -> Components:
    """Drop the components so small that rounding, in the solver or the data, could cause them."""
    eigenvalues, weights = components
    precision = np.finfo(centered.values.dtype).eps
    cell_error = precision * (np.abs(centered.mean) + centered.sd) * centered.factor
    rounding = np.minimum(cell_error**2 @ weights**2, 1e-9 * eigenvalues[0])
    real = eigenvalues > np.maximum(rounding, SVD_RESOLUTION * eigenvalues[0])
    return Components(eigenvalues[real], weights[:, real])
