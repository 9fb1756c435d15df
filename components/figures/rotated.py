"""Step 3: the same cloud, turned so that the eigenvectors are the axes."""

from components.figures.base.arrows import ellipse, overlay
from components.figures.base.formats import rough_percent
from components.figures.base.frames import own_frame, shared_frames
from components.figures.base.plain import Figure
from components.figures.base.scatter import scatter
from components.figures.base.scene import Scene
from pca_core.blocks import Floats


def rotated_figure(scene: Scene) -> Figure:
    """Draw the scores at the scale of the centered view."""
    return _figure(scene, shared_frames(scene).rotated)


def lone_rotated_figure(scene: Scene) -> Figure:
    """Draw the scores as large as they fit, for a place that has no centered view beside them."""
    return _figure(scene, own_frame(scene, "rotated"))


def _figure(scene: Scene, box: Floats) -> Figure:
    projection, theme = scene.projection, scene.screen.theme
    shown, outline = projection.shown, ellipse(projection.covariance("rotated"))
    titles = [f"PC{n + 1} ({rough_percent(scene.result.shares[n], ' ')})" for n in shown]
    return scatter(
        scene,
        "rotated",
        projection.points("rotated", scene.drawn),
        titles=[*titles, "no second component"][:2],
        title_colours=(theme.component(shown[0]), theme.component(shown[-1])),
        box=box,
        same_scale=True,
        **overlay(projection.arrows("rotated"), outline, box, theme),
    )
