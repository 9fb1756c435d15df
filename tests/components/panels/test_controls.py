import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from components.panels.data.columns import found_columns, search_columns, set_role_of_found
from components.panels.data.shape import set_transposed
from components.panels.frame import sidebar, status
from components.panels.steps.captions import analyze_pair_only
from components.panels.steps.views import select_rows
from pca_core.analysis import why_dropped
from pca_core.examples import EXAMPLES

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


def test_rows_can_be_kept_by_two_columns_at_once(example, after):
    workspace = example("penguins")
    species, sex = (workspace.table.names.index(name) for name in ("species", "sex"))
    for level in (0, 1):
        workspace = after(workspace, sidebar.tick_group, species, level, False)
    workspace = after(workspace, sidebar.filter_by, sex)
    for level, name in enumerate(workspace.table.groups(sex).levels):
        workspace = after(workspace, sidebar.tick_group, sex, level, name == "female")
    penguins = pd.read_csv(EXAMPLES["penguins"].path)
    wanted = penguins.query("species == 'Gentoo' and sex == 'female'").index.tolist()
    assert workspace.analysis.rows.tolist() == wanted
    assert after(workspace, sidebar.filter_by, species).analysis.rows.tolist() == wanted
    male = penguins.query("species == 'Gentoo' and sex == 'male'").index[0]
    assert why_dropped(workspace.analysis, male) == 'its "sex" is not kept'


def test_one_undo_follows_a_double_click_on_exclude(example, after):
    workspace = after(example("iris"), select_rows, "rotated", BOX)
    for change in (status.exclude_selection, status.exclude_selection, status.undo_exclusion):
        workspace = after(workspace, change)
    assert len(workspace.analysis.rows) == 150
