"""Which numbers are taken as codes for a missing value, which are doubted, and which stay."""

import numpy as np
import pandas as pd
import pytest

from pca_core import Dialect
from pca_core.roles.columns import assign_roles

RANDOM = np.random.default_rng(0)
HEIGHTS, RATINGS = RANDOM.normal(12, 3, 40).round(1), RANDOM.integers(1, 6, 40)
SENSOR, CHANGES = RANDOM.integers(600, 2000, 40), RANDOM.normal(0, 80, 40).round()


def table_of(values, *extra):
    """Return a CSV whose first column is `values`, with its first cells replaced by `extra`."""
    column = np.concatenate([extra, values[len(extra) :]])
    return pd.DataFrame({"x": column, "y": HEIGHTS[::-1]}).to_csv(index=False)


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (HEIGHTS, [-999]),
        (HEIGHTS, [-9999, -9999, -8888]),
        (HEIGHTS, [999.9, 999.9]),
        (HEIGHTS, [99, 99]),
        (SENSOR, [-200, -200]),
        (RATINGS, [99]),
        (RATINGS, [97, 98, 99, -9, -9]),
        (RATINGS, [-1, -1]),
    ],
)
def test_codes_become_gaps(read, values, codes):
    table = read(table_of(values, *codes))
    assert np.flatnonzero(np.isnan(table.values[:, 0])).tolist() == list(range(len(codes)))
    assert f"in {len(codes)} cell" in table.notes[0]
    assert not np.isnan(read(table_of(values, *codes), Dialect(codes=())).values).any()


@pytest.mark.parametrize(
    ("values", "extremes"),
    [
        (RANDOM.integers(40, 98, 40), [99, 99]),  # marks
        (CHANGES, [-200, -200]),
        (RANDOM.integers(0, 2, 40), [-1, -1, -1]),
        (RANDOM.integers(20, 60, 40), [9, 9]),
        (RANDOM.lognormal(0, 1.5, 40).round(), [99]),
        (HEIGHTS, [412.5, 412.5]),
    ],
)
def test_ordinary_extremes_are_left_alone(read, values, extremes):
    table = read(table_of(values, *extremes))
    assert not np.isnan(table.values).any()
    assert not table.doubts.codes


@pytest.mark.parametrize(("values", "codes"), [(RATINGS, [9, 9, 9]), (HEIGHTS, [999])])
def test_an_unsure_code_is_only_doubted(read, values, codes):
    table = read(table_of(values, *codes))
    assert (table.doubts.codes, table.values[0, 0]) == (((0, codes[0]),), codes[0])
    assert np.isnan(read(table_of(values, *codes), Dialect(codes=(codes[0],))).values[0, 0])


def test_a_known_code_is_blanked_even_where_it_would_raise_no_doubt(read):
    seldom_five = np.array([5, *RANDOM.integers(1, 5, 39)])[::-1]
    assert np.isnan(read(table_of(seldom_five, 9), Dialect(codes=(9,))).values[0, 0])


def test_a_code_in_one_column_is_a_value_in_another(read):
    frame = pd.DataFrame({"rating": [99, *RATINGS], "age": [99, *RANDOM.integers(60, 98, 40)]})
    np.testing.assert_array_equal(read(frame.to_csv(index=False)).values[0], [np.nan, 99])


def test_a_column_that_is_mostly_code_is_mostly_empty(read):
    frame = pd.DataFrame({"x": HEIGHTS, "y": SENSOR, "z": [*HEIGHTS[:4], *[-200] * 36]})
    frame.loc[:2, "y"] = -200
    assert assign_roles(read(frame.to_csv(index=False)), None)[2].reason == "over half empty"
