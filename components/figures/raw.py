"""Step 1: two columns as they are, with their mean."""

from components.figures.base.formats import literal
from components.figures.base.plain import Figure
from components.figures.base.scatter import bounding_box, box_with_origin, scatter
from components.figures.base.scene import Scene


def raw_figure(scene: Scene) -> Figure:
    projection, theme = scene.projection, scene.screen.theme
    points = projection.points("raw", scene.drawn)
    x, y = scene.result.centered.mean[projection.pair]
    at_mean = {"xsizemode": "pixel", "ysizemode": "pixel", "xanchor": x, "yanchor": y}
    cross = {"type": "path", "path": "M-9,0L9,0M0,-9L0,9", **at_mean}
    return scatter(
        scene,
        "raw",
        points,
        titles=[literal(name) for name in titles(scene)],
        box=box_with_origin(scene) if scene.view.origin else bounding_box(points),
        # Columns that get standardized may be in any units, so their scales need not match.
        same_scale=scene.view.origin or scene.result.scale == "center",
        shapes=[
            cross | {"line": {"color": theme.paper, "width": 6}},
            cross | {"line": {"color": theme.text, "width": 2.5}},
        ],
        annotations=[
            {
                "name": "mean",
                "text": "<b>mean</b>",
                "x": x,
                "y": y,
                "xanchor": "left",
                "yanchor": "top",
                "xshift": 6,
                "yshift": -4,
                "showarrow": False,
                "font": {"shadow": theme.halo},
            }
        ],
    )


def titles(scene: Scene) -> list[str]:
    """The two plotted columns' names, with any transform around them, as in "log10(mass)"."""
    recipe = scene.projection.analysis.recipe
    pattern = {"none": "{}", "log10": "log10({})", "log2p1": "log2({} + 1)"}[recipe.log]
    pattern = f"SNV of {pattern}" if recipe.snv else pattern
    return [pattern.format(name) for name in scene.projection.pair_names]
