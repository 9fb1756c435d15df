"""A fitted PCA, as labelled tables."""

from functools import cached_property

import numpy as np
import pandas as pd

from pca_core import messages
from pca_core.blocks import Floats, evenly_spaced
from pca_core.errors import DataError
from pca_core.pca.center import Scale
from pca_core.pca.eigenvectors import Components
from pca_core.pca.numerics.centered_table import Centered
from pca_core.pca.numerics.solvers import choose_solver, drop_unresolved
from pca_core.pca.orientation import orient, tied_with_next
from pca_core.pca.rotate import rotate_back

SCALE_WORDS: dict[Scale, str] = {
    "standardize": "standardized",
    "center": "centered only",
    "pareto": "Pareto-scaled",
}


def component_names(count: int) -> list[str]:
    return [f"PC{number}" for number in range(1, count + 1)]


class Result:
    """A fitted PCA, as `fit` returns it. The eigenvectors are found when they are first needed."""

    keep_alive: object = None  # the frame that the values belong to; see `_as_table` in fit.py

    def __init__(self, centered: Centered, rows: pd.Index, columns: pd.Index) -> None:
        self._centered = centered
        self._sample_when_fitted = self._sample().copy()
        self.scale, self.rows, self.columns = centered.scale, rows, columns
        self._largest_rank = min(len(rows) - 1, int((~centered.constant).sum()))

    @property
    def centered(self) -> Centered:
        """Return the centered table, after checking that its array was not changed since.

        A large array is not copied, so its owner could still write to it.
        """
        if not np.array_equal(self._sample(), self._sample_when_fitted):
            raise DataError("The array has changed since it was fitted. Fit it again.")
        return self._centered

    @cached_property
    def components(self) -> Components:
        """Return all eigenvalues and weights, as plain arrays."""
        return orient(self._solve(self._largest_rank))

    def leading(self, k: int | None) -> Components:
        """Return the first k components. If they are few of many, the rest are not computed."""
        if k is None:
            return self.components
        if not isinstance(k, int | np.integer) or k < 1:
            raise DataError(f"The number of components must be a whole number from 1, not {k!r}.")
        if "components" not in vars(self) and self._largest_rank >= 8 * (k + 1):
            found = self._solve(k + 1)  # one more, to see whether the cut falls within a tie
            if len(found.eigenvalues) > k and not tied_with_next(found.eigenvalues)[-1]:
                return orient(found).first(k)
        if k > self.rank:
            raise DataError(f"This table has {messages.count(self.rank, 'component')}, not {k}.")
        return self.components.first(k)

    @property
    def rank(self) -> int:
        return len(self.components.eigenvalues)

    @property
    def mean(self) -> pd.Series:
        return pd.Series(self._centered.mean, self.columns, name="mean")

    @property
    def sd(self) -> pd.Series:
        return pd.Series(self._centered.sd, self.columns, name="sd")

    @property
    def covariance(self) -> pd.DataFrame:
        """Return the covariance matrix of the centered, scaled columns.

        It is p×p, which takes much memory for a very wide table.
        """
        matrix = self.centered.covariance(np.arange(len(self.columns)))
        return pd.DataFrame(matrix, self.columns, self.columns)

    @property
    def eigenvalues(self) -> pd.Series:
        """Return the variance of each component, largest first."""
        return pd.Series(self.components.eigenvalues, component_names(self.rank), name="eigenvalue")

    @property
    def shares(self) -> Floats:
        """Return each component's fraction of the total variance."""
        return self.components.eigenvalues / float(self._centered.variances.sum())

    @property
    def variance_table(self) -> pd.DataFrame:
        table = self.eigenvalues.to_frame()
        table.insert(0, "sd", np.sqrt(self.components.eigenvalues))
        return table.assign(percent=100 * self.shares, cumulative=100 * self.shares.cumsum())

    @property
    def weights(self) -> pd.DataFrame:
        """Return the unit eigenvectors, as a table of columns × components."""
        return pd.DataFrame(self.components.weights, self.columns, component_names(self.rank))

    @property
    def correlations(self) -> pd.DataFrame:
        """Return each column's correlation with each component; NaN for a constant column."""
        spread = np.sqrt(np.where(self._centered.constant, np.nan, self._centered.variances))
        return self.weights.mul(np.sqrt(self.components.eigenvalues)).div(spread, axis=0)

    def scores(self, k: int | None = None) -> pd.DataFrame:
        """Return the rows, rotated onto the first k components (by default, all)."""
        weights = self.leading(k).weights
        names = component_names(weights.shape[1])
        return pd.DataFrame(self.centered.rotate(weights), self.rows, names, copy=False)

    def reconstruct(self, k: int | None = None) -> pd.DataFrame:
        """Return the table rebuilt from its first k components, in the original units."""
        weights, centered = self.leading(k).weights, self.centered
        rebuilt = rotate_back(centered.rotate(weights), weights, centered.mean, centered.divisor)
        return pd.DataFrame(rebuilt, self.rows, self.columns, copy=False)

    @property
    def notes(self) -> list[str]:
        """Return a sentence on the columns, and one on the components, that the fit left out."""
        notes = []
        if constant := [str(name) for name in self.columns[self._centered.constant]]:
            notes.append(f"No weight for {messages.named(constant)}: the same in every row used.")
        if lost := self._largest_rank - self.rank:
            notes.append(
                f"Left out {messages.count(lost, 'component')} too small to tell from rounding: "
                "some columns or rows are combinations of others, or are on a far smaller scale."
            )
        return notes

    def __repr__(self) -> str:
        table = self.variance_table.head(10).to_string(float_format="{:.4g}".format)
        return "\n".join([self._headline(), table, *self.notes])

    def _repr_html_(self) -> str:
        table = self.variance_table.head(10).to_html(float_format="{:.4g}".format)
        return f"<p>{self._headline()}</p>{table}"

    def _headline(self) -> str:
        return (
            f"PCA of {len(self.rows):,} rows × {len(self.columns):,} columns, "
            f"{SCALE_WORDS[self.scale]}: {messages.count(self.rank, 'component')}"
        )

    def _solve(self, count: int) -> Components:
        solver = choose_solver(len(self.rows), len(self.columns))
        return drop_unresolved(solver(self.centered, count), self._centered)

    def _sample(self) -> Floats:
        values = self._centered.values
        return values[evenly_spaced(len(values), 16)]
