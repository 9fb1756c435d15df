"""The section "How many components, and how sure?": retention rules and bootstrap intervals.

Resampling runs in the background. Until it is done, the section shows a progress bar.
"""

from functools import partial
from typing import Annotated, Any

import numpy as np
from dash import html
from pydantic import Field

from components.figures.base.formats import number
from components.figures.base.scene import Scene
from components.figures.columns import curves_figure, ranked_figure
from components.figures.retention import retention_figure
from components.framework.edits import button, edit
from components.glossary import term
from components.panels.steps.views import keep_components
from components.widgets import aria, component_name, graph, select, table
from components.workspace import Workspace
from pca_core import Result, messages
from pca_core.statistics import retention
from pca_core.statistics.descriptions import is_curve
from pca_core.statistics.resampling import Resampled
from pca_core.statistics.retention import Rule, Verdict
from pca_server.state import State
from pca_server.work.jobs import Pending

THRESHOLDS = {share: f"{share} %" for share in (70, 80, 90, 95, 99)}
TOO_LARGE = "not available, because the table is too large to resample"


@edit
def follow_rule(workspace: Workspace, rule: Rule, keep: Annotated[int, Field(ge=1)]) -> State:
    return workspace.with_view(kept=keep, kept_by=rule)


@edit
def set_threshold(workspace: Workspace, value: Annotated[int, Field(ge=50, le=99)]) -> State:
    kept_by = "choice" if workspace.view.kept_by == "threshold" else workspace.view.kept_by
    return Workspace(workspace.with_view(kept_by=kept_by), workspace.backend).with_explore(
        threshold=value
    )


def kept_menu(workspace: Workspace, **arguments: object) -> html.Div:
    """Return the menu of how many components to keep. `arguments` give each copy its own id."""
    choices = {n: str(n) for n in range(1, workspace.analysis.result.rank + 1)}
    return select("Components kept", keep_components, choices, workspace.kept, **arguments)


def progress(workspace: Workspace) -> float | None:
    """Return the fraction of the resampling that is done, or None if the page is not waiting."""
    choices = workspace.view.explore
    is_open = workspace.state.tab == "explore" and "how-many" in (*choices.sections, choices.alone)
    if not is_open or workspace.problem:
        return None
    answer = _resampled_so_far(workspace)
    return None if isinstance(answer, Resampled) else answer


def _resampled_so_far(workspace: Workspace) -> Resampled | float:
    """Return the answer, or the fraction that is done. The page never waits for it."""
    backend, key = workspace.backend, workspace.analysis_key
    try:
        return backend.jobs.in_background(key, partial(backend.resampled, *key))
    except Pending as pending:
        return pending.done


def verdicts(workspace: Workspace, resampled: Resampled | None) -> dict[Rule, Verdict]:
    """Return how many components each rule advises; parallel analysis only once it has run."""
    result = workspace.analysis.result
    found: dict[Rule, Verdict] = {
        "kaiser": retention.above_line(result, retention.kaiser_line(result)),
        "stick": retention.above_line(result, retention.broken_stick(result)),
        "threshold": retention.reaching(result, workspace.view.explore.threshold / 100),
    }
    if resampled and resampled.noise.size:
        return {"parallel": retention.above_line(result, resampled.noise[1]), **found}
    return found


def section(workspace: Workspace, scene: Scene) -> list[Any]:
    answer = _resampled_so_far(workspace)
    resampled = answer if isinstance(answer, Resampled) else None
    names: dict[Rule, Any] = {
        "parallel": term("Parallel analysis", "parallel"),
        "kaiser": "Kaiser: above average",
        "stick": "Broken stick",
        "threshold": select("Reach", set_threshold, THRESHOLDS, workspace.view.explore.threshold),
    }
    rows = [
        [
            names[rule],
            [f"{keep} or more" if at_least else str(keep), _close_call(close)],
            button(f"Keep {keep}", follow_rule, "toggle extra", rule=rule, keep=keep)
            if keep
            else "",
        ]
        for rule, (keep, close, at_least) in verdicts(workspace, resampled).items()
    ]
    report: list[Any] = [
        "Shuffling and resampling…",
        html.Progress(
            id="resampling-progress",
            max=1,
            **aria(label="Resampling"),
        ),
    ]
    if resampled:
        report = [
            f"The noise band is from {resampled.shuffles:,} shuffles."
            if resampled.noise.size
            else f"Parallel analysis is {TOO_LARGE}."
        ]
    beside = [
        table(["Rule", "Advises", ""], rows, "rules"),
        html.Div(report, role="status"),
        html.Div(kept_menu(workspace, place="rules"), className="extra"),
    ]
    parts = [
        graph(
            "retention-figure",
            "The eigenvalues, against what each rule asks of them",
            retention_figure(scene, resampled),
            scene.screen,
        ),
        html.Div(beside, className="beside"),
    ]
    return parts + (_intervals(scene, resampled) if resampled and not workspace.state.place else [])


def _close_call(components: list[int]) -> html.Span | None:
    names = messages.listing([f"PC{n + 1}" for n in components])
    return html.Span(f"close on {names}", className="caution") if components else None


def _intervals(scene: Scene, resampled: Resampled) -> list[Any]:
    """Return the plot and the table of bootstrap intervals, for weights and for eigenvalues."""
    result = scene.result
    blurred = html.P(blurred_warning(result, scene.kept), className="caution")
    if not resampled.weights.size:
        return [html.Div([html.P(f"The bootstrap is {TOO_LARGE}."), blurred], className="whole")]
    count = resampled.weights.shape[-1]
    spans = [f"{number(low, 3)} to {number(high, 3)}" for low, high in resampled.eigenvalues.T]
    rows = [
        [component_name(n), number(eigenvalue), spans[n] if n < len(spans) else "not available"]
        for n, eigenvalue in enumerate(result.components.eigenvalues[: min(count, scene.kept + 2)])
    ]
    n = min(scene.projection.shown[0], count - 1)
    weights = scene.projection.weights[:, n]
    bounds = np.sort(
        resampled.weights[:, :, n] * np.sign(weights @ result.components.weights[:, n]), axis=0
    )
    drawn = {f"Weights of PC{n + 1}": (weights, scene.screen.theme.component(n))}
    figure = (
        curves_figure(scene, drawn, "Weight", bounds)
        if is_curve(result)
        else ranked_figure(scene, drawn, bounds)
    )
    beside = [
        html.P(
            [
                "95% ",
                term("bootstrap"),
                f" intervals, from {resampled.resamples:,} resamples. The plot follows the "
                "component on x.",
            ]
        ),
        table(["", "λ", "Interval"], rows, "numbers"),
        html.P(
            f"From PC{len(spans) + 1} on, λ has no interval, because resampling shifts it. That "
            "happens when eigenvalues are close, or rows are few beside the columns.",
            className="aside",
        )
        if len(spans) < len(rows)
        else None,
        blurred,
    ]
    return [
        graph(
            "intervals-figure", "The weights, with their bootstrap intervals", figure, scene.screen
        ),
        html.Div(beside, className="beside"),
    ]


def blurred_warning(result: Result, kept: int) -> str:
    """Return a warning about kept components whose eigenvalues are too close, or an empty text."""
    pairs = [f"PC{n + 1} and PC{n + 2}" for n in retention.blurred_pairs(result) if n < kept]
    return (
        "Within sampling error of each other, so that their own directions mean little: "
        f"{'; '.join(pairs[:5])}."
        if pairs
        else ""
    )
