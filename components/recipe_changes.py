"""Change the Recipe or the Dialect, and keep the plots comparable.

A component's sign is arbitrary, so a small change of the data can mirror a plot. Edits that change
the numbers go through these functions, which flip such components back.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from components.workspace import Workspace
from pca_core import DataError, Dialect, Recipe
from pca_core.blocks import Mask
from pca_server.corrections import corrected, dialect_of_sheet
from pca_server.sharing.parts import sheet_source
from pca_server.state import Source, State
from pca_server.storage.files import OTHER_SHEET

FOLLOWED_COMPONENTS = 10
SAME_AXIS = 0.7  # the cosine above which a new component is the old one, slightly turned


def with_recipe(workspace: Workspace, **changes: Any) -> State:
    """Return the State with some fields of its Recipe changed."""
    return refit(workspace, replace(workspace.recipe, **changes))


def reread(workspace: Workspace, dialect: Dialect) -> State:
    """Return the State with the file read in another way, and the user's choices carried over."""
    return _corrected(workspace, dialect=dialect)


def reread_sheet(workspace: Workspace, sheet: str | None) -> State:
    """Return the State on another sheet of the workbook, with the choices that it last had."""
    if not workspace.is_owner:
        raise DataError(OTHER_SHEET)
    source = sheet_source(workspace.state.source, sheet, workspace.backend)
    return _corrected(workspace, dialect=dialect_of_sheet(workspace.state, sheet), source=source)


def refit(workspace: Workspace, recipe: Recipe) -> State:
    """Return the State with another Recipe."""
    shapes = [(each.pivot, each.transpose, each.samples) for each in (recipe, workspace.recipe)]
    if shapes[0] != shapes[1]:
        return _corrected(workspace, shaped=recipe)
    # Keep the two plotted columns, even if others would now be chosen, so that the plots compare.
    state = (
        workspace.state
        if workspace.problem
        else workspace.with_axes(**vars(workspace.projection.pinned_axes))
    )
    return keeping_signs(workspace, replace(state, recipe=recipe))


def _corrected(
    workspace: Workspace,
    dialect: Dialect | None = None,
    shaped: Recipe | None = None,
    source: Source | None = None,
) -> State:
    """Return the State for a new reading or shape, with its choices moved to the new table."""

    def selection(state: State) -> Mask:
        return Workspace(state, workspace.backend).selected

    state = corrected(workspace.state, workspace.backend, selection, dialect, shaped, source)
    is_same_table = state.shelved == workspace.state.shelved and not shaped
    return keeping_signs(workspace, state) if is_same_table else state


def keeping_signs(workspace: Workspace, state: State) -> State:
    """Return `state`, with its components flipped to point as they do in `workspace`."""
    if state.view.kept_by != "default":  # the rule that chose k may now say otherwise
        state = replace(state, view=replace(state.view, kept_by="choice"))
    after = Workspace(state, workspace.backend)
    if workspace.problem or after.problem:
        return after.state
    unflipped = Workspace(after.with_axes(flipped=()), workspace.backend)
    return after.with_axes(flipped=_reversed_components(workspace, unflipped))


def _reversed_components(before: Workspace, after: Workspace) -> tuple[int, ...]:
    """Return the components of `after` that need a flip to point as they did in `before`."""
    old, new = before.projection.weights, after.projection.weights
    _, in_old, in_new = np.intersect1d(
        before.analysis.active, after.analysis.active, return_indices=True
    )
    count = min(old.shape[1], new.shape[1], FOLLOWED_COMPONENTS)
    cosines = (old[in_old, :count] * new[in_new, :count]).sum(axis=0)
    if len(new) == 2 and len(old) > 2:
        return ()  # down to two columns: drop all flips, so that step 3 is a true rotation
    was_flipped = np.isin(np.arange(count), before.view.axes.flipped)
    return tuple(
        np.flatnonzero(np.where(np.abs(cosines) > SAME_AXIS, cosines < 0, was_flipped)).tolist()
    )
