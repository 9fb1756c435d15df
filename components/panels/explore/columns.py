"""The columns' plot, in the form that suits the table, and a sentence on each component."""

from typing import Any

from dash import html

from components.figures import columns as figures
from components.figures.base.plain import Figure
from components.figures.base.scene import Scene
from components.framework.edits import edit
from components.glossary import term
from components.widgets import graph, segmented, select
from components.workspace import Workspace
from pca_core.blocks import Floats
from pca_core.statistics.columns import Loadings, Quantity, loadings_of, to_rotated_scores, varimax
from pca_core.statistics.descriptions import describe, is_curve
from pca_core.statistics.supplementary import Association, associations
from pca_server.state import Chart, State

CHARTS: dict[Chart, str] = {
    "circle": "Circle",
    "bars": "Bars",
    "heat": "Heat map",
    "curves": "Curves",
}
USUAL_COMPONENTS, MOST_DESCRIBED, MOST_LINKED, MOST_ROTATED = 5, 10, 30, 30
MOST_FOR_CIRCLE = 40


@edit
def set_chart(workspace: Workspace, value: Chart) -> State:
    return workspace.with_explore(chart=value)


@edit
def set_quantity(workspace: Workspace, value: Quantity) -> State:
    return workspace.with_explore(quantity=value)


def is_rotated(workspace: Workspace) -> bool:
    """Whether varimax is switched on, and possible for the number of kept components."""
    return workspace.view.explore.varimax and 2 <= workspace.kept <= MOST_ROTATED


def shown_loadings(workspace: Workspace) -> tuple[Loadings, list[Association]]:
    """Return the loadings to show, and how the supplementary columns relate to those components.

    They are those of the first few components, or of the kept ones after varimax.
    """

    def compute() -> tuple[Loadings, list[Association]]:
        result = workspace.analysis.result
        loadings = loadings_of(result, weights := workspace.projection.weights[:, :count])
        if is_rotated(workspace):
            rotated, turn = varimax(loadings)
            loadings, weights = rotated, weights @ to_rotated_scores(loadings, turn)
        return loadings, associations(
            workspace.analysis, result.centered.rotate(weights), MOST_LINKED
        )

    enough = max(
        USUAL_COMPONENTS, min(workspace.kept, MOST_DESCRIBED), max(workspace.projection.shown) + 1
    )
    count = workspace.kept if is_rotated(workspace) else enough
    return workspace.remember(
        ("loadings", workspace.projection.pinned_axes, count, is_rotated(workspace)), compute
    )


def chosen_chart(workspace: Workspace) -> tuple[Chart, Quantity]:
    """Return the chart and the quantity to plot: the user's choice, or what suits the table."""
    result, choices = workspace.analysis.result, workspace.view.explore
    along_curve = workspace.remember("is curve", lambda: is_curve(result))
    is_wide = len(result.columns) > MOST_FOR_CIRCLE
    suits: dict[Chart, bool] = {
        "curves": along_curve,
        "heat": is_rotated(workspace),
        "bars": is_wide,
        "circle": True,
    }
    chart = choices.chart or next(kind for kind, is_suited in suits.items() if is_suited)
    if chart == "circle" and result.rank < 2:
        chart = "bars"
    quantity = choices.quantity or ("weights" if along_curve or is_wide else "correlations")
    # After varimax there are no unit eigenvectors, so there are no weights to show.
    if chart == "circle" or (is_rotated(workspace) and quantity == "weights"):
        return chart, "correlations"
    return chart, quantity


def columns_figure(workspace: Workspace, scene: Scene) -> Figure:
    (chart, quantity), (loadings, linked) = chosen_chart(workspace), shown_loadings(workspace)
    shown = scene.projection.shown if max(scene.projection.shown) < len(loadings.names) else [0, 1]
    if chart == "circle":
        numbers: dict[str, Floats] = {
            workspace.table.names[n]: values[shown]
            for n, measure, values in linked
            if measure == "r"
        }
        return figures.circle_figure(scene, loadings, shown, numbers)
    if chart == "bars":
        return figures.bars_figure(scene, loadings, shown, quantity)
    if chart == "heat":
        return figures.sorted_heat_map(scene, loadings, quantity)
    drawn = sorted({*shown, *range(min(workspace.kept, figures.MOST_CURVES))})
    curves = {
        loadings.names[n]: (loadings.quantity(quantity)[:, n], scene.screen.theme.component(n))
        for n in drawn
    }
    return figures.curves_figure(scene, curves, figures.QUANTITIES[quantity])


def card(workspace: Workspace, scene: Scene) -> list[Any]:
    chart, quantity = chosen_chart(workspace)
    quantities = {
        name: title
        for name, title in figures.QUANTITIES.items()
        if name != "weights" or not is_rotated(workspace)
    }
    heading = [
        html.H2("Columns"),
        None if chart == "circle" else select("Show", set_quantity, quantities, quantity),
        segmented(set_chart, CHARTS, chart),
    ]
    figure = graph(
        "columns-figure",
        "The columns, against the components",
        columns_figure(workspace, scene),
        scene.screen,
    )
    return [
        html.Div(heading, className="card-heading"),
        figure,
        html.P(caption(workspace), id="caption-columns"),
    ]


def caption(workspace: Workspace) -> list[Any]:
    (chart, quantity), count = chosen_chart(workspace), len(workspace.analysis.active)
    meaning = {
        "correlations": "Each column's correlation with each component",
        "weights": "Each column's weight in each component: the unit eigenvectors",
        "cos2": "The share of each column's variance that each component holds",
        "contributions": "Each column's share of each component",
    }[quantity]
    room = {"circle": figures.ON_CIRCLE, "bars": figures.IN_BARS, "heat": figures.IN_HEAT_MAP}.get(
        chart, count
    )
    parts: list[Any] = [f"{meaning}{f'; the top {room} of {count:,}' if count > room else ''}."]
    if chart == "circle":
        arrows = " An arrow that nears the circle is well shown."
        if any(link.measure == "r" for link in shown_loadings(workspace)[1]):
            arrows += " Grey ones took no part in the PCA."
        parts.append(arrows)
    if is_rotated(workspace):
        parts += [" After ", term("varimax"), "; the rows are still drawn unrotated."]
    return parts


def descriptions(workspace: Workspace) -> dict[int, tuple[str, str]]:
    """Return the name and a describing sentence of each component that is kept or plotted."""
    loadings, linked = shown_loadings(workspace)
    wanted = {*range(min(workspace.kept, MOST_DESCRIBED)), *workspace.projection.shown}
    return {
        n: (loadings.names[n], describe(workspace.analysis, loadings, n, linked))
        for n in sorted(wanted)
        if n < len(loadings.names)
    }


def sentences(workspace: Workspace) -> list[Any]:
    return [
        html.P([html.Span(name, className=f"pc pc-{n + 1}"), " ", sentence])
        for n, (name, sentence) in descriptions(workspace).items()
    ]
