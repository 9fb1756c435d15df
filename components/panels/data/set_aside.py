"""The "Rows set aside" card: the rows that are not data, why, and a button to bring each back."""

from dataclasses import replace
from typing import Any

from dash import html

from components.framework.edits import button, edit
from components.recipe_changes import reread
from components.widgets import last_page, pager, table
from components.workspace import Workspace
from pca_core import messages
from pca_core.table import AsideRow
from pca_server.state import Position, State

PAGE_SIZE, SHOWN_CELLS = 10, 6


@edit
def restore_row(workspace: Workspace, line: Position) -> State:
    dialect = workspace.state.dialect
    others = tuple(aside for aside in dialect.set_aside if aside != line)
    restored = dialect.restored if dialect.restored == "all" else (*dialect.restored, line)
    return reread(workspace, replace(dialect, restored=restored, set_aside=others))


@edit
def restore_all_rows(workspace: Workspace) -> State:
    return reread(workspace, replace(workspace.state.dialect, restored="all", set_aside=()))


@edit
def undo_restoring(workspace: Workspace) -> State:
    return reread(workspace, replace(workspace.state.dialect, restored=()))


@edit
def turn_aside_page(workspace: Workspace, value: Position) -> State:
    return workspace.with_view(aside_page=value)


def set_aside_card(workspace: Workspace) -> list[Any]:
    rows, restored = workspace.table.set_aside, workspace.state.dialect.restored
    tools: list[Any] = []
    if len(rows) > 1:
        tools.append(button(f"Bring back all {len(rows):,}", restore_all_rows, "toggle"))
    if restored:
        which = "every row" if restored == "all" else messages.numbered("line", sorted(restored))
        tools.append(html.Span([f"You brought back {which}.", button("Undo", undo_restoring)]))
    current = min(workspace.view.aside_page, last_page(len(rows), PAGE_SIZE))
    if len(rows) > PAGE_SIZE:
        tools.append(pager(turn_aside_page, current, PAGE_SIZE, len(rows), "rows"))
    listed = map(_describe, rows[current * PAGE_SIZE :][:PAGE_SIZE])
    return [
        *([html.Div(tools, className="toolbar")] if tools else []),
        *([table(["Line", "Role", "Why", "", "Cells"], listed, "set-aside")] if rows else []),
    ]


def _describe(row: AsideRow) -> list[Any]:
    cells = [messages.shorten(cell, 30) for cell in row.cells if cell.strip()]
    if len(cells) > SHOWN_CELLS:
        cells = [*cells[:SHOWN_CELLS], "…"]
    return [
        f"{row.line:,}",
        row.reason.role.capitalize(),
        row.reason,
        button("Bring back", restore_row, "btn-link link", line=row.line),
        " · ".join(cells),
    ]
