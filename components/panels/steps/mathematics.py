"""“Show the math”: each step's equations, with this table's numbers, and the numpy that does it."""

from typing import Any

import numpy as np
from dash import dcc, html

from components.figures.base.formats import location, number, rough_percent
from components.figures.base.scene import Scene
from components.figures.base.screen import STILL_CONFIG
from components.figures.base.text_alternative import describe
from components.figures.covariance import covariance_figure
from components.glossary import term
from components.typesetting import bracketed, equation, matrix, scalar, sum_of_products
from components.widgets import component_name, described, table
from pca_core import messages
from pca_core.blocks import Indices
from pca_core.statistics.axis_ends import main_columns

IN_MATRIX, IN_TABLE, MOST_COMPONENTS = 4, 30, 6

# For each scale: what is done, its equation, and its numpy.
CENTERING = {
    "center": ("", r"Z = X - \bar{x}", "Z = X - mean"),
    "standardize": (
        ", and divide by its standard deviation",
        r"Z = (X - \bar{x}) \,/\, s",
        "Z = (X - mean) / X.std(axis=0, ddof=1)",
    ),
    "pareto": (
        ", and divide by the root of its standard deviation",
        r"Z = (X - \bar{x}) \,/\, \sqrt{s}",
        "Z = (X - mean) / np.sqrt(X.std(axis=0, ddof=1))",
    ),
}


def raw_math(scene: Scene) -> list[Any]:
    result, centered = scene.result, scene.result.centered
    rows = [
        [scene.column_names[n], location(centered.mean[n], centered.sd[n]), number(centered.sd[n])]
        for n in _columns(scene, IN_TABLE)
    ]
    return [
        equation(
            [
                f"The table X has n = {len(result.rows):,} rows and p = {len(result.columns):,} "
                "columns. A column's ",
                term("mean"),
                " is its sum, divided by n.",
            ],
            r"\bar{x} = \frac{x_1 + x_2 + \cdots + x_n}{n}",
        ),
        equation(
            [
                "Its ",
                term("variance"),
                " is the average squared distance from that mean. The root is the ",
                term("standard deviation", "sd"),
                " s.",
            ],
            r"s^2 = \frac{(x_1 - \bar{x})^2 + \cdots + (x_n - \bar{x})^2}{n - 1}",
        ),
        table(["Column", "Mean", "s"], rows, "numbers"),
        _cut_note(scene),
        _numpy("mean = X.mean(axis=0)"),
    ]


def centered_math(scene: Scene) -> list[Any]:
    words, centering, code = CENTERING[scene.result.scale]
    columns, more = _columns(scene, IN_MATRIX), len(scene.result.columns) > IN_MATRIX
    covariance = scene.result.centered.covariance(columns)
    v, eigenvalue = scene.projection.weights[columns, 0], scene.result.components.eigenvalues[0]
    first_entry = sum_of_products(covariance[0, :2], v[:2], len(columns) > 2)
    return [
        equation(f"Subtract each column's mean{words}.", centering),
        equation(
            [
                "The ",
                term("covariance"),
                " matrix has each column's variance on its diagonal, and each pair's covariance "
                f"off it. {_order(scene, columns)}",
            ],
            rf"C = \frac{{Z^\top Z}}{{n - 1}} = {matrix(covariance, more, more)}",
        ),
        equation(
            "Choose a direction v, of length 1. From C alone, you get the variance along it.",
            r"\operatorname{variance}(Zv) = v^\top C\, v",
        ),
        equation(
            [
                "Turning v towards Cv raises that variance. So it is greatest where Cv points "
                "along v itself, and such a v is an ",
                term("eigenvector"),
                ".",
            ],
            r"C\, v = \lambda\, v",
        ),
        equation(
            ["Here it is for ", component_name(0), ". C only stretches this v, by λ."],
            rf"C\, v &= {matrix(covariance, more, more)} {matrix(v, more)}",
            rf"&= {matrix(eigenvalue * v, more)} = {scalar(eigenvalue)} {matrix(v, more)}",
        ),
        equation(
            "Each entry of Cv is a row of C times v. This is the first.",
            f"{first_entry} = {scalar(eigenvalue * v[0])}",
        ),
        equation(
            [
                "The variance there is the ",
                term("eigenvalue"),
                f" itself. The arrow is its root, {number(np.sqrt(eigenvalue), 3)}, long.",
            ],
            rf"v^\top C\, v = \lambda\, v^\top v = \lambda = {scalar(eigenvalue)}",
        ),
        equation(
            "C is symmetric, so it can act on either of two eigenvectors. If their λ differ, "
            "they must be perpendicular.",
            r"\lambda_1\, v_2^\top v_1 &= v_2^\top C\, v_1 = \lambda_2\, v_2^\top v_1",
            r"\text{so}\quad v_2^\top v_1 &= 0",
        ),
        _weights_table(scene),
        *(_covariance_map(scene) if more else []),
        _cut_note(scene),
        _numpy(
            code,
            "C = Z.T @ Z / (len(Z) - 1)",
            "lam, V = np.linalg.eigh(C)",
            "# Largest first. The signs are arbitrary.",
            "lam, V = lam[::-1], V[:, ::-1]",
        ),
    ]


