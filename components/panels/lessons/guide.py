"""The list of lessons, and the bar that leads through one."""

from dataclasses import replace
from typing import Any

from dash import html

from components.framework.edits import button, calls, edit
from components.panels.lessons.facts import Facts
from components.widgets import aria, icon
from components.workspace import Workspace
from pca_server.lessons import LESSONS, Prediction, lesson_state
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


def index() -> html.Div:
    """Return the Lessons tab: a card for each lesson."""
    cards = [
        html.Button(
            [
                html.H2([html.Span(order, className="step-number"), lesson.title]),
                html.P(lesson.summary),
                html.Span(f"{len(lesson.steps)} steps", className="aside"),
            ],
            className="card",
            **calls(open_lesson, name=name, step=0),
        )
        for order, (name, lesson) in enumerate(LESSONS.items(), start=1)
    ]
    opening = html.P(
        "Each takes a few minutes. Predict what will happen, then see it; every control still "
        "works."
    )
    return html.Div([opening, *cards], className="lessons")


def bar(workspace: Workspace, place: Place) -> html.Section:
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
        button("Reset this step", step_lesson, by=0) if has_strayed else None,
        html.Button(
            "Back",
            className="btn btn-sm toggle",
            disabled=not place.step,
            **calls(step_lesson, by=-1),
        ),
        button("Finish" if is_last else "Next", step_lesson, "btn-primary", by=1),
        html.Button(
            icon("x-lg"),
            className="btn btn-sm",
            **calls(leave_lesson),
            **aria(label="Leave the lesson"),
        ),
    ]
    parts = [
        html.Div(heading, className="lesson-heading"),
        html.P(step.text.format_map(facts), **aria(live="polite")),
    ]
    if step.predict:
        parts.append(
            html.Div(_prediction(step.predict, place.guess, facts), className="prediction")
        )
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
