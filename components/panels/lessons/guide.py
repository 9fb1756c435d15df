"""The card that leads through a lesson."""

from dataclasses import replace
from typing import Any

from dash import html

from components.framework.edits import button, calls, edit
from components.panels.lessons.facts import Facts
from components.widgets import aria, icon
from components.workspace import Workspace
from pca_server.lessons import FIRST_LESSON, LESSONS, Prediction, lesson_state
from pca_server.state import Place, Position, State


@edit
def open_lesson(workspace: Workspace, name: str, step: Position) -> State:
    return replace(lesson_state(name, step), presenting=workspace.state.presenting)


@edit
def step_lesson(workspace: Workspace, by: int) -> State:
    """Move `by` steps through the lesson; 0 resets the step. After the last, list the lessons."""
    if (place := workspace.state.place) is None:
        return workspace.state
    if place.step + by >= len(LESSONS[place.lesson].steps):
        return replace(workspace.state, place=None, tab="lessons")
    return open_lesson(workspace, place.lesson, max(place.step + by, 0))


@edit
def leave_lesson(workspace: Workspace) -> State:
    return replace(workspace.state, place=None)


@edit
def predict(workspace: Workspace, value: Position) -> State:
    place = workspace.state.place
    return replace(workspace.state, place=place and replace(place, guess=value))


def invitation() -> html.Div:
    """Return the first screen's sentence on what PCA is for, and the way into the lessons."""
    sentence: list[Any] = [
        html.Strong("Principal component analysis"),
        " turns many measurements into one map that keeps most of their differences.",
    ]
    start = button(
        ["Start here", icon("arrow-right")], open_lesson, "btn-primary", name=FIRST_LESSON, step=0
    )
    return html.Div([html.P(sentence), start], className="purpose extra")


def card(workspace: Workspace, place: Place) -> html.Section:
    """Return the current step's text, its question, and the buttons that lead on."""
    lesson, step_state = LESSONS[place.lesson], lesson_state(place.lesson, place.step)
    step, is_last = lesson.steps[place.step], place.step + 1 == len(lesson.steps)
    # The text describes the step as it opens, whatever the reader has changed since.
    facts = Facts(Workspace(step_state, workspace.backend))
    has_strayed = replace(workspace.state, place=step_state.place, presenting=False) != step_state
    heading = [
        html.H2(
            [
                f"{lesson.title} ",
                html.Span(f"{place.step + 1} of {len(lesson.steps)}", className="aside"),
            ]
        ),
        html.Button(
            icon("x-lg"),
            className="btn btn-sm",
            **calls(leave_lesson),
            **aria(label="Leave the lesson"),
        ),
    ]
    words: list[Any] = [html.P(step.text.format_map(facts), **aria(live="polite"))]
    if step.predict:
        words.append(
            html.Div(_prediction(step.predict, place.guess, facts), className="prediction")
        )
    # assets/lib/page/visitor.mjs remembers a lesson when its last button is pressed.
    finishing: dict[str, Any] = {"data-finishes": place.lesson} if is_last else {}
    buttons = [
        html.Button(
            "Back",
            className="btn btn-sm toggle",
            disabled=not place.step,
            **calls(step_lesson, by=-1),
        ),
        button("Reset this step", step_lesson, by=0) if has_strayed else None,
        html.Button(
            "Finish" if is_last else "Next",
            className="btn btn-sm btn-primary",
            **calls(step_lesson, by=1),
            **finishing,
        ),
    ]
    parts = [
        html.Div(heading, className="lesson-heading"),
        # The key makes React start each step afresh, scrolled to its top.
        html.Div(words, className="lesson-words", tabIndex=0, key=f"{place.lesson}-{place.step}"),
        html.Div(buttons, className="lesson-buttons"),
    ]
    return html.Section(parts, id="lesson", className="card")


def _prediction(prediction: Prediction, guess: int | None, facts: Facts) -> list[Any]:
    choices = [
        html.Button(
            [icon("check-lg") if guess is not None and n == prediction.answer else None, choice],
            className="btn btn-sm toggle",
            **calls(predict, value=n),
            **aria(pressed=n == guess),
        )
        for n, choice in enumerate(prediction.choices, start=1)
    ]
    verdict = html.Strong("Right. " if guess == prediction.answer else "Not quite. ")
    outcome: list[Any] = [] if guess is None else [verdict, prediction.because.format_map(facts)]
    return [
        html.Strong(prediction.question.format_map(facts)),
        *choices,
        html.Span(outcome, role="status"),
    ]
