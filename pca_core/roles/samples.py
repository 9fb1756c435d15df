"""Recognize a table whose columns are samples and whose rows are features, such as genes.

Features differ in level far more than samples do. So the samples' columns have alike values and
rank the rows alike, and the columns that describe the features do neither.
"""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_core.blocks import Floats, evenly_spaced, quietly
from pca_core.preprocessing.transforms import allowing_empty
from pca_core.reading.cells.numbers import UNIT
from pca_core.roles.column_names import describes_samples, series_among
from pca_core.roles.columns import Column
from pca_core.roles.reasons import ColumnReason
from pca_core.table import Table

MOST_FEATURES = 200_000
SAMPLED_ROWS, SAMPLED_CELLS, FEWEST_ROWS = 1500, 150_000, 3
# Programs that give several numbers for each sample, in the order in which those are preferred.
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
    *(ColumnReason.EMPTY, ColumnReason.BOOKKEEPING, ColumnReason.HIDDEN, ColumnReason.CHOSEN),
}


class Samples(NamedTuple):
    choices: list[list[int]]  # the likeliest columns first; more if each sample has several numbers
    features: str  # what the rows look like


def possible_samples(table: Table, columns: list[Column]) -> list[int]:
    """A sample may well be constant or look like codes; those were guesses about a variable."""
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
    """The columns that look like samples, if any do."""
    possible = possible_samples(table, columns)
    if len(possible) < 3 or not FEWEST_ROWS <= len(table) <= MOST_FEATURES:
        return None
    reasons = {column.reason for column in columns}
    features = _feature_word(table, columns)
    if (len(table) < max(5, len(possible) / 4) and not features) or ColumnReason.DATES in reasons:
        return None
    years = [name for column in possible if YEAR.search(name := table.names[column])]
    if series_among(table.names, possible) or len(years) > 0.8 * len(possible):
        return None
    rows = evenly_spaced(len(table), min(SAMPLED_ROWS, max(50, SAMPLED_CELLS // len(possible))))
    values = table.values[rows]
    choices = _by_measure(table.names, possible) or [possible]
    # A few rows, or counts that are nearly all 0, say little; so the rows' names must decide.
    says_little = len(table) < min(10, len(possible)) or np.mean(values[:, choices[0]] == 0) > 0.7
    block = (
        choices[0] if features and says_little else _alike_block(values, table.names, choices[0])
    )
    if len(block) < 3:
        return None
    if ColumnReason.AXIS in reasons:
        return Samples([block], "points of a spectrum")
    is_named = any(c.role == "label" and c.reason != ColumnReason.COUNTER for c in columns)
    if _is_evident(values[:, block], table, block, is_named, bool(features)):
        return Samples([block, *choices[1:3]], features or "features")
    return None


def _is_evident(
    values: Floats, table: Table, block: list[int], is_named: bool, has_feature_names: bool
) -> bool:
    """Columns that are merely alike may be marks in exams; it takes more to suggest samples."""
    agreement, is_tall = float(np.median(_agreements(values))), len(table) > len(block)
    if has_feature_names:
        return True
    if not is_tall or not (is_named or len(table) >= 1000):
        return False
    if any(_names_groups([row[column] for column in block]) for row in table.annotations):
        return agreement > 0.5
    levels = np.nanmean(np.abs(values), axis=1)
    low, high = np.nanpercentile(levels[levels > 0], [5, 95]) if (levels > 0).any() else (1, 1)
    spans_magnitudes = high > 15 * low and not (values < 0).any()
    stems = [re.sub(r"\d+", "#", table.names[column]) for column in block]
    is_numbered = all("#" in stem for stem in stems) and len(set(stems)) <= len(stems) / 2
    if np.ptp(np.log(np.nanmean(np.abs(values), axis=0))) > np.log(5) and not is_numbered:
        return False  # counts of different things, such as games, hits and runs
    signs = sum([spans_magnitudes, is_numbered, len(table) >= 500, agreement > 0.95])
    if is_numbered and spans_magnitudes and is_named and len(table) >= 100:
        return agreement > 0.3  # sparse counts agree less
    return agreement > 0.8 and signs >= 2 + (not is_named) and len(block) >= 4


def _names_groups(cells: list[str]) -> bool:
    """Whether a row of words puts the columns into groups, and does not give their units."""
    sizes = Counter(cells)
    is_units = any(re.fullmatch(rf"[(\[]?{UNIT}[)\]]?|.*/.*", cell.strip()) for cell in sizes)
    return all(cells) and len(sizes) > 1 and min(sizes.values()) > 1 and not is_units


def _feature_word(table: Table, columns: list[Column]) -> str | None:
    """What the rows are, if the columns that name them say so."""
    naming = [n for n, column in enumerate(columns) if column.role == "label"][:6]
    if 0 in table.texts and describes_samples(table.texts[0][0]) and naming[:1] == [0]:
        first_row = table.values[0]
        if len(np.unique(first_row[~np.isnan(first_row)])) <= len(table.names) / 2:
            return "features"  # under a row such as "Label,0,0,1,1"
    rows = np.arange(len(table))[evenly_spaced(len(table), 20)]
    for column in sorted({0, *naming}):
        if columns[column].role == "group" or np.nansum(table.values[rows, column] % 1):
            continue
        texts = [table.names[column]] if FEATURE_NAMES.search(table.names[column]) else []
        cells = [cell for cell in table.cells(column, rows) if FEATURE_NAMES.search(cell)]
        if found := texts or (cells if len(cells) > len(rows) / 2 else []):
            known = re.search(r"(?i)gene|probe|protein|peptide|metabolite|transcript", found[0])
            return f"{known[0].lower()}s" if known else "features"
    return None


def _by_measure(names: tuple[str, ...], possible: list[int]) -> list[list[int]]:
    """Columns such as "Intensity A" and "Peptides A", by what they measure."""
    patterns = [re.compile(rf"(?i)(?<![a-z]){measure}(?![a-z])") for measure in MEASURES]
    families: list[list[int]] = [[] for _ in MEASURES]
    for column in possible if len(possible) <= 5000 else []:
        for family, pattern in zip(families, patterns, strict=True):
            if pattern.search(names[column]):
                family += [] if pattern.fullmatch(names[column]) else [column]  # not the total
                break
    return [family for family in families if len(family) >= 3]


def _alike_block(values: Floats, names: tuple[str, ...], possible: list[int]) -> list[int]:
    """From the first to the last column that is like the typical one, with their namesakes.

    An odd column in between stays, since a failed sample is just what a PCA should show.
    """
    part = values[:, possible]
    positive = np.log10(np.where(part > 0, part, np.nan))
    is_skewed = np.nanmean(part) > 1.5 * np.nanmedian(np.where(part > 0, part, np.nan))
    scaled = positive if is_skewed and not (part < 0).mean() > 0.01 else part
    middles, spreads = np.nanmean(scaled, axis=0), np.nanstd(scaled, axis=0)
    spread, agreements = np.nanmedian(spreads), _agreements(part)
    is_alike = (
        (np.abs(middles - np.nanmedian(middles)) < 0.8 * spread)
        & (np.abs(np.log(spreads / spread)) < np.log(2))
        & (agreements > np.median(agreements) - 0.35)
    )
    if is_alike.sum() < max(3, 0.4 * len(possible)):
        return []
    first, last = np.flatnonzero(is_alike)[[0, -1]].tolist()
    shapes = [_shape(names[column]) for column in possible]
    known = set(shapes[first : last + 1])
    block = [n for n, shape in enumerate(shapes) if first <= n <= last or shape in known]
    if is_alike[block].mean() < 0.6:
        return []
    return [possible[n] for n in block if not _sums_up(part, n, block)]


def _shape(name: str) -> str:
    """What names such as "wt_1" and "ko_12" have in common; a name with no number stays."""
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
    """For each column, the correlation of its ranks with the other columns' mean ranks."""
    ranks = pd.DataFrame(values).rank(pct=True).to_numpy()
    ranks = np.nan_to_num(ranks - np.nanmean(ranks, axis=0))
    others = ranks.sum(axis=1, keepdims=True) - ranks
    lengths = np.linalg.norm(ranks, axis=0) * np.linalg.norm(others, axis=0)
    return np.asarray(np.nan_to_num((ranks * others).sum(axis=0) / lengths))
