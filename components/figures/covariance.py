"""The covariance matrix as a heat map."""

import plotly.graph_objects as go

from components.figures.heat_map import heat_map_figure
from components.figures.scene import Scene
from pca_core.arrays import Indices


def covariance_figure(scene: Scene, columns: Indices) -> go.Figure:
    names, matrix = list(scene.result.columns[columns]), scene.result.centered.covariance(columns)
    heat_map = heat_map_figure(scene, matrix, names, names, digits=4 if len(names) <= 4 else 2)
    return heat_map.update_layout(
        height=min(130 + 36 * len(names), 480), xaxis_tickangle=-35 * (len(names) > 2)
    )
