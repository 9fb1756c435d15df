import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pca_core import DataError, fit
from pca_core.pca.center import center
from pca_core.pca.covariance import covariance
from pca_core.pca.eigenvectors import eigenvectors
from pca_core.pca.numerics import solvers
from pca_core.pca.numerics.centered_table import center_table
from pca_core.pca.orientation import orient
from pca_core.pca.rotate import rotate

SHAPES = {"small": (30, 5), "tall": (9000, 12), "wide": (25, 3000), "large": (450, 430)}
every_shape = pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)


def correlated(rows, columns, seed=0):
    random = np.random.default_rng(seed)
    signal = random.normal(size=(rows, 3)) @ random.normal(size=(3, columns))
    return signal + random.normal(size=(rows, columns))


def textbook_eigenvalues(values, standardize=True):
    z = values - values.mean(axis=0)
    z /= z.std(axis=0, ddof=1) if standardize else 1
    return (np.linalg.svd(z, compute_uv=False) ** 2 / (len(z) - 1))[: len(z) - 1]


@given(
    st.integers(2, 300),
    st.integers(2, 300),
    st.integers(0, 99),
    st.sampled_from(["standardize", "center", "pareto"]),
)
def test_the_defining_properties(rows, columns, seed, scale):
    values = correlated(rows, columns, seed) * np.arange(1, columns + 1) + 7
    result = fit(values, scale)
    weights, scores = result.weights.to_numpy(), result.scores().to_numpy()
    assert result.rank == min(rows - 1, columns)
    assert_allclose(weights.T @ weights, np.eye(result.rank), atol=1e-7)
    of_scores = scores.T @ scores / (rows - 1)
    assert_allclose(of_scores, np.diag(result.eigenvalues), atol=1e-9 * of_scores[0, 0])
    assert_allclose(scores.var(axis=0, ddof=1), result.eigenvalues, rtol=1e-6)
    assert_allclose(result.reconstruct(), values, atol=1e-5)
    assert result.eigenvalues.is_monotonic_decreasing


@pytest.mark.parametrize("shape", [(30, 5), (9000, 12), (25, 900), (450, 430)])
def test_the_four_textbook_steps_give_what_fit_gives(shape):
    values = correlated(*shape)
    z = center(values, values.mean(axis=0), 1 / values.std(axis=0, ddof=1))
    eigenvalues, weights = orient(eigenvectors(covariance(z)).first(3))
    assert_allclose(fit(values).eigenvalues[:3], eigenvalues)
    assert_allclose(fit(values).scores(3), rotate(z, weights), atol=1e-8)


@pytest.mark.parametrize("solver", [solvers.by_covariance, solvers.by_row_products])
@pytest.mark.parametrize("shape", [(60, 8), (8, 60), (420, 410)])
def test_all_solvers_agree(solver, shape):
    centered = center_table(correlated(*shape), "standardize")
    for got, wanted in zip(
        orient(solver(centered, 6)), orient(solvers.by_svd(centered, 6)), strict=True
    ):
        assert_allclose(got, wanted, atol=1e-9)


@every_shape
def test_row_order_does_not_matter(shape):
    values = correlated(*shape)
    order = np.random.default_rng(1).permutation(len(values))
    assert_allclose(fit(values[order]).scores(3), fit(values).scores(3).iloc[order], atol=1e-8)


@every_shape
def test_leading_components_are_those_of_the_full_solution(shape):
    values = correlated(*shape)
    assert_allclose(fit(values).scores(4), fit(values).scores().iloc[:, :4], atol=1e-8)


@every_shape
@pytest.mark.parametrize("scale", ["standardize", "center"])
def test_an_offset_of_1e9_changes_nothing(shape, scale):
    shifted = correlated(*shape) + 1e9
    wanted = textbook_eigenvalues(shifted - 1e9, scale == "standardize")
    result = fit(shifted, scale)
    assert_allclose(result.eigenvalues, wanted, rtol=1e-7)
    assert_allclose(result.scores(2).mean(), 0, atol=1e-10)


@every_shape
def test_float32_is_fitted_in_double_precision(shape):
    values = (correlated(*shape) + 1000).astype(np.float32)
    assert_allclose(fit(values).eigenvalues, textbook_eigenvalues(values.astype(float)), rtol=1e-7)


@every_shape
def test_standardizing_removes_any_units(shape):
    values = correlated(*shape)
    rescaled = values * np.logspace(-15, 12, shape[1])
    assert_allclose(fit(rescaled).eigenvalues, textbook_eigenvalues(values), rtol=1e-7)


@pytest.mark.parametrize("rows", [30, 9000])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_collinear_columns_add_no_component(rows, offset):
    values = correlated(rows, 4)
    result = fit(np.column_stack([values, values @ [1, -2, 0.3, 0]]) + offset)
    assert result.rank == 4
    assert result.eigenvalues.sum() == pytest.approx(5)
    assert "Left out 1 component" in result.notes[0]


