"""The status line: what was fitted, what was left out, and the selection."""

from typing import Any

import numpy as np
from dash import html

from components.editing import button, edit
from components.page import Page
from components.panels.header import open_tab
from components.panels.steps import shows_four_views
from components.refitting import with_recipe
from pca_core import wording
from pca_core.recipe import RowSet
from pca_core.result import SCALE_WORDS
from pca_server.links import write_link
from pca_server.state import State

SELECTED = "selected_rows.csv"


@edit
def clear_selection(page: Page) -> State:
    return page.with_view(lasso=None, toggled_rows=())


@edit
def exclude_selection(page: Page) -> State:
    cleared = Page(clear_selection(page), page.library)
    return with_recipe(cleared, excluded=(*page.recipe.excluded, RowSet.of(page.selected)))


@edit
def undo_exclusion(page: Page) -> State:
    return with_recipe(page, excluded=page.recipe.excluded[:-1])


def status_line(page: Page) -> list[Any]:
    if page.problem:
        return []
    analysis, recipe = page.analysis, page.recipe
    used, read = len(analysis.rows), len(page.table)
    aside = [
        wording.shorten(column.name, 20)
        for position, column in enumerate(page.columns)
        if column.role not in {"active", "group"}
        and (column.role != "label" or page.table.has_numbers(position))  # names are no loss
    ]
    odd = sum(
        cells.total for n, cells in page.table.odd_cells.items() if page.columns[n].role == "active"
    )
    excluded = int(recipe.excluded_among(read).sum())
    facts = [
        f"{used:,} rows" if used == read else f"{used:,} of {read:,} rows",
        f"{len(analysis.active):,} columns",
        recipe.pivot and "pivoted",
        recipe.transpose and "transposed",
        recipe.log != "none" and "logged",
        recipe.snv and "SNV",
        SCALE_WORDS[recipe.scale],
        len(page.drawn) < used and f"all fitted; showing {len(page.drawn):,} of {used:,}",
        aside and f"{wording.listing(aside, at_most=2)} set aside",
    ]
    warnings = [
        page.table.set_aside and f"{wording.count(len(page.table.set_aside), 'row')} set aside",
        len(analysis.incomplete)
        and f"{wording.count(len(analysis.incomplete), 'incomplete row')} dropped",
        analysis.imputed.any()
        and f"gaps filled in {wording.count(int(analysis.imputed.sum()), 'row')}",
        excluded and f"{wording.count(excluded, 'row')} excluded",
        odd and f"{wording.count(odd, 'cell')} not a number",
    ]
    parts: list[Any] = [html.Span(str(fact)) for fact in facts if fact]
    parts += [html.Strong(str(warning)) for warning in warnings if warning]
    if recipe.excluded:
        parts.append(button("Undo", undo_exclusion))
    if analysis.notes and page.state.tab != "data":
        parts.append(
            button(f"Why? ({wording.count(len(analysis.notes), 'note')})", open_tab, value="data")
        )
    return [html.Div(parts, className="facts"), _selection(page)]


def _selection(page: Page) -> html.Div:
    if count := int(np.count_nonzero(page.selected)):
        outside = count - int(page.selected[page.analysis.rows].sum())
        aside = f" ({outside:,} not in the PCA)" if outside else ""
        selected = html.Strong(f"{wording.count(count, 'row')} selected{aside}")
        saving = html.A(
            "Save",
            href=f"export/{SELECTED}{write_link(page.state, page.library)}",
            download=SELECTED,
            title="Download these rows as CSV",
            className="btn btn-sm btn-link",
        )
        tools = [saving, button("Exclude", exclude_selection), button("Clear", clear_selection)]
        return html.Div([selected, *tools], id="selection")
    hint = "Drag around points to find them in every view" if shows_four_views(page.state) else ""
    return html.Div(html.Span(hint, className="mouse-only"), id="selection")
