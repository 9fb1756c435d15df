"""The table itself, a page at a time, with what became of each row."""

from typing import Any

import numpy as np
from dash import html

from components.editing import calls, edit
from components.page import Page
from components.panels.data.columns import listed_columns
from components.widgets import aria, icon, last_page, pager, segmented, table
from pca_core import wording
from pca_core.analysis import why_dropped
from pca_core.roles import having
from pca_server.state import Position, RowFilter, State

PAGE_SIZE = 20


@edit
def filter_rows(page: Page, value: RowFilter) -> State:
    return page.with_view(row_filter=value, row_page=0)


@edit
def turn_row_page(page: Page, value: Position) -> State:
    return page.with_view(row_page=value)


@edit
def toggle_row(page: Page, row: Position) -> State:
    return page.with_view(toggled_rows=tuple(sorted(set(page.view.toggled_rows) ^ {row})))


def rows_card(page: Page) -> list[Any]:
    dropped = np.full(len(page.table), not page.problem)
    if not page.problem:
        dropped[page.analysis.rows] = False
    masks = {"all": np.ones_like(dropped), "selected": page.selected, "dropped": dropped}
    filters = {name: f"{name.capitalize()} ({mask.sum():,})" for name, mask in masks.items()}
    matching = np.flatnonzero(masks[page.view.row_filter])
    current = min(page.view.row_page, last_page(len(matching), PAGE_SIZE))
    rows = matching[current * PAGE_SIZE :][:PAGE_SIZE]

    columns = list(dict.fromkeys([*having(page.columns, "label")[:1], *listed_columns(page)[1]]))
    hint = "Showing the columns listed above." if len(columns) < len(page.columns) else ""
    toolbar = [
        segmented(filter_rows, filters, page.view.row_filter),
        html.Span(hint, className="aside"),
    ]
    toolbar.append(pager(turn_row_page, current, PAGE_SIZE, len(matching), "rows"))
    if not len(rows):
        return [
            html.Div(toolbar, className="toolbar"),
            html.P(f"No rows are {page.view.row_filter}."),
        ]

    cells = [page.table.cells(column, rows) for column in columns]
    body = [
        _row(page, row, dropped[row], texts)
        for row, *texts in zip(rows.tolist(), *cells, strict=True)
    ]
    head = [
        "Row",
        "In the PCA?",
        *(wording.shorten(page.table.names[column]) for column in columns),
    ]
    return [html.Div(toolbar, className="toolbar"), table(head, body, "rows")]


def first_rows(page: Page) -> html.Div:
    """What there is to see of a table that gives no plots yet."""
    rows, columns = page.table.all_rows[:10], range(min(len(page.columns), 20))
    head = [wording.shorten(page.table.names[column]) for column in columns]
    cells = [map(wording.shorten, page.table.cells(column, rows)) for column in columns]
    title = html.H2(f"The first of {wording.count(len(page.table), 'row')}")
    listed = table(head, zip(*cells, strict=True), "first-rows")
    return html.Div(html.Section([title, listed], className="card"), className="data")


def _row(page: Page, row: int, is_dropped: bool, texts: list[str]) -> html.Tr:
    is_selected = bool(page.selected[row])
    tick = html.Button(
        [icon("check-square-fill" if is_selected else "square"), f"{row + 1:,}"],
        title="Select this row",
        **calls(toggle_row, row=row),
        **aria(pressed=is_selected),
    )
    fate = ""
    if is_dropped:
        fate = f"No: {why_dropped(page.analysis, row)}"
    elif not page.problem:
        is_imputed = page.analysis.imputed[np.searchsorted(page.analysis.rows, row)]
        fate = "Yes, with gaps filled" if is_imputed else "Yes"
    cells = [html.Td(tick), html.Td(fate), *(html.Td(wording.shorten(text)) for text in texts)]
    return html.Tr(cells, className=f"{'selected' * is_selected} {'left-out' * bool(is_dropped)}")
