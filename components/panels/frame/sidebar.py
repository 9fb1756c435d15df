"""The everyday controls: which columns and rows to analyze, and how to look at them."""

from typing import Any, Literal

from dash import html

from components.framework.edits import Edit, button, calls, edit
from components.glossary import term
from components.panels.frame.header import open_tab
from components.recipe_changes import with_recipe
from components.widgets import aria, checklist, icon, segmented, select, switch, text_input
from components.workspace import Workspace
from pca_core import DataError, Keep, messages
from pca_core.pca.center import Scale
from pca_core.pca.result import component_names
from pca_core.ranges import read_ranges, read_spans, write_ranges
from pca_core.roles.columns import best_group, columns_with_role, with_active
from pca_core.roles.guesses import MOST_GROUPS
from pca_server.state import Position, State

MOST_LISTED = 300  # beyond this, columns are typed, or found on the Data tab


@edit
def tick_column(workspace: Workspace, value: Position, on: bool) -> State:
    active = set(columns_with_role(workspace.columns, "active"))
    return with_recipe(
        workspace,
        roles=with_active(workspace.columns, active | {value} if on else active - {value}),
    )


@edit
def type_columns(workspace: Workspace, value: str) -> State:
    """Make the typed columns active. A range skips groups and text; a group can be named singly."""
    names = workspace.table.names
    singles = {first for first, last in read_spans(value, names) if first == last}
    active = [
        column
        for column in read_ranges(value, names)
        if column in singles
        or (workspace.table.has_numbers(column) and workspace.columns[column].role != "group")
    ]
    if text := [names[column] for column in active if not workspace.table.has_numbers(column)]:
        raise DataError(f"Only numbers can be active, and there is text in {messages.named(text)}.")
    return with_recipe(workspace, roles=with_active(workspace.columns, active))


@edit
def set_scale(workspace: Workspace, value: Scale) -> State:
    return with_recipe(workspace, scale=value)


@edit
def colour_by(workspace: Workspace, value: Position | Literal["none"]) -> State:
    return workspace.with_view(colour=value)


@edit
def filter_by(workspace: Workspace, value: Position) -> State:
    """List another column's groups to tick. The ticks of other columns stay in force."""
    return _keeping(workspace, value, _ticked(workspace, value))


@edit
def tick_group(workspace: Workspace, column: Position, value: Position, on: bool) -> State:
    levels, kept = _levels(workspace, column), set(_ticked(workspace, column))
    ticked = [level for n, level in enumerate(levels) if (on if n == value else level in kept)]
    return _keeping(workspace, column, ticked)


@edit
def plot_column(workspace: Workspace, axis: Literal["x", "y"], value: str) -> State:
    column = active_column(workspace, value)
    x, y = _replace_or_swap(
        workspace.analysis.active[workspace.projection.pair].tolist(), axis == "y", column
    )
    return workspace.with_axes(x=x, y=y)


@edit
def plot_component(workspace: Workspace, axis: Literal["across", "up"], value: Position) -> State:
    across, up = _replace_or_swap([*workspace.projection.shown, 1][:2], axis == "up", value)
    return workspace.with_axes(across=across, up=up)


@edit
def flip(workspace: Workspace, component: Position) -> State:
    return workspace.with_axes(
        flipped=tuple(sorted(set(workspace.view.axes.flipped) ^ {component}))
    )


@edit
def include_origin(workspace: Workspace, on: bool) -> State:
    return workspace.with_view(origin=on)


def controls(workspace: Workspace, *more: list[Any]) -> list[Any]:
    """Return the sidebar's sections for the open tab. `more` are the Explore tab's further ones."""
    if not workspace.is_readable:
        return []
    scales = {"standardize": "Standardize", "center": "Center only"}
    scales |= {"pareto": "Pareto"} if workspace.recipe.scale == "pareto" else {}
    sections = [
        _columns(workspace),
        [html.H2(term("Scale", "scale")), segmented(set_scale, scales, workspace.recipe.scale)],
        _rows(workspace),
    ]
    if not workspace.problem and workspace.state.tab in {"steps", "explore", "lab"}:
        sections.append(_colour(workspace))
    if not workspace.problem and workspace.state.tab == "steps":
        sections += [_pair(workspace), _components(workspace, " in view 3")]
    if not workspace.problem and workspace.state.tab == "explore":
        sections += [_components(workspace, ""), *more]
    return [html.Section(section) for section in sections]


def active_column(workspace: Workspace, typed: str) -> int:
    """Return the active column that has the typed name, or the typed position from 1."""
    found = read_ranges(typed, workspace.table.names)
    if len(found) != 1 or found[0] not in workspace.analysis.active:
        raise DataError(f"{messages.quoted(typed)} is not one of the active columns.")
    return found[0]


def column_field(
    workspace: Workspace,
    label: str,
    function: Edit,
    column: int,
    among: list[int] | None = None,
    **arguments: object,
) -> html.Div:
    """Return a menu of columns, by default the active ones; or a text field, if they are many."""
    names, among = workspace.table.names, among or workspace.analysis.active.tolist()
    if len(among) > MOST_LISTED:
        return text_input(label, function, names[column], "a name or a position", **arguments)
    return select(label, function, {n + 1: names[n] for n in among}, column + 1, **arguments)


