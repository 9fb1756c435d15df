"""Guess what each column is for, from its name and its values."""

import re
from typing import NamedTuple

import numpy as np

from pca_core.blocks import Floats, Mask, evenly_spaced
from pca_core.recipe import Role
from pca_core.roles.column_names import hints, series_among
from pca_core.roles.reasons import ColumnReason as Why
from pca_core.table import Table

MOST_GROUPS = 60  # a column with more distinct values names its rows, and does not group them
FEW_CODES = 12  # the most distinct numbers that are taken for class codes without a hint
WIDEST_ORDINARY_TABLE = 50  # columns; whole numbers in a wider one are likely to be counts
# The hints that make a column supplementary, each with the reason that is shown.
CONTEXT = {"when": Why.TIME, "where": Why.PLACE, "rank": Why.RANK, "record": Why.BOOKKEEPING}
NAMING_HINTS = {"id", "class", "group"}  # these say that the numbers only stand for names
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


class Profile(NamedTuple):
    """The table as a whole, against which each column is judged.

    A 0/1 column is a class among measurements, for example, but not among other 0/1 columns.
    """

    hints: list[str | None]  # what each column's name suggests
    is_whole: Mask  # the columns that hold only whole numbers
    has_header: bool
    mostly_continuous: bool
    mostly_binary: bool
    typical_size: float  # the median size of the columns' largest values


def guess_roles(table: Table) -> list[Guess]:
    """Return the likeliest role of each column, with the reason for it."""
    profile = _profile(table)
    hidden = set(table.doubts.hidden_columns if table.dialect.hidden == "skip" else ())
    guesses, doubtful = [], []
    for column in range(len(table.names)):
        if column in hidden:
            guesses.append(Guess("ignored", Why.HIDDEN))
        elif plain := _guess_plain_case(table, column, profile):
            guesses.append(plain)
        else:
            guesses.append(_guess_numbers(table, column, profile))
            if profile.hints[column] not in NAMING_HINTS:
                doubtful.append(column)

    # With too little left for a PCA, a column such as x = 1, 2, 3… is data after all.
    if sum(guess.role == "active" for guess in guesses) < 2:
        for column in doubtful:
            guesses[column] = MEASUREMENT
    revised = _revise_for_spectra(table, guesses)
    return [revised.get(column, guess) for column, guess in enumerate(guesses)]


def _profile(table: Table) -> Profile:
    _, low, high = table.extents
    varies, spans = low < high, high - low
    sample = table.values[evenly_spaced(len(table), 500)]
    is_whole = np.count_nonzero(sample > np.floor(sample), axis=0) == 0
    # Wide-ranging whole numbers are continuous too, except in a large table of counts.
    is_wide_ranging = (spans > 2 * FEW_CODES) & (len(table.names) <= WIDEST_ORDINARY_TABLE)
    is_continuous = varies & (~is_whole | is_wide_ranging)
    return Profile(
        # A gene called "ID1" is no id, so nothing is read into the names of a reshaped table.
        hints=[] if table.is_reshaped else hints(table.names),
        is_whole=is_whole,
        has_header=len(table.unnamed) < len(table.names),
        mostly_continuous=bool(is_continuous.sum() > varies.sum() / 2),
        mostly_binary=bool((spans == 1).sum() > varies.sum() / 3),
        typical_size=float(np.median(np.abs(high[varies]))) if varies.any() else 0,
    )


def _guess_plain_case(table: Table, column: int, profile: Profile) -> Guess | None:
    """Guess the role of text, of an unusable column, or of one whose purpose is already known.

    Return None for any other column of numbers, whose name and values have to be weighed.
    """
    present, low, high = table.extents
    if column in table.texts and column not in table.rated:
        return _guess_text(table, column)
    if not present[column]:
        return Guess("ignored", Why.EMPTY)
    if not low[column] < high[column]:
        return Guess("ignored", Why.CONSTANT)
    if present[column] < len(table) / 2:
        return Guess("ignored", Why.MOSTLY_EMPTY)
    if column in table.rated:
        return Guess("active", Why.RATINGS)
    if column in table.describing:
        has_few_levels = len(table.groups(column).levels) <= min(FEW_CODES, len(table) / 2)
        return CLASS_CODES if has_few_levels else Guess("supplementary", Why.DESCRIPTION)
    if table.is_reshaped:
        return MEASUREMENT
    if _holds_row_names(table, column, profile.has_header):
        return Guess("label", Why.ROW_NAMES)
    return None


def _guess_numbers(table: Table, column: int, profile: Profile) -> Guess:
    is_whole = bool(profile.is_whole[column])
    if by_name := _guess_by_name(table.values[:, column], profile.hints[column], is_whole):
        return by_name
    return _guess_whole_numbers(table, column, profile) if is_whole else MEASUREMENT


