"""The analysis and the choices on show, from which every exported file is made."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_core.analysis import Analysis
from pca_core.blocks import Floats, Mask
from pca_core.pca.result import Result
from pca_core.statistics.columns import Loadings, loadings_of
from pca_core.statistics.outliers import Distances, distances
from pca_core.statistics.resampling import Resampled
from pca_core.statistics.supplementary import NewRows


@dataclass(frozen=True, eq=False)
class Export:
    analysis: Analysis
    title: str
    weights: Floats  # of the kept components, with the signs on show
    kept_by: str  # such as "by Kaiser's rule"
    resampled: Callable[[], Resampled]
    varimax: bool = False
    new_rows: NewRows | None = None
    also_used: tuple[str, ...] = ()  # sentences for the methods
    selected: Mask | None = None  # for each row of the table, whether it is selected
    terms: str = ""  # a note that must go wherever the data goes

    @property
    def result(self) -> Result:
        return self.analysis.result

    @property
    def k(self) -> int:
        return int(self.weights.shape[1])

    @property
    def signs(self) -> Floats:
        """Return −1 for each kept component that the user has flipped, and 1 for the others."""
        return np.asarray(
            np.sign((self.weights * self.result.components.weights[:, : self.k]).sum(0))
        )

    @cached_property
    def loadings(self) -> Loadings:
        return loadings_of(self.result, self.weights)

    @cached_property
    def scores(self) -> Floats:
        return self.result.centered.rotate(self.weights)

    @cached_property
    def distances(self) -> Distances:
        return distances(self.result, self.k)
