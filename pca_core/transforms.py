"""Optional steps between the table and the fit. Each returns new values and says what it did."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from pca_core import wording
from pca_core.arrays import Floats, Indices
from pca_core.errors import DataError
from pca_core.recipe import Log, Recipe
from pca_core.table import spell


@contextmanager
def allowing_empty() -> Iterator[None]:
    """The mean of nothing is NaN, which is what we want, and needs no warning."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        yield


def apply(values: Floats, recipe: Recipe) -> tuple[Floats, list[str]]:
    """The steps that treat each row by itself."""
    notes = []
    if recipe.missing_codes:
        values, note = blank_codes(values, recipe.missing_codes)
        notes.append(note)
    if recipe.log != "none":
        values, note = take_logs(values, recipe.log)
        notes.append(note)
    if recipe.snv:
        values, note = standardize_rows(values)
        notes.append(note)
    return values, notes


def blank_codes(values: Floats, codes: tuple[float, ...]) -> tuple[Floats, str]:
    coded = np.isin(values, codes)
    listed = wording.listing([spell(code) for code in codes])
    note = f"Counted {listed} as missing, in {wording.count(int(coded.sum()), 'cell')}."
    return np.where(coded, np.nan, values), note


def take_logs(values: Floats, log: Log) -> tuple[Floats, str]:
    formula, floor = ("log10(x)", 0) if log == "log10" else ("log2(x + 1)", -1)
    undefined = values <= floor
    defined = np.where(undefined, np.nan, values)
    note = f"Took {formula} of the active columns."
    if undefined.any():
        cells = wording.count(int(undefined.sum()), "value")
        note += f" It is undefined for {cells} of {floor} or less, now counted as missing."
    return np.log10(defined) if log == "log10" else np.log1p(defined) / np.log(2), note


def standardize_rows(values: Floats) -> tuple[Floats, str]:
    """The standard normal variate: removes each spectrum's own offset and gain."""
    if values.shape[1] < 3:
        raise DataError("SNV needs at least 3 active columns.")
    with allowing_empty():
        flat = np.nanmin(values, axis=1) == np.nanmax(values, axis=1)
        spread = np.where(flat, np.nan, np.nanstd(values, axis=1, ddof=1))
        standardized = (values - np.nanmean(values, axis=1)[:, None]) / spread[:, None]
    note = "Standardized each row by its own mean and standard deviation (SNV)."
    if flat.any():
        note += f" That is undefined for {wording.count(int(flat.sum()), 'flat row')}."
    return standardized, note


def most_variable(values: Floats, count: int) -> tuple[Indices, str]:
    if count < 2:
        raise DataError(f"Keep at least 2 of the most variable columns, not {count}.")
    with allowing_empty():
        variances = np.nan_to_num(np.nanvar(values, axis=0, ddof=1))
    kept = np.sort(np.argsort(-variances, kind="stable")[:count])
    return kept, f"Kept the {len(kept):,} columns of {len(variances):,} with the largest variance."
