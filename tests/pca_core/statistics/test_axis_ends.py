import numpy as np
import pytest

from pca_core.statistics.axis_ends import axis_ends, main_columns


@pytest.mark.parametrize(
    ("weights", "low", "high"),
    [
        ({"Length": 0.7, "weight_kg": 0.7}, "shorter, lighter", "longer, heavier"),
        (
            {"Petal.Length": 0.7, "Petal.Width": -0.6},
            "shorter and wider petal",
            "longer and narrower petal",
        ),
        (
            {"bill_length_mm": -0.8, "wingLength": -0.6},
            "longer bill and wing",
            "shorter bill and wing",
        ),
        ({"alcohol": 0.9, "ash": 0.1}, "lower alcohol", "higher alcohol"),
        (
            {"length of stay": 1, "page": 0.9},
            "lower length of stay and page",
            "higher length of stay and page",
        ),
        ({"molecular weight": 1, "b": 0}, "lower molecular weight", "higher molecular weight"),
        (
            {"mass (day 1)": 0.7, "mass (day 9)": -0.7},
            "lower mass (day 1), higher mass (day 9)",
            "higher mass (day 1), lower mass (day 9)",
        ),
    ],
)
def test_the_ends_in_words(weights, low, high):
    assert axis_ends(list(weights), np.array(list(weights.values()), float)) == (low, high)


def test_a_few_names_are_not_passed_off_as_the_whole_component():
    names = list("abcdefgh")
    assert axis_ends(names, -np.array([9, 9, 8, 8, 7, 7, 1, -1.0])).low == "higher on most columns"
    contrast = axis_ends(names, np.array([9, 9, 8, -8, 7, 7, 1, -1.0]))
    assert contrast.high == "higher a, b and 3 more; lower d"


def test_on_a_curve_only_the_peaks_are_named():
    weights = np.array([0.4, 0.5, 0.45, 0, -0.4, -0.42])
    names = [str(nm) for nm in range(900, 960, 10)]
    assert axis_ends(names, weights, along_curve=True).high == "higher around 910, lower around 950"


def test_a_contrast_shows_both_of_its_sides():
    assert main_columns(np.array([0.5, 0.49, 0.48, -0.4, 0.1]), 3).tolist() == [0, 1, 3]
    assert main_columns(np.array([0.5, 0.49, 0.48, -0.1]), 3).tolist() == [0, 1, 2]


def test_long_names_keep_what_tells_them_from_the_other_columns():
    opening, close = "How strongly do you agree that ", " lessons are worth your time (0-100)"
    names = [opening + subject + close for subject in ("maths", "art", "music")]
    assert "maths" in axis_ends(names, np.array([0.99, 0.1, 0.1])).high
    assert "art" in axis_ends(names, np.array([0.1, 0.99, 0.1])).high
