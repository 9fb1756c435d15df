"""How the active columns relate to the components, before and after a varimax rotation."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_core.blocks import Floats
from pca_core.errors import DataError
from pca_core.pca.result import Result, component_names

Quantity = Literal["correlations", "weights", "cos2", "contributions"]
MOST_ROUNDS, SETTLED = 2000, 1e-13


@dataclass(frozen=True, eq=False)
class Loadings:
    """The loadings V·√λ: each column's covariance with each standardized component, (p, k)."""

    values: Floats
    column_variances: Floats
    names: list[str]

    @property
    def variances(self) -> Floats:
        return np.asarray((self.values**2).sum(axis=0))

    @property
    def shares(self) -> Floats:
        return self.variances / float(self.column_variances.sum())

    @property
    def weights(self) -> Floats:
        return self.values / np.sqrt(self.variances)

    @property
    def correlations(self) -> Floats:
        """Each column's correlation with each component; 0 for a constant column."""
        return (
            self.values
            / np.sqrt(np.where(self.column_variances > 0, self.column_variances, 1))[:, None]
        )

    @property
    def cos2(self) -> Floats:
        return self.correlations**2

    @property
    def contributions(self) -> Floats:
        return 100 * self.weights**2

    @property
    def communalities(self) -> Floats:
        """The share of each column's variance that the k components hold together."""
        return np.asarray(self.cos2.sum(axis=1))

    def quantity(self, name: Quantity) -> Floats:
        return np.asarray(getattr(self, name))


def loadings_of(result: Result, weights: Floats) -> Loadings:
    """The loadings of the first k eigenvectors, `weights`, with whichever signs those have."""
    k = weights.shape[1]
    values = weights * np.sqrt(result.components.eigenvalues[:k])
    return Loadings(values, result.centered.variances, component_names(k))


def varimax(loadings: Loadings) -> tuple[Loadings, Floats]:
    """Rotate the components until each column loads on as few of them as possible.

    Returns the rotated loadings and the (k, k) rotation. The rotated components are sorted by
    variance, and follow the usual sign rule.
    """
    count = loadings.values.shape[1]
    if count < 2:
        raise DataError("Varimax is not available, because it needs at least 2 kept components.")
    lengths = np.linalg.norm(loadings.values, axis=1, keepdims=True)
    varying = lengths[:, 0] > 0
    rows, turn = loadings.values[varying] / lengths[varying], np.eye(count)  # Kaiser's normalizing
    # One plane at a time, each by its best angle: unlike a gradient, that cannot stall on a saddle.
    for _ in range(MOST_ROUNDS):
        largest = 0.0
        for pair in map(list, zip(*np.triu_indices(count, 1), strict=True)):
            squares = (rows[:, pair] @ [1, 1j]) ** 2
            spread = ((squares - squares.mean()) ** 2).sum()
            angle = np.angle(spread) / 4 if abs(spread) > SETTLED else 0
            plane = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
            rows[:, pair], turn[:, pair] = rows[:, pair] @ plane, turn[:, pair] @ plane
            largest = max(largest, abs(angle))
        if largest < 1e-10:
            break
    rotated = loadings.values @ turn
    turn = (turn * np.where(rotated.sum(0) < 0, -1, 1))[:, np.argsort(-(rotated**2).sum(0))]
    names = [f"RC{n + 1}" for n in range(count)]
    return Loadings(loadings.values @ turn, loadings.column_variances, names), turn


def to_rotated_scores(loadings: Loadings, turn: Floats) -> Floats:
    """The (k, k) matrix that takes scores to rotated scores, which have variance 1.

    `loadings` are those before the rotation, and `turn` is the one that `varimax` found for them.
    """
    return turn / np.sqrt(loadings.variances)[:, None]
