"""All that the figures of one page share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from components.figures.base.colours import Colouring
from components.figures.base.formats import literal
from components.figures.base.projection import Projection
from components.figures.base.screen import Screen
from pca_core import Result
from pca_core.blocks import Floats, Indices, Mask
from pca_core.geometry.plot_sample import Plane
from pca_core.roles.row_labels import spell_labels
from pca_server.state import RowPlot, View


class Density(NamedTuple):
    box: Floats
    counts: Indices  # of rows, in each cell of a grid over the box


class Thinning(NamedTuple):
    density: Callable[[RowPlot, Floats], Density]  # within a box
    # Of the drawn rows. Those that one plot's zoom brought in would be a false cluster in another.
    is_shown: Callable[[RowPlot], Mask]


@dataclass(frozen=True, eq=False)
class Scene:
    projection: Projection
    colouring: Colouring
    drawn: Indices  # of the fitted rows
    selected: Mask  # of the table's rows
    view: View
    screen: Screen
    plane: Callable[[RowPlot], Plane]  # of all fitted rows
    thinning: Thinning | None  # unless all rows are drawn
    shapes: NDArray[np.str_] | None = None  # for each drawn row, in place of its group's
    shape_names: Mapping[str, str] = field(default_factory=dict)
    faded: Mask | None = None  # of the drawn rows

    @property
    def result(self) -> Result:
        return self.projection.result

    @property
    def kept(self) -> int:
        return min(self.view.kept, self.result.rank)

    @cached_property
    def names(self) -> list[str]:
        """What to call each drawn row, ready for plotly."""
        labels = self.result.rows[self.drawn]
        is_text = pd.api.types.is_string_dtype(labels)
        return list(map(literal, labels.tolist())) if is_text else spell_labels(labels)

    @cached_property
    def has_selection(self) -> bool:
        """Among the fitted rows, drawn or not."""
        return bool(self.selected.any() and self.selected[self.projection.analysis.rows].any())

    @property
    def name_kind(self) -> str:
        """What to put before a name that is only a number."""
        rows = self.result.rows
        return "" if pd.api.types.is_string_dtype(rows) else f"{literal(str(rows.name))} "

    @property
    def colour_title(self) -> str:
        column = self.colouring.column
        return "" if column is None else literal(self.projection.analysis.table.names[column])
