import numpy as np
import pytest

from pca_core import analyze
from pca_core.examples import EXAMPLES
from pca_core.geometry.plotted_pair import plotted_pair

MANY_COLUMNS = [
    "iris",
    "penguins",
    "wine",
    "breast-cancer",
    "digits",
    "state-crime",
    "meat-spectra",
]


@pytest.mark.parametrize("name", MANY_COLUMNS)
def test_the_pair_is_correlated_and_pc1_follows_its_slant(name):
    analysis = analyze(EXAMPLES[name].table(), EXAMPLES[name].recipe)
    pair = plotted_pair(analysis, None, None)
    cells = analysis.table.values[analysis.rows][:, analysis.active[pair]]
    correlation = np.corrcoef(cells.T)[0, 1]
    assert abs(correlation) > 0.5
    assert correlation * analysis.result.weights["PC1"].iloc[pair].prod() > 0


@pytest.mark.parametrize("column", range(4))
def test_a_chosen_column_stays_on_its_axis(column):
    analysis = analyze(EXAMPLES["iris"].table())
    across, up = plotted_pair(analysis, column, None), plotted_pair(analysis, None, column)
    assert across[0] == up[1] == column != across[1] == up[0]
