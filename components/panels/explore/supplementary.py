"""Two sections on what took no part in the fit: other columns, and the rows of a second file."""

from typing import Any

from dash import html

from components.figures.base.scene import Scene
from components.figures.scores import MOST_NEW_ROWS
from components.framework.edits import button, calls, edit
from components.glossary import term
from components.widgets import aria, component_name, table
from components.workspace import Workspace
from pca_core import DataError, messages
from pca_core.statistics.outliers import distances, limits
from pca_core.statistics.supplementary import Association, associations
from pca_server.state import Position, State, UploadId

COMPONENTS, MOST_COLUMNS = 8, 20


@edit
def show_association(workspace: Workspace, column: Position, component: Position) -> State:
    """Colour the rows by a column, and put a component on the y axis unless it is plotted."""
    coloured = Workspace(workspace.with_view(colour=column), workspace.backend)
    shown = workspace.projection.shown
    return (
        coloured.state if component in shown else coloured.with_axes(across=shown[0], up=component)
    )


@edit
def project_file(workspace: Workspace, value: UploadId | None) -> State:
    return workspace.with_explore(second_file=value)


def linked_columns(workspace: Workspace) -> list[Association]:
    """Return how each supplementary number or group relates to the leading components."""

    def compute() -> list[Association]:
        scores = workspace.analysis.result.centered.rotate(
            workspace.projection.weights[:, :COMPONENTS]
        )
        return associations(workspace.analysis, scores, MOST_COLUMNS)

    return workspace.remember(("associations", workspace.projection.pinned_axes), compute)


def section(workspace: Workspace, scene: Scene) -> list[Any]:
    if not (linked := linked_columns(workspace)):
        return [
            html.P(
                "There are no supplementary numbers or groups. The Data tab can give a column "
                "that role."
            )
        ]
    rows = []
    for column, measure, values in linked:
        name = workspace.column_names[column]
        cells = [
            html.Button(
                messages.fixed(value),
                className="shaded",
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


def second_file_section(workspace: Workspace, scene: Scene) -> list[Any]:
    if not workspace.backend.settings.uploads and not workspace.view.explore.second_file:
        return [html.P("Uploads are switched off on this server.")]
    choosing: dict[str, Any] = {"data-upload-to": project_file.__name__}
    tools = [html.Button("Choose a file", className="btn btn-sm btn-primary", **choosing)]
    text = html.P(
        "Its rows are placed on these components with the fitted means and scales, and change "
        "nothing. Columns are matched by name."
    )
    if (upload := workspace.view.explore.second_file) is not None:
        tools.append(button("Remove it", project_file, "toggle", value=None))
        try:
            text = html.P(f"{workspace.backend.record(upload).name}: {_outcome(workspace)}")
        except DataError as error:
            is_there = workspace.backend.second_file(workspace.state)
            cause = str(error) if is_there else "The second file was deleted, or has expired."
            text = html.P(cause, className="caution", role="alert")
    return [html.Div([text, html.Div(tools, className="tools")], className="whole")]


def _outcome(workspace: Workspace) -> str:
    """Return sentences on how many of the second file's rows were projected, and are outliers."""
    assert workspace.new_rows
    result, count = workspace.analysis.result, len(workspace.new_rows.rows)
    found = distances(result, workspace.kept, workspace.new_rows.centered)
    _, t2_limit, q_limit = limits(result, workspace.kept)
    beyond = int((found.excess(t2_limit, q_limit) > 1).sum())
    drawn = f"the first {MOST_NEW_ROWS:,} are" if count > MOST_NEW_ROWS else "each is"
    sentences = [
        f"{messages.count(count, 'row')} projected; {drawn} a ✕ under Rows and Outliers.",
        f"Beyond a limit of T² or Q: {beyond:,}.",
    ]
    return " ".join([*sentences, *workspace.new_rows.notes])
