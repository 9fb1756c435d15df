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
from pca_core import Analysis, DataError, Dialect, Recipe, Table
from pca_core.arrays import Indices, Mask
from pca_core.picking import inside_polygon, thin
from pca_core.roles import Column
from pca_core.statistics.outliers import Distances, distances
from pca_core.statistics.supplementary import NewRows, project
from pca_server.library import Library
from pca_server.links import read_link
from pca_server.state import Lasso, Source, State, View

T = TypeVar("T")
DRAWN_ROWS = 5000


@dataclass(frozen=True)
class Page:
    """Any property may raise DataError; `problem` and `is_readable` tell beforehand."""

    state: State
    library: Library

    @classmethod
    def at(cls, search: str, library: Library) -> "Page":
        """The page that a query string names."""
        return cls(read_link(search, library), library)

    @property
    def is_example(self) -> bool:
        return self.state.source.kind == "example"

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

    @property
    def kept(self) -> int:
        return min(self.view.kept, self.analysis.result.rank)

    @cached_property
    def distances(self) -> Distances:
        return self.remember(
            ("distances", self.kept), lambda: distances(self.analysis.result, self.kept)
        )

    @cached_property
    def new_rows(self) -> NewRows | None:
        """Those of a second file; DataError if they do not fit."""
        if (upload := self.view.explore.second_file) is None:
            return None
        table = self.library.table(Source("data", upload), Dialect())
        return self.remember(("new rows", upload), lambda: project(self.analysis, table))

    @property
    def analysis_key(self) -> tuple[Source, Dialect, Recipe]:
        return self.state.source, self.state.dialect, self.recipe

    @cached_property
    def drawn(self) -> Indices:
        kept = self.kept if self.state.tab == "explore" else None

        def choose() -> Indices:
            planes = [self.projection.points("centered"), self.projection.points("rotated")]
            if kept:
                planes.append(self.distances.points)
            return thin(planes, self.colouring.swatch_of, DRAWN_ROWS)

        return self.remember(("drawn", self.view.axes, self.view.colour, kept), choose)

    @cached_property
    def selected(self) -> Mask:
        """Of the table's rows, drawn or not."""
        selected = np.zeros(len(self.table), bool)
        if lasso := self.view.lasso:
            key = ("lasso", self.state.dialect, lasso)
            rows = self.library.remember(self.state.source, key, lambda: self._rows_inside(lasso))
            selected[rows[rows < len(selected)]] = True
        selected[[row for row in self.view.toggled_rows if row < len(selected)]] ^= True
        return selected

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Cache something that follows from this analysis and `key`."""
        source, *rest = self.analysis_key
        return self.library.remember(source, (*rest, key), compute)

    def scene(self, screen: Screen) -> Scene:
        screen = replace(screen, large=self.state.presenting)
        return Scene(self.projection, self.colouring, self.drawn, self.selected, self.view, screen)

    def with_view(self, **changes: Any) -> State:
        return replace(self.state, view=replace(self.view, **changes))

    def with_lab(self, **changes: Any) -> State:
        return self.with_view(lab=replace(self.view.lab, **changes))

    def with_explore(self, **changes: Any) -> State:
        return self.with_view(explore=replace(self.view.explore, **changes))

    def with_axes(self, **changes: Any) -> State:
        return self.with_view(axes=replace(self.view.axes, **changes))

    @cached_property
    def _arranged(self) -> tuple[Table, list[Column]]:
        return self.library.arranged(self.state.source, self.state.dialect, self.recipe)

    def _analysis_by(self, recipe: Recipe) -> Analysis:
        return self.library.analysis(self.state.source, self.state.dialect, recipe)

    def _rows_inside(self, lasso: Lasso) -> Indices:
        analysis = self._analysis_by(lasso.recipe)
        if lasso.scatter == "outliers":
            points = distances(analysis.result, lasso.kept).points
        else:
            points = Projection(analysis, lasso.axes).points(lasso.scatter)
        return analysis.rows[inside_polygon(points, np.array(lasso.corners))]
