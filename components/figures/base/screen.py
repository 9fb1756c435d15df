"""The visitor's screen, and the colours and tools that suit it."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import Field, FiniteFloat, TypeAdapter

from components.figures.base.plain import colour_scale
from pca_server.state import RowPlot

Corner = tuple[FiniteFloat, FiniteFloat]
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
    zooms: Annotated[tuple[tuple[RowPlot, tuple[Corner, Corner]], ...], Field(max_length=4)] = ()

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
