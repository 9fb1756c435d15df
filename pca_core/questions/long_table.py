"""Questions about a long table, which has one value a line, before and after its pivot."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from pca_core import messages
from pca_core.preprocessing.pivot import place_lines
from pca_core.questions.question import Answer, Question, Situation
from pca_core.ranges import write_names, write_words
from pca_core.recipe import Keep, Pivot
from pca_core.roles.long_tables import find_long_table, splitting_columns

# Levels that stand for all the others together; BTSX is the WHO's code for both sexes.
TOTAL_LEVEL = re.compile(r"(?i)_?(total|tot|t|all|both|overall)\b.*|btsx")


def one_value_a_line(now: Situation) -> Question | None:
    """Ask whether to pivot the table, and which way round.

    The evidence, weighed by `find_long_table`, is a single column of measurements beside two
    columns whose repeated values could name the rows and the columns.
    """
    table = now.table
    if table.is_reshaped or not (how := find_long_table(table, now.active)):
        return None
    height, width = (len(table.groups(key).levels) for key in (how.rows[0], how.columns))
    value_name, row_name, column_name = (
        messages.quoted(table.names[column]) for column in (how.values, how.rows[0], how.columns)
    )
    turned = Pivot((how.columns,), how.rows[0], how.values)
    return Question(
        "long",
        f"This looks like a long table, with one {value_name} a line for each {row_name} "
        f"({height:,}) and {column_name} ({width:,}). Pivot it, so that each {row_name} is a row?",
        [
            _pivoting(now, "Yes, pivot", how),
            _pivoting(now, f"A row for each {column_name}", turned),
            now.as_is("No"),
        ],
    )


def several_values(now: Situation) -> Question | None:
    """Ask which value to use where a pivot puts several into one cell.

    The evidence is another column that tells them apart. The answers keep one of its levels (a
    total, else the commonest), give each level a row, or take the mean.
    """
    if not (how := now.recipe.pivot) or not (splitting := splitting_columns(now.file, how)):
        return None
    table, placed, column = now.file, place_lines(now.file, how), splitting[0]
    cells = pd.factorize(placed.cells)[0]
    filled = int(cells.max()) + 1
    codes, levels = table.groups(column)
    sizes = np.bincount(codes[placed.lines], minlength=len(levels))
    present = np.flatnonzero(sizes).tolist()
    best = max(present, key=lambda n: (bool(TOTAL_LEVEL.fullmatch(levels[n])), sizes[n], n))
    name, typed = messages.quoted(table.names[column]), write_names([column], table.names)
    only = replace(how, where=(*how.where, Keep(column, (levels[best],))))
    filtering = Answer(
        f"Only {messages.quoted(levels[best])}",
        now.dialect,
        now.recipe.pivoted(only),
        ["--where", f"{typed}={write_words([levels[best]])}"],
    )
    by_both = replace(how, rows=(*how.rows, column))
    separating = _pivoting(now, f"A row for each {name} too", by_both)
    is_partial = sizes[best] < 0.5 * filled  # then a filter would lose most of the table
    return Question(
        f"several {column}",
        f"{np.count_nonzero(np.bincount(cells) > 1):,} cells have several values, which differ in "
        f"{name} ({messages.listing([messages.shorten(levels[n], 20) for n in present])}). "
        "Which should be used?",
        [
            *([separating, filtering] if is_partial else [filtering, separating]),
            now.as_is("Their mean"),
        ],
    )


def absent_lines(now: Situation) -> Question | None:
    """Ask whether a pivot's cells that have no line in the file are 0.

    The evidence is that the values are counts from 1, and that at least a tenth of the cells have
    no line.
    """
    if not (how := now.recipe.pivot) or how.absent == "zero":
        return None
    placed = place_lines(now.file, how)
    values = now.file.values[placed.lines, how.values]
    size = (placed.row.max() + 1) * (placed.column.max() + 1)
    absent = size - len(pd.unique(placed.cells))
    are_counts_from_1 = values.min() == 1 and not (values % 1).any()
    if not are_counts_from_1 or absent < 0.1 * size:
        return None
    zeros = now.recipe.pivoted(replace(how, absent="zero"))
    return Question(
        "absent",
        f"The values are counts from 1, and {absent:,} of {size:,} cells have no line. "
        "Does no line mean 0?",
        [
            Answer("Yes, it is 0", now.dialect, zeros, ["--absent", "zero"]),
            now.as_is("No, it is missing"),
        ],
    )


def _pivoting(now: Situation, label: str, how: Pivot) -> Answer:
    named = write_names([*how.rows, how.columns, how.values], now.file.names)
    return Answer(label, now.dialect, now.recipe.pivoted(how), ["--pivot", named])
