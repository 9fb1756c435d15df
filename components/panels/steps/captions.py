"""The sentence under each view, with this table's own numbers."""

from typing import Any

import numpy as np

from components.figures.base.formats import location, number, rough_percent
from components.figures.base.frames import shared_frames
from components.figures.base.scatter import pile_sizes
from components.figures.base.scene import Scene
from components.framework.edits import button, edit
from components.glossary import term
from components.recipe_changes import with_recipe
from components.widgets import component_name
from components.workspace import Workspace
from pca_core import messages
from pca_core.roles.columns import with_active
from pca_server.state import State

Caption = list[Any]


@edit
def analyze_pair_only(workspace: Workspace) -> State:
    """Make the two plotted columns the only active ones."""
    pair = workspace.analysis.active[workspace.projection.pair].tolist()
    first_two = Workspace(workspace.with_axes(across=0, up=1), workspace.backend)
    return with_recipe(first_two, roles=with_active(workspace.columns, pair))


def raw_caption(scene: Scene) -> Caption:
    centered, pair = scene.result.centered, scene.projection.pair
    x, y = (location(centered.mean[n], centered.sd[n], digits=2) for n in pair)
    ending = "."
    if not centered.constant[pair].any():
        ending = f", with a correlation of {messages.fixed(scene.projection.correlation)}."
    opening = f"Each point is one of {len(scene.result.rows):,} rows. They lie around their "
    if pile_sizes(scene.projection.points("raw", scene.drawn)) is not None:
        opening = (
            f"A larger dot holds more of the {len(scene.result.rows):,} rows. They have their "
        )
    return [opening, term("mean"), f", ({x},\xa0{y}){ending}"]


def centered_caption(scene: Scene) -> Caption:
    result = scene.result
    if len(result.columns) > 2:
        zoom = 1 if scene.view.origin else shared_frames(scene).zoom
        return [
            f"The arrows point through all {len(result.columns):,} columns; these are their ",
            term("shadows", "shadow"),
            f", zoomed in {zoom:,}×. " if zoom > 1 else ". ",
            button("PCA of only these two", analyze_pair_only),
        ]
    lengths = " and ".join(number(arrow.sd, 2) for arrow in scene.projection.arrows("centered"))
    arrows, reach = term("eigenvectors", "eigenvector"), [term("√λ", "sd"), f" = {lengths} long."]
    if result.scale != "standardize" or result.rank == 1:
        return ["The arrows are the cloud's own axes, its ", arrows, ". They are ", *reach]
    if np.isclose(*result.components.eigenvalues):
        return ["The cloud is round, so any two ", arrows, " would do. They are ", *reach]
    return ["Two standardized columns always put the ", arrows, " at 45°. They are ", *reach]


def rotated_caption(scene: Scene) -> Caption:
    shown, shares = scene.projection.shown, scene.result.shares
    if len(shown) == 1:
        return ["All rows lie on one line: ", component_name(0), " holds all of the variance."]
    turn = "Turned onto the arrows"
    if len(scene.result.columns) == 2:
        angle, is_mirrored = scene.projection.turn
        turn = f"Turned {abs(angle):.0f}° {'clockwise' if angle >= 0 else 'anticlockwise'}"
        turn += " and mirrored" if is_mirrored else ""
    return [
        f"{turn}, the axes are the ",
        term("principal components", "component"),
        ". ",
        component_name(shown[0]),
        f" holds {rough_percent(shares[shown[0]])} of the ",
        term("variance"),
        ".",
    ]


def scree_caption(scene: Scene) -> Caption:
    result, kept = scene.result, scene.kept
    if result.rank == 1:
        return ["There is only one ", term("component"), ", and it holds all of the variance."]
    return [
        f"Keeping {kept:,} of {result.rank:,} ",
        term("components", "component"),
        f" keeps {rough_percent(result.shares[:kept].sum())} of the variance. "
        f"{'Tap' if scene.screen.touch else 'Click'} a bar to keep more or fewer.",
    ]
