"""The everyday controls: which columns and rows to analyze, and how to look at them."""

from typing import Any, Literal

from dash import html

from components.editing import Edit, button, calls, edit
from components.glossary import term
from components.page import Page
from components.panels.header import open_tab
from components.refitting import with_recipe
from components.widgets import aria, checklist, icon, segmented, select, switch, text_input
from pca_core import DataError, Keep, wording
from pca_core.centering import Scale
from pca_core.guessing import MOST_GROUPS
from pca_core.ranges import read_ranges, read_spans, write_ranges
from pca_core.result import component_names
from pca_core.roles import best_group, having, with_active
from pca_server.state import Position, State

MOST_LISTED = 300  # beyond this, columns are typed, or found on the Data tab


@edit
def tick_column(page: Page, value: Position, on: bool) -> State:
    active = set(having(page.columns, "active"))
    return with_recipe(
        page, roles=with_active(page.columns, active | {value} if on else active - {value})
    )


@edit
def type_columns(page: Page, value: str) -> State:
    """A span passes over groups and text, which must be named singly to be made active."""
    names = page.table.names
    singles = {first for first, last in read_spans(value, names) if first == last}
    active = [
        column
        for column in read_ranges(value, names)
        if column in singles
        or (page.table.has_numbers(column) and page.columns[column].role != "group")
    ]
    if text := [names[column] for column in active if not page.table.has_numbers(column)]:
        raise DataError(f"Only numbers can be active, and there is text in {wording.named(text)}.")
    return with_recipe(page, roles=with_active(page.columns, active))


@edit
def set_scale(page: Page, value: Scale) -> State:
    return with_recipe(page, scale=value)


@edit
def colour_by(page: Page, value: Position | Literal["none"]) -> State:
    return page.with_view(colour=value)


@edit
def filter_by(page: Page, value: Position) -> State:
    return with_recipe(page, keep=Keep(value, tuple(_levels(page, value))))


@edit
def tick_group(page: Page, column: Position, value: Position, on: bool) -> State:
    levels, keep = _levels(page, column), page.recipe.keep
    kept = set(keep.levels if keep and keep.column == column else levels)
    ticked = [level for n, level in enumerate(levels) if (on if n == value else level in kept)]
    return with_recipe(page, keep=Keep(column, tuple(ticked)))


@edit
def plot_column(page: Page, axis: Literal["x", "y"], value: str) -> State:
    column = active_column(page, value)
    x, y = _replace_or_swap(
        page.analysis.active[page.projection.pair].tolist(), axis == "y", column
    )
    return page.with_axes(x=x, y=y)


@edit
def plot_component(page: Page, axis: Literal["across", "up"], value: Position) -> State:
    across, up = _replace_or_swap([*page.projection.shown, 1][:2], axis == "up", value)
    return page.with_axes(across=across, up=up)


@edit
def flip(page: Page, component: Position) -> State:
    return page.with_axes(flipped=tuple(sorted(set(page.view.axes.flipped) ^ {component})))


@edit
def include_origin(page: Page, on: bool) -> State:
    return page.with_view(origin=on)


def controls(page: Page, *more: list[Any]) -> list[Any]:
    if not page.is_readable:
        return []
    scales = {"standardize": "Standardize", "center": "Center only"}
    scales |= {"pareto": "Pareto"} if page.recipe.scale == "pareto" else {}
    sections = [
        _columns(page),
        [html.H2(term("Scale", "scale")), segmented(set_scale, scales, page.recipe.scale)],
        _rows(page),
    ]
    if not page.problem and page.state.tab in {"steps", "explore", "lab"}:
        sections.append(_colour(page))
    if not page.problem and page.state.tab == "steps":
        sections += [_pair(page), _components(page, " in view 3")]
    if not page.problem and page.state.tab == "explore":
        sections += [_components(page, ""), *more]
    return [html.Section(section) for section in sections]


def active_column(page: Page, typed: str) -> int:
    """From its name, or its position from 1."""
    found = read_ranges(typed, page.table.names)
    if len(found) != 1 or found[0] not in page.analysis.active:
        raise DataError(f"{wording.quoted(typed)} is not one of the active columns.")
    return found[0]


