"""Colours, type and number formats that every figure shares."""

import html
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
import orjson
from numpy.typing import ArrayLike
from pydantic import Field, FiniteFloat, TypeAdapter

from components.figures.plain import Figure, colour_scale, merged
from pca_core import wording
from pca_core.arrays import Floats
from pca_server.state import Scatter

Props = dict[str, Any]
Corner = tuple[FiniteFloat, FiniteFloat]

FONT = "Inter, system-ui, sans-serif"
MARGIN = {"l": 50, "r": 8, "t": 6, "b": 42}
LEGEND_ABOVE: Props = {"orientation": "h", "y": 1, "yanchor": "bottom"}
CONFIG: Any = {
    "showSendToCloud": False,  # that button uploads the plotted data to a third party
    "displaylogo": False,
    "showTips": False,
    "modeBarButtons": [["lasso2d", "select2d", "zoom2d", "pan2d", "resetScale2d", "toImage"]],
}
STILL_CONFIG: Any = CONFIG | {"modeBarButtons": [["toImage"]]}


@dataclass(frozen=True)
class Theme:
    paper: str
    text: str
    muted: str
    grid: str
    axis: str
    components: tuple[str, ...]
    font_size: int = 13

    @property
    def signed_scale(self) -> list[tuple[float, str]]:
        return colour_scale(["#e08214", self.grid, "#3d8fd1"])

    @property
    def halo(self) -> str:
        """Keeps text readable over points without hiding them."""
        return ", ".join([f"0 0 3px {self.paper}"] * 4)

    def component(self, index: int) -> str:
        return self.components[index] if index < len(self.components) else self.muted


LIGHT = Theme(
    "#ffffff",
    "#1c2430",
    "#5d6878",
    "#edf0f4",
    "#aab3c0",
    ("#cc2f1f", "#5f35c9", "#00706b", "#8a5a00"),
)
DARK = Theme(
    "#1a2029",
    "#e7ebf0",
    "#9aa6b5",
    "#262e3a",
    "#566274",
    ("#ff7a66", "#b49bff", "#4fd8cf", "#f0c860"),
)


@dataclass(frozen=True)
class Screen:
    """What the browser tells the server about itself."""

    dark: bool = False
    touch: bool = False
    dense: bool = False  # more than one device pixel to a CSS pixel
    narrow: bool = False
    large: bool = False  # for a projector
    # The lower left and upper right corners of each plot that is zoomed in.
    zooms: Annotated[tuple[tuple[Scatter, tuple[Corner, Corner]], ...], Field(max_length=4)] = ()

    @staticmethod
    def reported(fields: object) -> "Screen":
        return _SCREEN.validate_python(fields)

    @property
    def config(self) -> Any:
        for_fingers = {"modeBarButtons": [["lasso2d", "toImage"]]} if self.touch else {}
        return CONFIG | for_fingers | {"plotGlPixelRatio": 2 if self.dense else 1}

    @property
    def theme(self) -> Theme:
        theme = DARK if self.dark else LIGHT
        return replace(theme, font_size=18) if self.large else theme


_SCREEN = TypeAdapter(Screen)


def figure(traces: list[Any], screen: Screen, rows: int, **layout: Any) -> Figure:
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
    """The ending of a subplot's axes: x, x2, x3…"""
    return str(index + 1) if index else ""


def as_plain(value: Any) -> Any:
    """A component; or an array that orjson cannot take as it is."""
    return value.to_plotly_json() if hasattr(value, "to_plotly_json") else value.tolist()


def to_json(value: object, convert: Callable[[Any], Any] = as_plain) -> str:
    return orjson.dumps(value, convert, orjson.OPT_SERIALIZE_NUMPY).decode()


def band_between(x: ArrayLike, low: Floats, high: Floats) -> Props:
    """The outline of the area between two curves, for a trace to fill."""
    return {
        "x": np.concatenate([x, np.flip(x)]),
        "y": np.concatenate([high, low[::-1]]),
        "fill": "toself",
    }


def literal(text: str, length: int = 36) -> str:
    """Users' text, which plotly would otherwise read as HTML or as a template."""
    return html.escape(wording.shorten(text, length), quote=False).replace("%", "&#37;")


def number(value: float, digits: int = 4) -> str:
    """To so many significant digits, without an exponent at everyday sizes."""
    if value == 0 or not math.isfinite(value):
        return f"{abs(value):g}"
    size = int(f"{value:.{digits - 1}e}".partition("e")[2])
    plain = f"{value:,.{max(digits - 1 - size, 0)}f}"
    return (plain if -5 < size < max(digits, 7) else f"{value:.{digits - 1}e}").replace("-", "−")


def brief(value: float) -> str:
    """A cell's value, without the zeros that would claim precision."""
    text = number(value, 6 if abs(value) < 1e6 else 12)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def location(value: float, spread: float) -> str:
    """A mean, with as many digits as its column's spread makes meaningful."""
    if not spread or not value:
        return number(value)
    if abs(value) < 1e-9 * spread:
        return "0"
    return number(value, min(15, 4 + max(0, math.floor(math.log10(abs(value) / spread)) - 1)))


def percent(share: float, space: str = "\N{NO-BREAK SPACE}") -> str:
    return f"{100 * share:.2f}{space}%"
