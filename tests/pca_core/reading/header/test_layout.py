import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pca_core import Dialect

VALUES = np.random.default_rng(0).uniform(1, 9, (12, 10)).round(2)


def lines(columns, prefix=""):
    """Return CSV lines of data; {} in the prefix becomes each row's number."""
    return "".join(
        prefix.format(n) + ",".join(map(str, row[:columns])) + "\n" for n, row in enumerate(VALUES)
    )


@pytest.mark.parametrize(
    "header",
    [
        "1990,1991,1992",
        "2020,2010",
        "0,1,2,3",
        "400.5,402,403.5,405,406.5,408,409.5,411,412.5,414",
        "1007,1003,1012,1001",
        "100m,400m,1500m",
        "25%,50%,75%",
        "Na,Nd,Fe",
    ],
)
def test_names_that_look_like_data(read, header):
    names = tuple(header.split(","))
    table = read(f"{header}\n{lines(len(names))}")
    assert table.names == names
    assert_array_equal(table.values, VALUES[:, : len(names)])


@pytest.mark.parametrize("columns", [2, 3, 10])
@pytest.mark.parametrize("prefix", ["", "row{},"])
def test_no_header(read, columns, prefix):
    table = read(lines(columns, prefix))
    assert table.dialect.header == 0
    assert_array_equal(table.values[:, -columns:], VALUES[:, :columns])


@pytest.mark.parametrize("header", ["Sample,101.07,89.02,233.15", "Rat,0,7,14"])
def test_a_heading_beside_numbers(read, header):
    assert read(f"{header}\n{lines(3, 'r{},')}").names == tuple(header.split(","))


@pytest.mark.parametrize("first", ["r,BDL,BDL,3.2", "r,refused,refused,4", "r,?,?,?"])
def test_a_first_row_with_gaps_is_data(read, first):
    assert len(read(f"name,a,b,c\n{first}\n{lines(3, 'r{},')}")) == 13


def test_a_first_row_that_happens_to_count_is_data(read):
    assert len(read("1,2,3\n3,1,4\n2,5,1\n1,1,3\n4,2,2\n")) == 5


@pytest.mark.parametrize("header", ["a,b,c", ",a,b,c"], ids=["as R writes", "as pandas writes"])
def test_row_names_without_a_name(read, header):
    table = read(f"{header}\n{lines(3, '{},')}")
    assert table.names == ("Column 1", "a", "b", "c")
    assert_array_equal(table.values[:, 1:], VALUES[:, :3])


def test_repeated_and_multi_line_names(read):
    assert read(f'a,a,"two\nlines",a\n{lines(4)}').names == ("a", "a (2)", "two lines", "a (3)")


def test_a_repeated_name_does_not_hand_the_header_to_a_lower_line(read):
    table = read(f"a,b,c,c\nFirst,Second,Third,Fourth\n{lines(4)}")
    assert table.names == ("a", "b", "c", "c (2)")


def test_a_row_of_groups_above_the_header_is_not_the_header(read):
    assert read(f"wet,wet,dry,dry\na,b,c,d\n{lines(4)}").names == ("a", "b", "c", "d")


def test_the_header_can_be_corrected(read):
    text = f"1990,1991,1992\n{lines(3)}"
    assert len(read(text, Dialect(header=0))) == 13
    assert read(text, Dialect(header=2)).names == tuple(map(str, VALUES[0, :3]))
