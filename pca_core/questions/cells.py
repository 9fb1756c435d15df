"""Questions about the cells and rows that the reader could not decide on."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from pca_core import messages
from pca_core.blocks import Floats, evenly_spaced
from pca_core.questions.question import Question, Situation
from pca_core.roles.reasons import ColumnReason
from pca_core.table import spell

# A column that is mostly dashes or marks is ignored for these reasons, but an answer may revive it.
GAPPY = {ColumnReason.MOSTLY_EMPTY, ColumnReason.CONSTANT}


def hidden_cells(now: Situation) -> Question | None:
    """Ask whether to leave out the rows, and the columns of numbers, that the sheet hides."""
    rows, columns = now.file.doubts.hidden_rows, now.file.doubts.hidden_columns
    names = [now.file.names[column] for column in columns if now.file.extents.present[column]]
    if now.dialect.hidden == "skip" or not (rows or names):
        return None
    parts = [messages.count(rows, "row")] if rows else []
    if names:
        noun = "columns" if len(names) > 1 else "column"
        parts.append(f"the {noun} {messages.named(names, 3)}")
    return Question(
        "hidden",
        f"The sheet hides {' and '.join(parts)}. Leave out what is hidden?",
        [now.reading("Leave it out", ["--hidden", "skip"], hidden="skip"), now.as_is("Keep it")],
    )


def possible_summaries(now: Situation) -> Question | None:
    """Ask whether to set aside rows that may be totals or detection limits.

    The evidence is their name, place or size, where `find_summaries` found no arithmetic to confirm
    it.
    """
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
    """Ask whether a dash means 0.

    The evidence is that most dashes stand in columns that never hold a 0, though their values come
    close to it.
    """
    dashed = _in_use(now, now.file.doubts.dashes)
    if now.dialect.dashes == "zero" or not dashed:
        return None

    def lacks_only_zero(column: int) -> bool:
        sizes = np.abs(now.file.values[:, column])
        smallest = np.nanmin(sizes)
        comes_near_zero = 0 < smallest < 0.35 * np.nanmean(sizes)
        return bool(smallest == 1 or comes_near_zero)

    total = sum(dashed.values())
    tested = list(dashed)[:200]
    supporting = sum(dashed[column] for column in tested if lacks_only_zero(column))
    if supporting < 0.7 * sum(dashed[column] for column in tested):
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
    """Ask whether marks such as "<LOD" or "ND" mean a trace, if a column in use holds any."""
    marked = _in_use(now, now.file.doubts.undetected)
    if now.dialect.undetected == "half" or not marked:
        return None
    names = messages.named([now.file.names[column] for column in marked], 3)
    options = ["--undetected", "half"]
    return Question(
        "undetected",
        f'A mark such as "<LOD" or "ND" stands in {messages.count(sum(marked.values()), "cell")} '
        f"of {names}, with no limit given. Does it mean too little to detect?",
        [
            now.reading("Yes: use half the smallest value", options, undetected="half"),
            now.as_is("No, it is missing"),
        ],
    )


def possible_codes(now: Situation) -> Question | None:
    """Ask whether a number such as 9 or 999 is a code for a missing value.

    The evidence is that it looks like a code and lies apart from its column's other values, though
    not so clearly that the reader blanked it.
    """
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
    """Ask whether a blank means 0.

    The evidence is that a third or more of the columns have gaps, and hold counts that start at 1.
    """
    file = now.file
    if now.dialect.blanks == "zero" or now.recipe.pivot:
        return None
    present, low, high = file.extents
    gappy = np.flatnonzero((present > 0) & (present < 0.95 * len(file)))
    gappy = np.setdiff1d(gappy, [*file.texts, *file.converted, *dict(file.doubts.dashes)])
    if len(gappy) < max(2, np.count_nonzero(present) / 3):
        return None
    if np.median(low[gappy]) != 1 or low[gappy].min() <= 0:
        return None
    sample = file.values[evenly_spaced(len(file), 2000), gappy[:500]]
    if np.nansum(sample % 1) or _are_tops_of_a_scale(high[gappy]):
        return None
    blanks = len(file) * len(gappy) - int(present[gappy].sum())
    return Question(
        "blanks",
        f"The counts in {messages.named([file.names[n] for n in gappy], 3)} start at 1, with "
        f"{messages.count(blanks, 'blank')} and no 0. Does a blank mean 0?",
        [
            now.reading("Yes, it is 0", ["--blanks", "zero"], blanks="zero"),
            now.as_is("No, it is missing"),
        ],
    )


def _are_tops_of_a_scale(highest: Floats) -> bool:
    """Whether columns with these largest values share a low ceiling, as ratings do.

    Counts have no common ceiling, and columns that hold nothing but 1 are ticks.
    """
    is_shared = np.mean(highest == np.median(highest)) > 0.7
    return bool(is_shared and 1 < highest.max() <= 11)


def second_table(now: Situation) -> Question | None:
    """Ask whether to leave out what may be a second table under the first.

    The evidence is a line of names among the numbers that is not the header again.
    """
    line, lines = now.file.doubts.second_header, now.file.lines
    if line is None or lines is None:
        return None
    below = lines[lines >= line].tolist()
    options = ["--set-aside", f"{line}-{below[-1]}"]
    set_aside = (*now.dialect.set_aside, *below)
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
    """Return (column, count) pairs as a dict, without columns that the PCA would not use anyway."""
    if now.recipe.pivot:
        return {column: count for column, count in counts if column == now.recipe.pivot.values}
    return {
        column: count
        for column, count in counts
        if now.table.is_reshaped
        or now.columns[column].role == "active"
        or now.columns[column].reason in GAPPY
    }
