"""The Data tab: how the file was read and what was done with it, and the means to change that."""

from typing import Any

from dash import html

from components.framework.edits import button
from components.panels.data.columns import columns_card
from components.panels.data.reading import reading_card
from components.panels.data.rows import first_rows, rows_card
from components.panels.data.set_aside import set_aside_card
from components.panels.data.shape import shape_card
from components.panels.frame.questions import ask_again
from components.workspace import Workspace

__all__ = ["first_rows", "layout"]


def layout(workspace: Workspace) -> html.Div:
    cards: dict[str, list[Any]] = {}
    if workspace.is_readable:
        notes = workspace.table.notes if workspace.problem else workspace.analysis.notes
        nothing = "Every row and every column of numbers is used as it stands."
        cards["What was done"] = (
            [html.Ul([html.Li(note) for note in notes or [nothing]])]
            if notes or not workspace.problem
            else []
        )
        if workspace.state.answered:
            cards["What was done"].append(html.P(button("Ask the questions again", ask_again)))
        cards["Rows set aside"] = set_aside_card(workspace)
    cards["How the file was read"] = reading_card(workspace)
    if workspace.has_file:
        cards["Shape"] = shape_card(workspace)
    if workspace.is_readable:
        cards |= {"Columns": columns_card(workspace), "Rows": rows_card(workspace)}
    sections = [
        html.Section([html.H2(title), *parts], className="card", id=title.lower().replace(" ", "-"))
        for title, parts in cards.items()
        if parts
    ]
    return html.Div(sections, className="data", id="data")
