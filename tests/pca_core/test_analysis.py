import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_core import DataError, Keep, Recipe, Roles, analyze
from pca_core.analysis import why_dropped


@pytest.fixture
def frame():
    return pd.DataFrame(np.random.default_rng(0).lognormal(size=(20, 4)), columns=list("abcd"))


@pytest.fixture
def analyzed(read):
    return lambda frame, **recipe: analyze(read(frame.to_csv(index=False)), Recipe(**recipe))


def assert_is_pca_of(analysis, covariance):
    wanted = np.linalg.eigvalsh(covariance)[::-1][: analysis.result.rank]
    assert_allclose(analysis.result.eigenvalues, wanted)


def test_only_gaps_in_active_columns_drop_a_row(frame, analyzed):
    frame.loc[3, "b"] = np.nan
    analysis = analyzed(frame.assign(sex=[None, "f", "m", "f"] * 5))
    assert_is_pca_of(analysis, frame.dropna().corr())
    assert analysis.incomplete.tolist() == [3]
    assert why_dropped(analysis, 3) == 'missing "b"'
    assert 'Dropped 1 of 20 rows, for missing values in "b".' in analysis.notes


def test_gaps_are_filled_when_most_rows_would_go(frame, analyzed):
    for row in range(12):
        frame.iloc[row, row % 4] = np.nan
    analysis = analyzed(frame)
    assert_is_pca_of(analysis, frame.fillna(frame.mean()).corr())
    assert analysis.imputed.tolist() == [True] * 12 + [False] * 8
    assert "would lose 12 of 20 rows" in analysis.notes[0]
    assert len(analyzed(frame, missing="drop").rows) == 8


def test_the_notes_name_text_columns_that_became_groups(frame, analyzed):
    assert analyzed(frame.assign(q=list("xy") * 10)).notes == [
        'Not in the PCA: "q" (groups of text).'
    ]


def test_missing_codes(frame, analyzed):
    frame.loc[5, "c"] = 99
    analysis = analyzed(frame, missing_codes=(99,))
    assert_is_pca_of(analysis, frame.drop(5).corr())
    assert why_dropped(analysis, 5) == 'a missing-value code in "c"'


def test_logarithms_say_what_becomes_of_zero(frame, analyzed):
    frame.loc[2, "a"] = 0
    analysis = analyzed(frame, log="log10", scale="center")
    assert_is_pca_of(analysis, np.log10(frame.drop(2)).cov())
    assert "undefined for 1 value of 0 or less" in analysis.notes[0]
    assert why_dropped(analysis, 2) == 'no logarithm of "a"'
    assert_is_pca_of(analyzed(frame, log="log2p1", scale="center"), np.log2(frame + 1).cov())


def test_pareto(frame, analyzed):
    assert_is_pca_of(analyzed(frame, scale="pareto"), (frame / np.sqrt(frame.std())).cov())


def test_snv(frame, analyzed):
    by_row = ((frame.T - frame.T.mean()) / frame.T.std()).T
    assert_is_pca_of(analyzed(frame, snv=True, scale="center"), by_row.cov())


def test_most_variable(frame, analyzed):
    frame[["b", "d"]] *= 100
    analysis = analyzed(frame, most_variable=2)
    assert list(analysis.result.columns) == ["b", "d"]
    assert_is_pca_of(analysis, frame[["b", "d"]].corr())


def test_keeping_some_groups(frame, analyzed):
    analysis = analyzed(frame.assign(g=list("xy") * 10), keep=Keep(4, ("y",)))
    assert_is_pca_of(analysis, frame[1::2].corr())
    assert why_dropped(analysis, 0) == 'its "g" is not kept'


GENES = """gene,s1,s2,s3,s4
tissue,liver,liver,brain,brain
A1,10.5,11.5,20.5,21.0
B2,500.5,505.5,480.0,470.5
C3,90.5,80.0,95.5,99.0
D4,1500.5,1480.0,1510.5,1495.0
E5,3.5,2.0,5.5,9.0
"""


def test_transposing_makes_annotation_rows_groups(read):
    analysis = analyze(read(GENES), Recipe(transpose=True))
    assert [(c.name, c.role) for c in analysis.columns[:3]] == [
        ("Name", "label"),
        ("tissue", "group"),
        ("A1", "active"),
    ]
    assert list(analysis.result.rows) == ["s1", "s2", "s3", "s4"]
    assert analysis.table.groups(1).levels == ["brain", "liver"]
    rows = [line.split(",")[1:] for line in GENES.splitlines()[2:]]
    assert_is_pca_of(analysis, np.corrcoef(np.array(rows, float)))


@pytest.mark.parametrize(
    ("text", "recipe", "message"),
    [
        ("a,b\n1.5,x\n2.5,y\n", Recipe(), r'has 1\. Set aside: "b"'),
        ("a\n1.5\n2.5\n", Recipe(), "Is the separator right"),
        ("a,b\n1.5,2\n", Recipe(), "at least 2 rows"),
        ("a,b\n1.5,x\n2.5,y\n", Recipe(roles=Roles(active="1-2")), 'text in "b"'),
    ],
)
def test_too_little_data(read, text, recipe, message):
    with pytest.raises(DataError, match=message):
        analyze(read(text), recipe)
