"""Which of a survey's answers in words are scored, and which stay groups."""

import numpy as np
import pandas as pd
import pytest

from pca_core import Recipe, analyze
from pca_core.reading.cells.rating_words import likely_order, scale_of
from pca_core.recipe import Scoring
from pca_core.roles.columns import assign_roles
from pca_core.statistics.supplementary import project

CHOICES = np.random.default_rng(0).integers(0, 5, (40, 3))
AGREEMENT = [
    "Strongly disagree",
    "Disagree",
    "Neither agree nor disagree",
    "Agree",
    "Strongly agree",
]


def survey(words, choices=CHOICES):
    frame = pd.DataFrame(np.array(words)[choices]).add_prefix("q")
    return frame.assign(age=np.arange(len(frame)) * 7 % 31 + 20.5).to_csv(index=False)


def roles(table):
    return [column.role for column in assign_roles(table, None)]


@pytest.mark.parametrize(
    "words",
    [
        AGREEMENT,
        ["Very dissatisfied", "Dissatisfied", "Neutral", "Satisfied", "Very satisfied"],
        [
            "Very Inaccurate",
            "Moderately Inaccurate",
            "Unsure",
            "Moderately Accurate",
            "Very Accurate",
        ],
        [
            "Not at all useful",
            "Slightly useful",
            "Moderately useful",
            "Very useful",
            "Extremely useful",
        ],
        ["Never", "Rarely", "Sometimes", "Often", "Always"],
        ["Poor", "Fair", "Good", "Very good", "Excellent"],
        ["Pas du tout d'accord", "Pas d'accord", "Neutre", "D'accord", "Tout à fait d'accord"],
        [f"{n} - {word}" for n, word in enumerate(AGREEMENT, start=1)],
        [f"{word} ({n})" for n, word in enumerate(["ei", "vähän", "jonkin", "paljon", "aina"], 1)],
        ["1 - Not at all", "2", "3", "4", "5 - Very much"],
    ],
    ids=lambda words: words[0],
)
def test_ordered_answers_are_scored(read, words):
    table = read(survey(words))
    np.testing.assert_array_equal(table.values[:, :3], CHOICES + 1)
    assert roles(table) == ["active"] * 4
    assert table.groups(0).levels == words


@pytest.mark.parametrize(
    "words",
    [
        ["red", "green", "blue", "pink", "grey"],
        ["Agree", "Disagree", "Paris", "London", "Rome"],
        ["inland", "land", "island", "upland", "lowland"],
    ],
)
def test_other_words_stay_groups(read, words):
    assert roles(read(survey(words)))[:3] == ["group"] * 3


@pytest.mark.parametrize(
    "words",
    [
        ["Poor", "Fair", "Good", "Very good", "Excellent"],
        [f"{n} = Region {'abcde'[n]}" for n in range(5)],
    ],
)
def test_one_such_column_beside_measurements_is_a_group(read, words):
    assert roles(read(survey(words, CHOICES[:, :1])))[0] == "group"


def test_an_answer_that_nobody_chose_keeps_its_place(read):
    choices = CHOICES.clip(min=1)
    choices[:, 0] = np.where(choices[:, 0] == 2, 3, choices[:, 0])
    np.testing.assert_array_equal(read(survey(AGREEMENT, choices)).values[:, :3], choices + 1)


def test_not_knowing_is_missing_and_listed(read):
    choices = CHOICES.copy()
    choices[4, 1] = 5
    table = read(survey([*AGREEMENT, "Don't know"], choices))
    assert np.argwhere(np.isnan(table.values)).tolist() == [[4, 1]]
    assert table.odd_cells[1] == (1, ((4, "Don't know"),))


def test_an_order_to_start_from():
    assert likely_order(["high", "low", "medium"]) == {"low": 1, "medium": 2, "high": 3}
    assert scale_of(["high", "low", "medium"]) is None  # as often a treatment as an answer


def test_a_chosen_order_is_fitted_and_projected(read):
    words = ["egg", "larva", "pupa", "adult", "dead"]
    table, scores = read(survey(words, CHOICES[:, :1])), tuple(zip(words, range(5), strict=True))
    analysis = analyze(table, Recipe(scorings=(Scoring(0, scores),), scale="center"))
    assert analysis.result.mean["q0"] == pytest.approx(CHOICES[:, 0].mean())
    assert np.isnan(table.values[:, 0]).all()
    second = read("q0,age\npupa,30.5\negg,31.5\n")
    assert project(analysis, second).centered.values[:, 0].tolist() == [2, 0]


def test_the_notes_give_only_the_order_in_use(read):
    words = ["Poor", "Fair", "Good", "Very good", "Excellent"]
    swapped = tuple(zip(words, [2, 1, 3, 4, 5], strict=True))
    table = read(survey(words, CHOICES))
    notes = analyze(table, Recipe(scorings=(Scoring(0, swapped),))).notes
    assert [note.split(",")[0] for note in notes if "Scored" in note] == [
        'Scored "q0": "Fair" = 1',
        'Scored "q1" and "q2": "Poor" = 1',
    ]
