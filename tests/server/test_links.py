from dataclasses import replace

import numpy as np
import pytest

from pca_core import DataError, Dialect, Keep, Recipe, Roles
from pca_server.links import Links
from pca_server.state import Axes, Lasso, Source, State, View, opening_state

RECIPE = Recipe(
    roles=Roles("1-3", group="5"), keep=Keep(4, ("a&b", "é")), missing_codes=(99,), scale="center"
)
LASSO = Lasso("raw", ((0, 0), (1e9 + 0.5, 0), (1, 1)), RECIPE, Axes(0, 1))
STATE = State(
    Source("data", "a" * 32),
    "steps",
    Dialect("\t", header=0),
    RECIPE,
    View(Axes(2, 0, flipped=(1,)), "none", lasso=LASSO),
)


@pytest.fixture
def links(tmp_path):
    return Links(tmp_path)


def test_plain_links(links):
    assert links.read("").source == Source("example", "setosa")
    assert links.write(links.read("?tab=data&example=wine")) == "?example=wine&tab=data"


def test_round_trip(links):
    assert links.read(links.write(STATE)) == STATE


def test_an_example_can_be_changed_back_to_the_defaults(links):
    state = State(Source("example", "setosa"))
    assert links.read(links.write(state)) == state != opening_state(state.source)


def test_a_link_cut_anywhere_is_noticed(links):
    link = links.write(STATE)
    for end in range(2, len(link)):
        with pytest.raises(DataError, match="cut off"):
            links.read(link[:end])


def test_a_long_state_is_stored_for_every_worker(links, tmp_path):
    rows = tuple(np.random.default_rng(0).integers(0, 10**6, 2000).tolist())
    state = replace(STATE, view=View(toggled_rows=rows))
    link = links.write(state)
    assert len(link) < 100
    assert Links(tmp_path).read(link) == state
    with pytest.raises(DataError, match="another server"):
        Links(tmp_path / "elsewhere").read(link)


def test_impossible_values_are_refused(links):
    with pytest.raises(DataError, match="damaged"):
        links.read(links.write(replace(STATE, view=View(kept=-1))))


@pytest.mark.parametrize(
    "link", ["?example=iris&tab=lab&experiment=move&present=1", "?lesson=units&step=2"]
)
def test_experiments_and_lesson_steps_have_plain_links(links, link):
    assert links.write(links.read(link)) == link


def test_a_changed_lesson_step_keeps_its_place(links):
    state = replace(links.read("?lesson=noise&step=3"), tab="data")
    assert links.read(links.write(state)) == state
    assert (state.place.step, state.source.shape.size) == (2, 2000)


@pytest.mark.parametrize("link", ["?lesson=units&step=0", "?lesson=units&step=9", "?lesson=other"])
def test_an_unknown_lesson_step(links, link):
    with pytest.raises(DataError, match="no step"):
        links.read(link)


def test_an_unknown_example(links):
    with pytest.raises(DataError, match="There are setosa, iris"):
        links.read("?example=lilies")
