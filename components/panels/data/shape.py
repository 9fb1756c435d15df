"""Controls for a table with one value a line, or with one observation in each column."""

from dataclasses import replace
from typing import Any, Literal

from dash import html

from components.editing import edit
from components.page import Page
from components.refitting import refit
from components.widgets import select, switch, text_input
from pca_core import DataError, Keep, Pivot, wording
from pca_core.guessing import MOST_GROUPS
from pca_core.long_tables import likely_pivot, repeats, splitting_columns
from pca_core.ranges import read_ranges, write_ranges
from pca_core.roles import assign_roles
from pca_core.transposing import sample_columns
from pca_server.state import Position, State

MOST_COLUMNS = 60  # a long table has few


@edit
def set_transposed(page: Page, on: bool) -> State:
    return refit(page, page.recipe.transposed(on))


@edit
def type_samples(page: Page, value: str) -> State:
    names = page.library.arranged(*page.analysis_key[:2], page.recipe.transposed(False))[0].names
    return refit(
        page, replace(page.recipe, samples=write_ranges(read_ranges(value, names)) or None)
    )


@edit
def set_pivoted(page: Page, on: bool) -> State:
    return refit(page, page.recipe.pivoted(_first_pivot(page) if on else None))


@edit
def pivot_by(page: Page, part: Literal["rows", "columns", "values"], value: Position) -> State:
    """Choosing a column that has another part swaps the two."""
    pivot = _pivot(page)
    parts = {"rows": pivot.rows[0], "columns": pivot.columns, "values": pivot.values}
    parts = {name: parts[part] if n == value else n for name, n in parts.items()} | {part: value}
    more = tuple(column for column in pivot.rows[1:] if column != value)
    where = tuple(keep for keep in pivot.where if keep.column != value)
    chosen = Pivot((parts["rows"], *more), parts["columns"], parts["values"], where, pivot.absent)
    return refit(page, page.recipe.pivoted(chosen))


@edit
def filter_lines(page: Page, column: Position, value: Position | Literal["mean", "rows"]) -> State:
    pivot = _pivot(page)
    rows = tuple(other for other in pivot.rows if other != column)
    where = tuple(keep for keep in pivot.where if keep.column != column)
    if value == "rows":
        rows += (column,)
    elif value != "mean":
        where += (Keep(column, tuple(page.file.groups(column).levels[value : value + 1])),)
    return refit(page, page.recipe.pivoted(replace(pivot, rows=rows, where=where)))


@edit
def set_absent(page: Page, value: Literal["missing", "zero"]) -> State:
    return refit(page, page.recipe.pivoted(replace(_pivot(page), absent=value)))


def transposing_switch(page: Page) -> html.Div:
    return switch("Transpose: columns are samples", set_transposed, page.recipe.transpose)


def shape_card(page: Page) -> list[Any]:
    recipe, parts = page.recipe, []
    if recipe.pivot or (len(page.file.names) <= MOST_COLUMNS and _keys(page)[1:]):
        parts.append(switch("Pivot: each line holds one value", set_pivoted, bool(recipe.pivot)))
    if recipe.pivot:
        parts.append(html.Div(_pivot_fields(page, recipe.pivot), className="fields"))
    parts.append(transposing_switch(page))
    if recipe.transpose and not recipe.pivot:
        guessed = sample_columns(page.file, assign_roles(page.file, recipe.roles_in_file))
        samples = recipe.samples or write_ranges(guessed)
        field = text_input("The file's columns that are samples", type_samples, samples, "2-9")
        parts.append(html.Div(field, className="fields"))
    return parts


def _pivot(page: Page) -> Pivot:
    if not page.recipe.pivot:
        raise DataError("The table is not pivoted.")
    return page.recipe.pivot


def _keys(page: Page) -> list[int]:
    """The file's columns whose values repeat."""
    lines = page.file.all_rows[:20_000]
    return page.library.remember(
        page.state.source,
        ("keys", page.state.dialect),
        lambda: [n for n in range(len(page.file.names)) if repeats(page.file, n, lines)],
    )


def _first_pivot(page: Page) -> Pivot:
    """The pivot that was in use before, or the one that a question would suggest."""
    earlier = [choices.recipe.pivot for choices in page.state.shelved if choices.recipe.pivot]
    if found := next(iter(earlier), None) or likely_pivot(page.file):
        return found
    raise DataError("A pivot needs a column of numbers, and two columns whose values repeat.")


def _pivot_fields(page: Page, pivot: Pivot) -> list[html.Div]:
    file = page.file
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
    filters = {keep.column: keep.levels for keep in pivot.where}
    for column in (
        []
        if not page.is_readable
        else sorted({*filters, *pivot.rows[1:], *_splitters(page, pivot)})
    ):
        levels = file.groups(column).levels
        choices = {"mean": "Mean of all", "rows": "A row for each"}
        choices |= {str(n): f"Only {level}" for n, level in enumerate(levels[: 5 * MOST_GROUPS])}
        kept = [n for n, level in enumerate(levels) if level in filters.get(column, ())]
        current = kept[0] if kept else "rows" if column in pivot.rows else "mean"
        label = wording.shorten(file.names[column])
        fields.append(select(label, filter_lines, choices, current, column=column))
    return fields


def _splitters(page: Page, pivot: Pivot) -> list[int]:
    key = ("splitters", page.state.dialect, pivot)
    return page.library.remember(
        page.state.source, key, lambda: splitting_columns(page.file, pivot)
    )
