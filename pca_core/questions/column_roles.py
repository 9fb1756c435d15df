"""Questions on whether an active column is a measurement, and whether a text column is one."""

import re
from collections import defaultdict
from itertools import pairwise

import numpy as np
import pandas as pd

from pca_core import messages
from pca_core.blocks import Floats, evenly_spaced
from pca_core.preprocessing.pivot import first_of_each
from pca_core.questions.question import Answer, Question, Situation
from pca_core.ranges import write_ranges, write_words
from pca_core.reading.cells.rating_words import NO_ANSWER, likely_order
from pca_core.recipe import Scoring
from pca_core.roles.columns import columns_with_role, with_role
from pca_core.roles.reasons import ColumnReason
from pca_core.table import MISSING_LEVEL, spell

FEWEST_ROWS = 10  # a shorter table gives too little evidence
SAMPLED_ROWS, MOST_COLUMNS = 2000, 200  # how much of a large table is looked at
MOST_SCALE_STEPS = 7
# Names of a map's axes, such as "x", "site_lat" or "N (m)".
MAP_AXIS = re.compile(
    r"(?i)(.*[ _.])?(x|y|e|n|lat|long?|lng|east|north)[ _.]?(c|coord.*|pos.*|utm.*|wgs.*|\(.*\))?"
)


def numeric_id(now: Situation) -> Question | None:
    """Ask whether the first column of numbers is an id, in a table that has no labels.

    The evidence is a different whole number in every row, and the signs in `_looks_like_id`.
    """
    if not (guessed := _guessed(now)) or columns_with_role(now.columns, "label"):
        return None
    column = min(guessed)
    others = [cells for n, cells in guessed.items() if n != column]
    if column > 1 or not _looks_like_id(guessed[column], others):
        return None
    name = messages.quoted(now.table.names[column])
    return Question(
        f"id {column}",
        f"{name} has a different whole number in every row. Is it an id?",
        [now.giving_role("Yes, it names the rows", [column], "label"), _keeping(now)],
    )


def _looks_like_id(values: Floats, others: list[Floats]) -> bool:
    """Whether the values are distinct whole numbers that show three of four signs of an id."""
    if np.isnan(values).any() or (values % 1).any() or values.min() < 0:
        return False
    if len(np.unique(values)) < len(values):
        return False
    is_sorted = bool((np.diff(values) > 0).all())
    is_one_length = len(spell(values.min())) == len(spell(values.max())) >= 3
    beside_decimals = np.mean([np.nansum(cells % 1) > 0 for cells in others]) > 0.5
    chance = 3 / np.sqrt(len(values))  # three standard errors of a correlation
    is_unrelated = max(abs(_rank_correlation(values, cells)) for cells in others) < max(chance, 0.3)
    signs = sum([is_sorted, is_one_length, bool(beside_decimals), bool(is_unrelated)])
    has_no_tail = values.max() < 3 * np.median(values)  # unlike populations or incomes
    return signs >= 3 and bool(has_no_tail or is_sorted)


def restated_names(now: Situation) -> Question | None:
    """Ask whether a column of numbers is only a code for the names in a text column.

    The evidence is that each repeated name has its one whole number, and that no other column is
    fixed by the name.
    """
    table, guessed = now.table, _guessed(now)
    if not guessed:
        return None
    for naming in list(table.texts)[:10]:
        codes, names = pd.factorize(table.texts[naming][evenly_spaced(len(table), SAMPLED_ROWS)])
        if not FEWEST_ROWS <= len(names) <= len(codes) / 2:
            continue
        firsts = first_of_each(codes)
        fixed = [n for n, cells in guessed.items() if (cells[firsts][codes] == cells).all()]
        if len(fixed) != 1:  # several are measurements of what is named, such as a site's climate
            continue
        by_name = guessed[fixed[0]][firsts]
        has_no_tail = by_name.max() < 4 * np.median(by_name)  # unlike areas or populations
        is_one_to_one = len(set(by_name)) > 0.9 * len(names)
        if has_no_tail and is_one_to_one and not (by_name % 1).any():
            return Question(
                f"id {fixed[0]}",
                f"{messages.quoted(table.names[fixed[0]])} has one whole number for each "
                f"{messages.quoted(table.names[naming])}. Is it a code for it?",
                [now.giving_role("Yes, leave it out", fixed, "supplementary"), _keeping(now)],
            )
    return None


def years(now: Situation) -> Question | None:
    """Ask whether to leave out columns that look like years.

    The evidence is whole numbers from 1700 to 2050 that reach 1900, in at most half the columns.
    """
    guessed = _guessed(now)
    found = [column for column, values in guessed.items() if _are_years(values)]
    if not found or len(found) > len(guessed) / 2 or len(now.active) - len(found) < 2:
        return None
    names, cells = messages.named([now.table.names[n] for n in found]), now.table.values[:, found]
    return Question(
        f"years {write_ranges(found)}",
        f"The values of {names} run from {np.nanmin(cells):.0f} to {np.nanmax(cells):.0f}, "
        "as years do. Leave them out of the PCA?",
        [now.giving_role("Leave out", found, "supplementary"), _keeping(now)],
    )


