"""The "Rows" card: the table itself, a page at a time, with what became of each row."""

from typing import Any

import numpy as np
from dash import html

from components.framework.edits import calls, edit
from components.panels.data.columns import listed_columns
from components.widgets import aria, icon, last_page, pager, segmented, table
from components.workspace import Workspace
from pca_core import messages
from pca_core.analysis import why_dropped
from pca_core.roles.columns import columns_with_role
from pca_server.state import Position, RowFilter, State

PAGE_SIZE = 20


@edit
def filter_rows(workspace: Workspace, value: RowFilter) -> State:
    return workspace.with_view(row_filter=value, row_page=0)


@edit
def turn_row_page(workspace: Workspace, value: Position) -> State:
    return workspace.with_view(row_page=value)


@edit
def toggle_row(workspace: Workspace, row: Position) -> State:
    return workspace.with_view(toggled_rows=tuple(sorted(set(workspace.view.toggled_rows) ^ {row})))


def rows_card(workspace: Workspace) -> list[Any]:
    dropped = np.full(len(workspace.table), not workspace.problem)
    if not workspace.problem:
        dropped[workspace.analysis.rows] = False
    masks = {"all": np.ones_like(dropped), "selected": workspace.selected, "dropped": dropped}
    filters = {name: f"{name.capitalize()} ({mask.sum():,})" for name, mask in masks.items()}
    matching = np.flatnonzero(masks[workspace.view.row_filter])
    current = min(workspace.view.row_page, last_page(len(matching), PAGE_SIZE))
    rows = matching[current * PAGE_SIZE :][:PAGE_SIZE]

    columns = list(
        dict.fromkeys(
            [*columns_with_role(workspace.columns, "label")[:1], *listed_columns(workspace)[1]]
        )
    )
    hint = "Showing the columns listed above." if len(columns) < len(workspace.columns) else ""
    toolbar = [
        segmented(filter_rows, filters, workspace.view.row_filter),
        html.Span(hint, className="aside"),
    ]
    toolbar.append(pager(turn_row_page, current, PAGE_SIZE, len(matching), "rows"))
    if not len(rows):
        return [
            html.Div(toolbar, className="toolbar"),
            html.P(f"No rows are {workspace.view.row_filter}."),
        ]

    cells = [workspace.table.cells(column, rows) for column in columns]
    body = [
        _row(workspace, row, dropped[row], texts)
        for row, *texts in zip(rows.tolist(), *cells, strict=True)
    ]
    head = [
        "Row",
        "In the PCA?",
        *(workspace.column_names[column] for column in columns),
    ]
    return [html.Div(toolbar, className="toolbar"), table(head, body, "rows")]


def first_rows(workspace: Workspace) -> html.Div:
    """Return a card of the table's first rows, to show while the table cannot be plotted."""
    rows, columns = workspace.table.all_rows[:10], range(min(len(workspace.columns), 20))
    head = [workspace.column_names[column] for column in columns]
    cells = [map(messages.shorten, workspace.table.cells(column, rows)) for column in columns]
    title = html.H2(f"The first of {messages.count(len(workspace.table), 'row')}")
    listed = table(head, zip(*cells, strict=True), "first-rows")
    return html.Div(html.Section([title, listed], className="card"), className="data")


def _row(workspace: Workspace, row: int, is_dropped: bool, texts: list[str]) -> html.Tr:
    is_selected = bool(workspace.selected[row])
    tick = html.Button(
        [icon("check-square-fill" if is_selected else "square"), f"{row + 1:,}"],
        title="Select this row",
        **calls(toggle_row, row=row),
        **aria(pressed=is_selected),
    )
    fate = ""
    if is_dropped:
        fate = f"No: {why_dropped(workspace.analysis, row)}"
    elif not workspace.problem:
        is_imputed = workspace.analysis.imputed[np.searchsorted(workspace.analysis.rows, row)]
        fate = "Yes, with gaps filled" if is_imputed else "Yes"
    cells = [html.Td(tick), html.Td(fate), *(html.Td(messages.shorten(text)) for text in texts)]
    classes = ["selected" if is_selected else "", "left-out" if is_dropped else ""]
    return html.Tr(cells, className=" ".join(classes))
