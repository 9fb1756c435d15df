"""Give the words of a text column an order, as numbers that the PCA can use."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from dash import html

from components.editing import button, edit
from components.page import Page
from components.refitting import refit
from components.widgets import text_input
from pca_core import DataError, wording
from pca_core.guessing import MOST_GROUPS
from pca_core.reading.rating_words import likely_order
from pca_core.recipe import Scoring
from pca_core.roles import with_role
from pca_core.scoring import scores_of
from pca_core.table import MISSING_LEVEL, spell
from pca_server.state import Position, State


@edit
def open_order(page: Page, column: Position) -> State:
    """A column that has no order yet gets its likeliest one."""
    if column not in page.table.rated:
        scores = scores_of(page.table, column) if column in page.table.coded else {}
        page = Page(
            _scored(page, {column: scores or likely_order(_words(page, column))}), page.library
        )
    return page.with_view(ordering=column)


@edit
def close_order(page: Page) -> State:
    return page.with_view(ordering=None)


@edit
def score_word(page: Page, column: Position, word: Position, value: str) -> State:
    name, scores = _words(page, column)[word], scores_of(page.table, column)
    scores.pop(name, None)
    if value.strip():
        scores[name] = _number(value)
    return _scored(page, {column: scores})


@edit
def reverse_order(page: Page, column: Position) -> State:
    _words(page, column)
    scores = scores_of(page.table, column)
    ends = min(scores.values(), default=0) + max(scores.values(), default=0)
    return _scored(page, {column: {word: ends - score for word, score in scores.items()}})


@edit
def share_order(page: Page, column: Position) -> State:
    alike = _alike_columns(page, column)
    return _scored(page, dict.fromkeys(alike, scores_of(page.table, column)))


@edit
def remove_order(page: Page, column: Position) -> State:
    others = tuple(scoring for scoring in page.recipe.scorings if scoring.column != column)
    roles = with_role(page.columns, {column}, "group")
    state = refit(page, replace(page.recipe, scorings=others, roles=roles))
    return Page(state, page.library).with_view(ordering=None)


def can_be_ordered(page: Page, column: int) -> bool:
    text = page.table.texts.get(column)
    if text is None or text[:10_000].nunique() > MOST_GROUPS:
        return False
    return 2 <= len(page.table.groups(column).levels) <= MOST_GROUPS


def order_button(page: Page, column: int) -> html.Button | None:
    if not can_be_ordered(page, column):
        return None
    label = "Change the order" if column in page.table.rated else "Give an order"
    return button(label, open_order, "btn-link link", column=column)


def order_editor(page: Page, column: int) -> html.Div:
    scores, words = scores_of(page.table, column), _words(page, column)
    fields = [
        text_input(
            wording.shorten(word),
            score_word,
            spell(scores.get(word, math.nan)),
            "missing",
            column=column,
            word=position,
        )
        for position, word in enumerate(words)
    ]
    tools: list[Any] = [button("Reverse", reverse_order, "toggle", column=column)]
    if alike := _alike_columns(page, column):
        label = f"Use for the {wording.count(len(alike), 'other column')} with these answers"
        tools.append(button(label, share_order, "toggle", column=column))
    tools.append(button("Make it a group", remove_order, "toggle", column=column))
    tools.append(button("Done", close_order, "btn-primary"))
    return html.Div(
        [html.Div(fields, className="fields"), html.Div(tools, className="toolbar")],
        className="order-editor",
    )


def _words(page: Page, column: int) -> list[str]:
    if not can_be_ordered(page, column):
        raise DataError(
            f"Only a column of 2 to {MOST_GROUPS} different words can be given an order."
        )
    return [word for word in page.table.groups(column).levels if word != MISSING_LEVEL]


def _alike_columns(page: Page, column: int) -> list[int]:
    words = set(_words(page, column))
    return [
        other
        for other in list(page.table.texts)[:500]
        if other != column and can_be_ordered(page, other) and set(_words(page, other)) <= words
    ]


def _scored(page: Page, scores: Mapping[int, Mapping[str, float]]) -> State:
    """A column that gets its first order becomes active."""
    others = [scoring for scoring in page.recipe.scorings if scoring.column not in scores]
    added = [Scoring(column, tuple(by_word.items())) for column, by_word in scores.items()]
    roles = page.recipe.roles and with_role(
        page.columns, scores.keys() - page.table.rated, "active"
    )
    return refit(page, replace(page.recipe, scorings=(*others, *added), roles=roles))


def _number(typed: str) -> float:
    try:
        number = float(typed.replace("−", "-").replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise DataError(f"{wording.quoted(typed)} is not a number. Leave it blank for missing.")
    return number
