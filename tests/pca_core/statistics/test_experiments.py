import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_core import fit
from pca_core.examples import EXAMPLES
from pca_core.examples.synthetic import Shape
from pca_core.statistics.experiments import (
    fit_in_other_unit,
    fit_pair,
    line_angles,
    rebuild_row,
    times_covariance,
)

IRIS = pd.read_csv(EXAMPLES["iris"].path).iloc[:, :4]
PAIR = np.array([1, 0])


def test_the_three_lines_of_setosa():
    x, y = IRIS[:50].iloc[:, PAIR].to_numpy().T
    angles = line_angles(fit_pair(fit(IRIS[:50]), PAIR, np.ones(2), {}))
    assert angles.pc1 == pytest.approx(42.021595)
    assert np.tan(np.radians(angles.y_on_x)) == pytest.approx(np.polyfit(x, y, 1)[0])
    assert 1 / np.tan(np.radians(angles.x_on_y)) == pytest.approx(np.polyfit(y, x, 1)[0])


def test_moving_adding_and_removing_points_leaves_the_table_alone():
    result, points = fit(IRIS), IRIS.iloc[:, PAIR].to_numpy()
    changed = fit_pair(result, PAIR, np.ones(2), {0: (9, 1), 1: None, 150: (0, 0)})
    wanted = np.cov(np.vstack([[9, 1], points[2:], [0, 0]]).T)
    assert_allclose(changed.eigenvalues, np.linalg.eigvalsh(wanted)[::-1])
    assert_allclose(result.centered.values, IRIS)


def test_a_unit_changes_only_the_unscaled_answer():
    result, in_mm = fit(IRIS), IRIS * [1, 10, 1, 1]
    unscaled = fit_in_other_unit(result, 1, 10, "center", True)
    assert_allclose(unscaled.eigenvalues, np.linalg.eigvalsh(in_mm.cov())[::-1])
    assert_allclose(
        fit_in_other_unit(result, 1, 10, "standardize", True).scores(), result.scores(), atol=1e-12
    )


@pytest.mark.parametrize("scale", ["center", "standardize"])
def test_without_centering(scale):
    values = IRIS / (np.sqrt((IRIS**2).sum() / 149) if scale == "standardize" else 1)
    wanted = np.linalg.svd(values, compute_uv=False) ** 2 / 149
    result = fit_in_other_unit(fit(IRIS), 0, 1, scale, False)
    assert_allclose(result.eigenvalues, wanted)
    assert_allclose(result.shares, wanted / wanted.sum())


def test_rebuilding_a_row():
    result = fit(IRIS)
    row = rebuild_row(result, 7, 2)
    assert_allclose(row.rebuilt, result.reconstruct(2).iloc[7])
    error, whole = ((row.original - other) / IRIS.std() for other in (row.rebuilt, IRIS.mean()))
    assert row.missed[2] == pytest.approx((error**2).sum() / (whole**2).sum())


def test_the_cloud_has_the_shape_asked_for():
    frame = EXAMPLES["cloud"].table(Shape(-0.35, 2.5, 40)).to_frame()
    assert (len(frame), frame["x"].corr(frame["y"]), frame["y"].std()) == pytest.approx(
        (40, -0.35, 2.5)
    )


@pytest.mark.parametrize("rows", [150, 3])
def test_multiplying_by_the_covariance_matrix(rows):
    table, v = IRIS[-rows:], np.array([1, 0, -2, 0.5])
    result, covariance = fit(table, "center"), table.cov().to_numpy()
    assert_allclose(times_covariance(result, v), covariance @ v)
    thrice, wanted = times_covariance(result, v, 3), covariance @ covariance @ covariance @ v
    assert_allclose(thrice / np.linalg.norm(thrice), wanted / np.linalg.norm(wanted))