def _revise_for_spectra(table: Table, guesses: list[Guess]) -> dict[int, Guess]:
    """Return new guesses for a spectrum's axis, or for the measurements beside a spectrum."""
    measured = [column for column, guess in enumerate(guesses) if guess == MEASUREMENT]
    could_start_with_axis = len(measured) > 2 and measured[0] == 0 and not table.is_reshaped
    if could_start_with_axis and _is_evenly_spaced(table.values[:, 0]):
        return {0: AXIS}
    if series := set(series_among(table.names, measured)):
        return dict.fromkeys(set(measured) - series, Guess("supplementary", Why.OUTSIDE_SERIES))
    return {}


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
    # Groups have two rows each on average; a tiny table may have three groups if one repeats.
    most_levels = max(len(text) / 2, min(len(text) - 1, 3))
    if levels <= min(MOST_GROUPS, most_levels):
        return Guess("group", Why.CLASS_CODES if column in table.coded else Why.GROUPS)
    if (text == "").mean() > 0.5:
        return Guess("ignored", Why.MOSTLY_EMPTY)
    if _holds_row_names(table, column):
        return Guess("label", Why.ROW_NAMES)
    if column in table.coded:
        return Guess("label", Why.ID)
    mostly_numbers = sample.str.match(r"[-<]?\d").mean() > 0.5
    return Guess("label", Why.MIXED if mostly_numbers else Why.TEXT)


def _guess_by_name(values: Floats, hint: str | None, is_whole: bool) -> Guess | None:
    """Return the role that a column's name suggests, provided that its values agree."""
    if hint is None:
        return None
    values = values[~np.isnan(values)]
    if hint in CONTEXT and (is_whole or hint != "when"):
        return Guess("supplementary", CONTEXT[hint])
    if hint == "date" and values.min() > 1000:  # a year, a serial day or a timestamp
        return Guess("ignored", Why.DATES)
    if hint == "axis" and len(values) >= 20 and _is_monotonic(values):
        return AXIS
    if hint in NAMING_HINTS and is_whole:
        if len(np.unique(values)) <= min(MOST_GROUPS, len(values) / 2):
            return CLASS_CODES
        if hint == "id":
            return Guess("label", Why.ID)
    return None


def _guess_whole_numbers(table: Table, column: int, profile: Profile) -> Guess:
    """Tell dates, row counters, ids and class codes from measurements, by their values."""
    values = table.values[:, column]
    values = values[~np.isnan(values)]
    sizes = np.unique_counts(values).counts
    if _are_dates(values):
        return Guess("ignored", Why.DATES)
    if _counts_rows(values, is_first=column == 0):
        return Guess("label", Why.COUNTER)
    is_nearly_unique = len(sizes) >= 0.9 * len(values)
    if column == 0 and is_nearly_unique:
        dwarfs_the_rest = values.min() >= max(1000, 10 * profile.typical_size)
        if (dwarfs_the_rest and not profile.has_header) or hints(table.names[:1]) == ["counter"]:
            return Guess("label", Why.ID)
    if len(sizes) > min(FEW_CODES, len(values) / 2):
        return MEASUREMENT

    # Few distinct values may be ratings or counts too, so it takes two more signs of classes.
    has_two_in_use = len(sizes) == 2 and sizes.min() >= 0.05 * len(values)
    is_two_classes = has_two_in_use and not profile.mostly_binary
    comes_in_blocks = np.count_nonzero(np.diff(values)) < len(sizes) <= len(values) / 5
    is_unnamed_edge = not profile.has_header and column in {0, len(table.names) - 1}
    signs = [profile.mostly_continuous, bool(is_two_classes or comes_in_blocks), is_unnamed_edge]
    return CLASS_CODES if sum(signs) >= 2 else MEASUREMENT


def _is_monotonic(values: Floats) -> bool:
    return bool(abs(np.sign(np.diff(values)).sum()) == len(values) - 1)


def _is_evenly_spaced(values: Floats) -> bool:
    """Whether a long column rises or falls in steps that differ by under a tenth."""
    steps = np.diff(values[:1000])
    return len(values) >= 50 and bool(np.ptp(steps) < 0.1 * np.abs(steps).min())


def _holds_row_names(table: Table, column: int, has_header: bool = True) -> bool:
    """Whether a column is the file's index, or comes first and has no name while others do."""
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
    """Whether the values run 1, 2, 3…; a first column may also skip some, or be shuffled."""
    if len(values) < 4 or np.ptp(values) > 1.5 * len(values):
        return False
    if (np.diff(values) == 1).all():
        could_be_ages = 1 < values[0] < 100 and len(values) < 20
        return (is_first or len(values) >= 10) and not could_be_ages
    return is_first and len(values) >= 20 and len(np.unique(values)) == len(values)


def _are_dates(values: Floats) -> bool:
    """Whether all the values are dates written as one number, such as 20240131."""
    if not 19000101 <= values.min() <= values.max() <= 21001231:
        return False
    month, day = values // 100 % 100, values % 100
    return bool(((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all())