def rotated_math(scene: Scene) -> list[Any]:
    projection, result, shown = scene.projection, scene.result, scene.projection.shown
    columns, more = _columns(scene, IN_MATRIX), len(result.columns) > IN_MATRIX
    weights, others = matrix(projection.weights[columns][:, shown], more), result.rank > len(shown)
    z = result.centered.take(np.s_[:1], columns)
    scores = projection.points("rotated", np.s_[:1])[:, : len(shown)]
    pieces = [rf"({scalar(t)})\, v_{{{n + 1}}}" for n, t in zip(shown, scores[0], strict=True)]
    variances = np.diag(result.components.eigenvalues[shown])
    return [
        equation(
            f"V has the eigenvectors of {messages.listing([f'PC{n + 1}' for n in shown])} as its "
            f"columns. {_order(scene, columns)}",
            f"V = {weights}",
        ),
        _as_turn(scene) if len(result.columns) == len(shown) == 2 else None,
        equation(
            "Multiplying by V gives each row its scores, T = ZV. This is row "
            f"{projection.analysis.rows[0] + 1:,}.",
            rf"t &= {matrix(z, more_columns=more)} {weights}",
            f"&= {matrix(scores)}",
        ),
        equation(
            "That is a change of basis. The row has not moved, but is now measured along the "
            "eigenvectors instead of along the columns.",
            "z = " + " + ".join([*pieces, r"\cdots"] if others else pieces),
        ),
        equation(
            [
                "In that basis the covariance matrix is diagonal: the scores are ",
                term("uncorrelated"),
                ", and their variances are the eigenvalues.",
            ],
            rf"V^\top C\, V = {matrix(variances)}",
        ),
        equation(
            "The singular value decomposition of Z gives the same without forming C.",
            r"Z = U S\, V^\top, \quad T = U S, \quad \lambda = \frac{s^2}{n - 1}",
        ),
        _numpy("T = Z @ V"),
    ]


def scree_math(scene: Scene) -> list[Any]:
    eigenvalues, k = scene.result.components.eigenvalues, scene.kept
    total = scene.result.centered.variances.sum()
    terms = [*map(scalar, eigenvalues[:3]), *[r"\cdots"] * (len(eigenvalues) > 3)]
    kept = eigenvalues[:k].sum()
    share = rough_percent(kept / total, " ").replace(" %", r"\,\%")
    return [
        equation(
            "A rotation neither makes nor loses variance, so the eigenvalues add up to that of "
            "all of Z's columns.",
            rf"\textstyle\sum \lambda = {' + '.join(terms)} = {scalar(total)}",
        ),
        equation(
            f"The first k = {k:,} hold this share of it.",
            rf"\frac{{{scalar(kept)}}}{{{scalar(total)}}} = {share}",
        ),
        equation(
            "Rebuilding Z from those k loses the sum of the other eigenvalues. No other k "
            "directions lose less.",
            r"Z \approx T_k\, V_k^\top",
        ),
        _numpy("share = lam / lam.sum()", f"rebuilt = T[:, :{k}] @ V[:, :{k}].T"),
    ]


def _as_turn(scene: Scene) -> html.Div:
    """Return a 2×2 V as the cosine and sine of its first column's angle."""
    rotation = scene.projection.weights[scene.projection.pair][:, scene.projection.shown]
    degrees = round(np.degrees(np.arctan2(rotation[1, 0], rotation[0, 0]))) % 360
    cos, sin = (rf"\{name} {degrees}^\circ" for name in ("cos", "sin"))
    if np.linalg.det(rotation) < 0:
        words, rows = "a turn and a mirror", [[cos, sin], [sin, f"-{cos}"]]
    else:
        words, rows = "a plain turn", [[cos, f"-{sin}"], [sin, cos]]
    return equation(
        f"Those are the cosine and sine of the first arrow's angle, so V is {words}.",
        f"V = {bracketed(rows)}",
    )


def _weights_table(scene: Scene) -> html.Div:
    components = sorted({*range(min(scene.result.rank, MOST_COMPONENTS)), *scene.projection.shown})
    rows: list[list[Any]] = [
        [
            scene.column_names[n],
            *(messages.fixed(w, 4) for w in scene.projection.weights[n, components]),
        ]
        for n in _columns(scene, IN_TABLE)
    ]
    eigenvalues = scene.result.components.eigenvalues[components]
    rows.append([term("Eigenvalue λ", "eigenvalue"), *map(number, eigenvalues)])
    return table(["Eigenvectors", *map(component_name, components)], rows, "numbers with-total")


def _covariance_map(scene: Scene) -> list[Any]:
    figure = covariance_figure(scene, _columns(scene, IN_TABLE))
    plot = dcc.Graph(figure=figure, config=STILL_CONFIG)
    return [
        html.P("More of C. A stronger shade is a larger covariance, and hatching a negative one."),
        described(plot, describe(figure, "The covariance matrix")),
    ]


def _columns(scene: Scene, most: int) -> Indices:
    """Return the fitted columns to write out: the plotted two, and those that weigh most in PC1.

    If there are only two, they are in the plot's order, so that the 2×2 matrix matches it.
    """
    pair, main = scene.projection.pair, main_columns(scene.projection.weights[:, 0], most)
    listed = np.concatenate([pair, main[~np.isin(main, pair)]])[:most]
    return listed if len(listed) == 2 else np.sort(listed)


def _order(scene: Scene, columns: Indices) -> str:
    names = [scene.column_names[n] for n in columns]
    rest = [""] * (len(scene.result.columns) - len(columns))  # only to be counted
    return f"Its rows stand for {messages.listing([*names, *rest], len(names))}."


def _cut_note(scene: Scene) -> html.P | None:
    if (count := len(scene.result.columns)) <= IN_TABLE:
        return None
    return html.P(f"Only {IN_TABLE} of the {count:,} columns are listed.", className="aside")


def _numpy(*lines: str) -> html.Pre:
    return html.Pre(html.Code("\n".join(lines)), tabIndex=0)
