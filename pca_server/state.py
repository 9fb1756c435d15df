"""The State: every choice that the page depends on. The URL holds it; see sharing/links.py.

Links are untrusted, so pydantic checks each field against its annotation when one is read. A new
field needs a default, which older links then take.
"""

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
FORMAT = 3  # the version of everything stored: links, the records of uploads, and saved analyses

Tab = Literal["steps", "explore", "lab", "lessons", "data", "export"]
# A key of STEPS, SECTIONS or EXPERIMENTS in components/panels. Only its form is checked here, so
# that a new part needs no change to the state; each panel copes with a name that it does not know.
PartName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,40}$")]
Stage = Literal["raw", "centered", "scaled", "rotated", "mirrored", "reduced", "rebuilt"]
RowPlot = Literal["raw", "centered", "rotated", "outliers"]
ScoreSpace = Literal["plane", "space", "matrix"]
Ellipses = Literal["none", "data", "mean", "both"]
BiplotKind = Literal["none", "rows", "columns"]
Chart = Literal["circle", "bars", "heat", "curves"]
Notice = Literal["shelved", "selection-lost", "choices-lost", "one-file"]
RowFilter = Literal["all", "selected", "dropped"]
# How much the eigenvector experiment shows: a lesson brings its parts in one by one.
VectorParts = Literal["variance", "product", "ellipse", "all"]
Position = Annotated[int, Field(ge=0, lt=2**31)]
UploadId = Annotated[str, Field(max_length=32)]
Corners = Annotated[
    tuple[tuple[FiniteFloat, FiniteFloat], ...], Field(min_length=3, max_length=1000)
]


@dataclass(frozen=True)
class Source:
    """The table that is open: a built-in example or an upload."""

    kind: Literal["example", "data"]
    name: str  # the example's name, or the upload's id
    shape: Shape = Shape()  # the sliders' values, if the example is made up


@dataclass(frozen=True)
class Axes:
    """The columns and components on the axes of the scatter plots."""

    x: Position | None = None  # a column of the table; None: choose a good one
    y: Position | None = None
    across: Position = 0  # a component
    up: Position = 1
    flipped: tuple[Position, ...] = ()  # the components whose sign is reversed


@dataclass(frozen=True)
class Lasso:
    """A selection, stored as a shape and the settings of the plot that it was drawn on.

    With those settings, it selects the same rows whatever is changed later.
    """

    scatter: RowPlot
    corners: Corners
    recipe: Recipe
    axes: Axes
    kept: Annotated[int, Field(ge=1)] = 2


Coordinate = Annotated[float, Field(gt=-1e100, lt=1e100)]
# What "Move the data" changed: a fitted row with its new place, or with None if it was removed.
# Row numbers past the last fitted row are added points.
Changes = Annotated[
    tuple[tuple[Position, tuple[Coordinate, Coordinate] | None], ...], Field(max_length=2000)
]


@dataclass(frozen=True)
class Lab:
    """The choices made in the Lab's experiments."""

    revealed: bool = False
    regressions: bool = False
    changes: Changes = ()
    changed_data: Annotated[str, Field(max_length=8)] = ""  # a digest of the unchanged points
    unit_column: Position | None = None
    unit_power: Annotated[int, Field(ge=-6, le=6)] = 0
    centering: bool = True
    row: Position | None = None
    component: Position = 0
    vector: VectorParts = "all"
    all_columns: bool = False  # whether that experiment uses them all, or the two plotted ones
    multiplied: Annotated[int, Field(ge=0, le=99)] | None = None  # how often; None: v is PC1
    spread: Literal["variance", "covariance"] = "variance"
    triple: Annotated[tuple[Position, ...], Field(max_length=3)] = ()


@dataclass(frozen=True)
class Explore:
    """The choices made on the Explore tab."""

    layout: ScoreSpace = "plane"
    depth: Position = 2  # the third component of the 3D plot
    shape: Position | None = None  # the column that chooses the markers' shapes
    labels: bool | None = None  # None: label the rows if they are few and have names
    ellipses: Ellipses = "none"
    biplot: BiplotKind = "none"  # whether the rows or the columns keep their true scale
    fade: bool = False
    stretch: bool = False
    chart: Chart | None = None  # None: what suits the table
    quantity: Quantity | None = None
    varimax: bool = False
    threshold: Annotated[int, Field(ge=50, le=99)] = 80
    sections: tuple[PartName, ...] = ()  # those that are unfolded
    alone: PartName | None = None  # show only this section, as a lesson may
    inspected: Position | None = None  # the row whose card is open
    second_file: UploadId | None = None


@dataclass(frozen=True)
class View:
    """Every choice that changes only the picture."""

    axes: Axes = Axes()
    colour: Position | Literal["best", "none"] = "best"
    origin: bool = False
    kept: Annotated[int, Field(ge=1)] = 2
    kept_by: Rule | Literal["default", "choice"] = "default"
    math: tuple[PartName, ...] = ()  # the views whose "Show the math" is open
    enlarged: PartName | None = None  # the view that fills the Steps tab
    meaning: bool = False  # whether a lesson shows what the components mean, beside view 3
    sliders: tuple[PartName, ...] | None = (
        None  # those of an example that a lesson shows; None: all
    )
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
    """The choices made for another sheet or shape of the file, kept until the user returns to it.

    corrections.py puts them aside and brings them back.
    """

    sheet: str | None
    width: int  # the number of columns in the file
    dialect: Dialect
    recipe: Recipe
    view: View
    answered: tuple[str, ...]


@dataclass(frozen=True)
class Place:
    """The step of a lesson that the reader has reached, and their answer to its question."""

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
    experiment: PartName = "line"
    place: Place | None = None
    presenting: bool = False
    title: Annotated[str, Field(max_length=LONGEST_TITLE)] = ""  # given when it was shared
    note: Annotated[str, Field(max_length=LONGEST_NOTE)] = ""
    answered: tuple[str, ...] = ()  # the topics of the questions that have been answered
    shelved: Annotated[tuple[Choices, ...], Field(max_length=MOST_SHELVED)] = ()
    notices: tuple[Notice, ...] = ()

    def __post_init__(self) -> None:
        used = {self.dialect.encoding, *(choices.dialect.encoding for choices in self.shelved)}
        if used - {None, *ENCODINGS}:  # some of Python's codecs take hours on a large file
            raise DataError("That encoding is not one of those offered.")

    @property
    def shows_four_views(self) -> bool:
        return self.tab == "steps" and not self.view.enlarged and not self.view.play


@dataclass(frozen=True)
class Snapshot:
    """A State as it is stored or shared; see sharing/snapshots.py."""

    chosen: State  # as the user left it
    meant: State  # the same, with every guess written out
    format: int = 1  # format 1 had no such field


def example_state(source: Source) -> State:
    """Return the State in which an example first opens. Raises DataError for an unknown name."""
    if source.name not in EXAMPLES:
        known = messages.listing(list(EXAMPLES), at_most=20)
        raise DataError(f"There is no example {messages.quoted(source.name)}. There are {known}.")
    example = EXAMPLES[source.name]
    colour: int | Literal["best"] = "best" if example.colour is None else example.colour
    return State(source, recipe=example.recipe, view=View(Axes(*example.pair or ()), colour))