def _are_years(values: Floats) -> bool:
    earliest, latest = np.nanmin(values), np.nanmax(values)
    return bool(earliest >= 1700 and 1900 <= latest <= 2050 and not np.nansum(values % 1))


def coordinates(now: Situation) -> Question | None:
    """Ask whether to leave out columns that look like positions on a map.

    The evidence is a name like an axis's next to a column that is known to be a place, or else
    two neighbouring columns whose values look like degrees or like metres on a national grid.
    """
    guessed, names = _guessed(now), now.table.names
    places = {n for n, column in enumerate(now.columns) if column.reason == ColumnReason.PLACE}
    beside_place = [n for n in guessed if {n - 1, n + 1} & places and MAP_AXIS.fullmatch(names[n])]
    found = beside_place or _coordinate_pair(guessed, names)
    if not found or len(guessed) - len(found) < 2:
        return None
    return Question(
        f"coordinates {write_ranges(found)}",
        f"The values of {messages.named([names[n] for n in found])} look like positions on a map. "
        "Leave them out of the PCA?",
        [now.giving_role("Leave out", found, "supplementary"), _keeping(now)],
    )


def _coordinate_pair(guessed: dict[int, Floats], names: tuple[str, ...]) -> list[int]:
    """Return the first two neighbouring columns that look like coordinates, or an empty list."""
    if len(guessed) < 4:
        return []
    decimals = {column: _decimals(values) for column, values in guessed.items()}
    for first, second in pairwise(guessed):
        if second != first + 1:
            continue
        pair = np.column_stack([guessed[first], guessed[second]])
        is_named = all(MAP_AXIS.fullmatch(names[n]) for n in (first, second))
        coarsest = min(decimals[first], decimals[second])
        if is_named:
            is_fine = coarsest >= 2
        else:  # degrees are written with more decimals than measurements are
            others = [digits for n, digits in decimals.items() if n not in (first, second)]
            is_fine = bool(max(4, np.percentile(others, 80) + 2) <= coarsest <= 7)
        is_on_map = _on_a_grid(pair, is_named) or (is_fine and _in_degrees(pair))
        if is_on_map and abs(_rank_correlation(*pair.T)) < 0.9:
            return [first, second]
    return []


def class_codes(now: Situation) -> Question | None:
    """Ask whether a column of a few whole numbers holds codes for groups.

    The evidence is that they count off from 0 or 1, or are just two; that each is in fair use; and
    that most other columns have many values.
    """
    guessed = _guessed(now)
    tallies = {n: np.unique_counts(values[~np.isnan(values)]) for n, values in guessed.items()}
    few = [n for n, (levels, counts) in tallies.items() if len(levels) <= min(10, counts.sum() / 4)]
    if len(few) > max(1, len(guessed) / 4):
        return None

    def is_class(column: int) -> bool:
        levels, counts = tallies[column]
        is_counted_off = levels[0] in (0, 1, -1) and (np.diff(levels) == 1).all()
        is_binary = len(levels) == 2 and not (levels % 1).any() and levels[1] < 10
        # Counts thin out towards their largest value; classes are all in use.
        is_in_use = counts.min() >= 0.2 * counts.mean()
        at_edge = column in (min(guessed), max(guessed))
        return bool((is_counted_off or is_binary) and is_in_use and (at_edge or few == [column]))

    if (column := next(filter(is_class, few), None)) is None:
        return None
    levels = messages.listing([*map(messages.signed, tallies[column].values)], at_most=10)
    return Question(
        f"class {column}",
        f"{messages.quoted(now.table.names[column])} holds only {levels}, unlike the measurements "
        "beside it. Are those codes for groups?",
        [now.giving_role("Yes, make it a group", [column], "group"), _keeping(now)],
    )


def unordered_answers(now: Situation) -> Question | None:
    """Ask whether to score text columns as a survey's answers, and so bring them into the PCA.

    The evidence is that several columns share the same few words, and that those can be ordered.
    """
    table = now.table
    words, columns = _largest_battery(now)
    # A few yes-or-no columns beside measurements are ordinary groups.
    fewest = max(5, 2 * len(now.active)) if len(words) == 2 else max(3, len(now.active) / 2)
    if len(columns) < fewest:
        return None
    if not (order := _order_by_agreement(now, columns, sorted(words))):
        return None
    scores = tuple((word, float(score)) for score, word in enumerate(order, start=1))
    scorings = (*now.recipe.scorings, *(Scoring(column, scores) for column in columns))
    options = ["--order", f"{write_ranges(columns)}={write_words(order)}"]
    roles = now.recipe.roles and with_role(now.columns, columns, "active")
    return Question(
        f"answers {write_ranges(columns)}",
        f"{messages.named([table.names[n] for n in columns], 2)} share their answers, and are "
        f"not in the PCA. Score them as {' < '.join(map(messages.quoted, order))}? "
        "The Data tab can change that order.",
        [
            now.preparing("Yes, score them", options, scorings=scorings, roles=roles),
            now.as_is("No, they are groups"),
        ],
    )


