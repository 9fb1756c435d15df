"""Open what was stored in format 1, whose reader misread some files and dropped rows by name.

Its guesses are made afresh, which changes nothing where they were right. The user's own choices
name rows by position, so they are moved to the positions that those rows have now.
"""

import re
from dataclasses import replace
from itertools import takewhile

import numpy as np

from pca_core import DataError, Table
from pca_core.blocks import Indices
from pca_core.matching import Matching
from pca_core.preprocessing.transpose import sample_columns
from pca_core.reading.records import COMMENT, LONGEST_FOOTER
from pca_core.roles.columns import assign_roles, roles_of
from pca_core.roles.reasons import RowReason
from pca_core.roles.samples import possible_samples
from pca_server.backend import Backend
from pca_server.corrections import carried_view, corrected, has_choices
from pca_server.state import Snapshot, State, View

# Format 1 dropped a row with one of these names wherever it stood,
ANYWHERE = (
    r"(?i:detection limits?|limit of \w+|lo[dq]|mdl|__[a-z_]+"
    r"|N_(?:unmapped|multimapping|noFeature|ambiguous))"
)
# with one of these if it was at the end of the table,
AT_THE_END = re.compile(
    r"(?i)(grand |sub)?(totals?|totale|sum|summe|somme|gesamt|mean|average|avg|moyenne|mittelwert"
    r"|合計|合计|总计|итого|всего)( \(.*\))?:?"
)
# and with one of these if it was among two or more summaries at the end.
IN_A_RUN = re.compile(r"(?i)(min|max)(imum)?|median|sd|se|std\.? ?(dev)?|count|n")
# It also dropped a row of sums whose name held one of these words.
TOTAL = re.compile(r"(?i)(^|\s)(sub)?(totals?|ergebnis|gesamt|summe)\b")


def upgraded(snapshot: Snapshot, backend: Backend) -> State:
    """Return the state that a format 1 snapshot of an upload means with today's reader."""
    chosen, meant = snapshot.chosen, snapshot.meant
    try:
        file = backend.table(chosen.source, chosen.dialect)
    except DataError:
        return chosen
    guesses = {name: getattr(meant.dialect, name) for name in ("separator", "header", "sheet")}
    if has_choices(chosen):  # choices name groups as the old encoding spelled them
        guesses["encoding"] = meant.dialect.encoding
    is_split_alike = replace(file.dialect, **guesses) == file.dialect
    dialect = chosen.dialect if is_split_alike else replace(chosen.dialect, **guesses)
    try:
        state = _renumbered(replace(chosen, dialect=dialect), meant, backend)
    except DataError:
        state = None
    if state and state.dialect != chosen.dialect:
        carried = corrected(state, backend, None, chosen.dialect)
        state = (
            None if carried.shelved else replace(carried, notices=state.notices + carried.notices)
        )
    return state or replace(
        chosen,
        recipe=chosen.recipe.without_positions(),
        view=View(),
        notices=("choices-lost",) if has_choices(chosen) else (),
    )


def _renumbered(state: State, meant: State, backend: Backend) -> State | None:
    """Return the state with its rows at today's positions, or None if those are unknown."""
    file, recipe = backend.table(state.source, state.dialect), state.recipe
    assert file.lines is not None
    lines = _lines_in_format_1(file)
    has_same_rows = np.array_equal(lines, file.lines)
    if recipe.transpose and not (has_same_rows and _transposes_alike(file, state)):
        return None
    table, columns = backend.arranged(state.source, state.dialect, recipe)
    roles = meant.recipe.roles
    has_same_cells = not any(
        recipe.transpose or columns[column].role == "active" for column in file.converted
    ) or bool(file.dialect.codes and set(file.dialect.codes) <= set(recipe.missing_codes))
    if has_same_rows and has_same_cells and roles and roles_of(columns).active == roles.active:
        return replace(state, view=meant.view)
    # Only the positions of the old rows matter, so any numbers stand in for theirs.
    height = len(table) if recipe.transpose else len(lines)
    old = replace(table, values=np.empty((height, 0)), lines=None if recipe.transpose else lines)
    tables = Matching(old, table)
    view, notices = carried_view(state, tables, None)
    return replace(
        state, recipe=replace(recipe, excluded=tables.excluded(recipe)), view=view, notices=notices
    )


def _lines_in_format_1(file: Table) -> Indices:
    """Return the numbers of the file's lines that format 1 took as rows of data."""
    assert file.lines is not None
    name_column = min(file.texts, default=None)
    is_dropped = np.zeros(len(file), bool)
    if name_column is not None:
        names = file.texts[name_column]
        is_dropped = names.str.fullmatch(ANYWHERE).to_numpy(copy=True)
        if name_column == 0:
            is_dropped[: len(list(takewhile(COMMENT.match, names[:500])))] = True
        last = list(takewhile(_is_named_like_a_summary, names[:-LONGEST_FOOTER:-1]))
        if len(last) > 1 or any(map(AT_THE_END.fullmatch, last)):
            is_dropped[-len(last) :] = True
    kept_then = [
        row.line
        for row in file.set_aside
        if (row.reason.role == "summary" or row.reason == RowReason.HEADER)
        and not (
            row.reason == RowReason.SUM and (TOTAL.search(row.name) or row.line > file.lines[-1])
        )
        and not (row.line > file.lines[-1] and _is_named_like_a_summary(row.name))
    ]
    return np.union1d(file.lines[~is_dropped], np.array(kept_then, np.intp))


def _is_named_like_a_summary(name: str) -> bool:
    return bool(AT_THE_END.fullmatch(name) or IN_A_RUN.fullmatch(name))


def _transposes_alike(file: Table, state: State) -> bool:
    """Say whether format 1 transposed the file into the same table as today's code does.

    It made a row of every column of numbers, and never made groups from a comment.
    """
    columns = assign_roles(file, state.recipe.roles_in_file)
    has_comments = any(COMMENT.match(row[0]) for row in file.annotations)
    return not has_comments and sample_columns(file, columns) == possible_samples(file, columns)
