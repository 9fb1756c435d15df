"""Which role each column is given, from its name and its values."""

import numpy as np
import pandas as pd
import pytest

from pca_core import Recipe, analyze
from pca_core.roles.columns import assign_roles, best_group, with_active

N = 60
RANDOM = np.random.default_rng(0)
MEASURED = pd.DataFrame(RANDOM.normal(50, 9, (N, 4)).round(2), columns=list("pqrs"))


def roles(table):
    return [column.role for column in assign_roles(table, None)]


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("n", range(1, N + 1), "label"),
        ("n", np.delete(np.arange(N + 3), [4, 9, 30]), "label"),
        ("CustomerID", RANDOM.integers(1000, 99999, N), "label"),
        ("", RANDOM.integers(1000, 99999, N), "label"),
        ("town", [f"Town {n}" for n in range(N)], "label"),
        ("postal", [f"{n * 731:05}" for n in range(N)], "label"),
        ("when", pd.date_range("2020-01-01", periods=N), "ignored"),
        ("when", pd.date_range("2020-01-01", periods=N).strftime("%d.%m.%Y"), "ignored"),
        ("when", pd.date_range("2020-01-01", periods=N).strftime("%Y%m%d"), "ignored"),
        ("same", [0.1] * N, "ignored"),
        ("rare", [1.5, 2.5, *[None] * (N - 2)], "ignored"),
        ("class", RANDOM.integers(1, 4, N), "group"),
        ("kind", np.repeat([1, 2, 3], N // 3), "group"),
        ("smoker", RANDOM.integers(0, 2, N), "group"),
        ("dose", RANDOM.choice(["5mg", "10mg"], N), "group"),
        ("colour", RANDOM.choice(["red", "blue"], N), "group"),
        ("year", RANDOM.integers(2001, 2004, N), "supplementary"),
        ("userid", RANDOM.integers(1000, 99999, N), "label"),
        ("nm", np.linspace(400.5, 900, N), "label"),
        ("I like to write code", RANDOM.integers(1, 6, N), "active"),
        ("Sales to date", RANDOM.uniform(1, 9999, N), "active"),
        ("agree", RANDOM.integers(1, 6, N), "active"),
        ("visits", RANDOM.poisson(2, N), "active"),
        ("population", np.sort(RANDOM.integers(1000, 999999, N)), "active"),
        ("Happiness index", RANDOM.integers(1, 100, N), "active"),
        ("Number of rooms", RANDOM.integers(1, 9, N), "active"),
    ],
)
def test_the_role_of_a_first_column(read, name, values, role):
    table = pd.concat([pd.Series(values, name=name), MEASURED], axis=1)
    assert roles(read(table.to_csv(index=False))) == [role, *["active"] * 4]


def test_yes_no_items_among_their_own_kind_stay_active(read):
    items = pd.DataFrame(RANDOM.integers(0, 2, (N, 6))).add_prefix("item")
    assert roles(read(items.to_csv(index=False))) == ["active"] * 6


def test_a_counter_is_data_when_it_is_one_of_two_columns(read):
    assert roles(read("x,y\n1,2.5\n2,3.1\n3,4.7\n4,4.9\n5,6.0\n")) == ["active"] * 2


def test_a_measurement_beside_a_spectrum_is_supplementary(read):
    spectra = pd.DataFrame(RANDOM.normal(size=(9, 31)), columns=["fat", *range(900, 960, 2)])
    assert roles(read(spectra.to_csv(index=False))) == ["supplementary", *["active"] * 30]


def test_the_best_group_is_the_class(read):
    frame = MEASURED.assign(site=list("ab") * 30, diagnosis=list("xyz") * 20)
    table = read(frame.to_csv(index=False))
    assert table.names[best_group(table, assign_roles(table, None))] == "diagnosis"


def test_zero_padded_numbers_can_be_made_active(read):
    table = read("bearing,speed,gust\n045,3.5,4\n270,1.5,7\n009,2.5,3\n")
    chosen = with_active(assign_roles(table, None), [0, 1])
    assert analyze(table, Recipe(roles=chosen)).result.mean["bearing"] == pytest.approx(108)
