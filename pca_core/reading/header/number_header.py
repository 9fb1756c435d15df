"""Tell a header of years, wavelengths or sample numbers from a first row of data."""

import re

import numpy as np

from pca_core.blocks import Floats, Mask
from pca_core.reading.cells.numbers import Cells

HEADING = re.compile(
    r"(sample|subject|specimen|gene|probe|site|station|country|region|item|product|class|group|row)s?"
    r"([ _]?(id|name|no\.?))?|id(_ref)?|name|label|date|time|wave ?(length|number).*|m/z",
    re.IGNORECASE,
)
UNLIKELY_BY_CHANCE = 8  # eight random values are in order once in 20,000 times


def is_header_of_numbers(cells: Cells, numeric: Mask, first_cells: list[str]) -> bool:
    """Say whether the first row of `cells`, though mostly numbers, names the columns.

    `numeric` marks the columns of numbers, and `first_cells` is the first column as text.
    """
    if len(cells.blank) < 3:
        return False
    first_row, rest = cells.at(0), cells.at(np.s_[1:])
    if (first_row.word & numeric & ~rest.word.any(0)).any() and not first_row.missing[1:].any():
        return True  # a name, such as "Id", over a column that has only numbers
    corner_only = first_row.blank[0] and not (first_row.blank[1:] & numeric[1:]).any()
    if corner_only and not numeric[0] and not rest.blank[:, 0].any():
        return True

    values = np.where(np.isnan(cells.with_point), cells.with_comma, cells.with_point)
    values = values[:, numeric & first_row.number]
    first, below = values[0], values[1:]
    if len(first) < 2 or len(set(first)) < len(first):
        return False
    # "Rat" above rat1, rat2… is a heading, and so is "Sample" above anything else.
    is_unlike_rest = (
        not _has_digit(first_cells[0])
        and all(map(_has_digit, first_cells[1:]))
        and _in_order(first)
    )
    if (
        first_row.word[0]
        and first_cells[0] not in first_cells[1:]
        and (is_unlike_rest or HEADING.fullmatch(first_cells[0]))
    ):
        return True
    outside = (first < np.fmin.reduce(below)) | (first > np.fmax.reduce(below))
    if _are_years(first) and np.mean(_is_year(below)) < 0.5:
        return True
    if len(first) >= UNLIKELY_BY_CHANCE and _in_order(first):
        return bool(np.mean([_in_order(row) for row in below]) < 0.5 or _far_from(first, below))
    counting = first[0] in {0, 1} and (np.diff(first) == 1).all() and len(first) >= 3
    whole_over_fractions = (first % 1 == 0).all() and np.mean(below % 1 > 0) > 0.75
    if counting:
        return bool(whole_over_fractions or (len(below) >= 4 and outside.mean() > 0.5))
    return bool(len(first) >= 3 and (first % 1 == 0).all() and _far_from(first, below))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_year(values: Floats) -> Mask:
    return np.isin(values, np.arange(1700, 2200))


def _are_years(values: Floats) -> bool:
    return bool(_is_year(values).all() and _in_order(values))


def _in_order(values: Floats) -> bool:
    steps = np.diff(values)
    return bool((steps > 0).all() or (steps < 0).all())


def _far_from(first: Floats, below: Floats) -> bool:
    """Say whether nearly all of the first row lies far outside the range of the rows below."""
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    distance = np.maximum(first - high, low - first)
    return bool(len(below) >= 4 and np.mean(distance > 3 * (high - low)) > 0.9)
