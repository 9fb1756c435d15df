"""What every benchmark needs: a table to work on, a clock, and a line to report."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

ROWS_AT_ONCE = 1_000_000


class Shape(NamedTuple):
    rows: int
    columns: int


class Row(NamedTuple):
    what: str
    ours: float
    theirs: float | None = None
    unit: str = "s"

    def __str__(self) -> str:
        rival = (
            f"{self.theirs:.3g} {self.unit} | {self.theirs / self.ours:.1f}×"
            if self.theirs
            else " | "
        )
        return f"{self.what} | {self.ours:.3g} {self.unit} | {rival}"


def clustered(shape: Shape, structure: int | None = None) -> pd.DataFrame:
    """Make a random table of four groups in twelve hidden factors, with noise.

    The seed `structure` fixes the groups and the factors; the rows are always new.
    """
    hidden, random = np.random.default_rng(structure), np.random.default_rng()
    groups = random.integers(0, 4, shape.rows)
    factors = random.normal(size=(shape.rows, 12)) + 2 * hidden.normal(size=(4, 12))[groups]
    values = factors @ hidden.normal(size=(12, shape.columns)) + random.normal(size=shape) + 50
    frame = pd.DataFrame(values.round(4), columns=[f"m{n}" for n in range(shape.columns)])
    return pd.concat([frame, pd.Series(np.array(list("abcd"))[groups], name="group")], axis=1)


def write_table(shape: Shape, path: Path) -> Path:
    structure = int(np.random.default_rng().integers(2**32))
    with path.open("wb") as file:
        for start in range(0, shape.rows, ROWS_AT_ONCE):
            part = clustered(shape._replace(rows=min(ROWS_AT_ONCE, shape.rows - start)), structure)
            if not start:
                file.write(f"{','.join(part.columns)}\n".encode())
            plain = csv.WriteOptions(include_header=False, quoting_style="none")
            csv.write_csv(pa.Table.from_pandas(part), file, plain)
    return path


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def side_by_side(what: str, *entrants: Callable[[], object], rounds: int = 3) -> Row:
    """Time our entrant and then any rival, in turns, and return the median of each.

    Slow work gets one round only.
    """
    times = [list(map(seconds, entrants))]
    if sum(times[0]) < 8:
        times += [list(map(seconds, entrants)) for _ in range(rounds - 1)]
    ours, *theirs = map(statistics.median, zip(*times, strict=True))
    return Row(what, ours, theirs[0] if theirs else None)
