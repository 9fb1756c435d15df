"""Choosing the two columns of an experiment that does not scale them."""

from typing import Any

from dash import html

from components.panels.frame.sidebar import pair_fields
from components.workspace import Workspace

FLAT = 20  # a cloud looks like a line if one column's spread is this many times the other's


def pair_chooser(workspace: Workspace) -> list[Any]:
    spreads = workspace.analysis.result.centered.sd[workspace.projection.pair]
    warning = (
        "One of these varies far more than the other, so unscaled the cloud is nearly a line. "
        "Two columns in like units show more."
    )
    is_flat = spreads.max() > FLAT * spreads.min()
    return [*pair_fields(workspace), html.P(warning, className="caution") if is_flat else None]
