"""The numbers that a lesson's text can name, such as {share[1]} or {weight[1][petal length]}."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np

from components.figures.base.formats import number, rough_percent
from components.figures.base.projection import Projection
from components.panels.lab.pair import Pair
from components.panels.lab.units import in_other_unit
from components.workspace import Workspace
from pca_core.statistics.experiments import Angles, line_angles
from pca_core.statistics.groups import share_between


class Facts:
    """The values for a lesson's text, to pass to `str.format_map`.

    Each public property is a name that the text can use. Components count from 1.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._result = workspace, workspace.analysis.result

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)

    @property
    def rows(self) -> str:
        return f"{len(self._result.rows):,}"

    @property
    def columns(self) -> str:
        return f"{len(self._result.columns):,}"

    @property
    def mean(self) -> dict[str, str]:
        return self._by_column(self._result.mean, digits=3)

    @property
    def variance(self) -> dict[str, str]:
        return self._by_column(self._result.sd**2, digits=3)

    @property
    def eigenvalue(self) -> dict[int, str]:
        return _by_component(self._result.eigenvalues, lambda value: number(value, 3))

    @property
    def sd(self) -> dict[int, str]:
        return _by_component(np.sqrt(self._result.eigenvalues), lambda value: number(value, 3))

    @property
    def share(self) -> dict[int, str]:
        return _by_component(self._result.shares, rough_percent)

    @property
    def cumulative(self) -> dict[int, str]:
        return _by_component(self._result.shares.cumsum(), rough_percent)

    @property
    def above_one(self) -> int:
        """The number of eigenvalues above 1."""
        return int((self._result.eigenvalues > 1).sum())

    @property
    def weight(self) -> dict[int, dict[str, str]]:
        return self._weights(self._workspace.projection)

    @property
    def correlation(self) -> dict[int, dict[str, str]]:
        signs = (self._workspace.projection.weights * self._result.components.weights).sum(0)
        return _by_component(
            (self._result.correlations.to_numpy() * signs).T, self._roughly_by_column
        )

    @property
    def between(self) -> dict[int, str]:
        """The share of each component's variance that lies between the colour groups."""
        scores, groups = self._result.scores().to_numpy(), self._workspace.colouring.swatch_of
        return _by_component((share_between(column, groups) for column in scores.T), rough_percent)

    @property
    def covariance(self) -> str:
        return number(self._workspace.projection.covariance("centered")[0, 1], 3)

    @property
    def r(self) -> str:
        return number(round(self._workspace.projection.correlation, 2), 2)

    @property
    def angle(self) -> str:
        """The angle of PC1 of the two plotted columns."""
        return f"{self._angles.pc1:.0f}°"

    @property
    def y_on_x(self) -> str:
        """The angle of the line that regresses the plotted y on the plotted x."""
        return f"{self._angles.y_on_x:.0f}°"

    @property
    def unscaled_share(self) -> dict[int, str]:
        return _by_component(in_other_unit(self._workspace, "center").result.shares, rough_percent)

    @property
    def unscaled_weight(self) -> dict[int, dict[str, str]]:
        return self._weights(in_other_unit(self._workspace, "center"))

    @cached_property
    def _angles(self) -> Angles:
        return line_angles(Pair.unscaled(self._workspace).fit)

    def _weights(self, projection: Projection) -> dict[int, dict[str, str]]:
        return _by_component(projection.weights.T, self._roughly_by_column)

    def _by_column(self, values: Iterable[float], digits: int) -> dict[str, str]:
        return {
            name: number(v, digits) for name, v in zip(self._result.columns, values, strict=True)
        }

    def _roughly_by_column(self, values: Iterable[float]) -> dict[str, str]:
        return self._by_column(values, digits=2)


def _by_component(values: Iterable[Any], write: Callable[[Any], Any]) -> dict[int, Any]:
    return {n: write(value) for n, value in enumerate(values, start=1)}
