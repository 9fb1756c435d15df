"""What every figure is made from: the result, the rows to draw, their colours and the screen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from components.figures.base.colours import Colouring
from components.figures.base.formats import literal, literals
from components.figures.base.projection import Projection
from components.figures.base.screen import Screen
from pca_core import Result, messages
from pca_core.blocks import Floats, Indices, Mask
from pca_core.geometry.plot_sample import Plane
from pca_core.roles.row_labels import spell_labels
from pca_server.state import RowPlot, View


class Density(NamedTuple):
    box: Floats
    counts: Indices  # of rows, in each cell of a grid over the box


class Thinning(NamedTuple):
    """What a scatter plot needs when there are too many rows to draw them all."""

    density: Callable[[RowPlot, Floats], Density]  # counts all rows within a box
    # Which drawn rows a plot shows. Those added for one plot's zoom would be a cluster in another.
    is_shown: Callable[[RowPlot], Mask]
    sample: Indices  # the fitted rows that are drawn whatever is zoomed or picked


@dataclass(frozen=True, eq=False)
class Scene:
    projection: Projection
    colouring: Colouring
    drawn: Indices  # positions among the fitted rows
    selected: Mask  # for each row of the table
    view: View
    screen: Screen
    plane: Callable[[RowPlot], Plane]  # gives the coordinates of all fitted rows
    thinning: Thinning | None  # None if all rows are drawn
    shapes: NDArray[np.str_] | None = None  # for each drawn row, in place of its group's
    shape_names: Mapping[str, str] = field(default_factory=dict)
    faded: Mask | None = None  # for each drawn row

    @property
    def result(self) -> Result:
        return self.projection.result

    @property
    def kept(self) -> int:
        return min(self.view.kept, self.result.rank)

    @property
    def framed(self) -> Indices:
        """The rows that decide what is in sight. A zoom must not change them, or it would jump."""
        return self.thinning.sample if self.thinning else self.drawn

    @cached_property
    def names(self) -> list[str]:
        """What to call each drawn row, ready for plotly."""
        labels = self.result.rows[self.drawn]
        is_text = pd.api.types.is_string_dtype(labels)
        return literals(labels.tolist()) if is_text else spell_labels(labels)

    @cached_property
    def column_names(self) -> list[str]:
        """What to call each fitted column in a table or a sentence."""
        return messages.shorten_apart(self.result.columns.tolist(), 32)

    @cached_property
    def has_selection(self) -> bool:
        """Whether any fitted row is selected, drawn or not."""
        return bool(self.selected.any() and self.selected[self.projection.analysis.rows].any())

    @property
    def name_kind(self) -> str:
        """The word to put before a row's name if that is only a number, as in "row 42"."""
        rows = self.result.rows
        return "" if pd.api.types.is_string_dtype(rows) else f"{literal(str(rows.name))} "

    @property
    def colour_title(self) -> str:
        column = self.colouring.column
        return "" if column is None else literal(self.projection.analysis.table.names[column])
