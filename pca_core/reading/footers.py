"""Find the rows at the end of a table that are not observations: remarks, totals and means."""

import re

import numpy as np
import pyarrow as pa

from pca_core import wording
from pca_core.arrays import Floats, Mask
from pca_core.reading.numbers import read_grid

LONGEST_FOOTER = 100
SUMMARY = re.compile(
    r"(grand |sub)?(totals?|totale|sum|summe|somme|gesamt|mean|average|avg|moyenne|mittelwert"
    r"|合計|合计|总计|итого|всего)( \(.*\))?:?",
    re.IGNORECASE,
)
# These are also people and places, so one of them alone proves nothing.
STATISTIC = re.compile(r"(min|max)(imum)?|median|sd|se|std\.? ?(dev)?|count|n", re.IGNORECASE)


def find_footer(columns: list[pa.ChunkedArray], numeric: Mask) -> tuple[int, list[str]]:
    """How many rows are data, and a note on the others."""
    height = end = len(columns[0])
    statistics, first_text = 0, ""
    for row in range(height - 1, max(height - LONGEST_FOOTER, 0), -1):
        cells = ["" if (value := own[row].as_py()) is None else str(value) for own in columns]
        label = next((cell.strip() for cell in cells if cell.strip()), "")
        if STATISTIC.fullmatch(label):
            statistics += 1
            if statistics == 1:
                continue
        elif not label:
            continue
        elif not SUMMARY.fullmatch(label) and not _is_remark(cells, label, numeric):
            break
        end, first_text = row, label
    notes = [f"Skipped the end of the table from {wording.quoted(first_text)}: it is not data."]
    return end, notes if end < height else []


def _is_remark(cells: list[str], label: str, numeric: Mask) -> bool:
    row = read_grid([cells], len(cells)).at(0)
    filled = int((~row.blank).sum())
    if label.endswith(":") and filled <= 2 < len(cells):
        return True
    if filled > 2 or row.number[numeric].any():
        return False
    # A row's name with no values is data; a sentence, or words among the numbers, is not.
    return bool(row.word[numeric].any() or re.search(r"[:=*#©`]|\S+ \S+ \S+ ", label))


def ends_in_its_sums(values: Floats) -> bool:
    """Whether the last row is a total, though nothing says so."""
    present = np.flatnonzero(~np.isnan(values[-1])) if len(values) > 4 else np.array([])
    return len(present) > 1 and all(
        values[-1, column] != 0
        and np.isclose(np.nansum(values[:-1, column]), values[-1, column], rtol=1e-6, atol=0)
        for column in present
    )
