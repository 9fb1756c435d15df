"""Step 1: two columns as they are, with their mean."""

from components.figures.base.arrows import tag
from components.figures.base.formats import escape
from components.figures.base.frames import TIGHT, frame_with_origin
from components.figures.base.marks import cross
from components.figures.base.plain import Figure
from components.figures.base.scatter import bounding_box, scatter
from components.figures.base.scene import Scene
from pca_core import messages


def raw_figure(scene: Scene) -> Figure:
    projection, theme = scene.projection, scene.screen.theme
    mean = scene.result.centered.mean[projection.pair]
    own_frame = bounding_box(projection.points("raw", scene.framed), margin=TIGHT)
    label = tag("<b>mean</b>", mean, (3, -3), theme.text, theme)
    return scatter(
        scene,
        "raw",
        projection.points("raw", scene.drawn),
        titles=[escape(name) for name in titles(scene)],
        box=frame_with_origin(scene) if scene.view.origin else own_frame,
        # Columns that get standardized may be in any units, so their scales need not match.
        same_scale=scene.view.origin or scene.result.scale == "center",
        shapes=cross(mean, theme),
        annotations=[label | {"name": "mean"}],
    )


def titles(scene: Scene, length: int = 26) -> list[str]:
    """The two plotted columns' names, with any transform around them, as in "log10(mass)"."""
    recipe = scene.projection.analysis.recipe
    pattern = {"none": "{}", "log10": "log10({})", "log2p1": "log2({} + 1)"}[recipe.log]
    pattern = f"SNV of {pattern}" if recipe.snv else pattern
    names = messages.shorten_apart(scene.projection.pair_names, length)
    return [pattern.format(name) for name in names]
