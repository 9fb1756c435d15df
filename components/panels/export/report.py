"""One HTML file with the figures, tables and methods, that needs no server to open."""

import math
from dataclasses import replace
from pathlib import Path

from jinja2 import Template
from plotly.offline import get_plotlyjs

from components.assets_folder import ASSETS
from components.figures.base.formats import number
from components.figures.base.plain import to_json
from components.figures.base.screen import CONFIG
from components.figures.base.theme import LIGHT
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
        f"{RULES[rule]}, {verdict.keep}" for rule, verdict in verdicts(workspace, resampled).items()
    )
    figures = [
        (
            "Rows",
            rows.plane_figure(workspace, scene),
            _plain(rows.caption(workspace, scene)) + _status(workspace),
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
        figures=[(title, to_json(figure), caption) for title, figure, caption in figures],
        tables=[(title, makers[name]()) for name, title in TABLES.items() if name in makers],
        most_rows=MOST_ROWS,
        cell=_cell,
        theme=LIGHT,
        plotly=get_plotlyjs(),
        standalone=(ASSETS / "lib/plots/standalone.mjs").read_text("utf-8"),
        config=CONFIG | {"responsive": True},
    )
    return html


def _status(workspace: Workspace) -> str:
    """Sentences that say if rows are left undrawn or selected, as the page's status line does."""
    text = ""
    if workspace.is_thinned:
        drawn, fitted = len(workspace.drawn), len(workspace.analysis.rows)
        text += f" The plots draw {drawn:,} of the {fitted:,} rows, over grey shading for them all."
    if selected := int(workspace.selected.sum()):
        text += f" {messages.count(selected, 'row')} selected; the others are faded."
    return text


def _cell(value: object) -> object:
    if not isinstance(value, float):
        return value
    if math.isnan(value):
        return "not available"
    return f"{value:,.0f}" if value >= 1 and value.is_integer() else number(value)


def _plain(caption: list[object]) -> str:
    """The text of a caption that is made of strings and Dash components."""
    return "".join(str(getattr(part, "children", part)) for part in caption)
