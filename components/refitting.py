"""Change the recipe without mirroring the plots."""

from dataclasses import replace
from typing import Any

import numpy as np

from components.page import Page
from pca_core import Recipe
from pca_server.state import State, View

FOLLOWED_COMPONENTS = 10
SAME_AXIS = 0.7  # the cosine above which a new component is the old one, slightly turned


def with_recipe(page: Page, **changes: Any) -> State:
    return refit(page, replace(page.recipe, **changes))


def refit(page: Page, recipe: Recipe) -> State:
    if recipe.transpose != page.recipe.transpose:  # no row or column means what it did
        return replace(page.state, recipe=recipe, view=View())
    # The pair on show stays, even if another would now be chosen, so that before and after compare.
    state = page.state if page.problem else page.with_axes(**vars(page.projection.pinned_axes))
    return keeping_signs(page, replace(state, recipe=recipe))


def keeping_signs(page: Page, state: State) -> State:
    if state.view.kept_by != "default":  # the rule that chose k may now say otherwise
        state = replace(state, view=replace(state.view, kept_by="choice"))
    after = Page(state, page.library)
    if page.problem or after.problem:
        return after.state
    unflipped = Page(after.with_axes(flipped=()), page.library)
    return after.with_axes(flipped=_reversed_components(page, unflipped))


def _reversed_components(before: Page, after: Page) -> tuple[int, ...]:
    """The components that the sign rule would turn the other way from how they were drawn."""
    old, new = before.projection.weights, after.projection.weights
    _, in_old, in_new = np.intersect1d(
        before.analysis.active, after.analysis.active, return_indices=True
    )
    count = min(old.shape[1], new.shape[1], FOLLOWED_COMPONENTS)
    cosines = (old[in_old, :count] * new[in_new, :count]).sum(axis=0)
    if len(new) == 2 and len(old) > 2:
        return ()  # a new start, so that step 3 is a true rotation
    was_flipped = np.isin(np.arange(count), before.view.axes.flipped)
    return tuple(
        np.flatnonzero(np.where(np.abs(cosines) > SAME_AXIS, cosines < 0, was_flipped)).tolist()
    )
