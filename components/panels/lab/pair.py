"""Choosing the two columns of an experiment that does not scale them."""

from typing import Any

from dash import html

from components.page import Page
from components.panels.sidebar import pair_fields

FLAT = 20  # times the other column's spread


def pair_chooser(page: Page) -> list[Any]:
    spreads = page.analysis.result.centered.sd[page.projection.pair]
    warning = (
        "One of these varies far more than the other, so unscaled the cloud is nearly a line. "
        "Two columns in like units show more."
    )
    is_flat = spreads.max() > FLAT * spreads.min()
    return [*pair_fields(page), html.P(warning, className="caution") if is_flat else None]