def _largest_battery(now: Situation) -> tuple[frozenset[str], list[int]]:
    """Return the few words that the most group columns draw on, and those columns."""
    by_words = defaultdict(list)
    for column in columns_with_role(now.columns, "group")[:MOST_COLUMNS]:
        if now.columns[column].reason == ColumnReason.GROUPS:
            levels = set(now.table.groups(column).levels) - {MISSING_LEVEL}
            words = frozenset(level for level in levels if not NO_ANSWER.fullmatch(level))
            by_words[words].append(column)
    batteries = {
        words: sorted(n for subset, found in by_words.items() if subset <= words for n in found)
        for words in by_words
        if 2 <= len(words) <= MOST_SCALE_STEPS
    }
    return max(batteries.items(), key=lambda battery: len(battery[1]), default=(frozenset(), []))


def _order_by_agreement(now: Situation, columns: list[int], words: list[str]) -> list[str]:
    """Return alphabetical `words` in their order on a scale, or an empty list if they have none.

    Their meaning decides if it is known. Otherwise correspondence analysis does, since neighbours
    on a scale are chosen by the same people.
    """
    known = likely_order(words)
    by_meaning = sorted(known, key=known.__getitem__)
    if by_meaning != list(known):
        return by_meaning
    rows = now.table.all_rows[evenly_spaced(len(now.table), SAMPLED_ROWS)]
    cells = np.array([now.table.cells(column, rows) for column in columns], object)
    counts = np.stack([(cells == word).sum(axis=0) for word in words], axis=1).astype(float)
    counts = counts[counts.any(axis=1)]
    by_row, by_word = counts.sum(axis=1), counts.sum(axis=0).clip(min=1)
    scaled = counts / np.sqrt(np.outer(by_row, by_word))
    # The first axis only restates the totals; the second is the scale.
    _, strengths, axes = np.linalg.svd(scaled, full_matrices=False)
    by_chance = (1 + np.sqrt(len(words) / len(counts))) / np.sqrt(len(columns))
    if len(words) > 2 and strengths[1:2].sum() < 1.1 * by_chance:
        return []
    order = [words[n] for n in np.argsort(axes[min(1, len(axes) - 1)] / np.sqrt(by_word))]
    return order if known[order[0]] < known[order[-1]] else order[::-1]


def _guessed(now: Situation) -> dict[int, Floats]:
    """Return a sample of each column that is active only because nothing spoke against it.

    The result is empty if the table is reshaped, or too small to judge or to spare a column.
    """
    columns = [n for n in now.active if now.columns[n].reason == ColumnReason.NUMBERS]
    table = now.table
    if table.is_reshaped or len(table) < FEWEST_ROWS or len(now.active) < 3 or len(columns) < 2:
        return {}
    if len(columns) > MOST_COLUMNS:  # what is no measurement stands at the edges
        columns = columns[: MOST_COLUMNS // 2] + columns[-MOST_COLUMNS // 2 :]
    rows = table.values[evenly_spaced(len(table), SAMPLED_ROWS)]
    return {column: rows[:, column] for column in columns if not np.isnan(rows[:, column]).all()}


def _keeping(now: Situation) -> Answer:
    return now.as_is("No, keep it in the PCA")


def _rank_correlation(first: Floats, second: Floats) -> float:
    return float(np.nan_to_num(pd.Series(first).rank().corr(pd.Series(second).rank())))


def _decimals(values: Floats) -> int:
    """Return the most decimal places among a column's first values."""
    first_values = values[~np.isnan(values)][:20].tolist()
    return max(len(spell(value).partition(".")[2]) for value in first_values)


def _in_degrees(pair: Floats) -> bool:
    """Whether two columns could be latitude and longitude, of one region or of the whole world."""
    reaches, spreads = np.nanmax(np.abs(pair), axis=0), np.nanstd(pair, axis=0)
    is_regional = spreads.max() < 0.15 * reaches.max() and spreads.max() < 4 * spreads.min()
    are_apart = np.ptp(np.nanmean(pair, axis=0)) > 3 * spreads.max()
    is_worldwide = np.nanmin(pair) < -30 and spreads.min() > 10
    is_on_globe = reaches.min() <= 90 and 10 < reaches.max() <= 180
    return bool(is_on_globe and ((is_regional and are_apart) or is_worldwide))


def _on_a_grid(pair: Floats, is_named: bool) -> bool:
    """Whether two columns could be metres on a map grid: large, and varying little and alike."""
    lows, spreads = np.nanmin(pair, axis=0), np.nanstd(pair, axis=0)
    is_far = 1e4 < lows.min() <= lows.max() < 1e7 and spreads.max() < 5 * spreads.min()
    if is_named:
        return bool(is_far and (spreads < lows / 2).all())
    return bool(is_far and (spreads < lows / 10).all() and lows.max() > 1.5 * lows.min())
