"""The section on varimax, and on whether the columns suit a factor-like reading."""

from typing import Any

import numpy as np
from dash import html

from components.figures.base.formats import number
from components.figures.base.scene import Scene
from components.framework.edits import edit
from components.glossary import term
from components.panels.explore.columns import MOST_ROTATED, is_rotated, shown_loadings
from components.panels.explore.how_many import kept_menu
from components.widgets import switch, table
from components.workspace import Workspace
from pca_core import DataError, Result, messages
from pca_core.blocks import Floats
from pca_core.statistics.adequacy import adequacy
from pca_core.statistics.columns import Loadings, loadings_of
from pca_server.state import State

MOST_ROWS, MOST_COMPONENTS, SALIENT = 40, 8, 0.4


@edit
def set_varimax(workspace: Workspace, on: bool) -> State:
    return workspace.with_explore(varimax=on)


def section(workspace: Workspace, scene: Scene) -> list[Any]:
    result = scene.result
    loadings = (
        shown_loadings(workspace)[0]
        if is_rotated(workspace)
        else loadings_of(result, scene.projection.weights[:, : workspace.kept])
    )
    tests, kmo_by_column = _adequacy(workspace)
    count = len(result.columns)
    refused = workspace.view.explore.varimax and not is_rotated(workspace)
    beside = [
        kept_menu(workspace, place="varimax"),
        switch(["Rotate by ", term("varimax")], set_varimax, workspace.view.explore.varimax),
        html.P(
            f"Varimax is not available, because it needs 2 to {MOST_ROTATED} kept components.",
            className="caution",
        )
        if refused
        else None,
        html.P(tests, id="adequacy"),
        html.P(
            f"Correlations of {SALIENT} or more are bold. {min(count, MOST_ROWS)} of the "
            f"{count:,} columns are listed; Export has all.",
            className="aside",
        ),
    ]
    return [_correlations(result, loadings, kmo_by_column), html.Div(beside, className="beside")]


def _correlations(result: Result, loadings: Loadings, kmo_by_column: Floats) -> html.Div:
    """A table of the columns that correlate most with a component, sorted by that component."""
    correlations, communalities = loadings.correlations[:, :MOST_COMPONENTS], loadings.communalities
    best = np.argsort(-np.abs(correlations).max(1), kind="stable")[:MOST_ROWS]
    names = messages.shorten_apart(result.columns.tolist(), 24)
    rows = [
        [
            names[n],
            *(
                (html.Strong if abs(r) >= SALIENT else html.Span)(messages.fixed(r))
                for r in correlations[n]
            ),
            f"{communalities[n]:.2f}",
            "" if np.isnan(kmo_by_column[n]) else f"{kmo_by_column[n]:.2f}",
        ]
        for n in best[np.argsort(np.abs(correlations[best]).argmax(1), kind="stable")]
    ]
    rows.append(
        [
            "% of variance",
            *(f"{100 * share:.1f}" for share in loadings.shares[:MOST_COMPONENTS]),
            f"{100 * loadings.shares.sum():.1f}",
            "",
        ]
    )
    head = [
        "Correlations",
        *loadings.names[:MOST_COMPONENTS],
        term("Communality", "communality"),
        term("KMO", "kmo"),
    ]
    return table(head, rows, "numbers with-total tall")


def _adequacy(workspace: Workspace) -> tuple[list[Any], Floats]:
    """The sentences on KMO and Bartlett's test, and each column's KMO (NaN if there is none)."""
    result = workspace.analysis.result
    try:
        kmo, by_column, chi_square, freedom, p_value = workspace.remember(
            "adequacy", lambda: adequacy(result)
        )
    except DataError as error:
        return [str(error)], np.full(len(result.columns), np.nan)
    p_text = "< 0.001" if p_value < 0.001 else f"= {p_value:.3f}"
    sentences: list[Any] = [
        term("KMO", "kmo"),
        f" is {kmo:.3f}. Bartlett's test that no columns are correlated gives χ² = "
        f"{number(chi_square, 5)} on {freedom:,} degrees of freedom, p {p_text}.",
    ]
    if kmo < 0.5:
        sentences.append(html.Span(_why_poor(result), className="caution"))
    return sentences, by_column


def _why_poor(result: Result) -> str:
    """A sentence that gives the likely cause of a low KMO."""
    eigenvalues, weights = result.components
    if eigenvalues[-1] > 0.01 * eigenvalues.mean():
        return " That is poor: the columns have little in common."
    name = messages.quoted(result.columns[int(np.abs(weights[:, -1]).argmax())])
    return (
        f" That is poor, perhaps because {name} is nearly a combination of others, as a total is."
    )
