"""Guess what each column is for, from its name and its values."""

import re
from typing import NamedTuple

import numpy as np

from pca_core.blocks import Floats, evenly_spaced
from pca_core.recipe import Role
from pca_core.roles.column_names import hints, series_among
from pca_core.roles.reasons import ColumnReason as Why
from pca_core.table import Table

MOST_GROUPS = 60
FEW_CODES = 12
CONTEXT = {"when": Why.TIME, "where": Why.PLACE, "rank": Why.RANK, "record": Why.BOOKKEEPING}
DATE = re.compile(
    r"\d{4}[-/.]\d\d?([-/.]\d\d?)?\b.*|\d{4}-\d\d-\d\dT.*|\d\d?[-/.]\d\d?[-/.]\d{2,4}\b.*"
    r"|\d\d?:\d\d(:\d\d)?.*|\d\d?[- ][^\W\d]{3,9}[- ]\d{2,4}|[^\W\d]{3,9} \d\d?, \d{4}"
)


class Guess(NamedTuple):
    role: Role
    reason: Why


MEASUREMENT = Guess("active", Why.NUMBERS)
AXIS = Guess("label", Why.AXIS)
CLASS_CODES = Guess("group", Why.CLASS_CODES)


class Company(NamedTuple):
    """What the table's other columns are like. A 0/1 column among its own kind is no class."""

    has_header: bool
    mostly_continuous: bool
    mostly_binary: bool
    typical_size: float


def guess_roles(table: Table) -> list[Guess]:
    # A gene called "ID1" is no id, so nothing is read into the names of reshaped measurements.
    values, name_hints = table.values, [] if table.is_reshaped else hints(table.names)
    hidden = set(table.doubts.hidden_columns if table.dialect.hidden == "skip" else ())
    present, low, high = table.extents
    varies, sample = low < high, values[evenly_spaced(len(table), 500)]
    whole = np.count_nonzero(sample > np.floor(sample), axis=0) == 0
    # Wide-ranging whole numbers are continuous too, except in a large table of counts.
    continuous = ~whole | ((high - low > 2 * FEW_CODES) & (len(table.names) <= 50))
    company = Company(
        has_header=len(table.unnamed) < len(table.names),
        mostly_continuous=bool((varies & continuous).sum() > varies.sum() / 2),
        mostly_binary=bool((high - low == 1).sum() > varies.sum() / 3),
        typical_size=float(np.median(np.abs(high[varies]))) if varies.any() else 0,
    )

    guesses, doubtful = [], []
    for column in range(len(table.names)):
        if column in hidden:
            guess = Guess("ignored", Why.HIDDEN)
        elif column in table.texts and column not in table.rated:
            guess = _guess_text(table, column)
        elif not present[column]:
            guess = Guess("ignored", Why.EMPTY)
        elif not varies[column]:
            guess = Guess("ignored", Why.CONSTANT)
        elif present[column] < len(table) / 2:
            guess = Guess("ignored", Why.MOSTLY_EMPTY)
        elif column in table.rated:
            guess = Guess("active", Why.RATINGS)
        elif column in table.describing:
            is_few = len(table.groups(column).levels) <= min(FEW_CODES, len(table) / 2)
            guess = CLASS_CODES if is_few else Guess("supplementary", Why.DESCRIPTION)
        elif table.is_reshaped:
            guess = MEASUREMENT
        elif _holds_row_names(table, column, company.has_header):
            guess = Guess("label", Why.ROW_NAMES)
        else:
            hint = name_hints[column]
            guess = _guess_by_name(values[:, column], hint, bool(whole[column])) or (
                _guess_whole_numbers(table, column, company) if whole[column] else MEASUREMENT
            )
            doubtful += [column] if hint not in {"id", "class", "group"} else []
        guesses.append(guess)

    if (
        sum(guess.role == "active" for guess in guesses) < 2
    ):  # x = 1, 2, 3… beside y is data after all
        for column in doubtful:
            guesses[column] = MEASUREMENT
    active = [column for column, guess in enumerate(guesses) if guess == MEASUREMENT]
    if (
        len(active) > 2
        and active[0] == 0
        and not table.is_reshaped
        and _is_evenly_spaced(values[:, 0])
    ):
        guesses[0] = AXIS
    elif series := set(series_among(table.names, active)):
        for column in set(active) - series:
            guesses[column] = Guess("supplementary", Why.OUTSIDE_SERIES)
    return guesses


