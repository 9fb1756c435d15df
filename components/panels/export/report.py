"""One HTML file with the figures, tables and methods, that needs no server to open."""

import math
from dataclasses import replace
from pathlib import Path

from jinja2 import Template
from plotly.io import to_html
from plotly.offline import get_plotlyjs

from components.figures.base import plain
from components.figures.base.formats import number
from components.figures.base.plain import Figure, Trace
from components.figures.base.screen import CONFIG
from components.figures.base.style import LEGEND_ABOVE
from components.figures.outliers import outliers_figure
from components.figures.retention import retention_figure
from components.panels.explore import columns, outliers, rows
from components.panels.explore.how_many import blurred_warning, verdicts
from components.workspace import Workspace
from pca_core import messages
from pca_core.export import Export
from pca_core.export.methods import methods
from pca_core.export.tables import tables
from pca_core.statistics.retention import RULES

TABLES = {
    "eigenvalues": "Variance",
    "correlations": "Correlations with the components",
    "varimax": "After varimax",
    "supplementary": "Other columns",
    "statistics": "Limits and tests",
}
MOST_ROWS = 40


def report(workspace: Workspace, export: Export) -> str:
    workspace = Workspace(
        replace(workspace.state, presenting=False, tab="explore"), workspace.backend
    )
    scene, resampled = rows.with_marks(workspace, workspace.scene), export.resampled()
    advice = "; ".join(
        f"{RULES[rule]}, {own.keep}" for rule, own in verdicts(workspace, resampled).items()
    )
    figures = [
        (
            "Rows",
            rows.plane_figure(workspace, scene),
            _plain(rows.caption(workspace, scene)) + _marks(workspace),
        ),
        ("Columns", columns.columns_figure(workspace, scene), _plain(columns.caption(workspace))),
        (
            "How many components",
            retention_figure(scene, resampled),
            f"Advised by {advice}. {blurred_warning(scene.result, scene.kept)}",
        ),
        (
            "Outliers",
            outliers_figure(scene, workspace.distances, export.new_rows),
            outliers.summary(workspace),
        ),
    ]
    makers = tables(export)
    template = Template(Path(__file__).with_name("report.html").read_text("utf-8"), autoescape=True)
    html: str = template.render(
        title=export.title,
        methods=methods(export),
        sentences=columns.descriptions(workspace).values(),
        figures=[(title, _embedded(figure), caption) for title, figure, caption in figures],
        tables=[(title, makers[name]()) for name, title in TABLES.items() if name in makers],
        most_rows=MOST_ROWS,
        cell=_cell,
        plotly=get_plotlyjs(),
    )
    return html


def _marks(workspace: Workspace) -> str:
    """What the page says in its status line."""
    drawn, fitted, selected = (
        len(workspace.drawn),
        len(workspace.analysis.rows),
        int(workspace.selected.sum()),
    )
    thinned = f" The plots draw {drawn:,} of the {fitted:,} rows, over grey shading for them all."
    faded = f" {messages.count(selected, 'row')} selected; the others are faded."
    return thinned * workspace.is_thinned + faded * bool(selected)


def _embedded(figure: Figure) -> str:
    """With a legend of its own, which on the page stands outside the plot."""

    def drawn_by_plotly(trace: Trace) -> Trace:
        marker = {"maxdisplayed": 0, "showscale": "colorscale" in trace["marker"]}
        return plain.merged(trace, {"marker": marker})

    figure = figure.with_rows(drawn_by_plotly)
    figure = figure.with_layout(showlegend=True, legend=LEGEND_ABOVE, dragmode="zoom")
    data = [trace | {"showlegend": bool(trace.get("name"))} for trace in figure.data]
    # to_html writes into its config.
    options = {"config": dict(CONFIG), "include_plotlyjs": False, "default_height": 500}
    return str(
        to_html({"data": data, "layout": figure.layout}, validate=False, full_html=False, **options)
    )


def _cell(value: object) -> object:
    if not isinstance(value, float):
        return value
    if math.isnan(value):
        return "not available"
    return f"{value:,.0f}" if value >= 1 and value.is_integer() else number(value)


def _plain(caption: list[object]) -> str:
    return "".join(str(getattr(part, "children", part)) for part in caption)
