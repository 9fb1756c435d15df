"""Find the rows that are not observations: remarks, totals, means and the like."""

import re
from itertools import takewhile

import numpy as np
import pyarrow as pa

from pca_core import wording
from pca_core.arrays import Floats, Indices, Mask, row_blocks
from pca_core.reading.columns import RawColumns
from pca_core.reading.numbers import matches, read_grid
from pca_core.reading.rows import LONGEST_FOOTER
from pca_core.table import spell

SUMMARY = re.compile(
    r"(grand |sub)?(totals?|totale|sum|summe|somme|gesamt|mean|average|avg|moyenne|mittelwert"
    r"|合計|合计|总计|итого|всего)( \(.*\))?:?",
    re.IGNORECASE,
)
# These are also people and places, so one of them alone proves nothing.
STATISTIC = re.compile(r"(min|max)(imum)?|median|sd|se|std\.? ?(dev)?|count|n", re.IGNORECASE)

TOTAL = r"(?i)(^|\s)(sub)?(totals?|ergebnis|gesamt|summe)\b"
# Limits of an instrument, and the tallies that sequencing tools put among the genes.
NEVER_DATA = (
    r"(?i)^(detection limits?|limit of \w+|lo[dq]|mdl|__[a-z_]+"
    r"|N_(unmapped|multimapping|noFeature|ambiguous))$"
)


def find_footer(columns: RawColumns, numeric: Mask) -> tuple[int, list[str]]:
    """How many rows are data, and a note on the others."""
    height = end = len(columns.values)
    statistics, first_text = 0, ""
    for row in range(height - 1, max(height - LONGEST_FOOTER, 0), -1):
        cells = [
            columns.texts[n][row].as_py() if n in columns.texts else spell(value)
            for n, value in enumerate(columns.values[row].tolist())
        ]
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
    if sum(bool(cell.strip()) for cell in cells) > 2:
        return False
    if label.endswith(":") and len(cells) > 2:
        return True
    row = read_grid([cells], len(cells)).at(0)
    if row.number[numeric].any():
        return False
    # A row's name with no values is data; a sentence, or words among the numbers, is not.
    return bool(row.word[numeric].any() or re.search(r"[:=*#©`]|\S+ \S+ \S+ ", label))


def find_summaries(values: Floats, labels: pa.ChunkedArray | None, names: list[str]) -> Indices:
    """Such rows anywhere in the table, known by their label or by what they add up to."""
    found, maybe_total = np.zeros((2, len(values)), bool)
    if labels is not None:
        found, maybe_total = matches(labels, NEVER_DATA), matches(labels, TOTAL)
        found[_matrix_below(values, labels, names)] = True
    totals = np.flatnonzero(maybe_total)
    if len(totals) <= len(values) / 3:
        ends = [-1, *totals, len(values)]
        everything = _sums(values) - _sums(values[totals]) if len(totals) else 0
        for before, row, after in zip(ends, totals, ends[2:], strict=False):
            blocks = values[before + 1 : row], values[row + 1 : after]
            sums = [everything, *(_sums(block) for block in blocks if len(block) > 1)]
            found[row] = any(
                np.isclose(own, values[row], rtol=0.005, atol=0).sum() > 1 for own in sums
            )
    found[-1] |= _ends_in_its_sums(values)
    return np.flatnonzero(found)


def _sums(values: Floats) -> Floats:
    blocks = row_blocks(*values.shape)
    return np.asarray(np.sum([np.nansum(values[rows], axis=0) for rows in blocks], axis=0))


def _ends_in_its_sums(values: Floats) -> bool:
    present = np.flatnonzero(~np.isnan(values[-1])) if len(values) > 4 else np.array([])
    return len(present) > 1 and all(
        values[-1, column] != 0
        and np.isclose(
            _sums(values[:-1, column : column + 1])[0], values[-1, column], rtol=1e-6, atol=0
        )
        for column in present
    )


def _matrix_below(values: Floats, labels: pa.ChunkedArray, names: list[str]) -> slice:
    """A spreadsheet's correlation matrix: last rows named as the columns are, under a header."""
    tail, known = labels[-min(len(names), LONGEST_FOOTER) :].to_pylist(), set(names) - {""}
    start = len(values) - sum(1 for _ in takewhile(known.__contains__, reversed(tail)))
    if not 0 < start < len(values) - 1 or not np.isnan(values[start - 1]).all():
        return np.s_[:0]
    return np.s_[np.flatnonzero(~np.isnan(values[:start]).all(axis=1)).max(initial=-1) + 1 :]
