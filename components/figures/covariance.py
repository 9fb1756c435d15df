"""The covariance matrix as a heat map."""

import numpy as np

from components.figures.base.plain import Figure, colour_scale
from components.figures.base.scene import Scene
from components.figures.heat_map import heat_map_figure
from pca_core.blocks import Indices


def covariance_figure(scene: Scene, columns: Indices) -> Figure:
    """Draw it in grey, with negative cells hatched, since the hues beside it stand for groups."""
    names, matrix = list(scene.result.columns[columns]), scene.result.centered.covariance(columns)
    heat_map, theme = heat_map_figure(scene, matrix, names, names, digits=2), scene.screen.theme
    (cells,) = heat_map.data
    hatching = np.where(matrix.ravel() < 0, "/", "").tolist()
    marker = cells["marker"] | {
        "colorscale": colour_scale([theme.axis, theme.paper, theme.axis]),
        "pattern": {"shape": hatching, "fillmode": "overlay", "fgcolor": theme.muted, "size": 5},
        "showscale": False,
    }
    return Figure([cells | {"marker": marker}], heat_map.layout).with_layout(
        height=min(130 + 36 * len(names), 480), xaxis={"tickangle": -35}
    )
