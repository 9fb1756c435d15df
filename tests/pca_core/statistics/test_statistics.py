"""Each derived quantity against R, scikit-learn, SciPy's distributions, or a simulation."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from pca_core import DataError, Recipe, analyze, fit
from pca_core.examples import EXAMPLES
from pca_core.examples.synthetic import Shape
from pca_core.export import Export
from pca_core.export.tables import tables
from pca_core.progress import reporting_to
from pca_core.statistics import retention
from pca_core.statistics.adequacy import adequacy
from pca_core.statistics.columns import loadings_of, varimax
from pca_core.statistics.descriptions import describe
from pca_core.statistics.groups import contrast, ellipse_size
from pca_core.statistics.other_tools import printouts
from pca_core.statistics.outliers import column_shares, distances, limits
from pca_core.statistics.resampling import plan, resample
from pca_core.statistics.supplementary import associations, project

FIXTURES = Path(__file__).parents[2] / "fixtures"
FACTOMINER = pd.read_csv(FIXTURES / "penguins-factominer.csv", index_col="name")
PSYCH = pd.read_csv(FIXTURES / "wine-psych.csv")
WINE = pd.read_csv(EXAMPLES["wine"].path).iloc[:, :13]
Z = ((WINE - WINE.mean()) / WINE.std()).to_numpy()


def penguins(scale="standardize"):
    return analyze(EXAMPLES["penguins"].table(), Recipe(scale=scale))


def test_quality_and_supplementary_columns_agree_with_factominer():
    analysis = penguins()
    export = Export(analysis, "", analysis.result.leading(2).weights, "", None)
    made = {
        name: tables(export)[name]()
        for name in ("cos2", "contributions", "row_quality", "supplementary", "centroids")
    }
    others = made["supplementary"].set_index("column")
    ours = {
        "cos2": made["cos2"].iloc[:, 1:],
        "contributions": made["contributions"].iloc[:, 1:],
        "row_cos2": made["row_quality"].iloc[:5, 1:3],
        "row_contributions": made["row_quality"].iloc[:5, 3:],
        "year": others.loc[["year"], ["PC1", "PC2"]],
        "eta2": others.loc[["species"], ["PC1", "PC2"]],
        "centroids": made["centroids"].iloc[:3, 3:] * np.sqrt(342 / 341),
    }
    for name, values in ours.items():
        assert_allclose(values, FACTOMINER.loc[[name]], rtol=1e-8, err_msg=name)


@pytest.mark.parametrize("scale", ["standardize", "center"])
def test_what_other_tools_would_print(scale):
    result = penguins(scale).result
    _, sklearn, _, factominer = printouts(result, result.leading(2).weights * [1, -1])
    assert_allclose(
        [factominer.variances, factominer.scores, factominer.loadings],
        FACTOMINER.loc[scale],
        rtol=1e-8,
    )
    values = StandardScaler(with_std=scale == "standardize").fit_transform(result.centered.values)
    theirs = PCA(2, svd_solver="full").fit(values)
    wanted = [theirs.explained_variance_, theirs.transform(values)[0], theirs.components_[:, 0]]
    assert_allclose([sklearn.variances, sklearn.scores, sklearn.loadings], wanted)


def test_varimax_agrees_with_r():
    result = fit(WINE)
    unrotated = loadings_of(result, result.leading(3).weights)
    rotated, r = varimax(unrotated)[0], PSYCH.iloc[:, :3].to_numpy()
    assert_allclose(
        rotated.correlations, (r * np.sign(r.sum(0)))[:, np.argsort(-(r**2).sum(0))], atol=1e-6
    )
    assert_allclose(rotated.communalities, (r**2).sum(1))


def test_kmo_and_bartlett_agree_with_psych():
    found = adequacy(fit(WINE, "center"))
    assert_allclose(found.kmo_by_column, PSYCH["kmo_by_column"])
    assert_allclose(
        [found.kmo, found.chi_square, found.p_value],
        PSYCH.loc[0, ["kmo", "chi_square", "p_value"]].astype(float),
    )


@pytest.mark.parametrize(
    ("table", "cause"),
    [(WINE[:13], "more rows"), (WINE.assign(sum=WINE.sum(axis=1)), "combinations")],
)
def test_kmo_says_why_it_is_not_available(table, cause):
    with pytest.raises(DataError, match=f"not available, because.*{cause}"):
        adequacy(fit(table))


def test_t2_and_q_and_their_parts():
    result, theirs = fit(WINE), PCA(3, svd_solver="full").fit(Z)
    scores, found = theirs.transform(Z), distances(result, 3)
    assert_allclose(
        found.t2,
        cdist(scores, [[0, 0, 0]], "mahalanobis", VI=np.linalg.inv(np.cov(scores.T)))[:, 0] ** 2,
    )
    assert_allclose(found.q, ((Z - theirs.inverse_transform(scores)) ** 2).sum(1))
    assert_allclose(np.sum(column_shares(result, 3, 9), axis=1), [found.t2[9], found.q[9]])


def test_the_t2_limits_of_41_rows():
    assert limits(fit(WINE[:41]), 2)[:2] == pytest.approx((5.692429, 6.804255))


@pytest.mark.parametrize(
    "left_out", [np.linspace(1, 0.3, 8), [1, *[0.02] * 150]], ids=["Jackson–Mudholkar", "Box"]
)
def test_about_5_percent_of_normal_rows_pass_each_limit(left_out):
    result = fit(
        np.random.default_rng(0).normal(size=(20_000, 2 + len(left_out)))
        * np.sqrt([9, 5, *left_out]),
        "center",
    )
    found, (t2, _, q) = distances(result, 2), limits(result, 2)
    assert [(found.t2 > t2).mean(), (found.q > q).mean()] == pytest.approx([0.05, 0.05], abs=0.012)


def test_limits_that_are_undefined():
    result = fit(WINE[:4])
    assert (limits(result, 3).t2, limits(result, 3).q) == (None, None)
    assert not distances(result, 3).q.any()


def test_the_ellipse_for_the_mean_holds_it_95_times_in_100():
    samples = np.random.default_rng(0).normal(size=(20_000, 6, 2))
    means = samples.mean(1)
    deviations = samples - means[:, None]
    inverses = np.linalg.inv(deviations.transpose(0, 2, 1) @ deviations / 5)
    inside = np.einsum("si,sij,sj->s", means, inverses, means) <= ellipse_size("mean", 6)
    assert inside.mean() == pytest.approx(0.95, abs=0.005)
    assert ellipse_size("data", 50) == pytest.approx(2 * stats.f.ppf(0.95, 2, 49))


def test_contrast():
    chosen = (WINE["proline"] > 900).to_numpy()
    assert_allclose(contrast(fit(WINE, "center"), chosen), Z[chosen].mean(0) - Z[~chosen].mean(0))


def test_the_rules_for_how_many():
    result = fit(WINE)
    pieces = np.sort(np.random.default_rng(0).dirichlet(np.ones(13), 40_000))[:, ::-1]
    assert_allclose(retention.broken_stick(result), 13 * pieces.mean(0), rtol=0.02)
    assert (
        retention.above_line(result, retention.kaiser_line(result)).keep
        == (np.linalg.eigvalsh(WINE.corr()) > 1).sum()
    )
    assert retention.reaching(result, 0.8) == (PCA(0.8).fit(Z).n_components_, [4], False)


def test_parallel_analysis_agrees_with_psych_and_repeats():
    result, progress = fit(WINE), []
    with reporting_to(progress.append):
        found = resample(result)
    assert_allclose(found.noise[1], PSYCH["noise"], rtol=0.03)
    assert retention.above_line(result, found.noise[1]).keep == PSYCH["keep"][0]
    assert progress == sorted(progress)
    assert (found.shuffles, found.resamples) == (500, 500)
    assert_allclose(resample(result).weights, found.weights)


def test_bootstrap_intervals_have_the_width_that_theory_gives():
    result = fit(np.random.default_rng(0).normal(size=(3000, 3)) * [3, 2, 1], "center")
    found, eigenvalues = resample(result), result.eigenvalues.to_numpy()
    assert_allclose(
        np.ptp(found.eigenvalues, axis=0), 2 * 1.96 * eigenvalues * np.sqrt(2 / 3000), rtol=0.15
    )
    first, second = eigenvalues[:2]
    error = np.sqrt(first * second / 3000) / (first - second)
    assert np.ptp(found.weights[:, 1, 0]) == pytest.approx(2 * 1.96 * error, rel=0.15)
    assert not retention.blurred_pairs(result)


def test_eigenvalues_that_resampling_inflates_get_no_interval():
    found = resample(fit(EXAMPLES["noise"].table().to_frame()))
    assert found.eigenvalues.size == 0
    assert found.resamples == 500


def test_the_intervals_that_are_given_hold_their_own_eigenvalue():
    result = fit(WINE)
    low, high = resample(result).eigenvalues
    assert len(low) >= 2
    assert ((low < result.eigenvalues[: len(low)]) & (result.eigenvalues[: len(low)] < high)).all()


@pytest.mark.parametrize(
    ("shape", "counts"),
    [((2436, 25), (500, 500)), ((100_000, 20), (100, 200)), ((400_000, 20), (100, 0))],
)
def test_the_size_alone_fixes_the_replicates(shape, counts):
    assert plan(fit(np.random.default_rng(0).normal(size=shape)))[:2] == counts


def test_close_eigenvalues_are_noticed():
    assert retention.blurred_pairs(fit(EXAMPLES["cloud"].table(Shape(0.02)).to_frame())) == [0]


def test_new_rows_are_matched_by_name_and_use_the_fitted_scale(read):
    analysis = analyze(read(WINE[:100].to_csv(index=False)), Recipe(log="log10"))
    new_rows = project(analysis, read(WINE[100:].iloc[:, ::-1].to_csv(index=False)))
    logs, weights = np.log10(WINE), analysis.result.leading(2).weights
    assert_allclose(
        new_rows.centered.rotate(weights),
        (logs[100:] - logs[:100].mean()) / logs[:100].std() @ weights,
    )
    with pytest.raises(DataError, match='under "ash" and "hue"'):
        project(analysis, read(WINE.drop(columns=["ash", "hue"]).to_csv(index=False)))


def test_a_component_in_words():
    analysis = penguins()
    loadings = loadings_of(analysis.result, analysis.result.leading(2).weights)
    sentence = describe(
        analysis, loadings, 0, associations(analysis, analysis.result.scores(2).to_numpy())
    )
    assert "rises with flipper length (mm), body mass (g) and bill length (mm)" in sentence
    assert sentence.endswith(
        "falls with bill depth (mm); and it separates species "
        f"({100 * FACTOMINER.loc['eta2'].iloc[0]:.0f}\xa0% of its variance lies "
        "between the groups)."
    )
