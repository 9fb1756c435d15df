"""How cells are read as numbers: gaps, units, limits and the decimal mark."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pca_core import Dialect, ReadError


def column(*cells):
    """Return a file with these cells in its first column, beside one of whole numbers."""
    return "x;y\n" + "".join(f"{cell};{n * n}\n" for n, cell in enumerate(cells))


@pytest.mark.parametrize(
    "gap", ["", " ", "NA", "n/a", "?", "ND", ".", "#DIV/0!", "#N/A", "inf", "-Inf", "1e999"]
)
def test_missing_cells(read, gap):
    table = read(column("1.5", gap, "2.5", "4"))
    assert_array_equal(table.values[:, 0], [1.5, np.nan, 2.5, 4])
    assert not table.odd_cells


def test_odd_cells_count_as_missing_and_are_listed(read):
    table = read(column("1.5", "<LOD", "2.5", "<LOD", "4", "broken", "6"))
    assert_array_equal(table.values[:, 0], [1.5, np.nan, 2.5, np.nan, 4, np.nan, 6])
    assert table.odd_cells[0] == (3, ((1, "<LOD"), (5, "broken")))


@pytest.mark.parametrize(
    "cells",
    [
        ("NA", "007", "ZA", "FR"),
        ("007", "120", "042"),
        ("90071992547409931", "90071992547409932"),
        ("<=50K", ">50K", "<=50K"),
        ("<18", "18-65", ">65", "18-65"),
        ("1B", "2B", "3B") * 3,
    ],
)
def test_text_stays_as_typed(read, cells):
    assert read(column(*cells)).texts[0].tolist() == list(cells)


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        (("0,435", "1,234"), [0.435, 1.234]),
        (("1,234", "1,234,567"), [1234, 1234567]),
        (("1.234", "5,5"), [1234, 5.5]),
        (("1,5", "2,5", "3.5", "4,5"), [1.5, 2.5, np.nan, 4.5]),
        (("40%", "0.5", "60%", "0"), [40, np.nan, 60, 0]),
        (("300 g", "2 kg", "450 g"), [300, np.nan, 450]),
        (("<0.01", "0.3", "< 0.2", ">5", "1.5"), [0.005, 0.3, 0.1, 5, 1.5]),
        (("<0,01", "0,3", "1,5"), [0.005, 0.3, 1.5]),
        (("239.35M", "950K", "1.2B", "870"), [239.35e6, 950e3, 1.2e9, 870]),
        (("€1.5m", "€800k", "€2.25m"), [1.5e6, 800e3, 2.25e6]),
        (("52.1 ± 0.3a", "48 ± 1.2ab", "50.5"), [52.1, 48, 50.5]),
        (("1.5m", "2.5m", "4m"), [1.5, 2.5, 4]),
    ],
)
def test_a_column_is_read_as_a_whole(read, cells, wanted):
    assert_array_equal(read(column(*cells)).values[:, 0], wanted)


def test_an_ambiguous_column_follows_the_others(read):
    assert read("x;y\n1.234;0,5\n2.345;1,5\n").values[0].tolist() == [1234, 0.5]
    assert read("x;y\n1.234;0.5\n2.345;1.5\n").values[0].tolist() == [1.234, 0.5]


def test_evidence_deep_in_the_file_counts(read):
    table = read(column(*range(1000), "1.000", "1.200.000"))
    assert table.values[-3:, 0].tolist() == [999, 1000, 1200000]


def test_three_decimals_are_only_believed_throughout(read):
    assert read("x\ty\n8.404\t1\n1.301\t5\n").values[0, 0] == 8.404
    with pytest.raises(ReadError, match=r"could be 8\.404 or 8404"):
        read("x\ty\n8.404\t1\n487\t5\n")


def test_with_no_evidence_the_reader_asks(read):
    with pytest.raises(ReadError, match=r'"1,234" in "x" could be 1\.234 or 1234'):
        read(column("1,234", "5,678"))
    assert read(column("1,234", "5,678"), Dialect(decimal=",")).values[0, 0] == 1.234
    assert read(column("1,234", "5,678"), Dialect(decimal=".")).values[0, 0] == 1234
