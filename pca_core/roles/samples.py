"""Recognize a table whose columns are samples and whose rows are features, such as genes.

Features differ in level far more than samples do. So the samples' columns have alike values and
rank the rows alike, and the columns that describe the features do neither.
"""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_core.blocks import Floats, Mask, evenly_spaced, quietly
from pca_core.preprocessing.transforms import allowing_empty
from pca_core.reading.cells.numbers import UNIT
from pca_core.roles.column_names import describes_samples, series_among
from pca_core.roles.columns import Column, columns_with_role
from pca_core.roles.reasons import ColumnReason
from pca_core.table import Table

MOST_FEATURES = 200_000
FEWEST_ROWS = 3
FEWEST_SAMPLES = 3
SAMPLED_ROWS, SAMPLED_CELLS = 1500, 150_000  # how much of a large table is looked at
# Some programs write several of these for each sample. The earliest in the list is preferred.
MEASURES = [
    *("lfq", "normali[sz]ed", "corrected", "intensit(y|ies)", "abundances?", "area", "height"),
    *("ibaq", "tpm", "[fr]pkm", "cpm", "signal", "quantity", "counts?", "peptides", "coverage"),
]
FEATURE_NAMES = re.compile(
    r"(?i)(?<![a-z])(gene|ensgene|probe[ _]?(set|id|name)|parameter|variable|analyte"
    r"|otu|asv|protein|peptide|transcript|metabolite|compound"
    r"|feature|taxon|taxonomy|lipid|mi(r|rna)|id_ref|m/z|ens[a-z]*[gtp]\d{5}|fbgn)(s|id)?(?![a-z])"
    r"|\d_([sxa]_)?at$|^(ens[a-z]*[gtp]|fbgn|ilmn_|cg)\d{5}"
)
YEAR = re.compile(r"^\D*(19|20)\d\d\D*$")
NEVER_SAMPLES = {
    ColumnReason.EMPTY,
    ColumnReason.BOOKKEEPING,
    ColumnReason.HIDDEN,
    ColumnReason.CHOSEN,
}


class Samples(NamedTuple):
    choices: list[list[int]]  # sets of columns, the likeliest first; one for each measure
    features: str  # a word for the rows, such as "genes"


def possible_samples(table: Table, columns: list[Column]) -> list[int]:
    """Return the columns that could be samples: the active ones, and most others of numbers.

    A sample may well be constant or look like class codes, which only speaks against a variable.
    """
    return [
        position
        for position, column in enumerate(columns)
        if column.role == "active"
        or (
            position not in table.texts
            and column.role != "label"
            and column.reason not in NEVER_SAMPLES
        )
    ]


