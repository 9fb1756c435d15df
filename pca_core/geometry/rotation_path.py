"""A continuous rotation from a plot of two columns to a plot of two components."""

from typing import NamedTuple

import numpy as np

from pca_core.blocks import Floats, Indices


class TurningPlane(NamedTuple):
    """A plane in which `start` turns towards `towards` by `angle`.

    The planes of one rotation are perpendicular to each other.
    """

    start: Floats
    towards: Floats
    angle: float


class Turn(NamedTuple):
    basis: Floats  # (p, d): the space that both plots span, d ≤ 4; the two columns come first
    planes: list[TurningPlane]
    mirror: Floats  # ±1 for each axis: what is left to do if no rotation gets there

    def at(self, fraction: float) -> Floats:
        """Return the rotation (d, d) part of the way. Its first two columns are on screen."""
        matrix = np.eye(self.basis.shape[1])
        for a, b, angle in self.planes:
            matrix += (np.cos(fraction * angle) - 1) * (np.outer(a, a) + np.outer(b, b))
            matrix += np.sin(fraction * angle) * (np.outer(b, a) - np.outer(a, b))
        return matrix


def plan_turn(pair: Indices, weights: Floats, mirrored_axis: int) -> Turn:
    """Plan the shortest turn from a pair of columns to the components `weights` (p, 1 or 2).

    With a third dimension to turn through, any two axes can be reached. In a plane, their mirror
    image cannot, and `mirrored_axis` is then reversed in a step of its own.
    """
    basis = _spanning_basis(pair, weights)
    rotation, mirror = basis.T @ weights, np.ones(2)
    if rotation.shape != (2, 2):
        rotation = _complete(rotation)
    elif np.linalg.det(rotation) < 0:
        mirror[mirrored_axis] = -1
        rotation = rotation * mirror
    return Turn(basis, _planes_of(rotation), mirror)


def _spanning_basis(pair: Indices, weights: Floats) -> Floats:
    columns, beyond = np.zeros((len(weights), 2)), weights.copy()
    columns[pair, [0, 1]] = 1
    beyond[pair] = 0
    directions, lengths, _ = np.linalg.svd(beyond, full_matrices=False)
    return np.hstack([columns, directions[:, lengths > 1e-7]])


def _complete(axes: Floats) -> Floats:
    """Extend the visible axes to a whole rotation that moves the hidden axes the least."""
    given = axes.shape[1]
    free = np.linalg.svd(axes).U[:, given:]
    left, _, right = np.linalg.svd(free[given:])
    if np.linalg.det(np.hstack([axes, free @ right.T @ left.T])) < 0:
        right[-1] *= -1
    return np.hstack([axes, free @ right.T @ left.T])


def _planes_of(rotation: Floats) -> list[TurningPlane]:
    from scipy.linalg import schur  # noqa: PLC0415 (slow to import)

    # The Schur form has a 2×2 block for each plane, except that a half turn shows as two −1s.
    blocks, vectors = (np.asarray(part, np.float64) for part in schur(rotation))
    turning = [(n, n + 1) for n in np.flatnonzero(blocks.diagonal(-1))]
    reversed_axes = [n for n in np.flatnonzero(blocks.diagonal() < 0) if n not in np.ravel(turning)]
    turning += zip(reversed_axes[::2], reversed_axes[1::2], strict=True)
    return [
        TurningPlane(vectors[:, a], vectors[:, b], float(np.arctan2(blocks[b, a], blocks[a, a])))
        for a, b in turning
    ]
