"""Step 2: the cloud moved to the origin, with its eigenvectors."""

from components.figures.base.arrows import ellipse, overlay
from components.figures.base.formats import literal
from components.figures.base.plain import Figure
from components.figures.base.scatter import bounding_box, box_with_origin, filled_out, scatter
from components.figures.base.scene import Scene
from components.figures.raw import titles

TREATMENT = {"center": "− mean", "standardize": "(z-score)", "pareto": "(Pareto)"}


def centered_figure(scene: Scene) -> Figure:
    projection = scene.projection
    points = projection.points("centered", scene.drawn)
    outline = ellipse(projection.covariance("centered"))
    box = box_with_origin(scene) if scene.view.origin else filled_out(bounding_box(points, outline))
    return scatter(
        scene,
        "centered",
        points,
        titles=[f"{literal(name, 28)} {TREATMENT[scene.result.scale]}" for name in titles(scene)],
        box=box,
        same_scale=True,
        **overlay(projection.arrows("centered"), outline, box, scene.screen.theme),
    )
