"""The section on outliers: each row's T² and Q, and a list of the rows beyond their limits."""

from typing import Any

import numpy as np
from dash import html

from components.figures.base.formats import number
from components.figures.base.scene import Scene
from components.figures.outliers import outliers_figure
from components.framework.edits import calls
from components.glossary import term
from components.panels.explore.how_many import kept_menu
from components.panels.explore.row_card import inspect_row
from components.panels.explore.rows import usable_new_rows
from components.widgets import graph, table
from components.workspace import Workspace
from pca_core import messages
from pca_core.roles.row_labels import spell_labels
from pca_core.statistics.outliers import limits

MOST_LISTED = 10


def section(workspace: Workspace, scene: Scene) -> list[Any]:
    t2, q, _ = workspace.distances
    t2_limit, _, q_limit = limits(scene.result, workspace.kept)
    excess = workspace.distances.excess(t2_limit, q_limit)
    beyond = np.flatnonzero(excess > 1)
    worst = beyond[np.argsort(-excess[beyond])[:MOST_LISTED]]
    rows = [
        [
            html.Button(
                messages.shorten(label, 32),
                className="link",
                **calls(inspect_row, value=int(workspace.analysis.rows[n]) + 1),
            ),
            *(
                html.Span(number(value), className="caution" if limit and value > limit else "")
                for value, limit in [(t2[n], t2_limit), (q[n], q_limit)]
            ),
        ]
        for n, label in zip(worst, spell_labels(scene.result.rows[worst]), strict=True)
    ]
    beside = [
        kept_menu(workspace),
        html.P(summary(workspace)),
        table(
            [messages.shorten(str(scene.result.rows.name)), term("T²", "t2"), term("Q", "q")],
            rows,
            "numbers",
        )
        if rows
        else None,
    ]
    figure = outliers_figure(scene, workspace.distances, usable_new_rows(workspace))
    return [
        graph(
            "view-outliers",
            f"Each row's distance within the components and off them. {summary(workspace)[:-1]}",
            figure,
            scene.screen,
        ),
        html.Div(beside, className="beside"),
    ]


def summary(workspace: Workspace) -> str:
    t2, q, _ = workspace.distances
    t2_limit, _, q_limit = limits(workspace.analysis.result, workspace.kept)
    parts = [
        "The T² limit is not available, because there are too few rows."
        if t2_limit is None
        else f"The 95% limit of T² is {number(t2_limit)}, with "
        f"{messages.count(int((t2 > t2_limit).sum()), 'row')} above it.",
        "The Q limit is not available, because all components are kept."
        if q_limit is None
        else f"That of Q is {number(q_limit)}, with "
        f"{messages.count(int((q > q_limit).sum()), 'row')} above it.",
        f"By chance alone, expect about {0.05 * len(t2):,.0f} above each.",
    ]
    return " ".join(parts)
