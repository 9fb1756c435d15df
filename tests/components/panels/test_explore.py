from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from components.figures.base.marks import place_labels
from components.figures.base.plain import to_json
from components.figures.base.screen import Screen
from components.figures.scores import biplot
from components.panels import explore
from components.panels.data.reading import correct_reading
from components.panels.explore.columns import chosen_chart
from components.panels.explore.how_many import follow_rule
from components.panels.explore.rows import find_rows, set_biplot
from components.panels.export import downloads
from components.panels.export.report import report
from components.panels.frame import sidebar
from components.panels.frame.header import open_tab
from components.panels.frame.status import exclude_selection, undo_exclusion
from components.panels.steps import views
from components.panels.steps.views import select_rows
from components.workspace import Workspace
from pca_core.export.methods import methods
from pca_core.export.tables import tables
from pca_server.state import Explore

EVERYTHING = Explore(
    ellipses="both",
    biplot="columns",
    fade=True,
    shape=1,
    varimax=True,
    labels=True,
    inspected=0,
    sections=tuple(explore.SECTIONS),
)
TABLES = {
    "two rows": "a,b,c\n1.5,2,7\n2.5,5,1\n",
    "one line": "a,b,g\n1.5,3,x\n2.5,5,x\n4.5,9,x\n5,10,y\n",
    "round": "a,b\n0.5,0.5\n0.5,1.5\n1.5,0.5\n1.5,1.5\n",
    "constant once a row is dropped": "a,b,c\n1.5,2,1\n1.5,3,9\n1.5,7,4\n2.5,,2\n",
}


def assert_everything_draws(workspace):
    for changes in [
        {},
        {"layout": "space", "chart": "heat"},
        {"layout": "matrix", "chart": "curves"},
        {"chart": "bars", "varimax": False},
    ]:
        state = workspace.with_view(explore=replace(EVERYTHING, **changes), toggled_rows=(0, 1))
        exploring = Workspace(replace(state, tab="explore"), workspace.backend)
        exported = downloads.export_of(exploring)
        exported.resampled()
        assert "nan" not in str(explore.layout(exploring, exploring.scene)).replace("malignant", "")
    assert downloads.layout(exploring).children
    assert "Methods" in report(exploring, exported)


@pytest.mark.parametrize("name", ["setosa", "penguins", "state-crime"])
def test_everything_draws_for_an_example(example, name, thinned):
    assert_everything_draws(example(name))


@pytest.mark.parametrize("text", TABLES.values(), ids=TABLES)
def test_everything_draws_for_an_awkward_table(upload, text):
    assert_everything_draws(upload(text))


@pytest.mark.parametrize(
    ("name", "chart"), [("wine", "circle"), ("meat-spectra", "curves"), ("digits", "bars")]
)
def test_the_chart_suits_the_table(example, name, chart):
    assert chosen_chart(example(name))[0] == chart


@pytest.mark.parametrize("kind", ["rows", "columns"])
def test_a_biplot_multiplies_out_to_the_rebuilt_table(example, after, kind):
    workspace = after(example("iris"), set_biplot, kind)
    divisor, tips, factor = biplot(workspace.scene)
    result = workspace.analysis.result
    assert_allclose(
        workspace.projection.points("rotated", slice(None)) / divisor @ tips.T / factor,
        (result.reconstruct(2) - result.mean) / result.sd,
    )


def test_a_lasso_on_a_rescaled_biplot_selects_what_it_surrounds(example, after):
    workspace = after(after(example("iris"), open_tab, "explore"), set_biplot, "columns")
    selected = after(workspace, select_rows, "rotated", ((1, -9), (9, -9), (9, 9), (1, 9))).selected
    scores = workspace.analysis.result.scores(1)["PC1"]
    assert (selected == (scores > scores.std())).all()


def test_labels_do_not_collide():
    points = np.random.default_rng(0).normal(size=(80, 2))
    box = np.array([[-4, -4], [4, 4]])
    labels = place_labels(
        [(point, "label", "red") for point in points], box, True, Screen(), points
    )
    sideways, upwards = {"left": 1, "center": 0, "right": -1}, {"bottom": 1, "middle": 0, "top": -1}
    middles = [
        (
            46.25 * label["x"] + label["xshift"] + 16 * sideways[label["xanchor"]],
            46.25 * label["y"] + label["yshift"] + 6 * upwards[label["yanchor"]],
        )
        for label in labels
    ]
    assert 25 < len(labels) < 80
    assert all(
        abs(a[0] - b[0]) >= 32 or abs(a[1] - b[1]) >= 12 for a, b in combinations(middles, 2)
    )


def test_excluding_refits_without_mirroring_and_can_be_undone(example, after):
    workspace = after(example("state-crime"), sidebar.flip, 0)
    without = after(after(workspace, find_rows, "columbia"), exclude_selection)
    table = workspace.table.to_frame().set_index("state").drop("District of Columbia")
    assert_allclose(without.analysis.result.eigenvalues, np.linalg.eigvalsh(table.corr())[::-1])
    assert without.projection.weights[:, 0] @ workspace.projection.weights[:, 0] > 0.9
    assert "We excluded 1 row by hand: District of Columbia." in methods(
        downloads.export_of(without)
    )
    assert "reversed for PC1" in methods(downloads.export_of(without))
    assert len(after(without, undo_exclusion).analysis.rows) == 51


def test_a_rule_is_not_credited_once_the_file_is_read_otherwise(upload, after):
    workspace = after(upload(TABLES["one line"]), follow_rule, "kaiser", 1)
    assert "Kaiser" in methods(downloads.export_of(workspace))
    assert "Kaiser" not in methods(
        downloads.export_of(after(workspace, correct_reading, "uneven", "skip"))
    )


def test_a_report_changes_nothing_that_a_later_page_is_made_of(example):
    """Otherwise two workers would send different pages, and each turn would redraw everything."""
    workspace = example("iris")
    report(workspace, downloads.export_of(workspace))
    layout = to_json(views.layout(workspace, workspace.scene, None))
    assert layout.count("responsive") == layout.count('"type":"Graph"') == len(views.STEPS)


def test_a_selection_is_exported_with_any_row_that_was_not_fitted(example):
    workspace = example("penguins")
    workspace = Workspace(workspace.with_view(toggled_rows=(2, 3, 300)), workspace.backend)
    made = tables(downloads.export_of(workspace))
    selected, scores = made["selected_rows"](), made["scores"]()
    assert selected["row"].tolist() == [3, 4, 301]
    assert selected["species"].tolist() == workspace.table.texts[0][[2, 3, 300]].tolist()
    assert scores["row"][scores["selected"]].tolist() == [3, 301]
    assert_allclose(selected["PC2"], scores.set_index("row")["PC2"].reindex([3, 4, 301]))
