"""What the experiments on the two plotted columns share."""

from dataclasses import dataclass
from typing import Any, Self

from dash import html

from components.figures.centered import TREATMENT
from components.figures.raw import titles
from components.panels.frame.sidebar import pair_fields
from components.workspace import Workspace
from pca_core import Result
from pca_core.blocks import Floats
from pca_core.pca.result import SCALE_WORDS
from pca_core.statistics.experiments import fit_pair, pair_units


@dataclass(frozen=True, eq=False)
class Pair:
    """The two plotted columns, on equal scales."""

    workspace: Workspace
    units: Floats  # what each is divided by
    suffix: str  # for its name on an axis
    treatment: str  # a sentence on those units

    @classmethod
    def unscaled(cls, workspace: Workspace) -> Self:
        """Return the pair in its own units, unless its cloud would then be a line."""
        units = pair_units(workspace.analysis.result, workspace.projection.pair)
        if (units == 1).all():
            return cls(workspace, units, "", "They are centered only.")
        treatment = "One varies far more, so each is divided by its standard deviation."
        return cls(workspace, units, " ÷ sd", treatment)

    @classmethod
    def as_analyzed(cls, workspace: Workspace) -> Self:
        """Return the pair scaled as in the table's PCA, so that their covariances agree."""
        if (scale := workspace.recipe.scale) == "center":
            return cls.unscaled(workspace)
        units = workspace.analysis.result.centered.divisor[workspace.projection.pair]
        return cls(workspace, units, f" {TREATMENT[scale]}", f"They are {SCALE_WORDS[scale]}.")

    @property
    def fit(self) -> Result:
        """The PCA of these two columns alone."""
        result, pair = self.workspace.analysis.result, self.workspace.projection.pair
        key = "pair", *pair.tolist(), self.suffix
        return self.workspace.remember(key, lambda: fit_pair(result, pair, self.units, {}))

    @property
    def titles(self) -> list[str]:
        return [title + self.suffix for title in titles(self.workspace.scene)]

    def chooser(self, *remark: Any) -> html.Div:
        """Return the controls that choose the two columns, and a note on whose PCA this is."""
        count = len(self.workspace.analysis.active)
        opening = (
            f"This PCA has just two of the {count:,} columns, so it differs from the table's. "
            if count > 2
            else ""
        )
        parts = [
            html.Div(pair_fields(self.workspace), className="pair-fields"),
            html.P([f"{opening}{self.treatment} ", *remark], className="aside"),
        ]
        return html.Div(parts, className="pair-chooser extra")
