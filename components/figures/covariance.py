"""The covariance matrix as a heat map."""

from components.figures.base.plain import Figure
from components.figures.base.scene import Scene
from components.figures.heat_map import heat_map_figure
from pca_core.blocks import Indices


def covariance_figure(scene: Scene, columns: Indices) -> Figure:
    names, matrix = list(scene.result.columns[columns]), scene.result.centered.covariance(columns)
    heat_map = heat_map_figure(scene, matrix, names, names, digits=4 if len(names) <= 4 else 2)
    return heat_map.with_layout(
        height=min(130 + 36 * len(names), 480), xaxis={"tickangle": -35 if len(names) > 2 else 0}
    )
