"""The figures' light and dark colours, read from the page's style sheet so that the two agree."""

import re
from dataclasses import dataclass

from components.assets_folder import ASSETS
from components.figures.base.plain import colour_scale


@dataclass(frozen=True)
class Theme:
    paper: str
    text: str
    muted: str
    line: str
    grid: str
    axis: str
    faint: str
    first_group: str
    positive: str
    negative: str
    components: tuple[str, ...]
    font_size: int = 13

    @property
    def signed_scale(self) -> list[tuple[float, str]]:
        return colour_scale([self.negative, self.grid, self.positive])

    @property
    def halo(self) -> str:
        """A text shadow that keeps a label readable over points without hiding them."""
        return ", ".join([f"0 0 3px {self.paper}"] * 4)

    def component(self, index: int) -> str:
        """The colour of a component, counted from 0. All after the first two are grey."""
        return self.components[index] if index < len(self.components) else self.muted


def _css_colours(theme: str) -> dict[str, str]:
    """The colour variables that assets/styles/1-theme.css sets for "light" or "dark", by name."""
    sheet = (ASSETS / "styles/1-theme.css").read_text("utf-8")
    rule = sheet.partition(f'[data-bs-theme="{theme}"]')[2].partition("}")[0]
    return dict(re.findall(r"--([\w-]+):\s*(#\w{6});", rule))


def _theme(colours: dict[str, str]) -> Theme:
    return Theme(
        paper=colours["paper"],
        text=colours["text"],
        muted=colours["muted"],
        line=colours["line"],
        grid=colours["grid"],
        axis=colours["axis"],
        faint=colours["faint"],
        first_group=colours["first-group"],
        positive=colours["positive"],
        negative=colours["negative"],
        components=tuple(colour for name, colour in colours.items() if name.startswith("pc-")),
    )


LIGHT = _theme(_css_colours("light"))
DARK = _theme(_css_colours("light") | _css_colours("dark"))
