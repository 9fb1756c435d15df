from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_core import analyze, fit, read_table
from pca_core.examples import EXAMPLES
from pca_core.preprocessing.missing import complete

FIXTURES = Path(__file__).parents[2] / "fixtures"
IRIS = pd.read_csv(EXAMPLES["iris"].path)


def test_setosa():
    result = fit(IRIS[:50][["sepal width", "sepal length"]], scale="center")
    assert_allclose(result.mean, [3.418, 5.006])
    assert_allclose(result.covariance, [[0.1451795918, 0.1002979592], [0.1002979592, 0.1242489796]])
    assert_allclose(result.eigenvalues, [0.2355567532, 0.0338718182])
    tips = (result.weights * np.sqrt(result.eigenvalues)).T
    assert_allclose(tips, [[0.3605568892, 0.3248930329], [-0.1232003307, 0.1367241630]])
    assert_allclose(result.scores(2).iloc[0], [0.1238417925, 0.0149402287])


def test_iris():
    result = fit(IRIS.iloc[:, :4])
    assert_allclose(result.eigenvalues, [2.9108180838, 0.9212209307, 0.1473532783, 0.0206077072])
    assert_allclose(result.weights["PC1"], [0.522372, -0.263355, 0.581254, 0.565611], atol=1e-6)
    assert result.variance_table["percent"].round(2).tolist() == [72.77, 23.03, 3.68, 0.52]


@pytest.mark.parametrize("name", [name for name in EXAMPLES if (FIXTURES / f"{name}.csv").exists()])
def test_example_agrees_with_prcomp(name):
    example, r = EXAMPLES[name], pd.read_csv(FIXTURES / f"{name}.csv")
    result = analyze(read_table(example.path), example.recipe).result
    signs = np.sign(r[["PC1", "PC2"]].sum().to_numpy())
    assert_allclose(result.eigenvalues, r["eigenvalue"], rtol=1e-8)
    assert_allclose(result.weights.iloc[:, :2], r[["PC1", "PC2"]] * signs, atol=1e-10)
    assert_allclose(result.scores(2).iloc[0], r["first_row_score"][:2] * signs)
    assert_allclose(result.correlations["PC1"], r["correlation_with_PC1"] * signs[0])


@pytest.mark.parametrize("scale", ["standardize", "center"])
def test_iterative_imputation_agrees_with_missmda(scale):
    r = pd.read_csv(FIXTURES / "wine-imputed.csv")
    wine = pd.read_csv(EXAMPLES["wine"].path).iloc[:, :13]
    values = np.log(wine.to_numpy())
    gaps = np.unravel_index(r["position"] - 1, values.shape, order="F")
    values[gaps] = np.nan
    filled = complete(values, list(wine), "iterative", scale).values
    assert_allclose(filled[gaps], r[scale], atol=1e-5)
