"""Figures of one value for each column: as bars, as curves, or as a picture."""

import math
import re

import numpy as np

from components.figures.base import plain
from components.figures.base.formats import literals
from components.figures.base.plain import Figure, Props
from components.figures.base.scene import Scene
from components.figures.base.style import LEGEND_ABOVE, axis, figure
from pca_core import Table
from pca_core.blocks import Floats, Indices
from pca_core.statistics.experiments import Rebuilt

MOST_BARS = 6
PIXEL_NAME = re.compile(
    r"(pixel|px)[ _]?\d+(_\d+)?|row \d+ col \d+|\d+x\d+|Column \d+", re.IGNORECASE
)


def weights_figure(scene: Scene) -> Figure:
    """Draw the largest weights of PC1 as bars, in the order of the columns."""
    weights, theme = scene.projection.weights[:, 0], scene.screen.theme
    largest = np.sort(np.argsort(-np.abs(weights).round(9), kind="stable")[:MOST_BARS])
    names = literals(scene.result.columns[largest], 20)
    bars = plain.Bar(
        x=weights[largest],
        orientation="h",
        marker={"color": theme.component(0)},
        texttemplate="%{x:.3f}",
        textangle=0,
        hoverinfo="skip",
    )
    title = "Weight in PC1" if len(largest) == len(weights) else "The largest weights in PC1"
    ticks: Props = {"tickvals": list(range(len(names))), "ticktext": names, "autorange": "reversed"}
    return figure(
        [bars],
        scene.screen,
        rows=len(scene.result.rows),
        xaxis=axis(title, theme, range=[-1.05, 1.05]),
        yaxis=axis("", theme, showgrid=False, zeroline=False, **ticks),
        dragmode=False,
    )


def rebuilt_figure(scene: Scene, row: Rebuilt, original: str) -> Figure:
    """Draw a row, under the name `original`, and as rebuilt, above a curve of their difference."""
    theme, names = scene.screen.theme, literals(scene.result.columns, 16)
    curves = [
        (
            "Mean",
            scene.result.centered.mean,
            {"color": theme.muted, "width": 1.5, "dash": "dot"},
            "y",
        ),
        (original, row.original, {"color": theme.axis, "width": 5}, "y"),
        ("Rebuilt", row.rebuilt, {"color": theme.text, "width": 1.5}, "y"),
        ("Error", row.rebuilt - row.original, {"color": theme.text, "width": 1.5}, "y2"),
    ]
    ticks = np.unique(np.linspace(0, len(names) - 1, 4).astype(int))
    return figure(
        [
            plain.Scatter(
                y=y,
                name=name,
                line=line,
                yaxis=on,
                mode="lines",
                showlegend=on == "y",
                hovertemplate="%{y:.5~r}",
            )
            for name, y, line, on in curves
        ],
        scene.screen,
        rows=len(scene.result.rows),
        xaxis=axis(
            "",
            theme,
            tickvals=ticks,
            ticktext=[names[n] for n in ticks],
            anchor="y2",
            zeroline=False,
        ),
        yaxis=axis("Value", theme, domain=[0.33, 1], zeroline=False),
        yaxis2=axis("Error", theme, domain=[0, 0.25]),
        showlegend=True,
        legend=LEGEND_ABOVE,
        hovermode="x",
        dragmode=False,
    )


def pixel_columns(table: Table, active: Indices) -> Indices | None:
    """The columns that hold a square picture's pixels, row by row; None if there is no picture."""
    pixels = [
        n
        for n, name in enumerate(table.names)
        if n not in table.texts and PIXEL_NAME.fullmatch(name)
    ]
    # With no header, the first or last column may be the class.
    for columns in (pixels, pixels[:-1], pixels[1:]):
        side = math.isqrt(len(columns))
        if side >= 7 and side**2 == len(columns) and np.isin(active, columns).all():
            return np.array(columns)
    return None


def pictures_figure(scene: Scene, pictures: dict[str, tuple[Floats, Props]], across: int) -> Figure:
    """Draw square pictures, `across` in a row. Each title maps to pixels and a colour scale."""
    down = math.ceil(len(pictures) / across)
    traces, notes = [], []
    for n, (title, (pixels, colours)) in enumerate(pictures.items()):
        side = math.isqrt(len(pixels))
        left, top = 1.1 * (n % across), 1.3 * (n // across)
        place = {"x0": left + 0.5 / side, "dx": 1 / side, "y0": top + 0.5 / side, "dy": 1 / side}
        traces.append(
            plain.Heatmap(
                z=pixels.reshape(side, side),
                showscale=False,
                hovertemplate="%{z:.3~r}<extra></extra>",
                **place,
                **colours,
            )
        )
        notes.append(
            {"text": title, "x": left + 0.5, "y": top, "yanchor": "bottom", "showarrow": False}
        )
    hidden = {"visible": False, "fixedrange": True}
    return figure(
        traces,
        scene.screen,
        rows=len(scene.result.rows),
        xaxis=hidden | {"range": [0, 1.1 * across - 0.1]},
        yaxis=hidden | {"range": [1.3 * down - 0.3, -0.25], "scaleanchor": "x"},
        annotations=notes,
        margin=dict.fromkeys("lrtb", 2),
        dragmode=False,
    )
