"""Doubts about a table with one value a line."""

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

WHOLE = re.compile(r"(?i)_?(total|tot|t|all|both|overall)\b.*|btsx")


def one_value_a_line(now: Situation) -> Question | None:
    table = now.table
    if table.is_reshaped or not (how := find_long_table(table, now.active)):
        return None
    values = how.values
    rows, columns = (len(table.groups(column).levels) for column in (how.rows[0], how.columns))
    names = [messages.quoted(table.names[column]) for column in (values, *how.rows, how.columns)]
    turned = Pivot((how.columns,), how.rows[0], values)
    return Question(
        "long",
        f"This looks like a long table, with one {names[0]} a line for each {names[1]} ({rows:,}) "
        f"and {names[2]} ({columns:,}). Pivot it, so that each {names[1]} is a row?",
        [
            _pivoting(now, "Yes, pivot", how),
            _pivoting(now, f"A row for each {names[2]}", turned),
            now.as_is("No"),
        ],
    )


def several_values(now: Situation) -> Question | None:
    """After a pivot: cells with several values, which another column tells apart."""
    if not (how := now.recipe.pivot) or not (splitting := splitting_columns(now.file, how)):
        return None
    table, placed, column = now.file, place_lines(now.file, how), splitting[0]
    cells = pd.factorize(placed.cells)[0]
    filled = int(cells.max()) + 1
    codes, levels = table.groups(column)
    sizes = np.bincount(codes[placed.lines], minlength=len(levels))
    present = np.flatnonzero(sizes).tolist()
    best = max(present, key=lambda n: (bool(WHOLE.fullmatch(levels[n])), sizes[n], n))
    name, typed = messages.quoted(table.names[column]), write_names([column], table.names)
    only = replace(how, where=(*how.where, Keep(column, (levels[best],))))
    filtering = Answer(
        f"Only {messages.quoted(levels[best])}",
        now.dialect,
        now.recipe.pivoted(only),
        ["--where", f"{typed}={write_words([levels[best]])}"],
    )
    separating = _pivoting(
        now, f"A row for each {name} too", replace(how, rows=(*how.rows, column))
    )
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
    """After a pivot: counts that start at 1, and many cells with no line at all."""
    if not (how := now.recipe.pivot) or how.absent == "zero":
        return None
    placed = place_lines(now.file, how)
    values = now.file.values[placed.lines, how.values]
    size = (placed.row.max() + 1) * (placed.column.max() + 1)
    absent = size - len(pd.unique(placed.cells))
    if values.min() != 1 or (values % 1).any() or absent < 0.1 * size:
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
