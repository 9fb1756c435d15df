import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from components.panels.data.columns import found_columns, search_columns, set_role_of_found
from components.panels.data.shape import set_transposed
from components.panels.frame import sidebar
from components.panels.steps.captions import analyze_pair_only
from components.panels.steps.views import select_rows

BOX = ((0, -99), (99, -99), (99, 99), (0, 99))


@pytest.mark.parametrize("name", ["iris", "wine", "state-crime"])
def test_no_change_of_columns_mirrors_a_component(example, after, name):
    workspace = example(name)
    for column in workspace.analysis.active.tolist():
        edited = after(workspace, sidebar.tick_column, column, False)
        old, new = (each.projection.points("rotated", slice(None)) for each in (workspace, edited))
        assert all(np.corrcoef(old[:, n], new[:, n])[0, 1] > -0.8 for n in (0, 1))


def test_two_columns_are_turned_not_mirrored_whichever_is_on_x(example, after):
    workspace = after(example("iris"), analyze_pair_only)
    swapped = after(workspace, sidebar.plot_column, "x", workspace.projection.pair_names[1])
    assert swapped.projection.pair_names == workspace.projection.pair_names[::-1]
    for projection in (workspace.projection, swapped.projection):
        assert np.linalg.det(projection.weights[projection.pair]) == pytest.approx(1)


def test_a_flip_mirrors_one_axis_without_refitting(example, after):
    workspace = example("iris")
    flipped = after(workspace, sidebar.flip, 1)
    assert flipped.analysis is workspace.analysis
    assert_allclose(
        flipped.projection.points("rotated", slice(None)),
        workspace.projection.points("rotated", slice(None)) * [1, -1],
    )


def test_a_selection_holds_undrawn_rows_and_outlives_the_plot_it_was_made_on(upload, after):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30_000, 3)), columns=list("abc"))
    workspace = upload(frame.to_csv(index=False))
    wanted = (frame[workspace.projection.pair_names[0]] > 0).to_numpy()
    selected = after(workspace, select_rows, "raw", BOX)
    assert len(workspace.drawn) < 6000
    assert (selected.selected == wanted).all()
    assert (
        after(selected, sidebar.tick_column, int(workspace.projection.pair[0]), False).selected
        == wanted
    ).all()


def test_transposing_forgets_the_choices_that_name_rows_and_columns(example, after):
    workspace = after(after(example("iris"), select_rows, "raw", BOX), set_transposed, True)
    assert workspace.analysis.result.centered.values.shape == (4, 150)
    assert not workspace.selected.any()


def test_choosing_among_20_000_columns(upload, after):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 20_000))).add_prefix("gene")
    workspace = upload(frame.to_csv(index=False))
    assert found_columns(after(workspace, search_columns, "GENE1999")) == [
        1999,
        *range(19_990, 20_000),
    ]
    edited = after(after(workspace, search_columns, "101-19900"), set_role_of_found, "ignored")
    assert edited.recipe.roles.active == "1-100,19901-20000"


def test_the_plotted_pair_outlives_a_change_of_scale(example, after):
    workspace = example("wine")
    assert (
        after(workspace, sidebar.set_scale, "center").projection.pair_names
        == workspace.projection.pair_names
    )


def test_keeping_no_group_says_what_to_do(example, after):
    assert 'Tick a group of "species"' in str(
        after(example("setosa"), sidebar.tick_group, 4, 0, False).problem
    )
