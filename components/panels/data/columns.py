"""The "Columns" card: each column's role, histogram and missing values."""

from contextlib import suppress
from typing import Any, get_args

import numpy as np
from dash import html

from components.figures.base.formats import brief
from components.framework.edits import button, edit
from components.glossary import term
from components.panels.data.word_order import can_be_ordered, order_button, order_editor
from components.recipe_changes import with_recipe
from components.widgets import last_page, pager, segmented, table, text_input
from components.workspace import Workspace
from pca_core import DataError, messages
from pca_core.blocks import Indices, row_blocks
from pca_core.ranges import read_ranges
from pca_core.recipe import Role
from pca_core.roles.columns import with_role
from pca_server.state import Position, State

PAGE_SIZE, BINS = 15, 16
ROLES: dict[Role, str] = {role: role.capitalize() for role in get_args(Role)}
NEED_NUMBERS = {"active", "supplementary"}


@edit
def set_role(workspace: Workspace, column: Position, value: Role) -> State:
    return with_recipe(workspace, roles=with_role(workspace.columns, {column}, value))


@edit
def set_role_of_found(workspace: Workspace, value: Role) -> State:
    found = {column for column in found_columns(workspace) if _can_be(workspace, column, value)}
    return with_recipe(workspace, roles=with_role(workspace.columns, found, value))


@edit
def search_columns(workspace: Workspace, value: str) -> State:
    return workspace.with_view(column_search=value.strip()[:1000], column_page=0)


@edit
def turn_column_page(workspace: Workspace, value: Position) -> State:
    return workspace.with_view(column_page=value)


def found_columns(workspace: Workspace) -> list[int]:
    """Return the columns that the search matches, by part of a name or as a range like 2-50."""
    search, names = workspace.view.column_search, workspace.table.names
    part = search.casefold()
    found = {n for n, name in enumerate(names) if part in name.casefold()}
    with suppress(DataError):
        found.update(read_ranges(search, names))
    return sorted(found)


def listed_columns(workspace: Workspace) -> tuple[int, list[int], int]:
    """Return the current page's number, the columns on it, and how many the search found in all."""
    found = found_columns(workspace)
    current = min(workspace.view.column_page, last_page(len(found), PAGE_SIZE))
    return current, found[current * PAGE_SIZE :][:PAGE_SIZE], len(found)


def columns_card(workspace: Workspace) -> list[Any]:
    current, listed, found = listed_columns(workspace)
    search = text_input(
        "Find",
        search_columns,
        workspace.view.column_search,
        "part of a name, or 2-50, or first:last",
    )
    all_at_once = [
        button(label, set_role_of_found, "toggle", value=role) for role, label in ROLES.items()
    ]
    in_bulk = html.Div(
        [f"Make all {found:,}", *all_at_once] if found > 1 else [], className="in-bulk"
    )
    toolbar = html.Div(
        [search, in_bulk, pager(turn_column_page, current, PAGE_SIZE, found, "columns")],
        className="toolbar",
    )
    if not found:
        return [
            toolbar,
            html.P(f"No name or range matches. There are {len(workspace.columns):,} columns."),
        ]
    head = ["#", "Name", term("Role", "role"), "Why", "Values", "", "Missing"]
    rows: list[Any] = []
    for column in listed:
        rows.append(_describe(workspace, column))
        if column == workspace.view.ordering and can_be_ordered(workspace, column):
            rows.append(html.Tr(html.Td(order_editor(workspace, column), colSpan=len(head))))
    return [toolbar, table(head, rows, "columns")]


def _can_be(workspace: Workspace, column: int, role: Role) -> bool:
    return workspace.table.has_numbers(column) or role not in NEED_NUMBERS


def _describe(workspace: Workspace, column: int) -> list[Any]:
    """Return the cells of one column's line in the card."""
    name, role, _, _ = workspace.columns[column]
    reason: str = workspace.columns[column].reason
    is_text = column in workspace.table.texts
    roles = {key: label for key, label in ROLES.items() if _can_be(workspace, column, key)}
    counts, extent, missing = workspace.remember(
        ("summary", column),
        lambda: (_text_summary if is_text else _number_summary)(workspace, column),
    )
    gaps = f"{missing:,}" if missing else ""
    if odd := workspace.table.odd_cells.get(column):
        gaps += f" ({odd.total:,} such as {messages.named([text for _, text in odd.examples], 5)})"
    if converted := workspace.table.converted.get(column):
        extent += f" ({converted})"
    if role == "active" and not workspace.problem and column not in workspace.analysis.active:
        reason = "not among the most variable"
    chooser = segmented(set_role, roles, role, column=column)
    return [
        column + 1,
        [html.Span(workspace.column_names[column], title=name), _description(workspace, column)],
        chooser,
        [reason, order_button(workspace, column)],
        _histogram(counts),
        extent,
        gaps,
    ]


def _description(workspace: Workspace, column: int) -> html.Div | None:
    """Return what the file says of a column besides its name, such as its unit or its question."""
    text = next((row[column] for row in workspace.table.annotations if row[column].strip()), None)
    if not text or text == workspace.table.names[column]:
        return None
    return html.Div(messages.shorten(text), title=text[:1000], className="aside")


def _text_summary(workspace: Workspace, column: int) -> tuple[Indices, str, int]:
    """Return a text column's commonest counts, its number of distinct values, and of blanks."""
    text = workspace.table.texts[column]
    counts = text.value_counts().drop("", errors="ignore").to_numpy().astype(np.intp)
    return counts[:BINS], f"{len(counts):,} distinct", len(text) - int(counts.sum())


def _number_summary(workspace: Workspace, column: int) -> tuple[Indices, str, int]:
    """Return a number column's histogram counts, its range in words, and its number of gaps."""
    values, counts = workspace.table.values[:, column], np.zeros(BINS, np.intp)
    codes = workspace.recipe.missing_codes if workspace.columns[column].role == "active" else ()
    present = values
    if codes or workspace.table.extents.present[column] < len(values):
        present = values[~np.isnan(values) & ~np.isin(values, codes)]
    if not len(present):
        return counts[:0], "", len(values)
    low, high = present.min(), present.max()
    for rows in row_blocks(len(present), 1):
        # Halved first, so that the widest possible range does not overflow.
        bins = ((present[rows] / 2 - low / 2) / (high / 2 - low / 2 or 1) * BINS).astype(np.intp)
        counts += np.bincount(bins.clip(max=BINS - 1), minlength=BINS)
    return counts, f"{brief(low)} to {brief(high)}", len(values) - len(present)


def _histogram(counts: Indices) -> html.Div:
    """Return a histogram as one element clipped to shape; one for each bar would be hundreds."""
    heights = np.where(counts > 0, 6 + 94 * counts / counts.max(initial=1), 0)
    corners = [
        f"{100 * (n + side) / BINS:.1f}% {100 - level:.0f}%"
        for n, height in enumerate(heights)
        for side, level in [(0, 0), (0, height), (0.85, height), (0.85, 0)]
    ]
    return html.Div(
        className="histogram", style={"clipPath": f"polygon({', '.join(corners or ['0 0'])})"}
    )
