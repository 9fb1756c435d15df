"""Guess what each column is for, from its name and its values."""

import re
from typing import NamedTuple

import numpy as np

from pca_core import wording
from pca_core.arrays import Floats, evenly_spaced
from pca_core.recipe import Role
from pca_core.table import Table

MOST_GROUPS = 60
FEW_CODES = 12

ID_ENDINGS = {"id", "ids", "uid", "uuid", "code", "zip", "zipcode", "postcode", "fips", "phone"}
ID_NAMES = {"index", "idx", "row", "rownames", "key", "#", "serial", "subject", "sample", "obs"}
COUNTER_ENDINGS = {"no", "nr", "num", "number", "participant", "respondent", "patient", "case"}
CLASS_WORDS = {
    *("class", "classe", "label", "target", "group", "groupe", "type", "category", "cluster"),
    *("species", "variety", "cultivar", "segment", "diagnosis", "outcome", "treatment"),
    *("condition", "digit"),
}
GROUP_WORDS = CLASS_WORDS | {
    "sex",
    "gender",
    "region",
    "site",
    "batch",
    "channel",
    "origin",
    "race",
}
TIME_WORDS = {"date", "datetime", "timestamp"}
CONTEXT_NAMES = {
    **dict.fromkeys(["year", "month", "day", "week", "année", "jahr"], "tells when"),
    **dict.fromkeys(["lat", "latitude", "lon", "lng", "longitude"], "tells where"),
    **dict.fromkeys(["rank", "ranking", "rang", "classement"], "a rank"),
}
DATE = re.compile(
    r"\d{4}[-/.]\d\d?([-/.]\d\d?)?\b.*|\d{4}-\d\d-\d\dT.*|\d\d?[-/.]\d\d?[-/.]\d{2,4}\b.*"
    r"|\d\d?:\d\d(:\d\d)?.*|\d\d?[- ][^\W\d]{3,9}[- ]\d{2,4}|[^\W\d]{3,9} \d\d?, \d{4}"
)
AXIS_NAME = re.compile(r"[^\W\d]{0,2}[_ ]?(\d+(?:[.,]\d+)?) ?(?:nm|cm-1|ppm)?")


class Guess(NamedTuple):
    role: Role
    reason: str


MEASUREMENT = Guess("active", "numbers")


def guess_roles(table: Table) -> list[Guess]:
    values = table.values
    present = len(table) - np.isnan(values).sum(0)
    varies = np.fmin.reduce(values) < np.fmax.reduce(values)
    sample = values[evenly_spaced(len(table), 500)]
    whole = np.count_nonzero(sample > np.floor(sample), axis=0) == 0
    among_continuous = bool((varies & ~whole).sum() > varies.sum() / 2)

    guesses, doubtful = [], []
    for column in range(len(table.names)):
        if column in table.texts:
            guess = _guess_text(table, column)
        elif not present[column]:
            guess = Guess("ignored", "empty")
        elif not varies[column]:
            guess = Guess("ignored", "constant")
        elif present[column] < len(table) / 2:
            guess = Guess("ignored", f"{1 - present[column] / len(table):.0%} empty")
        else:
            guess = _guess_number(table, column, bool(whole[column]), among_continuous)
            doubtful += [column] if _could_be_measured(table, column, guess) else []
        guesses.append(guess)

    if guesses.count(MEASUREMENT) < 2:  # x = 1, 2, 3… beside y is data after all
        for column in doubtful:
            guesses[column] = MEASUREMENT
    active = [column for column, guess in enumerate(guesses) if guess == MEASUREMENT]
    if spectrum := set(spectrum_columns(table, active)):
        for column in set(active) - spectrum:
            guesses[column] = Guess("supplementary", "not part of the series")
    return guesses


def spectrum_columns(table: Table, columns: list[int]) -> list[int]:
    """Those named by a rising or falling series of numbers, if they are nearly all."""
    found = {
        column: float(match[1].replace(",", "."))
        for column in columns
        if (match := AXIS_NAME.fullmatch(table.names[column]))
    }
    steps = np.diff(list(found.values()))
    # Q1, Q2… and V1, V2… are only numbered.
    is_series = len(found) >= max(20, 0.8 * len(columns)) and min(found.values()) > 2
    return list(found) if is_series and ((steps > 0).all() or (steps < 0).all()) else []


