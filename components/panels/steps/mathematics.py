"""“Show the math”: each step's formula, this table's own numbers, and the numpy that does it."""

from typing import Any

import numpy as np
from dash import dcc, html

from components.figures.base.formats import location, number, percent
from components.figures.base.scene import Scene
from components.figures.base.screen import STILL_CONFIG
from components.figures.base.text_alternative import describe
from components.figures.covariance import covariance_figure
from components.glossary import term
from components.widgets import component_name, described, table
from pca_core import messages
from pca_core.blocks import Indices

MOST_COLUMNS, MOST_COMPONENTS = 30, 6

CENTERING = {
    "center": ("Z = X − x̄", "Z = X - mean"),
    "standardize": ("Z = (X − x̄) / s", "Z = (X - mean) / X.std(axis=0, ddof=1)"),
    "pareto": ("Z = (X − x̄) / √s", "Z = (X - mean) / np.sqrt(X.std(axis=0, ddof=1))"),
}


def raw_math(scene: Scene) -> list[Any]:
    result, columns = scene.result, _listed_columns(scene)
    mean, sd = result.centered.mean, result.centered.sd
    rows = [
        [messages.shorten(result.columns[n]), location(mean[n], sd[n]), number(sd[n])]
        for n in columns
    ]
    return [
        _formula("x̄ = (x₁ + x₂ + … + xₙ) / n"),
        html.P(
            f"X has n = {len(result.rows):,} rows and p = {len(result.columns):,} columns."
            + _cut_note(scene)
        ),
        table(
            ["Column", term("Mean x̄", "mean"), term("Standard deviation s", "sd")], rows, "numbers"
        ),
        _numpy("mean = X.mean(axis=0)"),
    ]


def centered_math(scene: Scene) -> list[Any]:
    formula, code = CENTERING[scene.result.scale]
    columns, components = _listed_columns(scene), _listed_components(scene)
    eigenvalues = scene.result.components.eigenvalues
    rows: list[list[Any]] = [
        [
            messages.shorten(scene.result.columns[n]),
            *map(_weight, scene.projection.weights[n, components]),
        ]
        for n in columns
    ]
    rows.append([term("Eigenvalue λ", "eigenvalue"), *map(number, eigenvalues[components])])
    figure = covariance_figure(scene, columns)
    return [
        _formula(formula, "C = ZᵀZ / (n − 1)", "C v = λ v"),
        html.P(["The ", term("covariance"), f" matrix C.{_cut_note(scene)}"]),
        described(
            dcc.Graph(figure=figure, config=STILL_CONFIG), describe(figure, "The covariance matrix")
        ),
        html.P(
            ["Its ", term("eigenvectors", "eigenvector"), " v, of length 1. Each arrow is v·√λ."]
        ),
        table(["Weights", *map(component_name, components)], rows, "numbers with-total"),
        _numpy(
            code,
            "C = Z.T @ Z / (len(Z) - 1)",
            "lam, V = np.linalg.eigh(C)",
            "lam, V = lam[::-1], V[:, ::-1]  # largest first; signs are arbitrary",
        ),
    ]


def rotated_math(scene: Scene) -> list[Any]:
    projection, result = scene.projection, scene.result
    columns, shown = _listed_columns(scene), projection.shown
    z = result.centered.take(np.s_[:1], columns)[0]
    rows = [
        [
            messages.shorten(result.columns[n]),
            number(value),
            *map(_weight, projection.weights[n, shown]),
        ]
        for n, value in zip(columns, z, strict=True)
    ]
    scores = projection.points("rotated", np.s_[:1])[0, : len(shown)]
    rows.append(["Score t = Σ z·v", "", *map(number, scores)])
    first = projection.analysis.rows[0] + 1
    return [
        _formula("T = Z V"),
        html.P(
            "The rotation matrix V has the eigenvectors as its columns. "
            f"Here it turns row {first:,}.{_cut_note(scene)}"
        ),
        table(
            ["Column", f"z of row {first:,}", *(["v of ", component_name(n)] for n in shown)],
            rows,
            "numbers with-total",
        ),
        _numpy("T = Z @ V"),
    ]


def scree_math(scene: Scene) -> list[Any]:
    eigenvalues, k = scene.result.components.eigenvalues, scene.kept
    total = scene.result.centered.variances.sum()
    parts = {"Kept": eigenvalues[:k].sum(), "Lost": eigenvalues[k:].sum(), "Total": total}
    rows = [[name, number(part), percent(part / total)] for name, part in parts.items()]
    return [
        _formula("share = λ / Σλ", "Z ≈ Tₖ Vₖᵀ"),
        html.P(
            "The eigenvalues add up to the total variance of Z's columns. Rebuilding Z from "
            f"k = {k:,} components loses the sum of the other eigenvalues."
        ),
        table(["", "Σλ", "Share"], rows, "numbers with-total"),
        _numpy("share = lam / lam.sum()", f"rebuilt = T[:, :{k}] @ V[:, :{k}].T"),
    ]


def _listed_columns(scene: Scene) -> Indices:
    """Return the fitted columns to list, which always include the two that are plotted.

    If there are only two, they are in the plot's order, so that the 2×2 matrix matches it.
    """
    pair = scene.projection.pair
    others = np.setdiff1d(np.arange(min(len(scene.result.columns), MOST_COLUMNS)), pair)
    listed = np.concatenate([pair, others])[:MOST_COLUMNS]
    return listed if len(listed) == 2 else np.sort(listed)


def _listed_components(scene: Scene) -> list[int]:
    return sorted({*range(min(scene.result.rank, MOST_COMPONENTS)), *scene.projection.shown})


def _cut_note(scene: Scene) -> str:
    count = len(scene.result.columns)
    return (
        f" Only {MOST_COLUMNS} of the {count:,} columns are listed." if count > MOST_COLUMNS else ""
    )


def _weight(value: float) -> str:
    return messages.fixed(value, 4)


def _formula(*equations: str) -> html.Div:
    return html.Div([html.Span(equation) for equation in equations], className="formula")


def _numpy(*lines: str) -> html.Pre:
    return html.Pre(html.Code("\n".join(lines)), tabIndex=0)
