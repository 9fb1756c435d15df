"""Step 4: how much of the variance each component holds."""

import numpy as np

from components.figures.base import plain
from components.figures.base.formats import rough_percent
from components.figures.base.plain import Figure
from components.figures.base.scene import Scene
from components.figures.base.style import MARGIN, axis, figure

USUAL_BARS = 15


def scree_figure(scene: Scene) -> Figure:
    result, theme = scene.result, scene.screen.theme
    count = min(result.rank, max(USUAL_BARS, scene.kept + 5))
    numbers, shares = np.arange(1, count + 1), 100 * result.shares[:count]
    bars = plain.Bar(
        x=numbers,
        y=shares,
        text=[rough_percent(share, " ") for share in result.shares[: min(count, 4)]]
        if count <= 6
        else None,
        textposition="auto",
        textangle=0,
        textfont={"size": theme.font_size - 2},
        marker={
            "color": [theme.component(n) if n < scene.kept else theme.faint for n in range(count)]
        },
        hovertext=[f"PC{number}" for number in numbers],
        customdata=result.components.eigenvalues[:count],
        hovertemplate="%{hovertext}: %{y:.2f} %, λ = %{customdata:.4~g}<extra></extra>",
    )
    cumulative = plain.Scatter(
        x=numbers,
        y=shares.cumsum(),
        mode="lines+markers",
        line={"color": theme.text, "width": 1.5},
        marker={"size": 6},
        hovertemplate="Keep %{x}: %{y:.2f} % in all<extra></extra>",
        meta="guide",
    )
    cut = {"color": theme.muted, "width": 1, "dash": "dash"}
    title = "Component" if count == result.rank else f"First {count} of {result.rank:,}"
    return figure(
        [bars, cumulative],
        scene.screen,
        rows=len(result.rows),
        xaxis=axis(title, theme, fixedrange=True, showgrid=False, tick0=1, dtick=-(-count // 8)),
        yaxis=axis("% variance", theme, fixedrange=True, range=[0, 108], dtick=50),
        hovermode="x",  # so that a click anywhere above a short bar counts
        dragmode=False,
        margin=MARGIN | {"r": scene.screen.tools_width, "t": theme.font_size},
        shapes=[
            {
                "type": "line",
                "x0": scene.kept + 0.5,
                "x1": scene.kept + 0.5,
                "y0": 0,
                "y1": 100,
                "line": cut,
            }
        ],
        annotations=[
            {
                "text": "cumulative",
                "x": count,
                "y": shares.sum(),
                "xanchor": "right",
                "yanchor": "bottom",
                "yshift": 3,
                "showarrow": False,
                "font": {"size": theme.font_size - 2, "color": theme.muted},
                "bgcolor": theme.paper,
            }
        ],
    )
