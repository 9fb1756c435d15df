"""What stands above the plots: a problem, the question that is due, and notices."""

from dataclasses import replace
from typing import Any

import dash_bootstrap_components as dbc
from dash import html

from components.editing import button, edit
from components.page import Page
from components.panels.header import open_tab
from components.panels.status import undo_exclusion
from components.refitting import refit, reread
from components.widgets import aria, icon
from pca_server.state import Notice, Position, State

NOTICES: dict[Notice, str] = {
    "shelved": "This is another table, so your exclusions, ticks and selection are put aside. "
    "They return when you change back.",
    "selection-lost": "The table is now read differently, and the selection could not be carried "
    "over. Select the rows again.",
    "choices-lost": "This table was misread when the link was made, and is now read rightly. "
    "The link's choices of rows and columns could not be carried over.",
}


@edit
def answer_question(page: Page, topic: str, value: Position) -> State:
    question = page.question
    if not question or question.topic != topic or value >= len(question.answers):
        return page.state  # a second click on one that has gone
    answer = question.answers[value]
    page = Page(replace(page.state, answered=(*page.state.answered, topic)), page.library)
    if answer.dialect != page.state.dialect:
        return reread(page, answer.dialect)
    return refit(page, answer.recipe) if answer.recipe != page.recipe else page.state


@edit
def ask_again(page: Page) -> State:
    return replace(page.state, answered=())


@edit
def dismiss_notices(page: Page) -> State:
    return replace(page.state, notices=())


def problem_banner(message: str, *actions: Any) -> dbc.Alert:
    return dbc.Alert(
        [icon("exclamation-triangle"), html.Span(message), *actions], color="warning", fade=False
    )


def banners(page: Page) -> list[Any]:
    # In a lesson, a question would give the answers away.
    question = None if page.state.place else _question(page)
    problem = _problem(page) if page.problem and not question else None
    return list(filter(None, [_notices(page.state), problem, question]))


def _problem(page: Page) -> dbc.Alert:
    actions = []
    if page.state.tab != "data" and not page.is_example:
        actions.append(button("See how it was read", open_tab, "btn-primary", value="data"))
    if page.recipe.excluded:
        actions = [button("Undo the last exclusion", undo_exclusion, "btn-primary")]
    return problem_banner(str(page.problem), *actions)


def _question(page: Page) -> html.Div | None:
    if not (question := page.question):
        return None
    answers = [
        button(
            answer.label,
            answer_question,
            "toggle" if n else "btn-primary",
            topic=question.topic,
            value=n,
        )
        for n, answer in enumerate(question.answers)
    ]
    return html.Div(
        [icon("question-circle"), html.Span(question.text), html.Div(answers, className="answers")],
        className="question",
        role="group",
        **aria(label="A question about your table"),
    )


def _notices(state: State) -> html.Div | None:
    if not state.notices:
        return None
    text = " ".join(NOTICES[notice] for notice in dict.fromkeys(state.notices))
    closing = html.Div(button("OK", dismiss_notices, "toggle"), className="answers")
    return html.Div(
        [icon("info-circle"), html.Span(text), closing], className="notice", role="status"
    )
