"""The sentence under each view, with this table's own numbers."""

from typing import Any

import numpy as np

from components.figures.base.formats import location, number, percent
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
    x, y = (location(centered.mean[n], centered.sd[n]) for n in pair)
    ending = "."
    if not centered.constant[pair].any():
        correlation = scene.projection.correlation
        ending = f", and the two columns have a correlation of {messages.fixed(correlation)}."
    opening = f"Each point is one of {len(scene.result.rows):,} rows; the cross marks their "
    return [opening, term("mean"), f", ({x}, {y}){ending}"]


def centered_caption(scene: Scene) -> Caption:
    result, arrows = scene.result, scene.projection.arrows("centered")
    lengths = " and ".join(number(arrow.sd, 3) for arrow in arrows)
    if len(result.columns) > 2:
        return [
            "The arrows are ",
            term("shadows", "shadow"),
            f": in all {len(result.columns):,} dimensions they are perpendicular ",
            term("eigenvectors", "eigenvector"),
            f", scaled to √λ = {lengths}. ",
            button("PCA of only these two", analyze_pair_only),
        ]
    reach = [
        "each ",
        term("eigenvector"),
        " reaches one ",
        term("standard deviation", "sd"),
        f" ({lengths})",
    ]
    if result.scale == "standardize" and result.rank == 2:
        if np.isclose(*result.components.eigenvalues):
            return [
                "Uncorrelated and standardized, the cloud is round: any directions would do, and ",
                *reach,
                ".",
            ]
        return ["Two standardized columns always put the arrows at 45°; ", *reach, "."]
    return [
        "With the mean moved to 0, ",
        *reach,
        " along one of the cloud's own axes, out to the ellipse.",
    ]


def rotated_caption(scene: Scene) -> Caption:
    projection, shares = scene.projection, scene.result.shares
    if len(projection.shown) == 1:
        return [
            "All rows lie on one line, so ",
            component_name(0),
            " holds all of the ",
            term("variance"),
            ".",
        ]
    across, up = projection.shown
    turn = "Turned so that the arrows are the axes"
    if len(projection.weights) == 2:
        rotation = projection.weights[projection.pair][:, projection.shown]
        mirrored = np.linalg.det(rotation) < 0
        before_mirror = rotation[:, 0] * (
            -1 if mirrored and across in projection.axes.flipped else 1
        )
        angle = np.degrees(np.arctan2(before_mirror[1], before_mirror[0]))
        turn = f"Turned {abs(angle):.1f}° {'clockwise' if angle >= 0 else 'anticlockwise'}"
        turn += " and mirrored" if mirrored else ""
    return [
        f"{turn}, the cloud has {percent(shares[across])} of its ",
        term("variance"),
        " along ",
        component_name(across),
        f" and {percent(shares[up])} along ",
        component_name(up),
        ", and the two are ",
        term("uncorrelated"),
        ".",
    ]


def scree_caption(scene: Scene) -> Caption:
    result, kept = scene.result, scene.kept
    if result.rank == 1:
        return ["There is only one ", term("component"), ", and it holds all of the variance."]
    return [
        f"Keeping {kept:,} of {result.rank:,} ",
        term("components", "component"),
        f" keeps {percent(result.shares[:kept].sum())} of the variance; "
        f"{'tap' if scene.screen.touch else 'click'} a bar to keep more or fewer.",
    ]