@quietly
@allowing_empty()
def find_samples(table: Table, columns: list[Column]) -> Samples | None:
    """Return the columns that look like samples, or None if the table seems the right way round."""
    possible = possible_samples(table, columns)
    if len(possible) < FEWEST_SAMPLES or not FEWEST_ROWS <= len(table) <= MOST_FEATURES:
        return None
    reasons = {column.reason for column in columns}
    features = _feature_word(table, columns)
    is_short = len(table) < max(5, len(possible) / 4)
    if (is_short and not features) or ColumnReason.DATES in reasons:
        return None
    if _is_series(table.names, possible):
        return None

    rows = evenly_spaced(len(table), min(SAMPLED_ROWS, max(50, SAMPLED_CELLS // len(possible))))
    values = table.values[rows]
    likeliest, *alternatives = _by_measure(table.names, possible) or [possible]
    # A few rows, or counts that are nearly all 0, say little; so the rows' names must decide.
    says_little = len(table) < min(10, len(possible)) or np.mean(values[:, likeliest] == 0) > 0.7
    block = likeliest if features and says_little else _alike_block(values, table.names, likeliest)
    if len(block) < FEWEST_SAMPLES:
        return None
    if ColumnReason.AXIS in reasons:
        return Samples([block], "points of a spectrum")
    has_row_names = any(
        column.role == "label" and column.reason != ColumnReason.COUNTER for column in columns
    )
    if features or _is_evident(values[:, block], table, block, has_row_names):
        return Samples([block, *alternatives[:2]], features or "features")
    return None


def _is_series(names: tuple[str, ...], columns: list[int]) -> bool:
    """Whether the columns are named as the points of a spectrum, or nearly all by years."""
    years = sum(bool(YEAR.search(names[column])) for column in columns)
    return bool(series_among(names, columns)) or years > 0.8 * len(columns)


def _is_evident(values: Floats, table: Table, block: list[int], has_row_names: bool) -> bool:
    """Whether alike columns are samples, though nothing calls the rows features.

    Marks in exams are alike too, so it takes more signs. `values` holds the block's columns.
    """
    is_tall = len(table) > len(block)
    if not is_tall or not (has_row_names or len(table) >= 1000):
        return False
    agreement = float(np.median(_agreements(values)))
    if any(_names_groups([row[column] for column in block]) for row in table.annotations):
        return agreement > 0.5
    is_numbered = _are_numbered([table.names[column] for column in block])
    if _columns_differ_in_size(values) and not is_numbered:
        return False  # counts of different things, such as games, hits and runs
    spans_magnitudes = _rows_span_magnitudes(values)
    if is_numbered and spans_magnitudes and has_row_names and len(table) >= 100:
        return agreement > 0.3  # sparse counts agree less
    signs = sum([spans_magnitudes, is_numbered, len(table) >= 500, agreement > 0.95])
    signs_needed = 2 if has_row_names else 3
    return agreement > 0.8 and signs >= signs_needed and len(block) >= 4


def _are_numbered(names: list[str]) -> bool:
    """Whether the names are a few stems with numbers, such as wt_1, wt_2, ko_1 and ko_2."""
    stems = [re.sub(r"\d+", "#", name) for name in names]
    return all("#" in stem for stem in stems) and len(set(stems)) <= len(stems) / 2


def _columns_differ_in_size(values: Floats) -> bool:
    """Whether one column's values are, on average, over five times as large as another's."""
    return bool(np.ptp(np.log(np.nanmean(np.abs(values), axis=0))) > np.log(5))


def _rows_span_magnitudes(values: Floats) -> bool:
    """Whether the values are amounts, over 15 times as large in the high rows as in the low."""
    levels = np.nanmean(np.abs(values), axis=1)
    if (values < 0).any() or not (levels > 0).any():
        return False
    low, high = np.nanpercentile(levels[levels > 0], [5, 95])
    return bool(high > 15 * low)


def _names_groups(cells: list[str]) -> bool:
    """Whether a row of words puts the columns into groups, and does not give their units."""
    sizes = Counter(cells)
    is_units = any(re.fullmatch(rf"[(\[]?{UNIT}[)\]]?|.*/.*", cell.strip()) for cell in sizes)
    return all(cells) and len(sizes) > 1 and min(sizes.values()) > 1 and not is_units


def _feature_word(table: Table, columns: list[Column]) -> str | None:
    """Return a word for the rows, such as "genes", if the columns that name them suggest one."""
    labels = columns_with_role(columns, "label")[:6]
    if labels[:1] == [0] and _first_row_describes_samples(table):
        return "features"
    rows = np.arange(len(table))[evenly_spaced(len(table), 20)]
    for column in sorted({0, *labels}):
        if columns[column].role == "group" or np.nansum(table.values[rows, column] % 1):
            continue
        if FEATURE_NAMES.search(table.names[column]):
            return _plural_in(table.names[column])
        cells = [cell for cell in table.cells(column, rows) if FEATURE_NAMES.search(cell)]
        if len(cells) > len(rows) / 2:
            return _plural_in(cells[0])
    return None


def _first_row_describes_samples(table: Table) -> bool:
    """Whether the first row puts the columns into groups, as "Label,0,0,1,1" does."""
    if 0 not in table.texts or not describes_samples(table.texts[0][0]):
        return False
    first_row = table.values[0]
    return len(np.unique(first_row[~np.isnan(first_row)])) <= len(table.names) / 2


def _plural_in(name: str) -> str:
    """Return "genes" for a name such as "gene_id", and "features" if it names no known kind."""
    known = re.search(r"(?i)gene|probe|protein|peptide|metabolite|transcript", name)
    return f"{known[0].lower()}s" if known else "features"


def _by_measure(names: tuple[str, ...], possible: list[int]) -> list[list[int]]:
    """Group columns such as "Intensity A" and "Peptides A" by what they measure."""
    if len(possible) > 5000:  # too many names to search
        return []
    patterns = [re.compile(rf"(?i)(?<![a-z]){measure}(?![a-z])") for measure in MEASURES]
    families: list[list[int]] = [[] for _ in MEASURES]
    for column in possible:
        for family, pattern in zip(families, patterns, strict=True):
            if pattern.search(names[column]):
                if not pattern.fullmatch(names[column]):  # a bare "Intensity" is the total
                    family.append(column)
                break
    return [family for family in families if len(family) >= FEWEST_SAMPLES]


def _alike_block(values: Floats, names: tuple[str, ...], possible: list[int]) -> list[int]:
    """Return the columns from the first typical one to the last, and others named as those are.

    An odd column in between stays, since a failed sample is just what a PCA should show. The list
    is empty if too few columns are alike.
    """
    part = values[:, possible]
    is_typical = _are_typical(part)
    if is_typical.sum() < max(FEWEST_SAMPLES, 0.4 * len(possible)):
        return []
    first, last = np.flatnonzero(is_typical)[[0, -1]].tolist()
    shapes = [_name_shape(names[column]) for column in possible]
    known = set(shapes[first : last + 1])
    block = [n for n, shape in enumerate(shapes) if first <= n <= last or shape in known]
    if is_typical[block].mean() < 0.6:
        return []
    return [possible[n] for n in block if not _sums_up(part, n, block)]


def _are_typical(values: Floats) -> Mask:
    """Mark the columns that are near the median column in level, spread and order of the rows."""
    positive = np.where(values > 0, values, np.nan)
    is_skewed = np.nanmean(values) > 1.5 * np.nanmedian(positive)
    is_signed = (values < 0).mean() > 0.01
    scaled = np.log10(positive) if is_skewed and not is_signed else values
    levels, spreads = np.nanmean(scaled, axis=0), np.nanstd(scaled, axis=0)
    usual_spread, agreements = np.nanmedian(spreads), _agreements(values)
    has_usual_level = np.abs(levels - np.nanmedian(levels)) < 0.8 * usual_spread
    has_usual_spread = np.abs(np.log(spreads / usual_spread)) < np.log(2)
    has_usual_order = agreements > np.median(agreements) - 0.35
    return np.asarray(has_usual_level & has_usual_spread & has_usual_order)


def _name_shape(name: str) -> str:
    """Return "a_#" for names such as "wt_1" and "ko_12"; a name with no number is unchanged."""
    return re.sub(r"[^\W\d_]+", "a", re.sub(r"\d+", "#", name)) if re.search(r"\d", name) else name


def _sums_up(part: Floats, column: int, block: list[int]) -> bool:
    """Whether a column at the block's edge is the sum or the mean of the others."""
    if column not in (block[0], block[-1]):
        return False
    others = part[:, [n for n in block if n != column]]
    return any(
        np.allclose(part[:, column], summary(others, axis=1), rtol=1e-3, equal_nan=True)
        for summary in (np.nansum, np.nanmean)
    )


def _agreements(values: Floats) -> Floats:
    """Return the correlation of each column's ranks with the other columns' mean ranks."""
    ranks = pd.DataFrame(values).rank(pct=True).to_numpy()
    ranks = np.nan_to_num(ranks - np.nanmean(ranks, axis=0))
    others = ranks.sum(axis=1, keepdims=True) - ranks
    lengths = np.linalg.norm(ranks, axis=0) * np.linalg.norm(others, axis=0)
    return np.asarray(np.nan_to_num((ranks * others).sum(axis=0) / lengths))
