import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from components.panels import sidebar
from components.panels.captions import analyze_pair_only
from components.panels.data.columns import found_columns, search_columns, set_role_of_found
from components.panels.data.shape import set_transposed
from components.panels.steps import select_rows

BOX = ((0, -99), (99, -99), (99, 99), (0, 99))


@pytest.mark.parametrize("name", ["iris", "wine", "state-crime"])
def test_no_change_of_columns_mirrors_a_component(example, after, name):
    page = example(name)
    for column in page.analysis.active.tolist():
        edited = after(page, sidebar.tick_column, column, False)
        old, new = (own.projection.points("rotated", slice(None)) for own in (page, edited))
        assert all(np.corrcoef(old[:, n], new[:, n])[0, 1] > -0.8 for n in (0, 1))


def test_two_columns_are_turned_not_mirrored_whichever_is_on_x(example, after):
    page = after(example("iris"), analyze_pair_only)
    swapped = after(page, sidebar.plot_column, "x", page.projection.pair_names[1])
    assert swapped.projection.pair_names == page.projection.pair_names[::-1]
    for own in (page, swapped):
        assert np.linalg.det(own.projection.weights[own.projection.pair]) == pytest.approx(1)


def test_a_flip_mirrors_one_axis_without_refitting(example, after):
    page = example("iris")
    flipped = after(page, sidebar.flip, 1)
    assert flipped.analysis is page.analysis
    assert_allclose(
        flipped.projection.points("rotated", slice(None)),
        page.projection.points("rotated", slice(None)) * [1, -1],
    )


def test_a_selection_holds_undrawn_rows_and_outlives_the_plot_it_was_made_on(upload, after):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30_000, 3)), columns=list("abc"))
    page = upload(frame.to_csv(index=False))
    wanted = (frame[page.projection.pair_names[0]] > 0).to_numpy()
    selected = after(page, select_rows, "raw", BOX)
    assert len(page.drawn) < 6000
    assert (selected.selected == wanted).all()
    assert (
        after(selected, sidebar.tick_column, int(page.projection.pair[0]), False).selected == wanted
    ).all()


def test_transposing_forgets_the_choices_that_name_rows_and_columns(example, after):
    page = after(after(example("iris"), select_rows, "raw", BOX), set_transposed, True)
    assert page.analysis.result.centered.values.shape == (4, 150)
    assert not page.selected.any()


def test_choosing_among_20_000_columns(upload, after):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 20_000))).add_prefix("gene")
    page = upload(frame.to_csv(index=False))
    assert found_columns(after(page, search_columns, "GENE1999")) == [1999, *range(19_990, 20_000)]
    edited = after(after(page, search_columns, "101-19900"), set_role_of_found, "ignored")
    assert edited.recipe.roles.active == "1-100,19901-20000"


def test_the_plotted_pair_outlives_a_change_of_scale(example, after):
    page = example("wine")
    assert (
        after(page, sidebar.set_scale, "center").projection.pair_names == page.projection.pair_names
    )


def test_keeping_no_group_says_what_to_do(example, after):
    assert 'Tick a group of "species"' in str(
        after(example("setosa"), sidebar.tick_group, 4, 0, False).problem
    )
