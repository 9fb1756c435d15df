"""The covariance matrix as a heat map."""

import numpy as np
import plotly.graph_objects as go

from components.figures.scene import Scene
from components.figures.style import Props, axis, figure, literal, number
from pca_core.arrays import Indices

MOST_LABELLED = 8


def covariance_figure(scene: Scene, columns: Indices) -> go.Figure:
    theme, matrix = scene.screen.theme, scene.result.centered.covariance(columns)
    names = [literal(name, 16) for name in scene.result.columns[columns]]
    largest, labelled = np.abs(matrix).max(), len(columns) <= MOST_LABELLED
    heat_map = go.Heatmap(
        z=matrix,
        zmin=-largest,
        zmax=largest,
        colorscale=theme.signed_scale,
        showscale=not labelled,
        colorbar={"thickness": 10, "outlinewidth": 0},
        xgap=1,
        ygap=1,
        text=[[number(value, 4 if len(columns) <= 4 else 2) for value in row] for row in matrix],
        texttemplate="%{text}" if labelled else None,
        textfont={"color": theme.text},
        hovertemplate="%{y} and %{x}: %{text}<extra></extra>",
    )
    # Ticks by position, since two shortened names may be the same.
    ticks: Props = {"tickvals": list(range(len(names))), "ticktext": names, "fixedrange": True}
    plain = axis("", theme, showgrid=False, zeroline=False, **ticks)
    plain["tickfont"]["size"] -= 2 * (len(names) > 15)
    return figure(
        [heat_map],
        scene.screen,
        rows=len(scene.result.rows),
        xaxis=plain | {"tickangle": -35 if len(names) > 2 else 0},
        yaxis=plain | {"autorange": "reversed"},
        dragmode=False,
        height=min(130 + 36 * len(names), 480),
    )
