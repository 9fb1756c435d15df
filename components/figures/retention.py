"""The eigenvalues, with the line that each rule for keeping components compares them to."""

import numpy as np

from components.figures.base import plain
from components.figures.base.plain import Figure
from components.figures.base.scene import Scene
from components.figures.base.style import LEGEND_ABOVE, MARGIN, axis, band_between, figure
from pca_core.statistics.resampling import NOISE_COMPONENTS, Resampled
from pca_core.statistics.retention import broken_stick, kaiser_line


def retention_figure(scene: Scene, resampled: Resampled | None) -> Figure:
    result, theme = scene.result, scene.screen.theme
    count = min(result.rank, max(20, scene.kept + 4), NOISE_COMPONENTS)
    x, eigenvalues = np.arange(1, count + 1), result.components.eigenvalues[:count]
    traces = [
        plain.Scatter(
            x=x,
            y=line[:count],
            name=name,
            mode="lines",
            line={"color": theme.muted, "width": 1.5, "dash": dash},
        )
        for name, line, dash in [
            ("Kaiser", kaiser_line(result), "dash"),
            ("Broken stick", broken_stick(result), "dot"),
        ]
    ]
    observed = plain.Scatter(
        x=x,
        y=eigenvalues,
        name="λ",
        line={"color": theme.text, "width": 1.5},
        marker={"size": 6, "color": theme.text},
        mode="lines+markers",
    )
    if resampled and resampled.noise.size:
        traces.insert(
            0,
            plain.Scatter(
                name="Noise, 5–95%",
                fillcolor=theme.axis,
                mode="lines",
                line={"color": theme.axis, "width": 5},
                hoverinfo="skip",
                **band_between(x, *resampled.noise[:, :count]),
            ),
        )
    if resampled and resampled.eigenvalues.size:
        low, high = resampled.eigenvalues - eigenvalues[: resampled.eigenvalues.shape[1]]
        observed.update(
            name="λ, with 95% interval",
            error_y={"array": high, "arrayminus": -low, "color": theme.text, "thickness": 1.2},
        )
    is_steep = eigenvalues[0] > 100 * eigenvalues[min(3, count - 1)]
    return figure(
        [trace | {"showlegend": True, "yhoverformat": ".4~g"} for trace in (*traces, observed)],
        scene.screen,
        rows=len(result.rows),
        xaxis=axis("Component", theme, showgrid=False, tick0=1, dtick=-(-count // 15)),
        yaxis=axis("Eigenvalue λ, log scale", theme, type="log", dtick=1)
        if is_steep
        else axis("Eigenvalue λ", theme, rangemode="tozero"),
        showlegend=True,
        legend=LEGEND_ABOVE | {"traceorder": "reversed"},
        hovermode="x unified",
        dragmode=False,
        margin=MARGIN | {"r": scene.screen.tools_width},
    )
