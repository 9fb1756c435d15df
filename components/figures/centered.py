"""Step 2: the cloud moved to the origin, with its eigenvectors."""

from components.figures.base.arrows import ellipse, overlay
from components.figures.base.formats import escape
from components.figures.base.frames import frame_with_origin, shared_frames
from components.figures.base.plain import Figure
from components.figures.base.scatter import scatter
from components.figures.base.scene import Scene
from components.figures.raw import titles

TREATMENT = {"center": "− mean", "standardize": "(z-score)", "pareto": "(Pareto)"}


def centered_figure(scene: Scene) -> Figure:
    projection, theme = scene.projection, scene.screen.theme
    outline = ellipse(projection.covariance("centered"))
    box = frame_with_origin(scene) if scene.view.origin else shared_frames(scene).centered
    suffix = " shadow" if len(scene.result.columns) > 2 else ""
    return scatter(
        scene,
        "centered",
        projection.points("centered", scene.drawn),
        titles=[f"{escape(name)} {TREATMENT[scene.result.scale]}" for name in titles(scene, 18)],
        box=box,
        same_scale=True,
        **overlay(projection.arrows("centered"), outline, box, theme, suffix),
    )
