"""The Lessons tab: a card for each lesson, under its chapter."""

from collections.abc import Collection
from itertools import groupby
from typing import Any

from dash import html

from components.figures.base.screen import Screen
from components.figures.thumbnails import thumbnail
from components.framework.edits import calls
from components.panels.lessons.guide import open_lesson
from components.widgets import icon
from components.workspace import Workspace
from pca_server.backend import Backend
from pca_server.lessons import FIRST_LESSON, LESSONS, lesson_state


def layout(finished: Collection[str], backend: Backend, screen: Screen) -> html.Div:
    """`finished` names the lessons that this browser has been through."""
    following = next((name for name in LESSONS if name not in finished), None)
    parts: list[Any] = []
    opening = [name for name in LESSONS if LESSONS[name].chapter == LESSONS[FIRST_LESSON].chapter]
    if backend.settings.uploads and set(opening) <= set(finished):
        parts.append(_own_table())
    for chapter, names in groupby(LESSONS, lambda name: LESSONS[name].chapter):
        parts.append(html.H2(chapter))
        parts += [
            _card(name, _picture(name, backend, screen), name in finished, name == following)
            for name in names
        ]
    return html.Div(parts, className="lessons")


def _own_table() -> html.Div:
    choosing: dict[str, Any] = {"data-upload-to": ""}
    upload = html.Button(
        [icon("upload"), "Open my table"], className="btn btn-sm btn-primary", **choosing
    )
    words = html.Span("You know enough to read a PCA. What does PC1 of your own table mean?")
    return html.Div([words, upload], className="notice")


def _card(name: str, picture: str, is_finished: bool, is_next: bool) -> html.Button:
    lesson = LESSONS[name]
    progress: list[Any] = [f"{len(lesson.steps)} steps"]
    if is_finished:
        progress = [icon("check-circle-fill"), " Finished"]
    elif is_next:
        progress.append(html.Strong(" · Up next"))
    words = [
        html.Strong(lesson.title),
        html.Span(lesson.summary),
        html.Span(progress, className="aside"),
    ]
    return html.Button(
        [html.Img(src=picture, alt=""), html.Span(words)],
        className="card next" if is_next else "card",
        **calls(open_lesson, name=name, step=0),
    )


def _picture(name: str, backend: Backend, screen: Screen) -> str:
    first_step = Workspace(lesson_state(name, 0), backend, screen)
    return first_step.remember(
        ("picture", name, screen.dark), lambda: thumbnail(first_step.scene, LESSONS[name].picture)
    )
