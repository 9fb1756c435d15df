"""A State with the data that it names, each part fetched only if a panel asks for it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from components.figures.colouring import Colouring, colour_rows
from components.figures.projection import Projection
from components.figures.scene import Scene
from components.figures.style import Screen
from pca_core import Analysis, DataError, Recipe, Table
from pca_core.arrays import Indices, Mask
from pca_core.picking import inside_polygon, thin
from pca_core.roles import Column
from pca_server.library import Library
from pca_server.state import Lasso, State, View

T = TypeVar("T")
DRAWN_ROWS = 5000


@dataclass(frozen=True)
class Page:
    """Any property may raise DataError; `problem` and `is_readable` tell beforehand."""

    state: State
    library: Library

    @property
    def view(self) -> View:
        return self.state.view

    @property
    def recipe(self) -> Recipe:
        return self.state.recipe

    @cached_property
    def problem(self) -> DataError | None:
        try:
            self.analysis  # noqa: B018
        except DataError as error:
            return error
        return None

    @cached_property
    def is_readable(self) -> bool:
        try:
            return bool(self.columns)
        except DataError:
            return False

    @property
    def table(self) -> Table:
        return self._arranged[0]

    @property
    def columns(self) -> list[Column]:
        return self._arranged[1]

    @cached_property
    def analysis(self) -> Analysis:
        return self._analysis_by(self.recipe)

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.analysis, self.view.axes)

    @cached_property
    def colouring(self) -> Colouring:
        return colour_rows(self.analysis, self.view.colour)

    @cached_property
    def drawn(self) -> Indices:
        def choose() -> Indices:
            planes = [self.projection.points("centered"), self.projection.points("rotated")]
            return thin(planes, self.colouring.swatch_of, DRAWN_ROWS)

        return self.remember(("drawn", self.view.axes, self.view.colour), choose)

    @cached_property
    def selected(self) -> Mask:
        """Of the table's rows, drawn or not."""
        selected = np.zeros(len(self.table), bool)
        if lasso := self.view.lasso:
            key = ("lasso", *self._data_key, lasso)
            rows = self.library.remember(key, lambda: self._rows_inside(lasso))
            selected[rows[rows < len(selected)]] = True
        selected[[row for row in self.view.toggled_rows if row < len(selected)]] ^= True
        return selected

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Cache something that follows from this analysis and `key`."""
        return self.library.remember((*self._data_key, self.recipe, key), compute)

    def scene(self, screen: Screen) -> Scene:
        screen = replace(screen, large=self.state.presenting)
        return Scene(self.projection, self.colouring, self.drawn, self.selected, self.view, screen)

    def with_view(self, **changes: Any) -> State:
        return replace(self.state, view=replace(self.view, **changes))

    def with_lab(self, **changes: Any) -> State:
        return self.with_view(lab=replace(self.view.lab, **changes))

    def with_axes(self, **changes: Any) -> State:
        return self.with_view(axes=replace(self.view.axes, **changes))

    @property
    def _data_key(self) -> tuple[object, ...]:
        return self.state.source, self.state.dialect

    @cached_property
    def _arranged(self) -> tuple[Table, list[Column]]:
        return self.library.arranged(self.state.source, self.state.dialect, self.recipe)

    def _analysis_by(self, recipe: Recipe) -> Analysis:
        return self.library.analysis(self.state.source, self.state.dialect, recipe)

    def _rows_inside(self, lasso: Lasso) -> Indices:
        analysis = self._analysis_by(lasso.recipe)
        points = Projection(analysis, lasso.axes).points(lasso.scatter)
        return analysis.rows[inside_polygon(points, np.array(lasso.corners))]
