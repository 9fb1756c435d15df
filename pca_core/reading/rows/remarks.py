"""Find the rows at a table's foot that hold words about it, rather than numbers."""

import re

import numpy as np

from pca_core.blocks import Mask
from pca_core.reading.cells.numbers import read_grid
from pca_core.reading.cells.raw_columns import RawColumns
from pca_core.reading.records import LONGEST_FOOTER
from pca_core.reading.rows.summaries import statistics_named
from pca_core.roles.reasons import RowReason

# Punctuation or a fourth word, which a row's name seldom has.
SENTENCE = re.compile(r"[:=*#©`]|\S+ \S+ \S+ ")


def find_remarks(raw: RawColumns, numeric: Mask) -> dict[int, RowReason]:
    """Return the last rows that are remarks or words, each with its reason.

    `numeric` marks the columns that mostly hold numbers. The search goes up from the last row, past
    blank rows and named statistics, and stops at the first row of data.
    """
    found, height = {}, len(raw.lines)
    for row in range(height - 1, max(height - LONGEST_FOOTER, 0), -1):
        if not any(text[row].is_valid for text in raw.texts.values()):
            if np.isnan(raw.values[row]).all():
                continue
            break
        cells = raw.cells_of(row)
        name = next((cell.strip() for cell in cells if cell.strip()), "")
        if name and (reason := _reason(cells, name, numeric)):
            found[row] = reason
        elif name and not statistics_named(name):
            break
    return found


def _reason(cells: list[str], name: str, numeric: Mask) -> RowReason | None:
    """Return why a row is not data, or None if it is. `name` is its first filled cell."""
    filled = sum(bool(cell.strip()) for cell in cells)
    if name.endswith(":") and filled <= 2 < len(cells):
        return RowReason.REMARK
    if any(cell[:1].isdigit() for cell in np.array(cells, object)[numeric][-3:]) and filled > 2:
        return None  # the usual case, which spares reading every cell
    row = read_grid([cells], len(cells)).at(0)
    if row.number[numeric].any():
        return None
    if filled > 2:
        return RowReason.WORDS if row.word[numeric].sum() > filled / 2 else None
    # A row's name with no values is data; a sentence, or words among the numbers, is not.
    is_remark = row.word[numeric].any() or SENTENCE.search(name) or statistics_named(name)
    return RowReason.REMARK if is_remark else None
