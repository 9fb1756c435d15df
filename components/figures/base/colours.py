"""How the fitted rows are told apart: by group, or along a colour scale."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from components.figures.base.theme import LIGHT
from pca_core import Analysis
from pca_core.blocks import Codes, Floats, evenly_spaced, tally
from pca_core.roles.columns import best_group
from pca_core.table import MISSING_LEVEL

# Okabe and Ito's colours, then Paul Tol's; shapes differ too, so colour is never the only cue.
PALETTE = [
    LIGHT.first_group,
    *("#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#a6761d"),
    *("#999933", "#aa4499", "#44aa99", "#cc6677", "#7f8ce0"),
]
OTHER = "#8b95a3"
SHAPES = {"circle": "●", "diamond": "◆", "square": "■", "triangle-up": "▲"}
SCALE = ["#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#e8d51c"]  # viridis


class Swatch(NamedTuple):
    name: str
    colour: str
    shape: str = "circle"


@dataclass(frozen=True, eq=False)
class Colouring:
    column: int | None
    swatches: list[Swatch]
    swatch_of: Codes  # for each fitted row
    amounts: Floats | None = None  # for each fitted row, if the column is a number

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The least and the greatest amount."""
        assert self.amounts is not None
        return float(np.nanmin(self.amounts)), float(np.nanmax(self.amounts))

    @cached_property
    def span(self) -> tuple[float, float]:
        """The amounts at the two ends of the colour scale.

        A long tail is cut off, or all other rows would look alike.
        """
        assert self.amounts is not None
        known = self.amounts[self.swatch_of == 0]
        sample = known[evenly_spaced(len(known), 10_000)]
        low, high = np.percentile(sample, [2, 98], method="nearest").tolist()
        least, most = self.extent
        reach = high - low or np.inf
        return low if low - least > reach else least, high if most - high > reach else most


def colour_rows(analysis: Analysis, choice: int | Literal["best", "none"]) -> Colouring:
    """Colour the fitted rows by a column: along a scale if it holds amounts, else by group."""
    table, rows = analysis.table, analysis.rows
    column = best_group(table, analysis.columns) if choice == "best" else choice
    one_swatch = [Swatch("", PALETTE[0])], np.zeros(len(rows), np.uint8)
    if not isinstance(column, int) or column >= len(table.names):
        return Colouring(None, *one_swatch)
    if column not in table.texts and analysis.columns[column].role != "group":
        amounts = analysis.of_fitted(table.values[:, column])
        if (is_blank := np.isnan(amounts)).all():
            return Colouring(column, *one_swatch)
        swatches = [Swatch("", PALETTE[0])]
        if is_blank.any():
            swatches.append(Swatch(MISSING_LEVEL, OTHER))
        return Colouring(column, swatches, is_blank.view(np.uint8), amounts)
    return _colour_groups(analysis, column)


def _colour_groups(analysis: Analysis, column: int) -> Colouring:
    """Give each of a column's largest groups a colour and a shape; the rest share grey."""
    table, rows = analysis.table, analysis.rows
    # Colours are dealt over the whole table, so that a group keeps its own when others are hidden.
    codes, levels = table.groups(column)
    sizes = tally(codes, len(levels))
    by_size = np.argsort(-sizes, kind="stable")
    named = by_size[np.array(levels, object)[by_size] != MISSING_LEVEL]
    largest = np.sort(named[: len(PALETTE)]).astype(np.intp)
    shapes = list(SHAPES)
    swatches = [
        Swatch(levels[level], PALETTE[n], shapes[n % len(shapes)])
        for n, level in enumerate(largest)
    ]
    others = len(levels) - len(largest)
    swatches.append(
        Swatch(
            levels[np.setdiff1d(by_size, largest)[0]] if others == 1 else f"{others:,} others",
            OTHER,
        )
    )
    swatch_of_level = np.full(len(levels), len(largest))
    swatch_of_level[largest] = np.arange(len(largest))
    if len(rows) < len(table):
        codes = codes[rows]
        sizes = tally(codes, len(levels))
    present = np.bincount(swatch_of_level, sizes) > 0
    swatch_of = (present.cumsum() - 1)[swatch_of_level].astype(np.uint8)[codes]
    return Colouring(column, [swatches[n] for n in np.flatnonzero(present)], swatch_of)
