import base64
import zlib
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from components.page import Page
from pca_core import DataError, Dialect, Keep, Recipe, Roles, guessing
from pca_core.examples import EXAMPLES
from pca_server import links
from pca_server.links import full_link, read_link, write_link
from pca_server.state import Axes, Lasso, Source, State, View, example_state

RECIPE = Recipe(
    roles=Roles("1-3", group="5"), keep=Keep(4, ("a&b", "é")), missing_codes=(99,), scale="center"
)
LASSO = Lasso("raw", ((0, 0), (1e9 + 0.5, 0), (1, 1)), RECIPE, Axes(0, 1))
STATE = State(
    Source("example", "iris"),
    "steps",
    Dialect("\t", header=0),
    RECIPE,
    View(Axes(2, 0, flipped=(1,)), "none", lasso=LASSO),
    title="<b>Week 3</b>",
)
PENGUINS = EXAMPLES["penguins"].path.read_bytes()


@pytest.mark.parametrize(
    "link",
    [
        "?example=wine&tab=data",
        "?example=iris&tab=lab&experiment=move&present=1",
        "?lesson=units&step=2",
    ],
)
def test_plain_links_stay_plain(library, link):
    assert write_link(read_link(link + "&utm_source=mail&t=1", library), library) == link


def test_no_query_opens_setosa(library):
    assert read_link("", library).source == Source("example", "setosa")


def test_an_example_needs_no_disk(site, open_site):
    link = write_link(STATE, site.library)
    assert read_link(link, open_site("elsewhere").library) == STATE
    assert not site.files()


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_shared_example_is_short(library, name):
    assert len(full_link(example_state(Source("example", name)), library)) < 200


def test_an_example_can_be_changed_back_to_the_defaults(library):
    state = State(Source("example", "setosa"))
    assert read_link(write_link(state, library), library) == state != example_state(state.source)


def test_a_link_cut_anywhere_is_noticed(site):
    upload = Source("data", site.upload())
    for link in [
        write_link(STATE, site.library),
        write_link(replace(STATE, source=upload), site.library),
        full_link(State(upload), site.library, longest=0),
        f"?data={upload.name}",
        "?example=breast-cancer",
    ]:
        for end in range(2, len(link)):
            with pytest.raises(DataError, match=r"cut off|no example"):
                read_link(link[:end], site.library)


def test_a_long_state_is_stored_for_every_worker(site, open_site):
    rows = tuple(np.random.default_rng(0).integers(0, 10**6, 20_000).tolist())
    state = replace(STATE, view=View(toggled_rows=rows))
    link = write_link(state, site.library)
    assert len(link) < 25
    assert read_link(link, open_site().library) == state
    assert read_link(link + "&tab=data", site.library).tab == "data"
    with pytest.raises(DataError, match="another server"):
        read_link(link, open_site("elsewhere").library)


@pytest.mark.parametrize(
    "link", ["?k=../uploads", "?data=..", "?data=../links", "?data=" + "0" * 32, "?example=../x"]
)
def test_ids_are_no_paths(library, link):
    with pytest.raises(DataError):
        read_link(link, library)


def edited(link, old, new, version="2"):
    """A link with a valid checksum, as only someone who builds links by hand would have."""
    payload = dict(parse_qsl(link[1:]))["s"].split(".")[1]
    text = zlib.decompressobj(-15, links.DICTIONARIES["2"]).decompress(
        base64.urlsafe_b64decode(payload + "==")
    )
    assert old in text
    payload = base64.urlsafe_b64encode(zlib.compress(text.replace(old, new), wbits=-15)).decode()
    return (
        f"?s={version}.{payload}.{zlib.crc32(f'{payload}&example=iris'.encode()):08x}&example=iris"
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"kept":2', b'"kept":-1'),
        (b'"size":100', b'"size":1000000000'),
        (b'"encoding":null', b'"encoding":"punycode"'),
        (b'"toggled_rows":[]', b'"toggled_rows":[' + b"1," * 100_000 + b"1]"),
        (b'"note":""', b'"note":"' + b"x" * 2000 + b'"'),
    ],
    ids=["count", "size", "encoding", "inflated", "note"],
)
def test_impossible_values_are_refused(library, old, new):
    link = write_link(STATE, library)
    assert read_link(edited(link, old, old), library) == STATE
    with pytest.raises(DataError, match="damaged"):
        read_link(edited(link, old, new), library)


def test_a_later_format_is_named(library):
    with pytest.raises(DataError, match="newer Eigenlens"):
        read_link(edited(write_link(STATE, library), b"{", b"{", version="3"), library)


def test_links_outlive_other_guesses(site, open_site, monkeypatch):
    source = Source("data", site.upload(PENGUINS))
    chosen = State(source, view=View(lasso=replace(LASSO, scatter="rotated", recipe=Recipe())))
    made = [f"?data={source.name}", write_link(chosen, site.library)]
    made.append(full_link(example_state(Source("example", "penguins")), site.library))
    before = [Page.at(link, site.library) for link in made]
    wanted = [(p.analysis.result.eigenvalues, p.colouring.column, p.selected) for p in before]
    assert before[1].selected.any()

    monkeypatch.setattr(guessing, "CONTEXT", {})  # the year becomes a measurement
    monkeypatch.setattr("pca_server.guesses.best_group", lambda *_: 1)
    monkeypatch.setattr("components.figures.colouring.best_group", lambda *_: 1)
    later = open_site().library
    assert len(Page.at("?example=penguins", later).analysis.active) == 5
    for link, (eigenvalues, colour, selected) in zip(made, wanted, strict=True):
        page = Page.at(link, later)
        assert_array_equal(page.analysis.result.eigenvalues, eigenvalues)
        assert_array_equal(page.selected, selected)
        assert page.colouring.column == colour != 1


def test_an_upload_outlives_another_guess_at_its_header(site, open_site, monkeypatch):
    link = f"?data={site.upload(PENGUINS)}"
    monkeypatch.setattr("pca_core.reading.survey.Survey.find_header", lambda *_: 1)
    later = open_site().library
    later.disk_cache.forget(link.removeprefix("?data="))
    assert len(Page.at(link, later).table) == 344


def test_a_changed_lesson_step_keeps_its_place(library):
    state = replace(read_link("?lesson=noise&step=3", library), tab="data")
    assert read_link(write_link(state, library), library) == state
    assert (state.place.step, state.source.shape.size) == (2, 2000)


@pytest.mark.parametrize("link", ["?lesson=units&step=0", "?lesson=units&step=9", "?lesson=other"])
def test_an_unknown_lesson_step(library, link):
    with pytest.raises(DataError, match="no step"):
        read_link(link, library)


def test_an_unknown_example(library):
    with pytest.raises(DataError, match="There are setosa, iris"):
        read_link("?example=lilies", library)
