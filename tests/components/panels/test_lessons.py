import re

import pytest

from components.panels.explore import SECTIONS
from components.panels.lab import EXPERIMENTS
from components.panels.lessons.facts import Facts
from components.panels.steps.views import STEPS
from components.workspace import Workspace
from pca_server.lessons import LESSONS, lesson_state

EVERY_STEP = [(name, n) for name, lesson in LESSONS.items() for n in range(len(lesson.steps))]


@pytest.mark.parametrize(("name", "index"), EVERY_STEP)
def test_a_step_is_two_sentences_with_no_typed_figures(name, index):
    step = LESSONS[name].steps[index]
    assert len(re.findall(r"\.( |$)", step.text)) == 2
    texts = [step.text, *([step.predict.question, step.predict.because] if step.predict else [])]
    assert set(re.findall(r"\d+", re.sub(r"\{.*?\}|PC\d", "", " ".join(texts)))) <= {"0", "1"}
    if index + 1 < len(LESSONS[name].steps):
        assert 1 <= step.predict.answer <= len(step.predict.choices)


@pytest.mark.parametrize(("name", "index"), EVERY_STEP)
def test_a_step_names_only_parts_that_exist(name, index):
    state = lesson_state(name, index)
    assert state.experiment in EXPERIMENTS
    assert {state.view.enlarged, *state.view.math} <= {None, *STEPS}
    assert {state.view.explore.alone, *state.view.explore.sections} <= {None, *SECTIONS}


@pytest.mark.parametrize(
    ("name", "step", "fact", "low", "high"),
    [
        ("eigenvectors", 3, "eigenvalue[1]", 0.236, 0.236),
        ("naming", 1, "weight[1][flipper length (mm)]", 0.55, 1),
        ("naming", 1, "weight[1][body mass (g)]", 0.5, 1),
        ("naming", 2, "weight[2][bill depth (mm)]", 0.5, 1),
        ("naming", 2, "weight[2][bill length (mm)]", 0.5, 1),
        ("naming", 1, "weight[1][bill depth (mm)]", -1, -0.3),
        ("setosa", 2, "covariance", 0.1, 0.1),
        ("iris", 2, "share[1]", 73, 73),
        ("regression", 2, "y_on_x", 0, 42),
        ("regression", 3, "angle", 48, 48),
        ("units", 1, "unscaled_weight[1][body mass (g)]", 0.99, 1),
        ("units", 2, "unscaled_weight[1][flipper length (mm)]", 0.9, 1),
        ("signs", 1, "weight[1][murder]", 0.3, 1),
        ("signs", 1, "weight[1][high school graduates]", -1, -0.3),
        ("signs", 2, "weight[1][murder]", -1, -0.3),
        ("weights", 2, "correlation[1][petal length]", 0.98, 1),
        ("weights", 2, "weight[4][petal length]", 0.6, 1),
        ("weights", 3, "correlation[4][petal length]", -0.2, 0.2),
        ("groups", 3, "between[1]", 0, 2),
        ("groups", 3, "between[2]", 90, 100),
        ("independence", 1, "r", -0.02, 0.02),
        ("independence", 3, "r", -1, -0.8),
        ("noise", 2, "above_one", 8, 12),
        ("noise", 3, "above_one", 8, 12),
    ],
)
def test_the_data_bears_out_what_a_lesson_says(backend, name, step, fact, low, high):
    text = f"{{{fact}}}".format_map(Facts(Workspace(lesson_state(name, step - 1), backend)))
    assert low <= float(text.replace("−", "-").strip("%°\xa0")) <= high
