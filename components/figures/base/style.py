"""The layout that every figure starts from."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from components.figures.base.plain import Figure, Props, Trace, merged
from components.figures.base.screen import Screen
from components.figures.base.theme import Theme
from pca_core.blocks import Floats

FONT = "Inter, system-ui, sans-serif"
MARGIN = {"l": 50, "r": 8, "t": 6, "b": 42}
LEGEND_ABOVE: Props = {"orientation": "h", "y": 1, "yanchor": "bottom"}


def figure(traces: list[Trace], screen: Screen, rows: int, **layout: Any) -> Figure:
    """Make a figure in the screen's theme. `rows` is the number of rows fitted."""
    theme = screen.theme
    base = {
        "meta": {"rows": rows},
        "font": {"family": FONT, "size": theme.font_size, "color": theme.text},
        "paper_bgcolor": theme.paper,
        "plot_bgcolor": theme.paper,
        "margin": MARGIN,
        "showlegend": False,
        "hoverlabel": {"bgcolor": theme.paper, "font": {"color": theme.text}, "align": "left"},
        "modebar": {
            "orientation": "v",
            "bgcolor": theme.paper,
            "color": theme.muted,
            "activecolor": theme.text,
        },
    }
    return Figure(traces, merged(base, layout))


def axis(title: str, theme: Theme, colour: str | None = None, **more: Any) -> Props:
    return {
        "title": {
            "text": title,
            "standoff": 6,
            "font": {"size": theme.font_size, "color": colour or theme.text},
        },
        "tickfont": {"size": theme.font_size - 2, "color": theme.muted},
        "ticks": "",
        "ticklabeloverflow": "allow",  # or plotly measures each label, with a layout for each
        "gridcolor": theme.grid,
        "zerolinecolor": theme.axis,
        "exponentformat": "power",
        "automargin": True,
        **more,
    }


def nth(index: int) -> str:
    """The suffix that plotly gives the axes of a subplot, counted from 0: "", "2", "3"…"""
    return str(index + 1) if index else ""


def band_between(x: ArrayLike, low: Floats, high: Floats) -> Props:
    """The outline of the area between two curves, for a trace to fill."""
    return {
        "x": np.concatenate([x, np.flip(x)]),
        "y": np.concatenate([high, low[::-1]]),
        "fill": "toself",
        "meta": "guide",
    }
