"""Step 3: the same cloud, turned so that the eigenvectors are the axes."""

from components.figures.base.arrows import ellipse, overlay
from components.figures.base.plain import Figure
from components.figures.base.scatter import bounding_box, filled_out, scatter
from components.figures.base.scene import Scene
from components.figures.scores import component_title


def rotated_figure(scene: Scene) -> Figure:
    projection, theme = scene.projection, scene.screen.theme
    points = projection.points("rotated", scene.drawn)
    outline = ellipse(projection.covariance("rotated"))
    box = filled_out(bounding_box(points, outline))
    titles = [component_title(scene, n) for n in projection.shown]
    return scatter(
        scene,
        "rotated",
        points,
        titles=[*titles, "no second component"][:2],
        title_colours=(theme.component(projection.shown[0]), theme.component(projection.shown[-1])),
        box=box,
        same_scale=True,
        **overlay(projection.arrows("rotated"), outline, box, theme),
    )
