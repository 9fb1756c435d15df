import numpy as np
import pytest
from numpy.testing import assert_allclose

from components.figures.animation import animation
from components.figures.base.arrows import ellipse
from components.figures.base.colours import OTHER
from components.figures.base.formats import location, number
from components.figures.base.plain import to_json
from components.figures.base.theme import DARK, LIGHT
from components.panels.frame import sidebar
from components.panels.lab import EXPERIMENTS
from components.panels.steps.views import LINKED, STEPS
from pca_core.examples import EXAMPLES

AWKWARD = {
    "two rows": "a,b,c\n1.5,2,7\n2.5,5,1\n",
    "one line": "a,b\n1.5,3\n2.5,5\n4.5,9\n",
    "round": "a,b\n0.5,0.5\n0.5,1.5\n1.5,0.5\n1.5,1.5\n",
    "constant once a row is dropped": "a,b\n1.5,2\n1.5,3\n1.5,7\n2.5,\n",
    "extreme units": "a,b\n1e-15,1e12\n2e-15,5e12\n4e-15,2e12\n",
}
FOUR_VIEWS = [view for name, view in STEPS.items() if name in LINKED]


def assert_draws(workspace):
    scene = workspace.scene
    for panel in FOUR_VIEWS:
        figure = panel.figure(scene)
        assert figure.layout["meta"]["rows"] == len(workspace.analysis.rows)
        axis = figure.layout["yaxis"]
        assert np.isfinite(axis.get("range") or [*axis["autorangeoptions"].values()]).all()
        # "malignant" is a group in one of the examples.
        assert "nan" not in str(panel.caption(scene)).replace("malignant", "")
        assert panel.math(scene)
    assert "null" not in to_json([pose.frame for pose in animation(scene)["poses"]])
    for name, (_, layout) in EXPERIMENTS.items():
        if name != "space" or len(workspace.analysis.active) > 2:
            assert layout(workspace, scene).children


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_draws(example, name):
    assert_draws(example(name))


def test_a_thinned_table_draws(example, thinned):
    workspace = example("penguins")
    assert workspace.is_thinned
    assert_draws(workspace)


@pytest.mark.parametrize("text", AWKWARD.values(), ids=AWKWARD)
def test_awkward_tables_draw(upload, text):
    assert_draws(upload(text))


@pytest.mark.parametrize("scale", ["standardize", "center", "pareto"])
def test_the_numpy_on_the_page_gives_the_numbers_on_the_page(example, after, scale):
    workspace = after(example("iris"), sidebar.set_scale, scale)
    scene, result = workspace.scene, workspace.analysis.result
    names = {"np": np, "X": workspace.table.values[:, :4]}
    for panel in FOUR_VIEWS:
        exec(panel.math(scene)[-1].children.children, names)
    assert_allclose(names["share"], result.shares)
    assert_allclose(np.abs(names["T"]), np.abs(result.scores()), atol=1e-10)


def test_the_ellipse_is_one_standard_deviation_out():
    covariance = np.array([[4, 1.5], [1.5, 1]])
    points = ellipse(covariance)
    assert_allclose((points @ np.linalg.inv(covariance) * points).sum(1), 1)


def test_both_themes_are_read_from_the_style_sheet():
    assert len(LIGHT.components) == len(DARK.components) == 2
    assert LIGHT.paper != DARK.paper
    assert LIGHT.positive == DARK.positive  # which the dark theme does not repeat


def test_a_group_keeps_its_colour_when_others_are_hidden(example, after):
    workspace = example("iris")
    assert (
        after(workspace, sidebar.tick_group, 4, 0, False).colouring.swatches
        == workspace.colouring.swatches[1:]
    )


def test_imputed_rows_are_hollow(upload):
    workspace = upload("a,b,c\n1.5,,1\n,2,5\n2.5,5,\n4.5,1,2\n3.5,7,9\n")
    (trace,) = STEPS["rotated"].figure(workspace.scene).data
    assert list(trace["marker"]["symbol"]) == ["circle-open"] * 3 + ["circle"] * 2


def test_numbers_are_written_plainly():
    written = [number(value) for value in (0.99999999, -0.0206077, 98644.5, 1.5e-9)]
    assert written == ["1.000", "−0.02061", "98,644", "1.500e−09"]
    assert location(1e9 + 0.125, spread=1) == "1,000,000,000.12"


def test_a_colour_scale_spares_a_long_tail_and_sets_blanks_apart(upload, after):
    amounts = [*range(98), 10_000, ""]
    rows = [f"{n % 7}.5,{n * n % 11}.5,{amount}" for n, amount in enumerate(amounts)]
    workspace = after(upload("\n".join(["a,b,c", *rows])), sidebar.type_columns, "a,b")
    known, blank = STEPS["raw"].figure(after(workspace, sidebar.colour_by, 2).scene).data
    assert (known["marker"]["cmin"], known["marker"]["cmax"]) == (0, 96)
    assert (blank["name"], list(blank["customdata"])) == ("(blank)", [100])
    assert blank["marker"]["color"] == OTHER


def test_a_marker_grows_with_the_rows_that_share_its_spot(upload):
    rows = "1.5,1.5\n" * 40 + "2.5,2.5\n" * 10 + "1.5,2.5\n" * 10
    (points,) = STEPS["raw"].figure(upload(f"a,b\n{rows}").scene).data
    assert points["marker"]["size"][0] == 2 * points["marker"]["size"][-1]
