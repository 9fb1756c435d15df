import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pca_core.geometry.rotation_path import plan_turn

PAIR = np.array([1, 0])


def assert_rotates_to(weights):
    turn = plan_turn(PAIR, weights, mirrored_axis=1)
    assert turn.basis.shape[1] <= 4
    assert_allclose((turn.basis @ turn.at(0))[:, :2], np.eye(len(weights))[:, PAIR], atol=1e-12)
    end = (turn.basis @ turn.at(1))[:, :2] * turn.mirror
    assert_allclose(end[:, : weights.shape[1]], weights, atol=1e-7)
    for matrix in map(turn.at, np.linspace(0, 1, 9)):
        assert_allclose(matrix.T @ matrix, np.eye(len(matrix)), atol=1e-9)
        assert np.linalg.det(matrix) == pytest.approx(1)
    return turn


@given(st.integers(2, 9), st.integers(1, 2), st.integers(0, 999))
def test_every_moment_is_a_rotation_and_the_last_shows_the_components(columns, shown, seed):
    weights = np.linalg.qr(np.random.default_rng(seed).normal(size=(columns, shown))).Q
    turn = assert_rotates_to(weights)
    assert columns == 2 or (turn.mirror == 1).all()


@pytest.mark.parametrize("signs", [(1, 1), (-1, 1), (1, -1), (-1, -1)])
@pytest.mark.parametrize("axes", [[1, 0], [0, 1], [1, 2], [2, 3]])
def test_half_turns_and_components_that_are_columns(axes, signs):
    assert_rotates_to(np.eye(4)[:, axes] * signs)


def test_in_a_plane_a_flip_is_a_mirror_after_the_usual_turn():
    cosine, sine = np.cos(0.7), np.sin(0.7)
    flipped_pc1 = np.array([[-cosine, -sine], [-sine, cosine]])
    turn = plan_turn(np.array([0, 1]), flipped_pc1, mirrored_axis=0)
    assert turn.mirror.tolist() == [-1, 1]
    assert abs(turn.planes[0].angle) == pytest.approx(0.7)
