"""An analysis, seen along the chosen columns and components."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pca_core import Analysis, Result
from pca_core.blocks import Floats, Indices, in_one_piece, submatrix
from pca_core.geometry.plot_sample import Plane
from pca_core.geometry.plotted_pair import plotted_pair
from pca_core.pca.orientation import conventional_signs
from pca_server.state import Axes, RowPlot


class Arrow(NamedTuple):
    component: int
    tip: Floats  # (2,)
    sd: float  # √λ, the arrow's true length


@dataclass(frozen=True, eq=False)
class Projection:
    analysis: Analysis
    axes: Axes

    @property
    def result(self) -> Result:
        return self.analysis.result

    @cached_property
    def pair(self) -> Indices:
        """The positions, among the fitted columns, of the two that are plotted."""
        return plotted_pair(self.analysis, self.axes.x, self.axes.y)

    @property
    def pinned_axes(self) -> Axes:
        """The axes, with x and y filled in even where the app chose them for the user."""
        x, y = self.analysis.active[self.pair].tolist()
        return replace(self.axes, x=x, y=y)

    @property
    def pair_names(self) -> list[str]:
        return self.result.columns[self.pair].tolist()

    @cached_property
    def shown(self) -> list[int]:
        """The components plotted across and up; only one if the result has no other."""
        wanted = [self.axes.across, self.axes.up, 0, 1]
        return list(dict.fromkeys(n for n in wanted if n < self.result.rank))[:2]

    @cached_property
    def weights(self) -> Floats:
        """The eigenvectors V, with the signs that are drawn, the user's flips included."""
        weights = self.result.components.weights
        signs = np.where(np.isin(np.arange(weights.shape[1]), self.axes.flipped), -1.0, 1.0)
        if len(weights) == 2:
            signs *= conventional_signs(weights[self.pair])
        return weights * signs

    @property
    def shown_weights(self) -> Floats:
        """The weights of the two plotted components, (p, 2); zeros stand in for a missing one."""
        return _two_wide(self.weights[:, self.shown])

    @property
    def correlation(self) -> float:
        """The correlation of the two plotted columns, neither of which may be constant."""
        covariance = self.covariance("centered")
        return float(covariance[0, 1] / np.sqrt(covariance.diagonal()).prod())

    @property
    def turn(self) -> tuple[float, bool]:
        """For two columns: the degrees of the clockwise turn, and whether a mirror follows it."""
        rotation = self.weights[self.pair][:, self.shown]
        is_mirrored = bool(np.linalg.det(rotation) < 0)
        x, y = rotation[:, 0] * (-1 if is_mirrored and self.shown[0] in self.axes.flipped else 1)
        return float(np.degrees(np.arctan2(y, x))), is_mirrored

    def points(self, scatter: RowPlot, rows: Indices | slice) -> Floats:
        """Where some fitted rows lie in one of the scatter plots: (rows, 2)."""
        centered = self.result.centered
        if scatter == "raw":
            return np.column_stack([centered.values[rows, column] for column in self.pair])
        if scatter == "centered":
            return centered.take(rows, self.pair)
        return centered.rotate(self.shown_weights, rows)

    def plane(self, scatter: RowPlot) -> Plane:
        """Where all fitted rows lie in one of the scatter plots. `Workspace.plane` caches it."""
        centered = self.result.centered
        if scatter == "raw":
            columns = (submatrix(centered.values, None, self.pair[[n]]) for n in (0, 1))
            return Plane(*(in_one_piece(column)[:, 0] for column in columns))
        if scatter == "centered":
            return Plane(*centered.only(self.pair, centered.scale).rotate(np.eye(2)).T)
        return Plane(*centered.rotate(self.shown_weights).T)

    def arrows(self, scatter: RowPlot) -> list[Arrow]:
        """The arrow of each plotted component, from the origin to v·√λ: one standard deviation."""
        sds = np.sqrt(self.result.components.eigenvalues[self.shown])
        directions = np.eye(2) if scatter == "rotated" else self.weights[self.pair][:, self.shown].T
        return [Arrow(n, v * sd, sd) for n, v, sd in zip(self.shown, directions, sds, strict=False)]

    def covariance(self, scatter: RowPlot) -> Floats:
        """The covariance matrix of the two coordinates of the centered or the rotated plot."""
        if scatter == "rotated":
            return np.diag(_two_wide(self.result.components.eigenvalues[None, self.shown])[0])
        return self.result.centered.covariance(self.pair)


def _two_wide(matrix: Floats) -> Floats:
    return np.pad(matrix, [(0, 0), (0, 2 - matrix.shape[1])])
