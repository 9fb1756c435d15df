"""The words and numbers on the page say what is so."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from dash import dcc
from numpy.testing import assert_allclose

from components import shell
from components.figures.base.plain import to_json
from components.panels.frame.preparation import set_log, set_missing
from components.panels.lab import rebuild
from components.panels.lab.pair import Pair
from components.panels.lab.rows import choose_row
from components.panels.steps import mathematics, play
from components.workspace import Workspace
from pca_core.examples import EXAMPLES


def page(workspace, **changes):
    return to_json(
        shell.contents(Workspace(replace(workspace.state, **changes), workspace.backend))
    )


def equations(parts):
    found = (part.children[1] for part in parts if getattr(part, "className", "") == "equation")
    return [each.children for each in found if isinstance(each, dcc.Markdown)]


def matrices(tex):
    bodies = re.findall(r"\\begin\{array\}\{r+\}(.*?)\\end\{array\}", tex)
    return [np.array([row.split("&") for row in body.split(r"\\")], float) for body in bodies]


def test_the_worked_eigenvector_equation_is_true(example):
    tex = next(
        each
        for each in equations(mathematics.centered_math(example("iris").scene))
        if r"C\, v &=" in each
    )
    covariance, v, image, _ = matrices(tex)
    assert_allclose(covariance, pd.read_csv(EXAMPLES["iris"].path).iloc[:, :4].corr(), atol=5e-4)
    assert_allclose(v.ravel(), [0.522372, -0.263355, 0.581254, 0.565611], atol=5e-4)
    assert_allclose(image, covariance @ v, atol=3e-3)
    assert "= 2.91 " in tex


def test_v_is_a_turn_by_42_degrees(example):
    weights, turn, product, *_ = equations(mathematics.rotated_math(example("setosa").scene))
    cos, sin = np.cos(np.radians(42.021595)), np.sin(np.radians(42.021595))
    assert_allclose(matrices(weights)[0], [[cos, -sin], [sin, cos]], atol=5e-4)
    assert r"\cos 42^\circ & -\sin 42^\circ" in turn
    assert_allclose(matrices(product)[-1], [[0.1238, 0.0149]], atol=6e-4)


def test_no_name_gets_into_an_equation(upload):
    scene = upload("$\\href{x}{y}$,b,c\n1.5,2.1,3\n2.5,1.2,7.5\n4.5,9.1,1\n3.5,2,2\n").scene
    for math in (mathematics.raw_math, mathematics.centered_math, mathematics.rotated_math):
        assert "href" not in "".join(equations(math(scene)))


def test_a_beginner_first_sees_no_notes_and_no_jargon(example):
    assert "Why? (" not in page(example("setosa"))
    assert "√λ =" not in page(example("wine"))
    explore = re.sub(
        r'"(data-meaning|aria-description)":"[^"]*"', "", page(example("wine"), tab="explore")
    )
    assert "η²" not in explore
    assert "(cos²" not in explore


def test_a_filled_in_blank_is_not_called_original(upload, after):
    workspace = upload("a,b,c\n1.5,2.1,3.3\n2.5,,7.5\n4.5,9.1,1.2\n3.5,2.2,2.4\n")
    workspace = after(after(workspace, set_missing, "mean"), choose_row, "2")
    assert to_json(rebuild.layout(workspace, workspace.scene)).count('"missing"') == 1


def test_logarithms_are_not_called_as_measured(example, after):
    workspace = after(example("iris"), set_log, "log10")
    assert "a row, after taking logarithms" in to_json(play.layout(workspace, workspace.scene))


def test_the_data_tab_writes_years_plainly_and_counts_groups_one_way(example):
    data = page(example("penguins"), tab="data")
    assert "2007 to 2009" in data
    assert "3 groups" not in data


@pytest.mark.parametrize(("factor", "variances"), [(1, [1, 4]), (1000, [1, 1])])
def test_the_lab_scales_a_pair_only_if_it_would_be_a_line(upload, factor, variances):
    rows = "".join(f"{x},{y * factor}\n" for x, y in [(0.5, 0.5), (1.5, 4.5), (2.5, 2.5)])
    assert_allclose(Pair.unscaled(upload(f"a,b\n{rows}")).fit.centered.variances, variances)
