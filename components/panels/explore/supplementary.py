"""What took no part in the fit: other columns, and the rows of a second file."""

from typing import Any

from dash import html

from components.editing import button, calls, edit
from components.figures.scene import Scene
from components.figures.scores import MOST_NEW_ROWS
from components.glossary import term
from components.page import Page
from components.widgets import aria, component_name, table
from pca_core import DataError, wording
from pca_core.statistics.outliers import distances, limits
from pca_core.statistics.supplementary import Association, associations
from pca_server.state import Position, State

COMPONENTS, MOST_COLUMNS = 8, 20


@edit
def show_association(page: Page, column: Position, component: Position) -> State:
    """Colour by the column, on a plane that has the component."""
    coloured = Page(page.with_view(colour=column), page.library)
    shown = page.projection.shown
    return (
        coloured.state if component in shown else coloured.with_axes(across=shown[0], up=component)
    )


@edit
def project_file(page: Page, value: str | None) -> State:
    return page.with_explore(second_file=value)


def linked_columns(page: Page) -> list[Association]:
    def compute() -> list[Association]:
        scores = page.analysis.result.centered.rotate(page.projection.weights[:, :COMPONENTS])
        return associations(page.analysis, scores, MOST_COLUMNS)

    return page.remember(("associations", page.projection.pinned_axes), compute)


def section(page: Page, scene: Scene) -> list[Any]:
    if not (linked := linked_columns(page)):
        return [
            html.P(
                "There are no supplementary numbers or groups. The Data tab can give a column "
                "that role."
            )
        ]
    rows = []
    for column, measure, values in linked:
        name = wording.shorten(page.table.names[column], 24)
        cells = [
            html.Button(
                wording.fixed(value),
                className="shaded" + " negative" * bool(value < 0),
                style={"--strength": f"{60 * abs(value) ** (1 if measure == 'r' else 0.5):.0f}%"},
                **calls(show_association, column=column, component=n),
                **aria(label=f"{name} and PC{n + 1}: {value:.2f}"),
            )
            for n, value in enumerate(values)
        ]
        rows.append([name, "r" if measure == "r" else term("η²", "eta2"), *cells])
    head = ["Column", "", *map(component_name, range(len(linked[0].values)))]
    hint = html.P(
        "Numbers show their correlation, and groups their η². Choose a cell to see that "
        "component, coloured by that column."
    )
    return [html.Div([hint, table(head, rows, "numbers associations")], className="whole")]


def second_file_section(page: Page, scene: Scene) -> list[Any]:
    if not page.library.settings.uploads and not page.view.explore.second_file:
        return [html.P("Uploads are switched off on this server.")]
    choosing: dict[str, Any] = {"data-upload-to": project_file.__name__}
    tools = [html.Button("Choose a file", className="btn btn-sm btn-primary", **choosing)]
    text = html.P(
        "Its rows are placed on these components with the fitted means and scales, and change "
        "nothing. Columns are matched by name."
    )
    if (upload := page.view.explore.second_file) is not None:
        tools.append(button("Remove it", project_file, "toggle", value=None))
        try:
            text = html.P(f"{page.library.record(upload).name}: {_outcome(page)}")
        except DataError as error:
            is_there = page.library.second_file(page.state)
            cause = str(error) if is_there else "The second file was deleted, or has expired."
            text = html.P(cause, className="caution", role="alert")
    return [html.Div([text, html.Div(tools, className="tools")], className="whole")]


def _outcome(page: Page) -> str:
    assert page.new_rows
    result, count = page.analysis.result, len(page.new_rows.rows)
    found = distances(result, page.kept, page.new_rows.centered)
    _, t2_limit, q_limit = limits(result, page.kept)
    beyond = int((found.excess(t2_limit, q_limit) > 1).sum())
    drawn = f"the first {MOST_NEW_ROWS:,} are" if count > MOST_NEW_ROWS else "each is"
    sentences = [
        f"{wording.count(count, 'row')} projected; {drawn} a ✕ under Rows and Outliers.",
        f"Beyond a limit of T² or Q: {beyond:,}.",
    ]
    return " ".join([*sentences, *page.new_rows.notes])