def _guess_text(table: Table, column: int) -> Guess:
    text = table.texts[column]
    sample = text[evenly_spaced(len(text), 200)]
    sample = sample[sample != ""]
    if len(sample) and np.mean([bool(DATE.fullmatch(cell)) for cell in sample]) > 0.8:
        return Guess("ignored", Why.DATES)
    # Counting ten million distinct names would take long, and tell nothing more.
    is_many = len(text) > 10_000 and text[:10_000].nunique() > MOST_GROUPS
    levels = len(text) if is_many else len(table.groups(column).levels)
    if levels == 1:
        return Guess("ignored", Why.CONSTANT)
    if levels <= min(MOST_GROUPS, max(len(text) / 2, min(len(text) - 1, 3))):
        return Guess("group", Why.CLASS_CODES if column in table.coded else Why.GROUPS)
    if (text == "").mean() > 0.5:
        return Guess("ignored", Why.MOSTLY_EMPTY)
    if _holds_row_names(table, column):
        return Guess("label", Why.ROW_NAMES)
    if column in table.coded:
        return Guess("label", Why.ID)
    mixed = sample.str.match(r"[-<]?\d").mean() > 0.5
    return Guess("label", Why.MIXED if mixed else Why.TEXT)


def _guess_by_name(values: Floats, hint: str | None, whole: bool) -> Guess | None:
    """Only where the values agree with the name."""
    if hint is None:
        return None
    values = values[~np.isnan(values)]
    levels = len(np.unique(values))
    few = whole and levels <= min(MOST_GROUPS, len(values) / 2)
    if hint in CONTEXT and (whole or hint != "when"):
        return Guess("supplementary", CONTEXT[hint])
    if hint == "date" and values.min() > 1000:
        return Guess("ignored", Why.DATES)
    if (
        hint == "axis"
        and len(values) >= 20
        and abs(np.sign(np.diff(values)).sum()) == len(values) - 1
    ):
        return AXIS
    if hint in {"id", "class", "group"} and few:
        return CLASS_CODES
    return Guess("label", Why.ID) if hint == "id" and whole else None


def _guess_whole_numbers(table: Table, column: int, company: Company) -> Guess:
    values = table.values[:, column]
    values = values[~np.isnan(values)]
    sizes = np.unique_counts(values).counts
    if _are_dates(values):
        return Guess("ignored", Why.DATES)
    if _counts_rows(values, is_first=column == 0):
        return Guess("label", Why.COUNTER)
    if column == 0 and len(sizes) >= 0.9 * len(values):
        is_long = not company.has_header and values.min() >= max(1000, 10 * company.typical_size)
        if is_long or hints(table.names[:1]) == ["counter"]:
            return Guess("label", Why.ID)
    if len(sizes) > min(FEW_CODES, len(values) / 2):
        return MEASUREMENT
    two_classes = (
        len(sizes) == 2 and sizes.min() >= 0.05 * len(values) and not company.mostly_binary
    )
    in_blocks = np.count_nonzero(np.diff(values)) < len(sizes) <= len(values) / 5
    at_edge = not company.has_header and column in {0, len(table.names) - 1}
    signs = sum([company.mostly_continuous, bool(two_classes or in_blocks), at_edge])
    return CLASS_CODES if signs >= 2 else MEASUREMENT


def _is_evenly_spaced(values: Floats) -> bool:
    steps = np.diff(values[:1000])
    return len(values) >= 50 and bool(np.ptp(steps) < 0.1 * np.abs(steps).min())


def _holds_row_names(table: Table, column: int, has_header: bool = True) -> bool:
    """The file's own index, or a first column that has no name while others do."""
    if column in table.row_names:
        return True
    return (
        has_header
        and column in table.unnamed
        and not any(
            before in table.texts or not np.isnan(table.values[0, before])
            for before in range(column)
        )
    )


def _counts_rows(values: Floats, is_first: bool) -> bool:
    """1, 2, 3…; in the first column, also with some rows taken out or shuffled."""
    if len(values) < 4 or np.ptp(values) > 1.5 * len(values):
        return False
    if (np.diff(values) == 1).all():
        could_be_ages = 1 < values[0] < 100 and len(values) < 20
        return (is_first or len(values) >= 10) and not could_be_ages
    return is_first and len(values) >= 20 and len(np.unique(values)) == len(values)


def _are_dates(values: Floats) -> bool:
    """Such as 20240131."""
    if not 19000101 <= values.min() <= values.max() <= 21001231:
        return False
    month, day = values // 100 % 100, values % 100
    return bool(((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all())
