"""Everything that the page shows follows from one State, which the URL holds."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, FiniteFloat

from pca_core import DataError, Dialect, Recipe, messages
from pca_core.examples import EXAMPLES
from pca_core.examples.synthetic import Shape
from pca_core.reading.text.lines import ENCODINGS
from pca_core.statistics.columns import Quantity
from pca_core.statistics.retention import Rule

LONGEST_TITLE, LONGEST_NOTE = 120, 1000
MOST_SHELVED = 4
FORMAT = 2  # of all that is stored: links, the records of uploads, and saved analyses

Tab = Literal["steps", "explore", "lab", "lessons", "data", "export"]
Section = Literal["how-many", "outliers", "supplementary", "rotation", "new-rows"]
Experiment = Literal["line", "move", "units", "rebuild", "arithmetic", "space"]
Stage = Literal["raw", "centered", "scaled", "rotated", "mirrored", "reduced", "rebuilt"]
RowPlot = Literal["raw", "centered", "rotated", "outliers"]
Step = Literal["raw", "centered", "rotated", "scree"]
ScoreSpace = Literal["plane", "space", "matrix"]
Ellipses = Literal["none", "data", "mean", "both"]
BiplotKind = Literal["none", "rows", "columns"]
Chart = Literal["circle", "bars", "heat", "curves"]
Notice = Literal["shelved", "selection-lost", "choices-lost"]
RowFilter = Literal["all", "selected", "dropped"]
Position = Annotated[int, Field(ge=0, lt=2**31)]
Corners = Annotated[
    tuple[tuple[FiniteFloat, FiniteFloat], ...], Field(min_length=3, max_length=1000)
]


@dataclass(frozen=True)
class Source:
    kind: Literal["example", "data"]
    name: str  # the example's name, or the upload's id
    shape: Shape = Shape()  # of a made-up example


@dataclass(frozen=True)
class Axes:
    """Where each row lies in the three scatter plots."""

    x: Position | None = None  # a column of the table; None: choose a good one
    y: Position | None = None
    across: Position = 0  # a component
    up: Position = 1
    flipped: tuple[Position, ...] = ()


@dataclass(frozen=True)
class Lasso:
    """A shape, with the plot that it was drawn on, so that it means the same rows ever after."""

    scatter: RowPlot
    corners: Corners
    recipe: Recipe
    axes: Axes
    kept: Annotated[int, Field(ge=1)] = 2


Coordinate = Annotated[float, Field(gt=-1e100, lt=1e100)]
# A fitted row and where it now lies, or None if it is removed. Later numbers are added points.
Changes = Annotated[
    tuple[tuple[Position, tuple[Coordinate, Coordinate] | None], ...], Field(max_length=2000)
]


@dataclass(frozen=True)
class Lab:
    revealed: bool = False
    regressions: bool = False
    changes: Changes = ()
    changed_data: Annotated[str, Field(max_length=8)] = ""  # a digest of the points before them
    unit_column: Position | None = None
    unit_power: Annotated[int, Field(ge=-6, le=6)] = 0
    centering: bool = True
    row: Position | None = None
    component: Position = 0
    triple: Annotated[tuple[Position, ...], Field(max_length=3)] = ()


@dataclass(frozen=True)
class Explore:
    layout: ScoreSpace = "plane"
    depth: Position = 2  # the third component in space
    shape: Position | None = None
    labels: bool | None = None  # None: if the rows are few and have names
    ellipses: Ellipses = "none"
    biplot: BiplotKind = "none"  # which of them keep their true scale
    fade: bool = False
    stretch: bool = False
    chart: Chart | None = None  # None: what suits the table
    quantity: Quantity | None = None
    varimax: bool = False
    threshold: Annotated[int, Field(ge=50, le=99)] = 80
    sections: tuple[Section, ...] = ()
    alone: Section | None = None  # show only this section, as a lesson may
    inspected: Position | None = None
    second_file: str | None = None  # an upload's id


@dataclass(frozen=True)
class View:
    """Every choice that changes only the picture."""

    axes: Axes = Axes()
    colour: Position | Literal["best", "none"] = "best"
    origin: bool = False
    kept: Annotated[int, Field(ge=1)] = 2
    kept_by: Rule | Literal["default", "choice"] = "default"
    math: tuple[Step, ...] = ()
    enlarged: Step | None = None
    play: Stage | Literal["all"] | None = None  # where the animation goes when it opens
    lab: Lab = Lab()
    explore: Explore = Explore()
    lasso: Lasso | None = None
    toggled_rows: tuple[Position, ...] = ()  # added to the lasso's rows, or taken from them
    column_search: Annotated[str, Field(max_length=1000)] = ""
    column_page: Position = 0
    row_filter: RowFilter = "all"
    row_page: Position = 0
    aside_page: Position = 0
    ordering: Position | None = None  # the column whose words are being put in order


@dataclass(frozen=True)
class Choices:
    """What was chosen in a table that is not on show; see corrections.py."""

    sheet: str | None
    width: int  # of the file
    dialect: Dialect
    recipe: Recipe
    view: View
    answered: tuple[str, ...]


@dataclass(frozen=True)
class Place:
    lesson: str
    step: Position = 0
    guess: Position | None = None


@dataclass(frozen=True)
class State:
    source: Source
    tab: Tab = "steps"
    dialect: Dialect = Dialect()
    recipe: Recipe = Recipe()
    view: View = View()
    experiment: Experiment = "line"
    place: Place | None = None
    presenting: bool = False
    title: Annotated[str, Field(max_length=LONGEST_TITLE)] = ""  # given when it was shared
    note: Annotated[str, Field(max_length=LONGEST_NOTE)] = ""
    answered: tuple[str, ...] = ()  # the topics of the questions that have been answered
    shelved: Annotated[tuple[Choices, ...], Field(max_length=MOST_SHELVED)] = ()
    notices: tuple[Notice, ...] = ()

    def __post_init__(self) -> None:
        used = {self.dialect.encoding, *(choices.dialect.encoding for choices in self.shelved)}
        if used - {None, *ENCODINGS}:  # some of Python's take hours
            raise DataError("That encoding is not one of those offered.")


@dataclass(frozen=True)
class Snapshot:
    """What is stored or shared; see guesses.py."""

    chosen: State
    meant: State
    format: int = 1  # the first did not say


def example_state(source: Source) -> State:
    """An example as it first appears."""
    if source.name not in EXAMPLES:
        known = messages.listing(list(EXAMPLES), at_most=20)
        raise DataError(f"There is no example {messages.quoted(source.name)}. There are {known}.")
    example = EXAMPLES[source.name]
    colour: int | Literal["best"] = "best" if example.colour is None else example.colour
    return State(source, recipe=example.recipe, view=View(Axes(*example.pair or ()), colour))
