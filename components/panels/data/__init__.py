"""The Data tab: the receipt for how the file was read and what was done with it."""

from typing import Any

from dash import html

from components.editing import button
from components.page import Page
from components.panels.data.columns import columns_card
from components.panels.data.reading import reading_card
from components.panels.data.rows import first_rows, rows_card
from components.panels.data.set_aside import set_aside_card
from components.panels.data.shape import shape_card
from components.panels.questions import ask_again

__all__ = ["first_rows", "layout"]


def layout(page: Page) -> html.Div:
    cards: dict[str, list[Any]] = {}
    if page.is_readable:
        notes = page.table.notes if page.problem else page.analysis.notes
        nothing = "Every row and every column of numbers is used as it stands."
        cards["What was done"] = (
            [html.Ul([html.Li(note) for note in notes or [nothing]])]
            if notes or not page.problem
            else []
        )
        if page.state.answered:
            cards["What was done"].append(html.P(button("Ask the questions again", ask_again)))
        cards["Rows set aside"] = set_aside_card(page)
    cards["How the file was read"] = reading_card(page)
    if page.has_file:
        cards["Shape"] = shape_card(page)
    if page.is_readable:
        cards |= {"Columns": columns_card(page), "Rows": rows_card(page)}
    sections = [
        html.Section([html.H2(title), *parts], className="card", id=title.lower().replace(" ", "-"))
        for title, parts in cards.items()
        if parts
    ]
    return html.Div(sections, className="data", id="data")
