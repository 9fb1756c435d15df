"""Step 1 of PCA: move the cloud of rows to the origin, and perhaps rescale each column."""

from typing import Literal

from pca_core.blocks import Floats

Scale = Literal["standardize", "center", "pareto"]
SCALE_POWERS: dict[Scale, float] = {"standardize": 1.0, "center": 0.0, "pareto": 0.5}


def center(values: Floats, mean: Floats, factor: Floats) -> Floats:
    """Return Z = (X − mean) / divisor for a table X (n, p), given `factor` = 1 / divisor.

    The columns' means and factors (p,) are passed in, so that X may be any block of the rows.
    """
    z = values - mean
    z *= factor
    return z


def scale_divisor(sd: Floats, scale: Scale) -> Floats:
    """Return what each column is divided by: sd to standardize, 1 to center, √sd for Pareto."""
    return sd ** SCALE_POWERS[scale]
