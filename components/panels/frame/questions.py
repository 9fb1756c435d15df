"""The banners above the plots: a problem, the next question about the table, and notices."""

from dataclasses import replace
from typing import Any

import dash_bootstrap_components as dbc
from dash import html

from components.framework.edits import button, edit
from components.panels.frame.header import open_tab
from components.panels.frame.status import undo_exclusion
from components.recipe_changes import refit, reread
from components.widgets import aria, icon
from components.workspace import Workspace
from pca_server.state import Notice, Position, State

NOTICES: dict[Notice, str] = {
    "shelved": "This is another table, so your exclusions, ticks and selection are put aside. "
    "They return when you change back.",
    "selection-lost": "The table is now read differently, and the selection could not be carried "
    "over. Select the rows again.",
    "choices-lost": "This table was misread when the link was made, and is now read rightly. "
    "The link's choices of rows and columns could not be carried over.",
    "one-file": "Several files were dropped, and only the first was opened. Drop the others one "
    "at a time.",
}


@edit
def answer_question(workspace: Workspace, topic: str, value: Position) -> State:
    question = workspace.question
    if not question or question.topic != topic or value >= len(question.answers):
        return workspace.state  # a second click, on a question that is already answered
    answer = question.answers[value]
    workspace = Workspace(
        replace(workspace.state, answered=(*workspace.state.answered, topic)), workspace.backend
    )
    if answer.dialect != workspace.state.dialect:
        return reread(workspace, answer.dialect)
    return refit(workspace, answer.recipe) if answer.recipe != workspace.recipe else workspace.state


@edit
def ask_again(workspace: Workspace) -> State:
    return replace(workspace.state, answered=())


@edit
def dismiss_notices(workspace: Workspace) -> State:
    return replace(workspace.state, notices=())


def problem_banner(message: str, *actions: Any) -> dbc.Alert:
    return dbc.Alert(
        [icon("exclamation-triangle"), html.Span(message), *actions], color="warning", fade=False
    )


def banners(workspace: Workspace) -> list[Any]:
    # In a lesson, a question would give the answers away.
    question = None if workspace.state.place else _question(workspace)
    problem = _problem(workspace) if workspace.problem and not question else None
    return list(filter(None, [_notices(workspace.state), problem, question]))


def _problem(workspace: Workspace) -> dbc.Alert:
    actions = []
    if workspace.state.tab != "data" and not workspace.is_example:
        actions.append(button("See how it was read", open_tab, "btn-primary", value="data"))
    if workspace.recipe.excluded:
        actions = [button("Undo the last exclusion", undo_exclusion, "btn-primary")]
    return problem_banner(str(workspace.problem), *actions)


def _question(workspace: Workspace) -> html.Div | None:
    if not (question := workspace.question):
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