def name_words(name: str) -> list[str]:
    """'PassengerId' and 'passenger_id' both give passenger, id."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W_]+|#", spaced.lower()) or [""]


def _could_be_measured(table: Table, column: int, guess: Guess) -> bool:
    words = name_words(table.names[column])
    return guess.reason != "row names" and words[-1] not in ID_ENDINGS | GROUP_WORDS


def _guess_text(table: Table, column: int) -> Guess:
    text = table.texts[column]
    sample = text[evenly_spaced(len(text), 200)]
    sample = sample[sample != ""]
    if len(sample) and np.mean([bool(DATE.fullmatch(cell)) for cell in sample]) > 0.8:
        return Guess("ignored", "dates")
    levels = text.nunique()
    if levels == 1:
        return Guess("ignored", "constant")
    if levels <= min(MOST_GROUPS, max(len(text) / 2, min(len(text) - 1, 3))):
        return Guess("group", wording.count(levels, "group"))
    if (text == "").mean() > 0.5:
        return Guess("ignored", "mostly empty")
    if column in table.unnamed and _is_first(table, column):
        return Guess("label", "row names")
    if column in table.coded:
        return Guess("label", "an id")
    mixed = sample.str.match(r"[-<]?\d").mean() > 0.5
    return Guess("label", "numbers mixed with text" if mixed else "text")


def _guess_number(table: Table, column: int, whole: bool, among_continuous: bool) -> Guess:
    name, values = table.names[column], table.values[:, column]
    words = name_words(name)
    has_header = len(table.unnamed) < len(table.names)
    if (has_header and column in table.unnamed and _is_first(table, column)) or words[
        0
    ] == "unnamed":
        return Guess("label", "row names")
    if len(words) == 1 and words[0] in CONTEXT_NAMES:
        return Guess("supplementary", CONTEXT_NAMES[words[0]])
    if words[-1] in TIME_WORDS:
        return Guess("ignored", "dates")
    if not whole:
        return MEASUREMENT

    values = values[~np.isnan(values)]
    levels = len(np.unique(values))
    few = levels <= min(MOST_GROUPS, len(values) / 2)
    if words[-1] in ID_ENDINGS or (len(words) == 1 and words[0] in ID_NAMES) or words[0] == "id":
        return Guess("group", "codes") if few else Guess("label", "an id")
    if _are_dates(values):
        return Guess("ignored", "dates")
    if _counts_rows(values, is_first=column == 0):
        return Guess("label", "counts the rows")
    if levels == len(values) and words[-1] in COUNTER_ENDINGS and column == 0:
        return Guess("label", "an id")
    if few and words[-1] in GROUP_WORDS:
        return Guess("group", "class codes")
    if few and levels <= FEW_CODES:
        at_edge = column in {0, len(table.names) - 1}
        in_blocks = np.count_nonzero(np.diff(values)) < levels <= len(values) / 5
        coded = levels == 2 or in_blocks or (at_edge and not has_header)
        if (among_continuous and coded) or (in_blocks and at_edge and not has_header):
            return Guess("group", "class codes")
    return MEASUREMENT


def _is_first(table: Table, column: int) -> bool:
    return not any(
        before in table.texts or not np.isnan(table.values[0, before]) for before in range(column)
    )


def _counts_rows(values: Floats, is_first: bool) -> bool:
    """1, 2, 3…; in the first column, also with some rows taken out or shuffled."""
    if len(values) < 4 or np.ptp(values) > 1.5 * len(values):
        return False
    if (np.diff(values) == 1).all():
        return is_first or len(values) >= 10
    return is_first and len(values) >= 20 and len(np.unique(values)) == len(values)


def _are_dates(values: Floats) -> bool:
    """Such as 20240131."""
    if not 19000101 <= values.min() <= values.max() <= 21001231:
        return False
    month, day = values // 100 % 100, values % 100
    return bool(((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all())
