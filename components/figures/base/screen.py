"""The visitor's screen, and the theme and plotly tools that suit it."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import Field, FiniteFloat, TypeAdapter

from components.figures.base.theme import DARK, LIGHT, Theme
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
    def reported(fields: object) -> Screen:
        """Check what the browser sent, and return it as a Screen."""
        return _SCREEN.validate_python(fields)

    @property
    def config(self) -> Any:
        for_fingers = {"modeBarButtons": [["lasso2d", "toImage"]]} if self.touch else {}
        return CONFIG | for_fingers | {"plotGlPixelRatio": 2 if self.dense else 1}

    @property
    def tools_width(self) -> int:
        """The room, in pixels, that the toolbar needs to the right of a plot."""
        return 42 if self.touch else 26

    @property
    def theme(self) -> Theme:
        theme = DARK if self.dark else LIGHT
        return replace(theme, font_size=18) if self.large else theme


_SCREEN = TypeAdapter(Screen)
