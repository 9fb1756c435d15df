from dataclasses import replace

from numpy.testing import assert_allclose

from pca_core import analyze
from pca_core.statistics.supplementary import associations


def test_one_very_long_group_name_costs_no_more_than_its_length(read, memory_under):
    ids = ["a" * 50_000, *(f"id{n}" for n in range(1, 2000))]
    rows = "".join(f"{name},{n % 17}.5,{n % 13}.25\n" for n, name in enumerate(ids))
    analysis = analyze(read("id,x,y\n" + rows))
    first, *others = analysis.columns
    analysis = replace(analysis, columns=[first._replace(role="group"), *others])
    with memory_under(30):
        (found,) = associations(analysis, analysis.result.scores(2).to_numpy())
    assert_allclose(found.values, 1)  # each row is a group of its own
