"""Give numbers to a survey's answers in words."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from pca_core import messages
from pca_core.reading.cells.rating_words import NO_ANSWER, scale_of
from pca_core.table import MISSING_LEVEL, OddCells, Table, spell

Scores = Mapping[str, float]  # by answer; one that is left out counts as missing
SCORED, ALSO_SCORED = "Scored", "Also scored the answers in"  # how the notes begin
MOST_ANSWERS = 15
SMALLEST_BATTERY = 3  # so many questions with the same numbered answers are a scale
# "5 - Agree", "Agree (5)" or a bare "5"
_NUMBERED = re.compile(
    r"[(\[]?(-?\d\d?)(?:[)\]] *| *[-–=:.] *| +\(?)(?=[^\W\d_]{2})(?:\D+)"
    r"|[^\W\d_]\D* ?[(\[=] ?(-?\d\d?)[)\]]?|(-?\d\d?)"
)


def numbers_in(answers: Collection[str]) -> dict[str, float] | None:
    """Return the number in each answer, such as "5 - Agree", if each has a different one."""
    scores: dict[str, float] = {}
    for answer in answers:
        if match := _NUMBERED.fullmatch(answer[:200]):
            scores[answer] = float(match[1] or match[2] or match[3])
        elif not NO_ANSWER.fullmatch(answer):
            return None
    if not 2 <= len(set(scores.values())) == len(scores) <= MOST_ANSWERS:
        return None
    return without_non_answers(scores)


def without_non_answers(scores: Scores) -> dict[str, float]:
    """Drop answers such as "9 = Refused", but keep "3 = No opinion" in the middle of a scale."""
    given = [score for answer, score in scores.items() if not NO_ANSWER.fullmatch(answer)]
    if not given:
        return {}
    low, high = min(given), max(given)
    is_short_scale = high - low < MOST_ANSWERS
    return {
        answer: score
        for answer, score in scores.items()
        if score in given or (is_short_scale and low <= score <= high)
    }


def score_answers(table: Table) -> Table:
    """Fill in, in place, the values of text columns that hold numbered or ordered answers."""
    answers = {
        column: [level for level in table.groups(column).levels if level != MISSING_LEVEL]
        for column, text in table.texts.items()
        if column not in table.coded and text[:1000].nunique() <= MOST_ANSWERS
    }
    numbered = {column: found for column in answers if (found := numbers_in(answers[column]))}
    worded = _scales_among({n: words for n, words in answers.items() if n not in numbered})
    # One such column beside measurements is more likely a group, such as a quality.
    if len(worded) + len(numbered) < 2:
        worded = {}
    return with_scores(table, numbered | worded, ratings_among(numbered) | set(worded))


def ratings_among(numbered: Mapping[int, Scores]) -> set[int]:
    """Return the columns whose numbers are ratings, unlike "1 = North" and "2 = South".

    The signs are words from a known scale, bare numbers, or answers that several columns share.
    """
    uses = Counter(answer for scores in numbered.values() for answer in scores)
    return {
        column
        for column, scores in numbered.items()
        if scale_of(scores)
        or any(answer == spell(score) for answer, score in scores.items())  # only the ends in words
        or np.median([uses[answer] for answer in scores]) >= SMALLEST_BATTERY
    }


def with_scores(table: Table, scores: Mapping[int, Scores], rated: Collection[int]) -> Table:
    """Write those columns' scores into the table's values, in place, and note the rated ones."""
    if not scores:
        return table
    odd_cells = {column: odd for column, odd in table.odd_cells.items() if column not in scores}
    for column, by_answer in scores.items():
        codes, levels = table.groups(column)
        table.values[:, column] = np.array([by_answer.get(name, np.nan) for name in levels])[codes]
        unscored = [n for n, name in enumerate(levels) if name not in {*by_answer, MISSING_LEVEL}]
        if unscored and column in rated:
            examples = sorted((int(np.argmax(codes == n)), levels[n]) for n in unscored[:5])
            odd_cells[column] = OddCells(int(np.isin(codes, unscored).sum()), tuple(examples))
    # The notes on scores are written afresh, or one on an order since changed would stay.
    noted = {
        column: scores[column] if column in scores else scores_of(table, column)
        for column in sorted(table.rated | set(rated))
    }
    other_notes = [note for note in table.notes if not note.startswith((SCORED, ALSO_SCORED))]
    return replace(
        table,
        coded=table.coded | set(scores),
        rated=table.rated | set(rated),
        odd_cells=odd_cells,
        notes=(*other_notes, *_notes(table, noted)),
    )


def scores_of(table: Table, column: int) -> dict[str, float]:
    """Return the number that each word of a text column has now, for the words that have one."""
    codes, levels = table.groups(column)
    scores = np.empty(len(levels))
    scores[codes] = table.values[:, column]
    return {word: s for word, s in zip(levels, scores.tolist(), strict=True) if not np.isnan(s)}


def _scales_among(answers: Mapping[int, list[str]]) -> dict[int, Scores]:
    """Return the scores for each column whose answers lie on a rating scale.

    Columns that share answers are scored together, as each may lack one that nobody chose.
    """
    given = {
        column: frozenset(word for word in words if not NO_ANSWER.fullmatch(word))
        for column, words in answers.items()
    }
    pools: list[frozenset[str]] = []
    for words in sorted(set(given.values()), key=lambda words: (-len(words), sorted(words))):
        for place, pool in enumerate(pools):
            if words & pool and scale_of(words | pool):
                pools[place] = words | pool
                break
        else:
            if scale_of(words):
                pools.append(words)
    scales = [scale for pool in pools if (scale := scale_of(pool))]
    return {
        column: scale
        for column, words in given.items()
        for scale in reversed(scales)
        if words and words <= scale.keys()
    }


def _notes(table: Table, scores: Mapping[int, Scores]) -> list[str]:
    """Say how the columns were scored, in one note for each of the first few scales."""
    by_scale: dict[str, list[str]] = {}
    for column, by_answer in scores.items():
        steps = sorted(by_answer.items(), key=lambda step: step[1])
        scale = ", ".join(f"{messages.quoted(answer)} = {spell(score)}" for answer, score in steps)
        by_scale.setdefault(scale, []).append(table.names[column])
    notes = [f"{SCORED} {messages.named(names, 3)}: {scale}." for scale, names in by_scale.items()]
    if len(notes) > 4:
        rest = [name for names in list(by_scale.values())[3:] for name in names]
        return [*notes[:3], f"{ALSO_SCORED} {messages.named(rest)}."]
    return notes
