import pytest
from hypothesis import given
from hypothesis import strategies as st

from pca_core import DataError
from pca_core.ranges import read_ranges, write_ranges

NAMES = ["id", "a-b", "mass, wet", "1990", "1991", "1992"]


@given(st.sets(st.integers(0, 40)))
def test_round_trip(columns):
    assert read_ranges(write_ranges(columns), [f"c{n}" for n in range(41)]) == sorted(columns)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("2-3, 6", [1, 2, 5]),
        ("a-b,id", [0, 1]),
        ("1990-1992", [3, 4, 5]),
        ("id:1990", [0, 1, 2, 3]),
        ('id, "mass, wet"', [0, 2]),
        ("mass, wet", [2]),
    ],
)
def test_positions_and_names(text, wanted):
    assert read_ranges(text, NAMES) == wanted


@pytest.mark.parametrize(
    ("text", "message"), [("0", 'no column "0"'), ("2-9", "among the 6"), ("idd", 'mean "id"')]
)
def test_unknown_columns(text, message):
    with pytest.raises(DataError, match=message):
        read_ranges(text, NAMES)
