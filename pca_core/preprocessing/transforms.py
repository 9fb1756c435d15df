"""Optional steps between the table and the fit. Each returns new values and says what it did."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from pca_core import messages
from pca_core.blocks import Floats, Indices, Mask, Matrix, allocate, row_blocks, share_out
from pca_core.errors import DataError
from pca_core.recipe import Log, Recipe
from pca_core.table import spell

# Each logarithm's formula, and the value above which it is defined.
LOGS: dict[Log, tuple[str, int]] = {"log10": ("log10(x)", 0), "log2p1": ("log2(x + 1)", -1)}


@contextmanager
def allowing_empty() -> Iterator[None]:
    """Silence numpy's warning on a row or column with no values, where NaN is the right answer."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        yield


def apply(values: Matrix, recipe: Recipe) -> tuple[Matrix, list[str]]:
    """Apply the recipe's missing-value codes, logarithm and SNV; return the values and notes."""
    if not recipe.changes_values:
        return values, []
    if recipe.snv and values.shape[1] < 3:
        raise DataError("SNV needs at least 3 active columns.")
    changed = allocate(*values.shape)

    def work(blocks: list[slice]) -> tuple[int, int, int]:
        coded = undefined = flat = 0
        for rows in blocks:
            block = values[rows]
            if recipe.missing_codes:
                is_code = np.isin(block, recipe.missing_codes)
                block, coded = np.where(is_code, np.nan, block), coded + int(is_code.sum())
            if recipe.log != "none":
                undefined += int(np.count_nonzero(block <= LOGS[recipe.log][1]))
                block = take_logs(block, recipe.log)
            if recipe.snv:
                block, is_flat = _standardize_rows(block)
                flat += int(is_flat.sum())
            changed[rows] = block
        return coded, undefined, flat

    with allowing_empty():
        counts = share_out(work, *values.shape)
    return changed, _notes(recipe, *map(sum, zip(*counts, strict=True)))


def take_logs(values: Floats, log: Log) -> Floats:
    defined = np.where(values <= LOGS[log][1], np.nan, values)
    return np.asarray(np.log10(defined) if log == "log10" else np.log1p(defined) / np.log(2))


def _standardize_rows(values: Floats) -> tuple[Floats, Mask]:
    """Return each row standardized (SNV), and which rows are flat and so became NaN.

    The standard normal variate removes each spectrum's offset and gain.
    """
    flat = np.nanmin(values, axis=1) == np.nanmax(values, axis=1)
    spread = np.where(flat, np.nan, np.nanstd(values, axis=1, ddof=1))
    return (values - np.nanmean(values, axis=1)[:, None]) / spread[:, None], flat


def _notes(recipe: Recipe, coded: int, undefined: int, flat: int) -> list[str]:
    notes = []
    if recipe.missing_codes:
        listed = messages.listing([spell(code) for code in recipe.missing_codes])
        notes.append(f"Counted {listed} as missing, in {messages.count(coded, 'cell')}.")
    if recipe.log != "none":
        formula, floor = LOGS[recipe.log]
        notes.append(f"Took {formula} of the active columns.")
        if undefined:
            cells = messages.count(undefined, "value")
            notes[-1] += f" It is undefined for {cells} of {floor} or less, now counted as missing."
    if recipe.snv:
        notes.append("Standardized each row by its own mean and standard deviation (SNV).")
        if flat:
            notes[-1] += f" That is undefined for {messages.count(flat, 'flat row')}."
    return notes


def most_variable(values: Matrix, count: int) -> tuple[Indices, str]:
    """Return the positions of the `count` columns with the largest variance, and a note."""
    if count < 2:
        raise DataError(f"Keep at least 2 of the most variable columns, not {count}.")
    with allowing_empty():
        strips = (values[:, columns] for columns in row_blocks(*values.shape[::-1]))
        variances = np.nan_to_num(np.hstack([np.nanvar(part, axis=0, ddof=1) for part in strips]))
    kept = np.sort(np.argsort(-variances, kind="stable")[:count])
    return kept, f"Kept the {len(kept):,} columns of {len(variances):,} with the largest variance."
