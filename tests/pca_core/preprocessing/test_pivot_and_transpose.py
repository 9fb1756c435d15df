import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_core import DataError, Keep, Pivot, Recipe, Roles, analyze
from pca_core.analysis import arrange, shape

RANDOM = np.random.default_rng(0)
LONG = pd.MultiIndex.from_product(
    [list("PQRSTU"), ["rye", "oats", "id"], [2020, 2021]], names=["farm", "crop", "year"]
).to_frame(index=False)
LONG = LONG.assign(t=RANDOM.normal(50, 9, 36).round(1), side=np.repeat(["east", "west"], 18))


@pytest.mark.parametrize(
    ("pivot", "lines", "index"),
    [
        (Pivot((0,), 1, 3), LONG, "farm"),
        (Pivot((0,), 1, 3, (Keep(2, ("2021",)),)), LONG.query("year == 2021"), "farm"),
        (Pivot((0, 2), 1, 3), LONG, ["farm", "year"]),
    ],
    ids=["mean", "filter", "a row for each"],
)
def test_a_pivot_agrees_with_pandas(read, pivot, lines, index):
    analysis = analyze(read(LONG.to_csv(index=False)), Recipe(pivot=pivot))
    wanted = lines.pivot_table("t", index, "crop", sort=False)
    assert list(analysis.result.columns) == ["rye", "oats", "id"]
    assert_allclose(analysis.result.centered.values, wanted)
    assert ("side", "group") in [column[:2] for column in analysis.columns]


@pytest.mark.parametrize(
    ("pivot", "message"),
    [
        (Pivot((0,), 0, 3), "different columns"),
        (Pivot((0,), 1, 4), '"side" is text'),
        (Pivot((0,), 1, 9), "beyond"),
        (Pivot((0,), 1, 3, (Keep(2, ("1999",)),)), "No line is left"),
    ],
)
def test_an_impossible_pivot(read, pivot, message):
    with pytest.raises(DataError, match=message):
        arrange(read(LONG.to_csv(index=False)), Recipe(pivot=pivot))


def test_a_pivot_that_would_be_nearly_empty_is_refused(read):
    text = "a,b,c\n" + "".join(f"x{n},y{n},{n}.5\n" for n in range(5000))
    with pytest.raises(DataError, match="nearly all empty"):
        arrange(read(text), Recipe(pivot=Pivot((0,), 1, 2)))


GENES = """!title,first,second,third,fourth
!tissue,liver,liver,brain,brain
!begin
gene,s1,s2,s3,s4
Dose,0,0,10,10
ID1,1,2,3,4
RANK,500,505,480,470
Lat,1,1,2,2
"""


def test_once_transposed_rows_about_samples_are_groups_and_every_gene_is_active(read):
    _, columns = arrange(read(GENES), Recipe(transpose=True))
    assert {column.name: column.role for column in columns} == {
        "Name": "label",
        "title": "label",
        "tissue": "group",
        "Dose": "group",
        **dict.fromkeys(["ID1", "RANK", "Lat"], "active"),
    }


def test_the_samples_can_be_chosen(read):
    table = read(GENES)
    for recipe in (
        Recipe(transpose=True, samples="2-4"),
        Recipe(roles=Roles(active="2-4", label="1")).transposed(True),
    ):
        assert list(analyze(table, recipe).result.rows) == ["s1", "s2", "s3"]


DATA = pd.DataFrame(RANDOM.normal(size=(30, 5)), columns=list("vwxyz"))
DISTANCES = DATA.corr().rsub(1).mask(np.eye(5, dtype=bool), 0)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (DATA.corr().round(2).to_csv(), "correlation"),
        (DATA.corr().to_csv(index=False), "correlation"),
        (DATA.corr().where(np.tri(5, dtype=bool)).to_csv(), "correlation"),
        (DATA.cov().to_csv(), "covariance"),
        (DISTANCES.to_csv(), "distance"),
    ],
)
def test_a_matrix_has_no_observations(read, text, kind):
    with pytest.raises(DataError, match=f"{kind} matrix"):
        analyze(read(text))


def test_a_square_table_of_observations_is_fitted(read):
    assert len(analyze(read(DATA[:5].set_axis(list("vwxyz")).to_csv())).rows) == 5


def test_a_sparse_pivot_costs_no_more_than_its_result(read, memory_under):
    table = read("a,b,c\n" + "".join(f"x{n},y{n},{n}.5\n" for n in range(2200)))
    with memory_under(70):  # the result takes 39 MB
        wide = shape(table, Recipe(pivot=Pivot((0,), 1, 2, absent="zero")))
    assert_allclose(wide.values[:, 1:].sum(axis=0), np.arange(2200) + 0.5)


def test_a_transposition_with_too_many_columns_is_refused(read, memory_under):
    table = read("a,b\n" + "1.5,2.5\n3.5,1.5\n" * 100_001)
    with memory_under(10), pytest.raises(DataError, match="over 200,000 columns"):
        shape(table, Recipe(transpose=True))