def pair_fields(workspace: Workspace) -> list[html.Div]:
    """Return the two controls that choose the columns on the x and y axes."""
    pair = zip("xy", workspace.analysis.active[workspace.projection.pair], strict=True)
    return [column_field(workspace, axis, plot_column, column, axis=axis) for axis, column in pair]


def range_field(workspace: Workspace) -> html.Div:
    """Return the field in which the active columns are typed."""
    active = write_ranges(columns_with_role(workspace.columns, "active"))
    return text_input("Range of active columns", type_columns, active, "2-5,7 or names")


def number_columns(workspace: Workspace) -> dict[int, str]:
    table = workspace.table
    return {n: name for n, name in enumerate(table.names) if table.has_numbers(n)}


def _columns(workspace: Workspace) -> list[Any]:
    active, numbers = columns_with_role(workspace.columns, "active"), number_columns(workspace)
    count = html.Span(f"{len(active):,} of {len(numbers):,}", className="aside")
    parts: list[Any] = [html.H2([term("Active columns", "active"), count])]
    if len(numbers) <= MOST_LISTED:
        parts.append(checklist(tick_column, numbers, active))
    else:
        parts += [range_field(workspace), button("Search the columns", open_tab, value="data")]
    return parts


def _rows(workspace: Workspace) -> list[Any]:
    names = workspace.column_names
    filters = [keep for keep in workspace.recipe.filters if keep.column < len(names)]
    column = filters[0].column if filters else best_group(workspace.table, workspace.columns)
    if column is None:
        return []
    offered = columns_with_role(workspace.columns, "group")[:MOST_LISTED]
    groups = {n: names[n] for n in sorted({column, *offered, *(keep.column for keep in filters)})}
    parts: list[Any] = [html.H2(["Keep rows", html.Span(f"by {names[column]}", className="aside")])]
    if len(groups) > 1:
        parts = [html.H2("Keep rows"), select("By", filter_by, groups, column)]
    if len(levels := _levels(workspace, column)) > MOST_GROUPS:
        parts.append(html.P(f"{len(levels):,} groups are too many to list.", className="aside"))
    else:
        kept = _ticked(workspace, column)
        ticked = [n for n, level in enumerate(levels) if level in kept]
        parts.append(checklist(tick_group, dict(enumerate(levels)), ticked, column=column))
    return parts + [
        html.P(f"Also by {names[keep.column]}: {messages.named(keep.levels, 3)}", className="aside")
        for keep in filters[1:]
        if keep.levels
    ]


def _colour(workspace: Workspace) -> list[Any]:
    order = ["group", "supplementary", "active", "label"]
    columns = [
        n for role in order for n, column in enumerate(workspace.columns) if column.role == role
    ]
    current = workspace.colouring.column
    listed = columns[:MOST_LISTED] + ([] if current is None else [current])
    choices = {"none": "Nothing", **{str(n): workspace.table.names[n] for n in listed}}
    return [select("Colour by", colour_by, choices, "none" if current is None else current)]


def _pair(workspace: Workspace) -> list[Any]:
    origin = switch("Include the origin", include_origin, workspace.view.origin)
    return [html.H2("Columns in views 1 and 2"), *pair_fields(workspace), origin]


def _components(workspace: Workspace, where: str) -> list[Any]:
    choices = dict(enumerate(component_names(workspace.analysis.result.rank)))
    parts: list[Any] = [html.H2([term("Components", "component"), where])]
    for axis, label, n in zip(["across", "up"], "xy", workspace.projection.shown, strict=False):
        flipper = html.Button(
            [icon("arrow-left-right" if axis == "across" else "arrow-down-up"), "Flip"],
            className="btn btn-sm toggle",
            title="Reverse this component's sign. It changes no result.",
            **calls(flip, component=n),
            **aria(label=f"Flip PC{n + 1}"),
        )
        chooser = select(label, plot_component, choices, n, axis=axis)
        parts.append(html.Div([chooser, flipper], className="with-button"))
    return parts


def _levels(workspace: Workspace, column: int) -> list[str]:
    if column >= len(workspace.columns):
        raise DataError(f"There is no column {column + 1}.")
    return workspace.table.groups(column).levels


def _ticked(workspace: Workspace, column: int) -> list[str]:
    """Return the groups of a column that are kept: all, unless a filter names the column."""
    kept = (list(keep.levels) for keep in workspace.recipe.filters if keep.column == column)
    return next(kept, _levels(workspace, column))


def _keeping(workspace: Workspace, column: int, levels: list[str]) -> State:
    """Return the State that keeps these groups of a column, and lists that column."""
    others = tuple(
        keep
        for keep in workspace.recipe.filters
        if keep.column != column
        and keep.column < len(workspace.columns)
        and not set(keep.levels) >= set(_levels(workspace, keep.column))
    )
    return with_recipe(workspace, keep=Keep(column, tuple(levels)), keep_also=others)


def _replace_or_swap(pair: list[int], slot: int, value: int) -> list[int]:
    """Return the pair with `value` in one slot. If the other slot holds it, the two swap."""
    return (
        pair[::-1] if pair[1 - slot] == value else [value if n == slot else pair[n] for n in (0, 1)]
    )
