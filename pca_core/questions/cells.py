"""Doubts that the reader had about some cells and rows."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from pca_core import messages
from pca_core.blocks import evenly_spaced
from pca_core.questions.question import Question, Situation
from pca_core.roles.reasons import ColumnReason
from pca_core.table import spell

# What a column is ignored for if most of its cells are dashes or marks.
GAPPY = {ColumnReason.MOSTLY_EMPTY, ColumnReason.CONSTANT}


def hidden_cells(now: Situation) -> Question | None:
    rows, columns = now.file.doubts.hidden_rows, now.file.doubts.hidden_columns
    names = [now.file.names[column] for column in columns if now.file.extents.present[column]]
    if now.dialect.hidden == "skip" or not (rows or names):
        return None
    parts = [messages.count(rows, "row")] if rows else []
    parts += (
        [f"the column{'s' if len(names) > 1 else ''} {messages.named(names, 3)}"] if names else []
    )
    return Question(
        "hidden",
        f"The sheet hides {' and '.join(parts)}. Leave out what is hidden?",
        [now.reading("Leave it out", ["--hidden", "skip"], hidden="skip"), now.as_is("Keep it")],
    )


def possible_summaries(now: Situation) -> Question | None:
    if not (doubted := now.file.doubts.summaries) or now.recipe.pivot:
        return None
    lines, names = zip(*doubted, strict=True)
    options = ["--set-aside", ",".join(map(str, lines))]
    return Question(
        "summaries",
        f"{messages.named(names)} on {messages.numbered('line', lines)} stands apart from the "
        "other rows, as a total or a limit would, though no arithmetic confirms it. Set aside?",
        [
            now.reading("Set aside", options, set_aside=(*now.dialect.set_aside, *lines)),
            now.as_is("No, it is data"),
        ],
    )


def dashes_for_zero(now: Situation) -> Question | None:
    """Where 0 is never written, though the values come close to it."""
    dashed = _in_use(now, now.file.doubts.dashes)
    if now.dialect.dashes == "zero" or not dashed:
        return None

    def lacks_only_zero(column: int) -> bool:
        sizes = np.abs(now.file.values[:, column])
        smallest = np.nanmin(sizes)
        return bool(smallest == 1 or 0 < smallest < 0.35 * np.nanmean(sizes))

    total = sum(dashed.values())
    tested = list(dashed)[:200]
    if sum(dashed[n] for n in tested if lacks_only_zero(n)) < 0.7 * sum(
        map(dashed.__getitem__, tested)
    ):
        return None
    names = messages.named([now.file.names[column] for column in dashed], 3)
    return Question(
        "dashes",
        f"There is a dash in {messages.count(total, 'cell')} of {names}, but no 0. "
        "Does the dash mean 0?",
        [
            now.reading("Yes, it is 0", ["--dashes", "zero"], dashes="zero"),
            now.as_is("No, it is missing"),
        ],
    )


def undetected_values(now: Situation) -> Question | None:
    marked = _in_use(now, now.file.doubts.undetected)
    if now.dialect.undetected == "half" or not marked:
        return None
    names = messages.named([now.file.names[column] for column in marked], 3)
    return Question(
        "undetected",
        f'A mark such as "<LOD" or "ND" stands in {messages.count(sum(marked.values()), "cell")} '
        f"of {names}, with no limit given. Does it mean too little to detect?",
        [
            now.reading(
                "Yes: use half the smallest value", ["--undetected", "half"], undetected="half"
            ),
            now.as_is("No, it is missing"),
        ],
    )


def possible_codes(now: Situation) -> Question | None:
    in_use = _in_use(now, [(column, 1) for column, _ in now.file.doubts.codes])
    doubted = [
        (column, value)
        for column, value in now.file.doubts.codes
        if column in in_use and value not in now.recipe.missing_codes
    ]
    if not doubted or now.dialect.codes == ():
        return None
    # The commonest is asked about together with those that stand beside it, as 8 does beside 9.
    commonest = Counter(value for _, value in doubted).most_common(1)[0][0]
    columns = sorted({column for column, value in doubted if value == commonest})
    if len(columns) < len(now.file.names) / 100:  # among thousands, a few end so by chance
        return None
    values = sorted({value for column, value in doubted if column in columns})
    names = messages.named([now.file.names[column] for column in columns], 3)
    codes = (*(now.file.dialect.codes or ()), *values)
    options = ["--codes=" + ",".join(map(spell, codes))]
    return Question(
        f"code {spell(commonest)}",
        f"In {names}, {' or '.join(map(messages.signed, values))} stands apart from the "
        "other values. Is that a code for a missing value?",
        [now.reading("Yes, it is missing", options, codes=codes), now.as_is("No, it is a value")],
    )


def blanks_for_zero(now: Situation) -> Question | None:
    """Counts that start at 1, with many gaps and never a 0."""
    file = now.file
    if now.dialect.blanks == "zero" or now.recipe.pivot:
        return None
    present, low, high = file.extents
    gappy = np.flatnonzero((present > 0) & (present < 0.95 * len(file)))
    gappy = np.setdiff1d(gappy, [*file.texts, *file.converted, *dict(file.doubts.dashes)])
    if len(gappy) < max(2, np.count_nonzero(present) / 3) or np.median(low[gappy]) != 1:
        return None
    sample = file.values[evenly_spaced(len(file), 2000), gappy[:500]]
    blanks = len(file) * len(gappy) - int(present[gappy].sum())
    # Unlike ratings, counts thin out from 1 upwards and have no common ceiling.
    is_rating = np.mean(high[gappy] == np.median(high[gappy])) > 0.7 and high[gappy].max() <= 11
    is_rating &= high[gappy].max() > 1  # ticks are all 1
    if low[gappy].min() <= 0 or np.nansum(sample % 1) or is_rating:
        return None
    return Question(
        "blanks",
        f"The counts in {messages.named([file.names[n] for n in gappy], 3)} start at 1, with "
        f"{messages.count(blanks, 'blank')} and no 0. Does a blank mean 0?",
        [
            now.reading("Yes, it is 0", ["--blanks", "zero"], blanks="zero"),
            now.as_is("No, it is missing"),
        ],
    )


def second_table(now: Situation) -> Question | None:
    line, lines = now.file.doubts.second_header, now.file.lines
    if line is None or lines is None:
        return None
    below = lines[lines >= line].tolist()
    options, set_aside = ["--set-aside", f"{line}-{below[-1]}"], (*now.dialect.set_aside, *below)
    return Question(
        "second table",
        f"Line {line:,} looks like another header, whose names differ from the first in wording or "
        f"order. Leave out the {messages.count(len(below) - 1, 'row')} under it?",
        [
            now.reading("Leave out", options, set_aside=set_aside),
            now.as_is("No, the columns match"),
        ],
    )


def _in_use(now: Situation, counts: Sequence[tuple[int, int]]) -> dict[int, int]:
    """Without the columns that the PCA would not use anyway."""
    if now.recipe.pivot:
        return {column: count for column, count in counts if column == now.recipe.pivot.values}
    return {
        column: count
        for column, count in counts
        if now.table.is_reshaped
        or now.columns[column].role == "active"
        or now.columns[column].reason in GAPPY
    }