def test_one_huge_unscaled_column_does_not_spoil_the_small_eigenvalues():
    values = correlated(9000, 4)
    values -= values.mean(axis=0)
    first, rest = values[:, :1], values[:, 1:]
    residuals = rest - first @ np.linalg.lstsq(first, rest)[0]
    result = fit(values * [1e8, 1, 1, 1], "center")
    assert_allclose(result.eigenvalues[1:], textbook_eigenvalues(residuals, False), rtol=1e-6)


def test_constant_is_judged_relative_to_size():
    result = fit(pd.DataFrame({"same": [0.1] * 3, "tiny": [1e-15, 2e-15, 4e-15], "x": [3, 1, 2]}))
    assert result.eigenvalues.sum() == pytest.approx(2)
    assert result.weights.loc["same"].tolist() == [0, 0]
    assert '"same"' in result.notes[0]


def test_weights_sum_to_more_than_zero():
    assert (fit(correlated(50, 9)).weights.sum() > 0).all()


@pytest.mark.parametrize("slope", [2, -2, 0.3, -0.3])
@pytest.mark.parametrize("scale", ["standardize", "center"])
def test_two_columns_give_a_true_rotation(slope, scale):
    x, noise = np.random.default_rng(0).normal(size=(2, 40))
    weights = fit(np.column_stack([x, slope * x + 0.1 * noise]), scale).weights
    assert np.linalg.det(weights) == pytest.approx(1)


def test_equal_eigenvalues_give_one_answer():
    corners = np.array(np.meshgrid([0, 1], [0, 1], [0, 1])).reshape(3, -1).T
    for seed in range(5):
        shuffled = np.random.default_rng(seed).permutation(corners)
        assert_allclose(fit(shuffled).weights, np.eye(3), atol=1e-12)


def test_reconstruction_loses_the_other_eigenvalues():
    values = correlated(80, 6)
    result = fit(values, "center")
    error = ((result.reconstruct(2).to_numpy() - values) ** 2).sum() / 79
    assert error == pytest.approx(result.eigenvalues[2:].sum())


def test_labels_travel_with_the_result():
    table = pd.DataFrame(correlated(3, 2), list("abc"), ["height", "weight"])
    result = fit(table)
    assert list(result.scores(1).index) == list("abc")
    assert list(result.weights.index) == ["height", "weight"]
    assert repr(result).startswith("PCA of 3 rows × 2 columns, standardized: 2 components")


@pytest.mark.parametrize("wrap", [np.asarray, pd.DataFrame])
def test_later_changes_to_the_data_do_not_reach_the_result(wrap):
    data = wrap(correlated(30, 3))
    wanted, result = fit(data).scores(2), fit(data)
    data *= 2
    assert_allclose(result.scores(2), wanted)


def test_a_change_to_a_large_array_is_noticed():
    values = correlated(200_000, 6)
    result = fit(values)
    values *= 2
    with pytest.raises(DataError, match="changed since"):
        result.scores(2)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([[1, 2]], "at least 2 rows"),
        ([[1], [2]], "at least 2 columns"),
        ([1, 2, 3], "1-D"),
        ([[1, 2], [3]], "same length"),
        ([[1, 1], [1, 1]], "constant"),
        ([[1e200, 1], [2e200, 2]], "too large or too small"),
        ([[1e-200, 1], [2e-200, 2]], "too large or too small"),
        (np.ma.masked_equal([[1, 2], [3, 9], [5, 1]], 9), "Missing"),
        (pd.DataFrame({"a": [1, None, 2], "b": [1, 2, 3]}), 'Missing or infinite values in "a"'),
        (pd.DataFrame({"a": [1, 2], "b": [1, np.inf]}), 'Missing or infinite values in "b"'),
        (pd.DataFrame({"a": [1, 2], "name": ["x", "y"]}), 'Not numbers: "name"'),
    ],
)
def test_bad_data_is_refused_with_the_cause(data, message):
    with pytest.raises(ValueError, match=message):
        fit(data)


@pytest.mark.parametrize("k", [0, 4, 1.5])
def test_an_impossible_number_of_components_is_refused(k):
    with pytest.raises(DataError, match="components"):
        fit(correlated(10, 3)).scores(k)


@pytest.mark.parametrize(
    "leading",
    [
        [90, 50, 20, 9, 4],
        [50, 50, 50, 9, 9, 9, 9],  # repeated, which a single starting vector would miss
        [50] * 40,  # more of them than the iteration has room for
        [1.1, 1.05],  # barely above the rest
    ],
)
def test_leading_components_of_a_large_matrix(leading):
    random, n, p = np.random.default_rng(0), 500, 450
    wanted = np.concatenate(
        [leading, np.linspace(0.02 if leading[0] > 2 else 1, 0.01, p - len(leading))]
    )
    noise = random.normal(size=(n, p))
    rows, turn = np.linalg.qr(noise - noise.mean(0)).Q, np.linalg.qr(random.normal(size=(p, p))).Q
    values = rows * np.sqrt((n - 1) * wanted) @ turn + 7
    for k in (1, 3, 4):
        found, whole = fit(values, "center").leading(k), fit(values, "center").components
        np.testing.assert_allclose(found.eigenvalues, wanted[:k], rtol=1e-11)
        np.testing.assert_allclose(found.weights, whole.weights[:, :k], atol=1e-7)
