"""The "Shape" card: pivot a table with one value a line, or transpose one with samples across."""

from dataclasses import replace
from typing import Any, Literal

from dash import html

from components.framework.edits import edit
from components.recipe_changes import refit
from components.widgets import select, switch, text_input
from components.workspace import Workspace
from pca_core import DataError, Keep, Pivot, messages
from pca_core.preprocessing.transpose import sample_columns
from pca_core.ranges import read_ranges, write_ranges
from pca_core.roles.columns import assign_roles
from pca_core.roles.guesses import MOST_GROUPS
from pca_core.roles.long_tables import could_be_key, likely_pivot, splitting_columns
from pca_server.state import Position, State

MOST_COLUMNS = 60  # a table with more is not one to pivot


@edit
def set_transposed(workspace: Workspace, on: bool) -> State:
    return refit(workspace, workspace.recipe.transposed(on))


@edit
def type_samples(workspace: Workspace, value: str) -> State:
    names = workspace.backend.arranged(
        *workspace.analysis_key[:2], workspace.recipe.transposed(False)
    )[0].names
    return refit(
        workspace,
        replace(workspace.recipe, samples=write_ranges(read_ranges(value, names)) or None),
    )


@edit
def set_pivoted(workspace: Workspace, on: bool) -> State:
    return refit(workspace, workspace.recipe.pivoted(_first_pivot(workspace) if on else None))


@edit
def pivot_by(
    workspace: Workspace, part: Literal["rows", "columns", "values"], value: Position
) -> State:
    """Choose the column for one part of the pivot. If it already has another part, the two swap."""
    pivot = _pivot(workspace)
    parts = {"rows": pivot.rows[0], "columns": pivot.columns, "values": pivot.values}
    parts = {name: parts[part] if n == value else n for name, n in parts.items()} | {part: value}
    more = tuple(column for column in pivot.rows[1:] if column != value)
    where = tuple(keep for keep in pivot.where if keep.column != value)
    chosen = Pivot((parts["rows"], *more), parts["columns"], parts["values"], where, pivot.absent)
    return refit(workspace, workspace.recipe.pivoted(chosen))


@edit
def filter_lines(
    workspace: Workspace, column: Position, value: Position | Literal["mean", "rows"]
) -> State:
    """Say how the pivot treats a further column: average over it, split rows, or keep one level."""
    pivot = _pivot(workspace)
    rows = tuple(other for other in pivot.rows if other != column)
    where = tuple(keep for keep in pivot.where if keep.column != column)
    if value == "rows":
        rows += (column,)
    elif value != "mean":
        where += (Keep(column, tuple(workspace.file.groups(column).levels[value : value + 1])),)
    return refit(workspace, workspace.recipe.pivoted(replace(pivot, rows=rows, where=where)))


@edit
def set_absent(workspace: Workspace, value: Literal["missing", "zero"]) -> State:
    return refit(workspace, workspace.recipe.pivoted(replace(_pivot(workspace), absent=value)))


def transposing_switch(workspace: Workspace) -> html.Div:
    return switch("Transpose: columns are samples", set_transposed, workspace.recipe.transpose)


def shape_card(workspace: Workspace) -> list[Any]:
    recipe, parts = workspace.recipe, []
    if recipe.pivot or (len(workspace.file.names) <= MOST_COLUMNS and len(_keys(workspace)) > 1):
        parts.append(switch("Pivot: each line holds one value", set_pivoted, bool(recipe.pivot)))
    if recipe.pivot:
        parts.append(html.Div(_pivot_fields(workspace, recipe.pivot), className="fields"))
    parts.append(transposing_switch(workspace))
    if recipe.transpose and not recipe.pivot:
        guessed = sample_columns(workspace.file, assign_roles(workspace.file, recipe.roles_in_file))
        samples = recipe.samples or write_ranges(guessed)
        field = text_input("The file's columns that are samples", type_samples, samples, "2-9")
        parts.append(html.Div(field, className="fields"))
    return parts


def _pivot(workspace: Workspace) -> Pivot:
    if not workspace.recipe.pivot:
        raise DataError("The table is not pivoted.")
    return workspace.recipe.pivot


def _keys(workspace: Workspace) -> list[int]:
    """Return the file's columns whose values repeat, so that they could be a pivot's keys."""
    lines = workspace.file.all_rows[:20_000]
    return workspace.backend.remember(
        workspace.state.source,
        ("keys", workspace.state.dialect),
        lambda: [
            n for n in range(len(workspace.file.names)) if could_be_key(workspace.file, n, lines)
        ],
    )


def _first_pivot(workspace: Workspace) -> Pivot:
    """Return the pivot that was in use before, or else the likeliest one."""
    earlier = [choices.recipe.pivot for choices in workspace.state.shelved if choices.recipe.pivot]
    if found := next(iter(earlier), None) or likely_pivot(workspace.file):
        return found
    raise DataError("A pivot needs a column of numbers, and two columns whose values repeat.")


def _pivot_fields(workspace: Workspace, pivot: Pivot) -> list[html.Div]:
    file = workspace.file
    names = dict(enumerate(file.names[: 5 * MOST_COLUMNS]))
    numbers = {column: name for column, name in names.items() if file.has_numbers(column)}
    fields = [
        select("A row for each", pivot_by, names, pivot.rows[0], part="rows"),
        select("A column for each", pivot_by, names, pivot.columns, part="columns"),
        select("Values", pivot_by, numbers, pivot.values, part="values"),
        select(
            "A cell with no line is", set_absent, {"missing": "Missing", "zero": "0"}, pivot.absent
        ),
    ]
    if not workspace.is_readable:
        return fields
    filters = {keep.column: keep.levels for keep in pivot.where}
    for column in sorted({*filters, *pivot.rows[1:], *_splitters(workspace, pivot)}):
        levels = file.groups(column).levels
        choices = {"mean": "Mean of all", "rows": "A row for each"}
        choices |= {str(n): f"Only {level}" for n, level in enumerate(levels[: 5 * MOST_GROUPS])}
        kept = [n for n, level in enumerate(levels) if level in filters.get(column, ())]
        current = kept[0] if kept else "rows" if column in pivot.rows else "mean"
        label = messages.shorten(file.names[column])
        fields.append(select(label, filter_lines, choices, current, column=column))
    return fields


def _splitters(workspace: Workspace, pivot: Pivot) -> list[int]:
    """Return the columns that tell apart the lines which fall into one cell of the pivot."""
    key = ("splitters", workspace.state.dialect, pivot)
    return workspace.backend.remember(
        workspace.state.source, key, lambda: splitting_columns(workspace.file, pivot)
    )
