"""A matrix as coloured cells. They are bars, since plotly exports its own heat map as a bitmap."""

import numpy as np

from components.figures.base import plain
from components.figures.base.formats import literals, number
from components.figures.base.plain import Figure, Props
from components.figures.base.scene import Scene
from components.figures.base.style import MARGIN, axis, figure
from pca_core import messages
from pca_core.blocks import Floats

MOST_LABELLED = 8


def heat_map_figure(
    scene: Scene, matrix: Floats, rows: list[str], columns: list[str], digits: int
) -> Figure:
    theme, largest = scene.screen.theme, np.abs(matrix).max()
    down, across = (index.ravel() for index in np.indices(matrix.shape))
    is_labelled = len(columns) <= MOST_LABELLED
    shown = np.where(np.abs(matrix) < 1e-12 * largest, 0, matrix).ravel()
    texts = [
        messages.fixed(value) if digits == 2 and 0.1 < largest < 1.001 else number(value, digits)
        for value in shown
    ]
    row_names, column_names = literals(rows), literals(columns)
    colours = {"color": shown, "cmin": -largest, "cmax": largest, "colorscale": theme.signed_scale}
    cells = plain.Bar(
        x=across,
        base=down - 0.48,
        y=np.full(matrix.size, 0.96),
        width=0.98,
        marker=colours
        | {
            "line": {"width": 0},
            "showscale": not is_labelled,
            "colorbar": {"thickness": 10, "outlinewidth": 0},
        },
        text=texts if is_labelled else None,
        textposition="inside",
        insidetextanchor="middle",
        textangle=0,
        constraintext="none",
        textfont={"color": theme.text, "size": theme.font_size - (3 if len(rows) > 15 else 1)},
        hovertext=[
            f"{row_names[r]}, {column_names[c]}: {number(v)}"
            for r, c, v in zip(down, across, shown, strict=True)
        ],
        hoverinfo="text",
        meta="cells",
    )

    def named_axis(names: list[str], limits: list[float]) -> Props:
        """An axis with a tick for each name, by position, since two shortened names may match."""
        ticks: Props = {
            "tickvals": list(range(len(names))),
            "ticktext": literals(names, 18),
        }
        made = axis(
            "", theme, showgrid=False, zeroline=False, fixedrange=True, range=limits, **ticks
        )
        if len(names) > 20:
            made["tickfont"]["size"] -= 2
        return made

    return figure(
        [cells],
        scene.screen,
        rows=len(scene.result.rows),
        xaxis=named_axis(columns, [-0.5, len(columns) - 0.5]),
        yaxis=named_axis(rows, [len(rows) - 0.5, -0.5]),
        barmode="overlay",
        dragmode=False,
        margin=MARGIN | {"r": scene.screen.tools_width, "b": 26},
    )
