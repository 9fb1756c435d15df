"""The Workspace: a State together with the table, the fit and all else that follows from it."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from components.figures.base.colours import Colouring, colour_rows
from components.figures.base.projection import Projection
from components.figures.base.scene import Density, Scene, Thinning
from components.figures.base.screen import Screen
from pca_core import Analysis, DataError, Dialect, Recipe, Table, messages
from pca_core.blocks import Floats, Indices, Mask
from pca_core.geometry.plot_sample import Plane, count_in_cells, inside_polygon, thin, thin_inside
from pca_core.questions import Question
from pca_core.roles.columns import Column
from pca_core.statistics.outliers import Distances, distances
from pca_core.statistics.supplementary import NewRows, project
from pca_server.backend import Backend
from pca_server.sharing.links import read_link
from pca_server.state import Lasso, RowPlot, Source, State, View

DRAWN_ROWS, DENSITY_CELLS = 5000, 96


@dataclass(frozen=True)
class Workspace:
    """What panels draw from and edits start from. Each part is computed when first asked for.

    Any property may raise DataError; `problem`, `is_readable` and `has_file` tell beforehand. The
    `with_…` methods return a changed copy of the State, which is what an edit must return.
    """

    state: State
    backend: Backend
    screen: Screen = Screen()
    keys: Collection[str] = ()  # to the uploads of the visitor's own

    @classmethod
    def at(
        cls, search: str, backend: Backend, screen: Screen = Screen(), keys: Collection[str] = ()
    ) -> Workspace:
        """Return the workspace that a query string names."""
        return cls(read_link(search, backend), backend, screen, keys)

    @property
    def is_example(self) -> bool:
        return self.state.source.kind == "example"

    @cached_property
    def is_owner(self) -> bool:
        """Whether this visitor uploaded the table."""
        return not self.is_example and any(
            map(self.backend.record(self.state.source.name).is_owned_by, self.keys)
        )

    @property
    def view(self) -> View:
        return self.state.view

    @property
    def recipe(self) -> Recipe:
        return self.state.recipe

    @cached_property
    def problem(self) -> DataError | None:
        """The reason why the table cannot be analyzed, or None if it can."""
        try:
            self.analysis  # noqa: B018
        except DataError as error:
            return error
        return None

    @cached_property
    def is_readable(self) -> bool:
        """Whether the file gives a table in the recipe's shape, even if that cannot be fitted."""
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
        """The table after any pivot or transposing."""
        return self._arranged[0]

    @cached_property
    def column_names(self) -> list[str]:
        """What to call each of the table's columns in a list or a sentence."""
        return messages.shorten_apart(self.table.names)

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
        """A second file's rows, ready to project. Raises DataError if its columns do not match."""
        if (upload := self.view.explore.second_file) is None:
            return None
        table = self.backend.table(Source("data", upload), Dialect())
        return self.remember(("new rows", upload), lambda: project(self.analysis, table))

    @property
    def analysis_key(self) -> tuple[Source, Dialect, Recipe]:
        return self.state.source, self.state.dialect, self.recipe

    def plane(self, scatter: RowPlot) -> Plane:
        """Return the x and y of every fitted row in one of the scatter plots."""
        if scatter == "outliers":
            return Plane(self.distances.t2, self.distances.q)
        return self.remember(self._plane_key(scatter), lambda: self.projection.plane(scatter))

    @property
    def is_thinned(self) -> bool:
        """Whether there are too many rows to draw, so that the plots show a sample."""
        return len(self.analysis.rows) > DRAWN_ROWS

    @cached_property
    def drawn(self) -> Indices:
        """The positions, among the fitted rows, of those to draw: a sample, and more in a zoom."""
        return np.unique(np.concatenate([self._overview, *self._brought_in.values()]))

    @cached_property
    def selected(self) -> Mask:
        """A mask over all of the table's rows, drawn or not, that marks the selected ones."""
        selected = np.zeros(len(self.table), bool)
        if lasso := self.view.lasso:
            key = ("lasso", self.state.dialect, lasso)
            inside = self.backend.remember(self.state.source, key, lambda: self._inside(lasso))
            selected[: len(inside)] = inside[: len(selected)]
        selected[[row for row in self.view.toggled_rows if row < len(selected)]] ^= True
        return selected

    def remember[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return `compute()`, cached for this analysis. `key` must hold all else it depends on."""
        source, *rest = self.analysis_key
        return self.backend.remember(source, (*rest, key), compute)

    @property
    def scene(self) -> Scene:
        # It is not cached: it refers back to this workspace, and the cycle would hold the table.
        screen = replace(self.screen, large=self.state.presenting)
        shown = self.projection, self.colouring, self.drawn, self.selected, self.view, screen
        thinning = (
            Thinning(self._density, self._is_shown, self._sample) if self.is_thinned else None
        )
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
    def _sample(self) -> Indices:
        """The fitted rows that stand for all, when there are too many to draw."""
        scatters: list[RowPlot] = ["raw", "rotated"]
        if self.state.tab == "explore" and "outliers" in self.view.explore.sections:
            scatters.append("outliers")
        return self.remember(
            ("drawn", self.view.colour, *map(self._plane_key, scatters)),
            lambda: thin([*map(self.plane, scatters)], self.colouring.swatch_of, DRAWN_ROWS),
        )

    @cached_property
    def _overview(self) -> Indices:
        """The fitted rows drawn without a zoom: a sample, and any that were picked singly."""
        rows, choices = self.analysis.rows, self.view.explore
        if not self.is_thinned:
            return np.arange(len(rows))
        inspected = [] if choices.inspected is None else [choices.inspected]
        picked = [*self.view.toggled_rows[:DRAWN_ROWS], *inspected]
        places = np.searchsorted(rows, picked).clip(max=len(rows) - 1)
        return np.concatenate([self._sample, places[rows[places] == picked]])

    @cached_property
    def _brought_in(self) -> dict[RowPlot, Indices]:
        """For each zoomed plot, the further rows to draw inside the part that is in sight."""
        zooms = self._zooms.items() if self.is_thinned else []
        return {plot: thin_inside(self.plane(plot), box, DRAWN_ROWS) for plot, box in zooms}

    def _is_shown(self, scatter: RowPlot) -> Mask:
        """Return which of the drawn rows a plot shows: not those of another plot's zoom."""
        brought_in = self._brought_in.get(scatter, self._overview[:0])
        return np.isin(self.drawn, np.concatenate([self._overview, brought_in]))

    def _inside(self, lasso: Lasso) -> Mask:
        """Return a mask of the table's rows inside a lasso, on the plot as it was then."""
        view = replace(self.view, axes=lasso.axes, kept=lasso.kept)
        then = Workspace(replace(self.state, recipe=lasso.recipe, view=view), self.backend)
        inside = np.zeros(len(then.table), bool)
        inside[then.analysis.rows] = inside_polygon(
            then.plane(lasso.scatter), np.array(lasso.corners)
        )
        return inside

    def _plane_key(self, scatter: RowPlot) -> tuple[object, ...]:
        """Return a cache key that changes whenever the points of a scatter plot move."""
        projection = self.projection
        if scatter == "rotated":
            return scatter, projection.shown_weights.tobytes()
        return (
            (scatter, self.kept) if scatter == "outliers" else (scatter, *projection.pair.tolist())
        )

    @property
    def _zooms(self) -> dict[RowPlot, Floats]:
        has_plots = self.state.tab in {"steps", "explore"} and not self.view.play
        return {plot: np.array(box) for plot, box in self.screen.zooms if has_plots}

    def _density(self, scatter: RowPlot, box: Floats) -> Density:
        box = self._zooms.get(scatter, box)
        return self.remember(
            ("density", self._plane_key(scatter), box.tobytes()),
            lambda: Density(box, count_in_cells(self.plane(scatter), box, DENSITY_CELLS)),
        )
