"""What is done in blocks for a large table, tried on small tables with tiny blocks."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pca_core import Recipe, Roles, Table, analyze, blocks
from pca_core.analysis import analyze_arranged, arrange
from pca_core.recipe import RowSet
from pca_core.statistics.outliers import distances

RANDOM = np.random.default_rng(0)
VALUES = np.exp(RANDOM.normal(size=(300, 6)) @ RANDOM.normal(size=(6, 6)) / 4)
VALUES[:, 2] += 1e6  # far from zero, so that the mean is subtracted in two parts
VALUES[RANDOM.integers(300, size=20), 4] = np.nan
TABLE = Table(tuple("abcdef"), np.asfortranarray(VALUES))
FIRST_NINE = (RowSet.of(np.arange(300) < 9),)
FRAME = pd.DataFrame(VALUES)


@pytest.fixture(autouse=True)
def tiny_blocks(monkeypatch):
    for limit in ("BLOCK_CELLS", "MOST_COPIED_CELLS", "MOST_CELLS_IN_MEMORY"):
        monkeypatch.setattr(blocks, limit, 50)


@pytest.mark.parametrize(
    ("recipe", "prepared"),
    [
        (Recipe(), FRAME.dropna()),
        (Recipe(roles=Roles("1,3,6")), FRAME[[0, 2, 5]]),
        (Recipe(roles=Roles("1,3,5-6"), excluded=FIRST_NINE), FRAME[9:][[0, 2, 4, 5]].dropna()),
        (Recipe(log="log10", missing="mean"), np.log10(FRAME).fillna(np.log10(FRAME).mean())),
        (Recipe(most_variable=3), FRAME[sorted(FRAME.var().nlargest(3).index)].dropna()),
    ],
)
def test_a_recipe_on_mapped_and_uncopied_values(recipe, prepared):
    result = analyze(TABLE, recipe).result
    z = ((prepared - prepared.mean()) / prepared.std()).to_numpy()
    u, s, _ = np.linalg.svd(z, full_matrices=False)
    assert_allclose(result.eigenvalues, s**2 / (len(z) - 1), rtol=1e-7)
    assert_allclose(np.abs(result.scores(2)), np.abs(u * s)[:, :2], atol=1e-6)
    assert_allclose(distances(result, 2).q, ((u * s)[:, 2:] ** 2).sum(1), atol=1e-6)
    assert_array_equal(result.rows, prepared.index + 1)


@pytest.mark.parametrize(
    ("first", "then", "is_reused"),
    [
        (Recipe(), Recipe(scale="center"), True),
        (Recipe(), Recipe(roles=Roles("1,3,5")), True),
        (Recipe(), Recipe(roles=Roles("1-4")), False),  # the rows with gaps come back
        (Recipe(roles=Roles("1-3")), Recipe(roles=Roles("1-4")), False),
        (Recipe(), Recipe(excluded=FIRST_NINE), False),
        (Recipe(), Recipe(log="log10"), False),
        (Recipe(snv=True), Recipe(snv=True, roles=Roles("1-5")), False),
        (Recipe(missing="iterative"), Recipe(missing="iterative", scale="pareto"), False),
    ],
)
def test_cross_products_are_reused_only_for_the_same_cells(monkeypatch, first, then, is_reused):
    earlier, fresh = analyze(TABLE, first), analyze(TABLE, then)
    if is_reused:
        monkeypatch.delattr("pca_core.pca.numerics.moments._cross_products")
    result = analyze_arranged(*arrange(TABLE, then), then, [earlier]).result
    assert_allclose(result.eigenvalues, fresh.result.eigenvalues, rtol=1e-12)
    assert_allclose(result.scores(), fresh.result.scores(), atol=1e-9)
