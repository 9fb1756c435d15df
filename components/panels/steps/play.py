"""Play: one large view in which the same points go through every step."""

from typing import Any

from dash import html

from components.figures.animation import animation, kept_in_animation
from components.figures.base.formats import location, number, percent
from components.figures.base.scene import Scene
from components.glossary import term
from components.panels.steps.views import keep_components
from components.widgets import aria, canvas, icon, live, select
from components.workspace import Workspace
from pca_core import messages
from pca_server.state import Stage


def layout(workspace: Workspace, scene: Scene) -> html.Div:
    """Return Play's canvas, buttons and captions, which assets/lib/lab/play.mjs animates."""
    script, k = animation(scene), kept_in_animation(scene)
    stages = [pose.stage for pose in script["poses"] if pose.stage]
    captions = _captions(scene, k)

    def marked(stage: Stage) -> dict[str, Any]:
        return {"data-stage": stage}

    def tool(name: str, glyph: Any, style: str = "toggle") -> html.Button:
        return html.Button(
            glyph,
            id=f"play-{name.split(maxsplit=1)[0].lower()}",
            className=f"btn {style}",
            title=name,
            **aria(label=name),
        )

    transport = [
        tool("Previous stage", icon("skip-start-fill")),
        tool("Play or pause", [icon("play-fill"), icon("pause-fill")], "btn-primary"),
        tool("Next stage", icon("skip-end-fill")),
        html.Label("Position", htmlFor="play-position", className="visually-hidden"),
        html.Span(className="input-slot"),
    ]
    kinds = ["variance across", "covariance", "covariance", "variance up"]
    matrix = [html.Div([html.Output(), html.Small(kind)]) for kind in kinds]
    choices = {n: str(n) for n in range(1, max(scene.result.rank, 2))}
    beside = [
        html.Div(
            [html.P(captions[stage], **marked(stage)) for stage in stages],
            className="stage-captions extra",
        ),
        html.H3(["The ", term("covariance"), " matrix"]),
        html.Div(matrix, id="play-matrix"),
        html.Div(select("Reduce to k =", keep_components, choices, k), className="extra"),
    ]
    # A lesson has no use for the matrix before the cloud is centered, or once it is reduced.
    needs_matrix = not workspace.state.place or workspace.view.play not in {
        "raw",
        "reduced",
        "rebuilt",
    }
    parts = [
        html.Div(
            [html.Button(stage.capitalize(), **marked(stage)) for stage in stages],
            className="segmented stages extra",
        ),
        html.Div(
            [
                canvas(
                    "The points, moving through the steps of PCA. The caption tells each stage."
                ),
                html.Div(transport, className="transport"),
            ],
            className="main",
        ),
        html.Div(beside, className="beside", hidden=not needs_matrix),
    ]
    return live(
        "play", script | {"goal": workspace.view.play}, parts, scene.screen, "card experiment"
    )


def _preparation(scene: Scene) -> str:
    """Say what was done to the values before the first stage."""
    analysis = scene.projection.analysis
    steps = {
        "taking logarithms": analysis.recipe.log != "none",
        "SNV": analysis.recipe.snv,
        "filling gaps": analysis.imputed.any(),
    }
    done = [step for step, is_done in steps.items() if is_done]
    return f"after {messages.listing(done)}" if done else "as measured"


def _captions(scene: Scene, k: int) -> dict[Stage, str]:
    result, projection = scene.result, scene.projection
    centered, columns = result.centered, len(result.columns)
    x, y = (location(centered.mean[n], centered.sd[n]) for n in projection.pair)
    spreads = " and ".join(number(centered.divisor[n], 3) for n in projection.pair)
    divisor = (
        "its standard deviation"
        if result.scale == "standardize"
        else "the root of its standard deviation"
    )
    through = (
        f" It turns through all {columns:,} columns, so you see its shadow change shape."
        if columns > 2
        else ""
    )
    unseen = (
        " Neither axis here is dropped, so nothing moves yet."
        if max(projection.shown) < k < result.rank
        else ""
    )
    kept, share = messages.count(k, "component"), result.shares[:k].sum()
    return {
        "raw": f"Each point is a row, {_preparation(scene)}. The mean is at ({x}, {y}).",
        "centered": "Subtracting the mean moves the cloud to the origin. Its shape and its "
        "covariance stay the same.",
        "scaled": f"Each column is divided by {divisor}, here {spreads}. The axes now share one "
        "scale.",
        "rotated": "The cloud turns until its eigenvectors are the axes, and the covariance "
        f"between them falls to 0.{through}",
        "mirrored": "No turn in a plane can reverse one axis, so that takes a mirror. The mirror "
        "image has the same distances and variances.",
        "reduced": f"Keeping {kept} sets the others to 0, and keeps {percent(share)} of the "
        f"variance.{unseen}",
        "rebuilt": f"Undoing the other steps rebuilds each row from {kept}. Grey lines lead to "
        f"the originals: the {percent(max(1 - share, 0))} that was lost.",
    }
