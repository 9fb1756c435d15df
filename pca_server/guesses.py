"""A link must show the same analysis on a release that would guess otherwise.

So a Snapshot holds a State twice: as it was chosen, and with each guess written out.
"""

from contextlib import suppress
from dataclasses import replace

from pca_core import DataError, Recipe
from pca_core.picking import plotted_pair
from pca_core.roles import best_group, roles_of
from pca_server.library import Library
from pca_server.state import Snapshot, State, View


def take_snapshot(state: State, library: Library) -> Snapshot:
    meant = state
    with suppress(DataError):  # as far as the table can be read and fitted
        if state.source.kind == "data":
            meant = replace(meant, dialect=library.table(state.source, state.dialect).dialect)
        meant = replace(meant, recipe=_written_out(state.recipe, state, library))
        meant = replace(meant, view=_view_written_out(state, library))
    return Snapshot(state, meant)


def restore(snapshot: Snapshot, library: Library) -> State:
    """The state as chosen, except where today's guess is not the one that was made."""
    state = snapshot.chosen
    for part in ("dialect", "recipe", "view"):
        meant = getattr(snapshot.meant, part)
        if meant not in (getattr(state, part), getattr(take_snapshot(state, library).meant, part)):
            state = replace(state, **{part: meant})
    return state


def _view_written_out(state: State, library: Library) -> View:
    analysis, view = library.analysis(state.source, state.dialect, state.recipe), state.view
    x, y = analysis.active[plotted_pair(analysis, view.axes.x, view.axes.y)].tolist()
    view = replace(view, axes=replace(view.axes, x=x, y=y))
    if view.colour == "best":
        column = best_group(analysis.table, analysis.columns)
        view = replace(view, colour="none" if column is None else column)
    if lasso := view.lasso:
        view = replace(
            view, lasso=replace(lasso, recipe=_written_out(lasso.recipe, state, library))
        )
    return view


def _written_out(recipe: Recipe, state: State, library: Library) -> Recipe:
    data = state.source, state.dialect
    written = replace(recipe, roles=roles_of(library.arranged(*data, recipe)[1]))
    if recipe.transpose:
        in_file = library.arranged(*data, recipe.transposed(False))[1]
        written = replace(written, roles_in_file=roles_of(in_file))
    if recipe.missing == "auto":
        with suppress(DataError):
            is_filled = library.analysis(*data, recipe).imputed.any()
            written = replace(written, missing="mean" if is_filled else "drop")
    return written
