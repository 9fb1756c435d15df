"""A State with the data that it names, each part fetched only if a panel asks for it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from components.figures.base.colours import Colouring, colour_rows
from components.figures.base.projection import Projection
from components.figures.base.scene import Density, Scene, Thinning
from components.figures.base.screen import Screen
from pca_core import Analysis, DataError, Dialect, Recipe, Table
from pca_core.blocks import Floats, Indices, Mask
from pca_core.geometry.plot_sample import Plane, count_in_cells, inside_polygon, thin, thin_inside
from pca_core.questions import Question
from pca_core.roles.columns import Column
from pca_core.statistics.outliers import Distances, distances
from pca_core.statistics.supplementary import NewRows, project
from pca_server.backend import Backend
from pca_server.sharing.links import read_link
from pca_server.state import Lasso, RowPlot, Source, State, View

T = TypeVar("T")
DRAWN_ROWS, DENSITY_CELLS = 5000, 96


@dataclass(frozen=True)
class Workspace:
    """Any property may raise DataError; `problem` and `is_readable` tell beforehand."""

    state: State
    backend: Backend
    screen: Screen = Screen()

    @classmethod
    def at(cls, search: str, backend: Backend, screen: Screen = Screen()) -> "Workspace":
        """The page that a query string names."""
        return cls(read_link(search, backend), backend, screen)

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

    @cached_property
    def has_file(self) -> bool:
        """Whether the file gives a table, even if that cannot be shaped as the recipe says."""
        try:
            return bool(self.file.names)
        except DataError:
            return False

    @property
    def file(self) -> Table:
        """The table as it was read, before any pivot or transposing."""
        return self.backend.table(self.state.source, self.state.dialect)

    @property
    def question(self) -> Question | None:
        return self.backend.question(self.state)

    @property
    def table(self) -> Table:
        return self._arranged[0]

    @property
    def columns(self) -> list[Column]:
        return self._arranged[1]

    @cached_property
    def analysis(self) -> Analysis:
        return self.backend.analysis(*self.analysis_key)

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.analysis, self.view.axes)

    @cached_property
    def colouring(self) -> Colouring:
        choice = self.view.colour
        return self.remember(("colouring", choice), lambda: colour_rows(self.analysis, choice))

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
        table = self.backend.table(Source("data", upload), Dialect())
        return self.remember(("new rows", upload), lambda: project(self.analysis, table))

    @property
    def analysis_key(self) -> tuple[Source, Dialect, Recipe]:
        return self.state.source, self.state.dialect, self.recipe

    def plane(self, scatter: RowPlot) -> Plane:
        if scatter == "outliers":
            return Plane(self.distances.t2, self.distances.q)
        return self.remember(self._plane_key(scatter), lambda: self.projection.plane(scatter))

    @property
    def is_thinned(self) -> bool:
        return len(self.analysis.rows) > DRAWN_ROWS

    @cached_property
    def drawn(self) -> Indices:
        """Of the fitted rows: an overview, and more where a plot is zoomed."""
        return np.unique(np.concatenate([self._overview, *self._brought_in.values()]))

    @cached_property
    def selected(self) -> Mask:
        """Of the table's rows, drawn or not."""
        selected = np.zeros(len(self.table), bool)
        if lasso := self.view.lasso:
            key = ("lasso", self.state.dialect, lasso)
            inside = self.backend.remember(self.state.source, key, lambda: self._inside(lasso))
            selected[: len(inside)] = inside[: len(selected)]
        selected[[row for row in self.view.toggled_rows if row < len(selected)]] ^= True
        return selected

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Cache something that follows from this analysis and `key`."""
        source, *rest = self.analysis_key
        return self.backend.remember(source, (*rest, key), compute)

    @cached_property
    def scene(self) -> Scene:
        screen = replace(self.screen, large=self.state.presenting)
        shown = self.projection, self.colouring, self.drawn, self.selected, self.view, screen
        thinning = Thinning(self._density, self._is_shown) if self.is_thinned else None
        return Scene(*shown, self.plane, thinning)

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
        return self.backend.arranged(self.state.source, self.state.dialect, self.recipe)

    @cached_property
    def _overview(self) -> Indices:
        """A sample, and any rows that were picked by name."""
        rows, choices = self.analysis.rows, self.view.explore
        if not self.is_thinned:
            return np.arange(len(rows))
        scatters: list[RowPlot] = ["raw", "rotated"]
        if self.state.tab == "explore" and "outliers" in choices.sections:
            scatters.append("outliers")
        sample = self.remember(
            ("drawn", self.view.colour, *map(self._plane_key, scatters)),
            lambda: thin([*map(self.plane, scatters)], self.colouring.swatch_of, DRAWN_ROWS),
        )
        inspected = [] if choices.inspected is None else [choices.inspected]
        picked = [*self.view.toggled_rows[:DRAWN_ROWS], *inspected]
        places = np.searchsorted(rows, picked).clip(max=len(rows) - 1)
        return np.concatenate([sample, places[rows[places] == picked]])

    @cached_property
    def _brought_in(self) -> dict[RowPlot, Indices]:
        zooms = self._zooms.items() if self.is_thinned else []
        return {own: thin_inside(self.plane(own), box, DRAWN_ROWS) for own, box in zooms}

    def _is_shown(self, scatter: RowPlot) -> Mask:
        own = self._brought_in.get(scatter, self._overview[:0])
        return np.isin(self.drawn, np.concatenate([self._overview, own]))

    def _inside(self, lasso: Lasso) -> Mask:
        view = replace(self.view, axes=lasso.axes, kept=lasso.kept)
        then = Workspace(replace(self.state, recipe=lasso.recipe, view=view), self.backend)
        inside = np.zeros(len(then.table), bool)
        inside[then.analysis.rows] = inside_polygon(
            then.plane(lasso.scatter), np.array(lasso.corners)
        )
        return inside

    def _plane_key(self, scatter: RowPlot) -> tuple[object, ...]:
        projection = self.projection
        if scatter == "rotated":
            return scatter, projection.shown_weights.tobytes()
        return (
            (scatter, self.kept) if scatter == "outliers" else (scatter, *projection.pair.tolist())
        )

    @property
    def _zooms(self) -> dict[RowPlot, Floats]:
        has_plots = self.state.tab in {"steps", "explore"} and not self.view.play
        return {own: np.array(box) for own, box in self.screen.zooms if has_plots}

    def _density(self, scatter: RowPlot, box: Floats) -> Density:
        box = self._zooms.get(scatter, box)
        return self.remember(
            ("density", self._plane_key(scatter), box.tobytes()),
            lambda: Density(box, count_in_cells(self.plane(scatter), box, DENSITY_CELLS)),
        )
