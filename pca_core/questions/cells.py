"""Doubts that the reader had about some cells and rows."""

from collections.abc import Sequence

import numpy as np

from pca_core import wording
from pca_core.questions.question import Question, Situation
from pca_core.reasons import ColumnReason
from pca_core.table import spell

# What a column is ignored for if most of its cells are dashes or marks.
GAPPY = {ColumnReason.MOSTLY_EMPTY, ColumnReason.CONSTANT}


def hidden_cells(now: Situation) -> Question | None:
    rows, columns = now.file.doubts.hidden_rows, now.file.doubts.hidden_columns
    names = [now.file.names[column] for column in columns if now.file.extents.present[column]]
    if now.dialect.hidden == "skip" or not (rows or names):
        return None
    parts = [wording.count(rows, "row")] if rows else []
    parts += (
        [f"the column{'s' if len(names) > 1 else ''} {wording.named(names, 3)}"] if names else []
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
        f"{wording.named(names)} on {wording.numbered('line', lines)} may describe the table "
        "rather than belong to it, though arithmetic does not confirm that. Set aside?",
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
    names = wording.named([now.file.names[column] for column in dashed], 3)
    return Question(
        "dashes",
        f"There is a dash in {wording.count(total, 'cell')} of {names}, but no 0. "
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
    names = wording.named([now.file.names[column] for column in marked], 3)
    return Question(
        "undetected",
        f'A mark such as "<LOD" or "ND" stands in {wording.count(sum(marked.values()), "cell")} '
        f"of {names}, with no limit given. Does it mean too little to detect?",
        [
            now.reading(
                "Yes: use half the smallest value", ["--undetected", "half"], undetected="half"
            ),
            now.as_is("No, it is missing"),
        ],
    )


def possible_codes(now: Situation) -> Question | None:
    doubted = [code for code in now.file.doubts.codes if code[0] in _in_use(now, [(code[0], 1)])]
    if not doubted or now.dialect.codes == ():
        return None
    values = [value for _, value in doubted if value not in now.recipe.missing_codes]
    code = max(values, key=values.count, default=None)
    # Among thousands of columns, a few end in such a number by chance.
    if code is None or values.count(code) < len(now.file.names) / 100:
        return None
    columns = [column for column, value in doubted if value == code]
    cells = int((now.file.values[:, columns] == code).sum())
    names = wording.named([now.file.names[column] for column in columns], 3)
    codes = (*(now.file.dialect.codes or ()), code)
    return Question(
        f"code {spell(code)}",
        f"{wording.signed(code)} stands apart from the other values, in "
        f"{wording.count(cells, 'cell')} of {names}. "
        "Is it a code for a missing value?",
        [
            now.reading(
                "Yes, it is missing", ["--codes=" + ",".join(map(spell, codes))], codes=codes
            ),
            now.as_is("No, it is a value"),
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
