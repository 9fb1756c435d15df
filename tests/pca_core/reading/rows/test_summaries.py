"""Which rows are set aside, and the look-alikes that must stay."""

import numpy as np
import pandas as pd
import pytest

from pca_core import Dialect
from pca_core.roles.reasons import RowReason

RANDOM = np.random.default_rng(0)
SHOPS = pd.DataFrame(
    RANDOM.normal([30, 500, 7], [4, 60, 1], (12, 3)).round(2),
    index=[f"shop {letter}" for letter in "abcdefghijkl"],
    columns=["flour", "butter", "eggs"],
)
ORDINARY = [31.5, 470.25, 7.75]


def with_rows(*rows, at=None, frame=SHOPS):
    """Return the frame as CSV, with (name, values) rows added after line `at`, or at the end."""
    lines = frame.to_csv(index_label="shop").splitlines()
    added = [",".join([name, *(f"{value:.6g}" for value in values)]) for name, values in rows]
    at = len(lines) if at is None else at
    return "\n".join([*lines[:at], *added, *lines[at:]]) + "\n"


def aside(table):
    return [(row.line, row.reason) for row in table.set_aside]


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("Total", SHOPS.sum(), RowReason.SUM),
        ("Total", [*SHOPS.sum()[:2], SHOPS["eggs"].mean()], RowReason.SUM),
        ("Everyone", SHOPS.sum(), RowReason.SUM),
        ("", SHOPS.sum(), RowReason.SUM),
        ("Average", SHOPS.mean().round(1), RowReason.MEAN),
        ("Keskiarvo", SHOPS.mean().round(3), RowReason.MEAN),
        ("Median", SHOPS.median(), RowReason.MEDIAN),
        ("SD", SHOPS.std().round(2), RowReason.SPREAD),
        ("SE", SHOPS.sem().round(2), RowReason.SPREAD),
        ("Min", SHOPS.min(), RowReason.SMALLEST),
        ("Max", SHOPS.max(), RowReason.LARGEST),
        ("N", SHOPS.count(), RowReason.COUNT),
    ],
)
def test_a_last_row_is_a_summary_only_if_the_arithmetic_agrees(read, name, values, reason):
    assert aside(read(with_rows((name, values)))) == [(14, reason)]
    assert len(read(with_rows((name, ORDINARY)))) == 13


def test_a_footer_of_several_statistics_and_a_remark(read):
    rows = [("Mean", SHOPS.mean()), ("Écart-type", SHOPS.std()), ("Max", SHOPS.max())]
    table = read(with_rows(*rows) + "Source: the till,,,\n")
    assert [row.reason.role for row in table.set_aside] == [*["summary"] * 3, "annotation"]
    np.testing.assert_array_equal(table.values[:, 1:], SHOPS)


@pytest.mark.parametrize("name", ["#1", "@ann", "!go", "MDL", "Min", "SE", "Total", "__init__"])
@pytest.mark.parametrize("at", [1, 6, None])
def test_no_name_alone_sets_a_row_aside(read, name, at):
    table = read(with_rows((name, ORDINARY), at=at))
    assert (len(table), table.set_aside, table.doubts.summaries) == (13, (), ())


@pytest.mark.parametrize("group", ["N", "Average", "Total"])
def test_a_last_group_may_be_named_like_a_statistic(read, group):
    frame = pd.DataFrame(RANDOM.normal(size=(60, 3)).round(3), ["S"] * 30 + [group] * 30)
    assert len(read(frame.add_prefix("x").to_csv(index_label="side"))) == 60


def test_every_row_may_start_like_a_comment(read):
    assert len(read(SHOPS.set_axis([f"#{n}" for n in range(12)]).to_csv(index_label="rank"))) == 12


def test_a_last_row_of_usual_ratings_is_no_median(read):
    ratings = pd.DataFrame([*RANDOM.integers(1, 6, (40, 4)), [3, 3, 3, 3], [1, 1, 1, 1]])
    assert len(read(ratings.add_prefix("q").to_csv(index=False))) == 42


def test_south_dakota_is_no_standard_deviation(read):
    states = [f"A{letter}" for letter in "ABCDEFGHIJKL"] + ["SD", "TN", "TX", "UT"]
    laws = pd.DataFrame(RANDOM.integers(0, 2, (16, 5)), states).add_prefix("law")
    laws.loc["SD"] = laws[:12].std().round()
    assert len(read(laws.to_csv(index_label="state"))) == 16


def test_the_sum_of_all_other_rows_is_found_anywhere(read):
    assert aside(read(with_rows(("World", SHOPS.sum()), at=7))) == [(8, RowReason.SUM)]
    assert not read(with_rows(("China", SHOPS.sum() * 0.9), at=7)).set_aside


def test_a_total_under_a_large_table(read):
    frame = pd.DataFrame(RANDOM.normal(9, 1, (5000, 3)).round(2)).add_prefix("x")
    text = frame.to_csv(index=False) + ",".join(map(str, frame.sum().round(2)))
    assert aside(read(text)) == [(5002, RowReason.SUM)]


def test_an_unconfirmed_total_stays_but_is_doubted(read):
    table = read(with_rows(("Total", SHOPS.sum() * 1.3)))
    assert (len(table), table.doubts.summaries) == (13, ((14, "Total"),))
    chosen = read(with_rows(("Total", ORDINARY)), Dialect(set_aside=(14,)))
    assert aside(chosen) == [(14, RowReason.CHOSEN)]


def test_limits_are_annotations_only_if_they_lie_below_the_data(read):
    assert aside(read(with_rows(("MDL", [0.1, 0.5, 0.01]), at=1))) == [(2, RowReason.LIMITS)]


def test_a_header_that_comes_again_is_set_aside(read):
    text = SHOPS[:6].to_csv(index_label="shop") + SHOPS[6:].to_csv(index_label="shop")
    assert (aside(read(text)), read(text).odd_cells) == ([(8, RowReason.HEADER)], {})


def test_a_sequencers_tallies_are_no_genes(read):
    tallies = [(name, [9e5, 8e5, 7e5]) for name in ("__no_feature", "__ambiguous")]
    assert [row.reason for row in read(with_rows(*tallies)).set_aside] == [RowReason.UNASSIGNED] * 2


@pytest.mark.parametrize(
    ("restored", "names"),
    [((2,), ["unit"]), ((9,), ["# pause"]), ((16, 17), ["Total", "Source: us"])],
)
def test_each_row_comes_back_in_its_place(read, restored, names):
    header, *lines = with_rows(("Total", SHOPS.sum())).splitlines()
    text = "\n".join([header, "unit,g,g,n", *lines[:6], "# pause", *lines[6:], "Source: us"])
    assert [row.line for row in read(text).set_aside] == [2, 9, 16, 17]
    table = read(text, Dialect(restored=restored))
    assert table.texts[0][np.isin(table.lines, restored)].tolist() == names
    assert (np.diff(table.lines) > 0).all()
    assert len(table) + len(table.set_aside) == 16 == len(read(text, Dialect(restored="all")))


def test_a_doubted_row_may_start_with_many_blanks(read):
    frame = pd.DataFrame(RANDOM.normal(50, 1, (20, 20)).round(2)).add_prefix("x")
    frame.loc[0] = [None] * 12 + [0.1] * 8
    table = read(frame.assign(note="").assign(note=["", *"ab" * 9, "a"]).to_csv(index=False))
    assert len(table) == 20
