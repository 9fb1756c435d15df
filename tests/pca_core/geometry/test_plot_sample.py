import numpy as np

from pca_core.geometry.plot_sample import Plane, count_in_cells, inside_polygon, thin


def test_a_concave_polygon():
    points = np.random.default_rng(0).uniform(-1, 3, (5000, 2))
    letter_l = np.array([[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]])
    wanted = ((points > 0) & (points < 2)).all(1) & (points < 1).any(1)
    assert (inside_polygon(Plane(*points.T), letter_l) == wanted).all()


def test_a_slanted_polygon_far_from_the_origin():
    points = np.random.default_rng(0).uniform(-2, 2, (5000, 2))
    diamond = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
    assert (
        inside_polygon(Plane(*points.T + 1e9), diamond + 1e9) == (np.abs(points).sum(1) < 1)
    ).all()


def test_thinning_keeps_outliers_and_small_groups():
    x, noise = np.random.default_rng(0).normal(size=(2, 200_000))
    points, groups = np.column_stack([x, x + 0.01 * noise]), np.zeros(200_000, int)
    points[777] = [1, -1]  # ordinary on either axis, but far from the line
    groups[5000:5012] = 1
    drawn = thin([Plane(*points.T)], groups, 1000)
    assert {777, *range(5000, 5012)} <= set(drawn)
    assert len(drawn) == 1000


def test_counts_agree_with_numpys_histogram():
    x, y = np.random.default_rng(0).normal(size=(2, 100_000))
    wanted, *_ = np.histogram2d(y, x, 12, [[-1, 9], [-2, 1]])
    assert (count_in_cells(Plane(x, y), np.array([[-2, -1], [1, 9]]), 12) == wanted).all()
