"""Give the words of a text column an order, as numbers that the PCA can use."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from dash import html

from components.framework.edits import button, edit
from components.recipe_changes import refit
from components.widgets import text_input
from components.workspace import Workspace
from pca_core import DataError, messages
from pca_core.reading.cells.answers import scores_of
from pca_core.reading.cells.rating_words import likely_order
from pca_core.recipe import Scoring
from pca_core.roles.columns import with_role
from pca_core.roles.guesses import MOST_GROUPS
from pca_core.table import MISSING_LEVEL, spell
from pca_server.state import Position, State


@edit
def open_order(workspace: Workspace, column: Position) -> State:
    """Open the editor of a column's order. A column that has none yet gets its likeliest one."""
    if column not in workspace.table.rated:
        scores = scores_of(workspace.table, column) if column in workspace.table.coded else {}
        workspace = Workspace(
            _scored(workspace, {column: scores or likely_order(_words(workspace, column))}),
            workspace.backend,
        )
    return workspace.with_view(ordering=column)


@edit
def close_order(workspace: Workspace) -> State:
    return workspace.with_view(ordering=None)


@edit
def score_word(workspace: Workspace, column: Position, word: Position, value: str) -> State:
    name, scores = _words(workspace, column)[word], scores_of(workspace.table, column)
    scores.pop(name, None)
    if value.strip():
        scores[name] = _number(value)
    return _scored(workspace, {column: scores})


@edit
def reverse_order(workspace: Workspace, column: Position) -> State:
    _words(workspace, column)  # refuses a column that cannot be ordered
    scores = scores_of(workspace.table, column)
    ends = min(scores.values(), default=0) + max(scores.values(), default=0)
    return _scored(workspace, {column: {word: ends - score for word, score in scores.items()}})


@edit
def share_order(workspace: Workspace, column: Position) -> State:
    """Give a column's order to the other columns that hold the same words."""
    alike = _alike_columns(workspace, column)
    return _scored(workspace, dict.fromkeys(alike, scores_of(workspace.table, column)))


@edit
def remove_order(workspace: Workspace, column: Position) -> State:
    others = tuple(scoring for scoring in workspace.recipe.scorings if scoring.column != column)
    roles = with_role(workspace.columns, {column}, "group")
    state = refit(workspace, replace(workspace.recipe, scorings=others, roles=roles))
    return Workspace(state, workspace.backend).with_view(ordering=None)


def can_be_ordered(workspace: Workspace, column: int) -> bool:
    text = workspace.table.texts.get(column)
    if text is None or text[:10_000].nunique() > MOST_GROUPS:
        return False
    return 2 <= len(workspace.table.groups(column).levels) <= MOST_GROUPS


def order_button(workspace: Workspace, column: int) -> html.Button | None:
    if not can_be_ordered(workspace, column):
        return None
    label = "Change the order" if column in workspace.table.rated else "Give an order"
    return button(label, open_order, "btn-link link", column=column)


def order_editor(workspace: Workspace, column: int) -> html.Div:
    scores, words = scores_of(workspace.table, column), _words(workspace, column)

    def field(position: int, word: str) -> html.Div:
        score = spell(scores.get(word, math.nan))
        box = text_input(
            messages.shorten(word), score_word, score, "missing", column=column, word=position
        )
        # With its own id, a box is not redrawn while the user types in it after its neighbour.
        return html.Div(box, id=f"word-{position}")

    fields = [field(*numbered) for numbered in enumerate(words)]
    tools: list[Any] = [button("Reverse", reverse_order, "toggle", column=column)]
    if alike := _alike_columns(workspace, column):
        label = f"Use for the {messages.count(len(alike), 'other column')} with these answers"
        tools.append(button(label, share_order, "toggle", column=column))
    tools.append(button("Make it a group", remove_order, "toggle", column=column))
    tools.append(button("Done", close_order, "btn-primary"))
    return html.Div(
        [html.Div(fields, className="fields"), html.Div(tools, className="toolbar")],
        className="order-editor",
    )


def _words(workspace: Workspace, column: int) -> list[str]:
    """Return a column's distinct words, in an order that their present scores do not change.

    Raises DataError if the column cannot be given an order.
    """
    if not can_be_ordered(workspace, column):
        raise DataError(
            f"Only a column of 2 to {MOST_GROUPS} different words can be given an order."
        )
    words = sorted(set(workspace.table.groups(column).levels) - {MISSING_LEVEL})
    likely = likely_order(words)
    return sorted(words, key=lambda word: likely.get(word, math.inf))


def _alike_columns(workspace: Workspace, column: int) -> list[int]:
    words = set(_words(workspace, column))
    return [
        other
        for other in list(workspace.table.texts)[:500]
        if other != column
        and can_be_ordered(workspace, other)
        and set(_words(workspace, other)) <= words
    ]


def _scored(workspace: Workspace, scores: Mapping[int, Mapping[str, float]]) -> State:
    """Return the State with these columns' words scored. A column's first order makes it active."""
    others = [scoring for scoring in workspace.recipe.scorings if scoring.column not in scores]
    added = [Scoring(column, tuple(by_word.items())) for column, by_word in scores.items()]
    roles = workspace.recipe.roles and with_role(
        workspace.columns, scores.keys() - workspace.table.rated, "active"
    )
    return refit(workspace, replace(workspace.recipe, scorings=(*others, *added), roles=roles))


def _number(typed: str) -> float:
    try:
        number = float(typed.replace("−", "-").replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise DataError(f"{messages.quoted(typed)} is not a number. Leave it blank for missing.")
    return number
