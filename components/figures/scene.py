"""All that the figures of one page share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from components.figures.colouring import Colouring
from components.figures.projection import Projection
from components.figures.style import Screen, literal
from pca_core import Result
from pca_core.arrays import Indices, Mask
from pca_core.table import spell
from pca_server.state import View


@dataclass(frozen=True, eq=False)
class Scene:
    projection: Projection
    colouring: Colouring
    drawn: Indices  # of the fitted rows
    selected: Mask  # of the table's rows
    view: View
    screen: Screen

    @property
    def result(self) -> Result:
        return self.projection.result

    @property
    def kept(self) -> int:
        return min(self.view.kept, self.result.rank)

    @cached_property
    def labels(self) -> list[str]:
        """What to call each drawn row."""
        index = self.result.rows[self.drawn]
        if pd.api.types.is_string_dtype(index):
            return list(map(literal, index))
        name = literal(str(index.name))
        return [f"{name} {spell(value)}" for value in np.asarray(index, float)]