def column_field(
    page: Page,
    label: str,
    function: Edit,
    column: int,
    among: list[int] | None = None,
    **arguments: object,
) -> html.Div:
    """A menu of columns, by default the active ones; or, if they are too many, a place to type."""
    names, among = page.table.names, among or page.analysis.active.tolist()
    if len(among) > MOST_LISTED:
        return text_input(label, function, names[column], "a name or a position", **arguments)
    return select(label, function, {n + 1: names[n] for n in among}, column + 1, **arguments)


def pair_fields(page: Page) -> list[html.Div]:
    pair = zip("xy", page.analysis.active[page.projection.pair], strict=True)
    return [column_field(page, axis, plot_column, column, axis=axis) for axis, column in pair]


def _columns(page: Page) -> list[Any]:
    active = having(page.columns, "active")
    numbers = {n: name for n, name in enumerate(page.table.names) if page.table.has_numbers(n)}
    count = html.Span(f"{len(active):,} of {len(numbers):,}", className="aside")
    parts: list[Any] = [html.H2([term("Active columns", "active"), count])]
    if len(numbers) <= MOST_LISTED:
        parts.append(checklist(tick_column, numbers, active))
    if len(numbers) > 8:
        parts.append(text_input("Range", type_columns, write_ranges(active), "2-5,7 or names"))
    if len(numbers) > MOST_LISTED:
        parts.append(button("Search the columns", open_tab, value="data"))
    return parts


def _rows(page: Page) -> list[Any]:
    keep, names = page.recipe.keep, page.table.names
    column = (
        keep.column if keep and keep.column < len(names) else best_group(page.table, page.columns)
    )
    if column is None:
        return []
    groups = {n: names[n] for n in sorted({column, *having(page.columns, "group")[:MOST_LISTED]})}
    levels = _levels(page, column)
    ticked = [n for n, level in enumerate(levels) if keep is None or level in keep.levels]
    parts: list[Any] = [html.H2(["Keep rows", html.Span(f"by {names[column]}", className="aside")])]
    if len(groups) > 1:
        parts = [html.H2("Keep rows"), select("By", filter_by, groups, column)]
    if len(levels) > MOST_GROUPS:
        return [*parts, html.P(f"{len(levels):,} groups are too many to list.", className="aside")]
    return [*parts, checklist(tick_group, dict(enumerate(levels)), ticked, column=column)]


def _colour(page: Page) -> list[Any]:
    order = ["group", "supplementary", "active", "label"]
    columns = [n for role in order for n, column in enumerate(page.columns) if column.role == role]
    current = page.colouring.column
    listed = columns[:MOST_LISTED] + ([] if current is None else [current])
    choices = {"none": "Nothing", **{str(n): page.table.names[n] for n in listed}}
    return [select("Colour by", colour_by, choices, "none" if current is None else current)]


def _pair(page: Page) -> list[Any]:
    origin = switch("Include the origin", include_origin, page.view.origin)
    return [html.H2("Columns in views 1 and 2"), *pair_fields(page), origin]


def _components(page: Page, where: str) -> list[Any]:
    choices = dict(enumerate(component_names(page.analysis.result.rank)))
    parts: list[Any] = [html.H2([term("Components", "component"), where])]
    for axis, label, n in zip(["across", "up"], "xy", page.projection.shown, strict=False):
        flipper = html.Button(
            [icon("arrow-left-right" if axis == "across" else "arrow-down-up"), "Flip"],
            className="btn btn-sm toggle",
            title="Reverse this component's sign. It changes no result.",
            **calls(flip, component=n),
            **aria(pressed=n in page.view.axes.flipped, label=f"Flip PC{n + 1}"),
        )
        chooser = select(label, plot_component, choices, n, axis=axis)
        parts.append(html.Div([chooser, flipper], className="with-button"))
    return parts


def _levels(page: Page, column: int) -> list[str]:
    if column >= len(page.columns):
        raise DataError(f"There is no column {column + 1}.")
    return page.table.groups(column).levels


def _replace_or_swap(pair: list[int], slot: int, value: int) -> list[int]:
    """Choosing what the other axis shows swaps the two."""
    return (
        pair[::-1] if pair[1 - slot] == value else [value if n == slot else pair[n] for n in (0, 1)]
    )
