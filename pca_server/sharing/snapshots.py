"""Record a State so that it gives the same analysis on a release that would guess otherwise.

A Snapshot holds the State twice: `chosen` is as the user left it, and `meant` has each of the app's
guesses written out.
"""

from contextlib import suppress
from dataclasses import replace

from pca_core import DataError, Recipe
from pca_core.geometry.plotted_pair import plotted_pair
from pca_core.preprocessing.transpose import sample_columns
from pca_core.ranges import write_ranges
from pca_core.roles.columns import best_group, roles_of
from pca_server.backend import Backend
from pca_server.sharing.format_1 import upgraded
from pca_server.state import FORMAT, Snapshot, State, View


def take_snapshot(state: State, backend: Backend) -> Snapshot:
    """Pair a state with a copy in which each guess is written out."""
    meant = replace(state, shelved=())
    with suppress(DataError):  # as far as the table can be read and fitted
        if state.source.kind == "data":
            meant = replace(meant, dialect=backend.table(state.source, state.dialect).dialect)
        meant = replace(meant, recipe=_recipe_written_out(state.recipe, state, backend))
        meant = replace(meant, view=_view_written_out(state, backend))
    return Snapshot(state, meant, FORMAT)


def restore(snapshot: Snapshot, backend: Backend) -> State:
    """Return the state as chosen, but with the recorded guesses wherever today's differ."""
    state = snapshot.chosen
    if snapshot.format == 1 and state.source.kind == "data":
        return upgraded(snapshot, backend)
    for part in ("dialect", "recipe", "view"):
        meant = getattr(snapshot.meant, part)
        if meant not in (getattr(state, part), getattr(take_snapshot(state, backend).meant, part)):
            state = replace(state, **{part: meant})
    return state


def _view_written_out(state: State, backend: Backend) -> View:
    """Return the view with its plotted columns, its colour and its lasso's recipe made explicit."""
    analysis, view = backend.analysis(state.source, state.dialect, state.recipe), state.view
    x, y = analysis.active[plotted_pair(analysis, view.axes.x, view.axes.y)].tolist()
    view = replace(view, axes=replace(view.axes, x=x, y=y))
    if view.colour == "best":
        column = best_group(analysis.table, analysis.columns)
        view = replace(view, colour="none" if column is None else column)
    if lasso := view.lasso:
        view = replace(
            view, lasso=replace(lasso, recipe=_recipe_written_out(lasso.recipe, state, backend))
        )
    return view


def _recipe_written_out(recipe: Recipe, state: State, backend: Backend) -> Recipe:
    """Return the recipe with its roles, samples and treatment of gaps made explicit."""
    data = state.source, state.dialect
    written = replace(recipe, roles=roles_of(backend.arranged(*data, recipe)[1]))
    if recipe.transpose:
        file, columns = backend.arranged(*data, recipe.transposed(False))
        samples = recipe.samples or backend.remember(
            state.source,
            ("samples", state.dialect, recipe.shaping),
            lambda: write_ranges(sample_columns(file, columns)),
        )
        written = replace(written, roles_in_file=roles_of(columns), samples=samples)
    if recipe.missing == "auto":
        with suppress(DataError):
            is_filled = backend.analysis(*data, recipe).imputed.any()
            written = replace(written, missing="mean" if is_filled else "drop")
    return written
