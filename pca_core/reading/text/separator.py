"""Find the separator: the one that cuts the lines into a regular table of numbers."""

import csv
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np
import pyarrow as pa

from pca_core.reading.cells.numbers import read_cells

SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n\0])"?[,;\t|]*\s*', re.IGNORECASE)
# The weight of each candidate. A cell seldom holds a tab, but often a comma or a space.
PRIORS = {"\t": 1.0, ";": 0.97, "|": 0.95, ",": 0.9, " ": 0.72}
SAMPLE_LINES, SAMPLE_CHARACTERS, SAMPLE_CELLS = 40, 200_000, 600


def find_separator(lines: list[str]) -> str:
    """Return the separator that a file's first lines declare, or else the likeliest one."""
    if declared := SEPARATOR_LINE.fullmatch(lines[0]):
        return declared[1]
    filled = [line for line in lines if line.strip()]
    # Titles come first, so the later lines say more.
    count = np.clip(SAMPLE_CHARACTERS // max(map(len, filled), default=1), 2, SAMPLE_LINES)
    splits = {separator: _try_separator(filled[-count:], separator) for separator in PRIORS}
    samples = [cells for _, cells in splits.values()]
    cells = read_cells(pa.array(list(chain(*samples)), pa.string()))
    are_values = np.split(~cells.word, np.cumsum(list(map(len, samples))))
    merits = {
        separator: PRIORS[separator] * regularity * (0.05 + is_value.mean())
        for (separator, (regularity, _)), is_value in zip(splits.items(), are_values, strict=False)
        if len(is_value)
    }
    return max(merits, key=merits.__getitem__, default=",")


def split_lines(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _try_separator(lines: list[str], separator: str) -> tuple[float, list[str]]:
    """Return the share of the text in lines of the usual width, and a sample of their cells."""
    rows: list[list[str]] = []
    sizes = Counter[int]()
    for line in lines if any(separator in line for line in lines) else []:
        try:
            rows += islice(split_lines([line], separator), 1)
        except csv.Error:  # one endless cell
            continue
        sizes[len(rows[-1])] += len(line) if len(rows[-1]) > 1 else 0
    if not sizes.total():
        return 0, []
    width, size = sizes.most_common(1)[0]
    cells = [cell for row in rows if len(row) == width for cell in row if cell.strip()]
    sample = random.Random(0).sample(cells, min(len(cells), SAMPLE_CELLS))
    return size / sum(map(len, lines)), sample
