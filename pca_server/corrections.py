"""Change how a table is read or shaped without losing the choices made in it.

If a correction leaves the same table, the choices of rows and columns are carried over. If it gives
another, such as another sheet or the transpose, they are kept in `State.shelved` until that table
is back.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from pca_core import DataError, Dialect, Recipe
from pca_core.blocks import Mask
from pca_core.matching import Matching
from pca_server.backend import Backend
from pca_server.state import MOST_SHELVED, Choices, Notice, Source, State, View

Selection = Callable[[State], Mask]  # the rows selected in a state
MOST_CARRIED_ROWS = 50_000


def corrected(
    state: State,
    backend: Backend,
    selection: Selection | None,
    dialect: Dialect | None = None,
    shaped: Recipe | None = None,
    source: Source | None = None,
) -> State:
    """Return the state with another dialect, or with the pivot and orientation of `shaped`.

    The first set of choices, current or shelved, that suits the resulting table is applied to it.
    The others are shelved. `source` is given where the dialect names another sheet.
    """
    dialect, current = dialect or state.dialect, _choices_in(state, backend)
    known = [*([current] if current else []), *state.shelved]
    blank = (shaped or state.recipe.pivoted(None)).without_positions()
    after = replace(
        state,
        source=source or state.source,
        dialect=dialect,
        recipe=shaped or blank,
        view=View(),
        notices=(),
    )
    for choices in known:
        if shaped is None or _orientation(choices.recipe) == _orientation(shaped):
            with suppress(DataError):  # the table cannot be read that way, or is another table
                after = _carried(choices, after, shaped, backend, selection)
                known.remove(choices)
                break
    else:
        after = after if shaped else replace(after, answered=())
    if current in known and has_choices(state):
        after = replace(after, notices=(*after.notices, "shelved"))
    return replace(after, shelved=tuple(known[:MOST_SHELVED]))


def _choices_in(state: State, backend: Backend) -> Choices | None:
    """Return the state's choices in the form that is shelved, or None if it has no table."""
    try:
        file = backend.table(state.source, state.dialect)
    except DataError:
        return None
    sheet, width = file.dialect.sheet, len(file.names)
    return Choices(sheet, width, state.dialect, state.recipe, state.view, state.answered)


def _orientation(recipe: Recipe) -> object:
    """Return a value that is equal for recipes that make the same things rows and columns."""
    return recipe.transpose, recipe.pivot and (recipe.pivot.rows, recipe.pivot.columns)


def has_choices(state: State) -> bool:
    """Say whether the user has chosen or selected any particular rows or columns."""
    view = state.view
    return bool(state.recipe != state.recipe.without_positions() or view.lasso or view.toggled_rows)


def _carried(
    choices: Choices,
    target: State,
    shaped: Recipe | None,
    backend: Backend,
    selection: Selection | None,
) -> State:
    """Return the target with the choices applied; raise DataError if they suit another table."""
    source, old = target.source, choices.recipe
    files = Matching(backend.table(source, choices.dialect), backend.table(source, target.dialect))
    sheets = {files.old.dialect.sheet, files.new.dialect.sheet, choices.sheet}
    if len(sheets) > 1 or len(files.new.names) != choices.width:
        raise DataError("This is another table.")
    recipe = _reshaped(old, target.recipe, files) if shaped is None else shaped
    recipe = replace(recipe, samples=recipe.samples or old.samples).without_positions()

    def matching(new: Recipe, earlier: Recipe) -> Matching:
        before = backend.arranged(source, choices.dialect, earlier)[0]
        return Matching(before, backend.arranged(source, target.dialect, new)[0])

    recipe = replace(recipe, scorings=matching(recipe, old).scorings(old.scorings))
    tables = matching(recipe, old)
    old_state = replace(target, dialect=choices.dialect, recipe=old, view=choices.view)
    view, notices = carried_view(old_state, tables, selection)
    return replace(
        target,
        recipe=tables.recipe(old, recipe),
        view=view,
        answered=tuple(dict.fromkeys(choices.answered + (target.answered if shaped else ()))),
        notices=notices,
    )


def _reshaped(old: Recipe, new: Recipe, files: Matching) -> Recipe:
    """Return the new recipe with the old one's pivot and orientation, moved to the new file."""
    pivot, roles = old.pivot, old.roles_in_file
    if pivot:
        pivot = replace(pivot, where=tuple(filter(None, map(files.keep, pivot.where))))
    else:
        roles = files.roles(roles)
    return replace(new, pivot=pivot, roles_in_file=roles, transpose=old.transpose)


def carried_view(
    old_state: State, tables: Matching, selection: Selection | None
) -> tuple[View, tuple[Notice, ...]]:
    """Return the old state's view for the new table, with a notice if its selection is lost."""
    old = old_state.view
    if tables.keeps_numbers:
        lasso = old.lasso and replace(
            old.lasso, recipe=tables.recipe(old.lasso.recipe, old.lasso.recipe)
        )
        return replace(old, lasso=lasso), ()
    view = old if tables.keeps_columns else View()
    view = replace(
        view,
        lab=replace(view.lab, row=tables.row(view.lab.row)),
        explore=replace(view.explore, inspected=tables.row(view.explore.inspected)),
        lasso=None,
    )
    # The points have moved, so the lasso would enclose other rows. List the selected rows instead.
    if old.lasso and selection is None:
        return replace(view, toggled_rows=()), ("selection-lost",)
    selected = selection(old_state) if selection else np.isin(tables.old.all_rows, old.toggled_rows)
    rows = np.flatnonzero(tables.mask(selected))
    if len(rows) > MOST_CARRIED_ROWS:
        return replace(view, toggled_rows=()), ("selection-lost",)
    return replace(view, toggled_rows=tuple(rows.tolist())), ()


def dialect_of_sheet(state: State, sheet: str | None) -> Dialect:
    """Return the dialect that a sheet had when it was last open, or else the default one."""
    earlier = (choices.dialect for choices in state.shelved if choices.sheet == sheet)
    return replace(next(earlier, Dialect()), sheet=sheet)
