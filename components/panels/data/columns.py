"""Each column with its role, its shape and its gaps."""

from contextlib import suppress
from typing import Any, get_args

import numpy as np
from dash import html

from components.editing import button, edit
from components.figures.formats import brief
from components.glossary import term
from components.page import Page
from components.panels.data.scoring import can_be_ordered, order_button, order_editor
from components.refitting import with_recipe
from components.widgets import last_page, pager, segmented, table, text_input
from pca_core import DataError, wording
from pca_core.arrays import Indices, row_blocks
from pca_core.ranges import read_ranges
from pca_core.recipe import Role
from pca_core.roles import with_role
from pca_server.state import Position, State

PAGE_SIZE, BINS = 15, 16
ROLES: dict[Role, str] = {role: role.capitalize() for role in get_args(Role)}
NEED_NUMBERS = {"active", "supplementary"}


@edit
def set_role(page: Page, column: Position, value: Role) -> State:
    return with_recipe(page, roles=with_role(page.columns, {column}, value))


@edit
def set_role_of_found(page: Page, value: Role) -> State:
    found = {column for column in found_columns(page) if _can_be(page, column, value)}
    return with_recipe(page, roles=with_role(page.columns, found, value))


@edit
def search_columns(page: Page, value: str) -> State:
    return page.with_view(column_search=value.strip()[:1000], column_page=0)


@edit
def turn_column_page(page: Page, value: Position) -> State:
    return page.with_view(column_page=value)


def found_columns(page: Page) -> list[int]:
    """By part of the name, or by range."""
    search, names = page.view.column_search, page.table.names
    part = search.casefold()
    found = {n for n, name in enumerate(names) if part in name.casefold()}
    with suppress(DataError):
        found.update(read_ranges(search, names))
    return sorted(found)


def listed_columns(page: Page) -> tuple[int, list[int], int]:
    """The page's number, its columns, and how many were found in all."""
    found = found_columns(page)
    current = min(page.view.column_page, last_page(len(found), PAGE_SIZE))
    return current, found[current * PAGE_SIZE :][:PAGE_SIZE], len(found)


def columns_card(page: Page) -> list[Any]:
    current, listed, found = listed_columns(page)
    search = text_input(
        "Find", search_columns, page.view.column_search, "part of a name, or 2-50, or first:last"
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
            html.P(f"No name or range matches. There are {len(page.columns):,} columns."),
        ]
    head = ["#", "Name", term("Role", "role"), "Why", "Values", "", "Missing"]
    rows: list[Any] = []
    for column in listed:
        rows.append(_describe(page, column))
        if column == page.view.ordering and can_be_ordered(page, column):
            rows.append(html.Tr(html.Td(order_editor(page, column), colSpan=len(head))))
    return [toolbar, table(head, rows, "columns")]


def _can_be(page: Page, column: int, role: Role) -> bool:
    return page.table.has_numbers(column) or role not in NEED_NUMBERS


def _describe(page: Page, column: int) -> list[Any]:
    name, role, _, _ = page.columns[column]
    reason: str = page.columns[column].reason
    is_text = column in page.table.texts
    roles = {own: label for own, label in ROLES.items() if _can_be(page, column, own)}
    counts, extent, missing = page.remember(
        ("summary", column), lambda: (_text_summary if is_text else _number_summary)(page, column)
    )
    gaps = f"{missing:,}" if missing else ""
    if odd := page.table.odd_cells.get(column):
        gaps += f" ({odd.total:,} such as {wording.named([text for _, text in odd.examples], 5)})"
    if converted := page.table.converted.get(column):
        extent += f" ({converted})"
    if role == "active" and not page.problem and column not in page.analysis.active:
        reason = "not among the most variable"
    chooser = segmented(set_role, roles, role, column=column)
    return [
        column + 1,
        [html.Span(wording.shorten(name), title=name), _description(page, column)],
        chooser,
        [reason, order_button(page, column)],
        _histogram(counts),
        extent,
        gaps,
    ]


def _description(page: Page, column: int) -> html.Div | None:
    """What the file says of the column besides its name, such as its unit or its question."""
    text = next((row[column] for row in page.table.annotations if row[column].strip()), None)
    if not text or text == page.table.names[column]:
        return None
    return html.Div(wording.shorten(text), title=text[:1000], className="aside")


def _text_summary(page: Page, column: int) -> tuple[Indices, str, int]:
    text = page.table.texts[column]
    counts = text.value_counts().drop("", errors="ignore").to_numpy().astype(np.intp)
    return counts[:BINS], f"{len(counts):,} distinct", len(text) - int(counts.sum())


def _number_summary(page: Page, column: int) -> tuple[Indices, str, int]:
    values, counts = page.table.values[:, column], np.zeros(BINS, np.intp)
    codes = page.recipe.missing_codes if page.columns[column].role == "active" else ()
    present = values
    if codes or page.table.extents.present[column] < len(values):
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
    """One element, cut to shape: a bar each would be hundreds of components."""
    heights = np.where(counts > 0, 6 + 94 * counts / counts.max(initial=1), 0)
    corners = [
        f"{100 * (n + side) / BINS:.1f}% {100 - level:.0f}%"
        for n, height in enumerate(heights)
        for side, level in [(0, 0), (0, height), (0.85, height), (0.85, 0)]
    ]
    return html.Div(
        className="histogram", style={"clipPath": f"polygon({', '.join(corners or ['0 0'])})"}
    )
