"""The status line: what was fitted, what was left out, and the selection."""

from typing import Any

import numpy as np
from dash import html

from components.framework.edits import button, edit
from components.panels.frame.header import open_tab
from components.recipe_changes import with_recipe
from components.workspace import Workspace
from pca_core import messages
from pca_core.examples import EXAMPLES
from pca_core.pca.result import SCALE_WORDS
from pca_core.recipe import RowSet
from pca_server.sharing.links import write_link
from pca_server.state import State

SELECTED = "selected_rows.csv"


@edit
def clear_selection(workspace: Workspace) -> State:
    return workspace.with_view(lasso=None, toggled_rows=())


@edit
def exclude_selection(workspace: Workspace) -> State:
    if not workspace.selected.any():  # the second click of a double-click
        return workspace.state
    cleared = Workspace(clear_selection(workspace), workspace.backend)
    return with_recipe(
        cleared, excluded=(*workspace.recipe.excluded, RowSet.of(workspace.selected))
    )


@edit
def undo_exclusion(workspace: Workspace) -> State:
    return with_recipe(workspace, excluded=workspace.recipe.excluded[:-1])


def status_line(workspace: Workspace) -> list[Any]:
    if workspace.problem:
        return []
    analysis, recipe = workspace.analysis, workspace.recipe
    used, read = len(analysis.rows), len(workspace.table)
    aside = [
        messages.shorten(column.name, 20)
        for position, column in enumerate(workspace.columns)
        if column.role not in {"active", "group"}
        # A column of names could never have been analyzed, so it is not worth a mention.
        and (column.role != "label" or workspace.table.has_numbers(position))
    ]
    odd_cells = sum(
        cells.total
        for n, cells in workspace.table.odd_cells.items()
        if workspace.columns[n].role == "active"
    )
    # Each entry is false where it does not apply.
    facts = [
        f"{used:,} rows" if used == read else f"{used:,} of {read:,} rows",
        *(
            f"only {messages.listing(messages.shorten_apart(keep.levels, 20), at_most=2)}"
            for keep in recipe.filters
            if not set(keep.levels) >= set(workspace.table.groups(keep.column).levels)
        ),
        f"{len(analysis.active):,} columns",
        recipe.pivot and "pivoted",
        recipe.transpose and "transposed",
        recipe.log != "none" and "logged",
        recipe.snv and "SNV",
        SCALE_WORDS[recipe.scale],
        len(workspace.drawn) < used and f"all fitted; showing {len(workspace.drawn):,} of {used:,}",
        aside and f"{messages.listing(aside, at_most=2)} set aside",
    ]
    warnings = [
        workspace.table.set_aside
        and f"{messages.count(len(workspace.table.set_aside), 'row')} set aside",
        len(analysis.incomplete)
        and f"{messages.count(len(analysis.incomplete), 'incomplete row')} dropped",
        analysis.imputed.any()
        and f"gaps filled in {messages.count(int(analysis.imputed.sum()), 'row')}",
        odd_cells and f"{messages.count(odd_cells, 'cell')} not a number",
    ]
    parts: list[Any] = [html.Span(str(fact)) for fact in facts if fact]
    parts += [html.Strong(str(warning)) for warning in warnings if warning]
    is_untouched = workspace.is_example and recipe == EXAMPLES[workspace.state.source.name].recipe
    if analysis.notes and workspace.state.tab != "data" and not is_untouched:
        parts.append(
            button(f"Why? ({messages.count(len(analysis.notes), 'note')})", open_tab, value="data")
        )
    actions = list(filter(None, [_exclusions(workspace), _selection(workspace)]))
    hint = "Drag around points to find them in every view"
    if not actions and workspace.state.shows_four_views:
        actions = [html.Span(hint, className="mouse-only")]
    return [html.Div(parts, className="facts"), html.Div(actions, id="selection")]


def _exclusions(workspace: Workspace) -> html.Span | None:
    if not workspace.recipe.excluded:
        return None
    count = int(workspace.recipe.excluded_among(len(workspace.table)).sum())
    excluded = html.Strong(f"{messages.count(count, 'row')} excluded", className="caution")
    return html.Span([excluded, button("Undo", undo_exclusion)])


def _selection(workspace: Workspace) -> html.Span | None:
    if count := int(np.count_nonzero(workspace.selected)):
        outside = count - int(workspace.selected[workspace.analysis.rows].sum())
        aside = f" ({outside:,} not in the PCA)" if outside else ""
        selected = html.Strong(f"{messages.count(count, 'row')} selected{aside}")
        saving = html.A(
            "Save",
            href=f"export/{SELECTED}{write_link(workspace.state, workspace.backend)}",
            download=SELECTED,
            title="Download these rows as CSV",
            className="btn btn-sm btn-link",
        )
        tools = [saving, button("Exclude", exclude_selection), button("Clear", clear_selection)]
        return html.Span([selected, *tools])
    return None
