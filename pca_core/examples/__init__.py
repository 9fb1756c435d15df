"""The bundled datasets, each with the recipe that suits it. See CREDITS.md for their terms."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pca_core.examples import synthetic
from pca_core.examples.synthetic import Shape
from pca_core.reading import read_table
from pca_core.recipe import Keep, Recipe, Roles
from pca_core.table import Table

MADE_UP = "simulated"
UCI = "UCI Machine Learning Repository"


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    credit: str
    data: str | Callable[[Shape], Table]  # a file in this folder, or how to make it up
    recipe: Recipe = Recipe()
    pair: tuple[int, int] | None = None  # the columns to plot first
    colour: int | None = None
    sliders: tuple[str, ...] = ()  # fields of Shape
    has_terms: bool = False  # whether the permission note in CREDITS.md must go with the data

    @property
    def terms(self) -> str:
        if not self.has_terms:
            return ""
        lines = Path(__file__).with_name("CREDITS.md").read_text("utf-8").splitlines()
        return " ".join(line[2:] for line in lines if line.startswith("> "))

    @property
    def path(self) -> Path:
        assert isinstance(self.data, str)
        return Path(__file__).with_name(self.data)

    def table(self, shape: Shape = Shape()) -> Table:
        return read_table(self.path) if isinstance(self.data, str) else self.data(shape)


EXAMPLES = {
    "setosa": Example(
        "Setosa sepals",
        "Iris flowers in cm, starting small: the sepals of one species.",
        f"Anderson; Fisher (1936); {UCI}",
        "iris.csv",
        Recipe(
            roles=Roles(active="1-2", supplementary="3-4", group="5"),
            keep=Keep(4, ("setosa",)),
            scale="center",
        ),
        pair=(1, 0),
    ),
    "iris": Example(
        "Iris",
        "Four measurements of 150 flowers from three species, in cm.",
        f"Anderson; Fisher (1936); {UCI}",
        "iris.csv",
    ),
    "penguins": Example(
        "Penguins",
        "Bills, flippers and weights of 344 Antarctic penguins from three species.",
        "Gorman; Palmer Station LTER",
        "penguins.csv",
    ),
    "wine": Example(
        "Wine",
        "Thirteen chemical measurements, in very different units, of 178 Italian wines.",
        f"Forina and others; {UCI}",
        "wine.csv",
    ),
    "breast-cancer": Example(
        "Breast cancer",
        "Thirty measures of the cell nuclei in 569 benign or malignant samples.",
        f"Wolberg, Street and Mangasarian; {UCI}",
        "breast-cancer.csv",
    ),
    "digits": Example(
        "Handwritten digits",
        "1,797 pictures of 8×8 pixels. All pixels share one unit, so they are only centered.",
        f"Alpaydin and Kaynak; {UCI}",
        "digits.csv",
        Recipe(scale="center"),
    ),
    "state-crime": Example(
        "US state crime",
        "Crime rates, schooling, poverty and households in 50 states and DC, in 2009.",
        "US Census Bureau; statsmodels",
        "state-crime.csv",
    ),
    "meat-spectra": Example(
        "Meat spectra",
        "Absorbance of 215 meat samples in 100 channels from 850 to 1050 nm.",
        "Tecator Infratec Food and Feed Analyzer, Tecator AB",
        "meat-spectra.csv",
        Recipe(roles=Roles(active="1-100", supplementary="101-103"), scale="center"),
        colour=101,
        has_terms=True,
    ),
    "cloud": Example(
        "Shape your own cloud",
        "Set the correlation, spread and size; the arrows follow.",
        MADE_UP,
        synthetic.cloud,
        Recipe(scale="center"),
        sliders=("correlation", "spread", "size"),
    ),
    "cigars": Example(
        "Two cigars",
        "Two long groups that lie side by side.",
        MADE_UP,
        synthetic.cigars,
        Recipe(scale="center"),
    ),
    "ring": Example(
        "A ring",
        "Two columns that are closely tied, but not along a line.",
        MADE_UP,
        synthetic.ring,
        Recipe(scale="center"),
    ),
    "noise": Example(
        "Pure noise",
        "Twenty columns of independent random numbers.",
        MADE_UP,
        synthetic.noise,
        sliders=("size",),
    ),
}
FIRST_EXAMPLE = "setosa"
