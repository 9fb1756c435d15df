import base64
import zlib
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
from numpy.testing import assert_array_equal

from components.workspace import Workspace
from pca_core import DataError, Dialect, Keep, Recipe, Roles
from pca_core.examples import EXAMPLES
from pca_core.roles import guesses
from pca_server.sharing import links
from pca_server.sharing.links import full_link, read_link, write_link
from pca_server.state import FORMAT, Axes, Lasso, Source, State, View, example_state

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
def test_plain_links_stay_plain(backend, link):
    assert write_link(read_link(link + "&utm_source=mail&t=1", backend), backend) == link


def test_no_query_opens_setosa(backend):
    assert read_link("", backend).source == Source("example", "setosa")


def test_an_example_needs_no_disk(site, open_site):
    link = write_link(STATE, site.backend)
    assert read_link(link, open_site("elsewhere").backend) == STATE
    assert not site.files()


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_shared_example_is_short(backend, name):
    assert len(full_link(example_state(Source("example", name)), backend)) < 200


def test_an_example_can_be_changed_back_to_the_defaults(backend):
    state = State(Source("example", "setosa"))
    assert read_link(write_link(state, backend), backend) == state != example_state(state.source)


def test_a_link_cut_anywhere_is_noticed(site):
    upload = Source("data", site.upload())
    for link in [
        write_link(STATE, site.backend),
        write_link(replace(STATE, source=upload), site.backend),
        full_link(State(upload), site.backend, longest=0),
        f"?data={upload.name}",
        "?example=breast-cancer",
    ]:
        for end in range(2, len(link)):
            with pytest.raises(DataError, match=r"cut off|no example"):
                read_link(link[:end], site.backend)


def test_a_long_state_is_stored_for_every_worker(site, open_site):
    rows = tuple(range(1000)) * 30
    state = replace(STATE, view=View(toggled_rows=rows))
    link = write_link(state, site.backend)
    assert len(link) < 25
    assert read_link(link, open_site().backend) == state
    assert read_link(link + "&tab=data", site.backend).tab == "data"
    with pytest.raises(DataError, match="another server"):
        read_link(link, open_site("elsewhere").backend)


@pytest.mark.parametrize(
    "link", ["?k=../uploads", "?data=..", "?data=../links", "?data=" + "0" * 32, "?example=../x"]
)
def test_ids_are_no_paths(backend, link):
    with pytest.raises(DataError):
        read_link(link, backend)


def edited(link, old, new, version=FORMAT):
    """Return the link with `old` replaced by `new` in its JSON, and with a valid checksum."""
    payload = dict(parse_qsl(link[1:]))["s"].split(".")[1]
    text = zlib.decompressobj(-15, links.DICTIONARIES[str(FORMAT)]).decompress(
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
        (b'"enlarged":null', b'"enlarged":"' + b"x" * 41 + b'"'),
    ],
    ids=["count", "size", "encoding", "inflated", "note", "name"],
)
def test_impossible_values_are_refused(backend, old, new):
    link = write_link(STATE, backend)
    assert read_link(edited(link, old, old), backend) == STATE
    with pytest.raises(DataError, match="damaged"):
        read_link(edited(link, old, new), backend)


@pytest.mark.parametrize("link", ["?tab=la", "?tab=lab&experiment=", "?tab=lab&experiment=a.b"])
def test_a_malformed_tab_or_experiment_is_refused(backend, link):
    with pytest.raises(DataError, match="damaged"):
        read_link(link, backend)


def test_a_later_format_is_named(backend):
    with pytest.raises(DataError, match="newer Eigenlens"):
        read_link(edited(write_link(STATE, backend), b"{", b"{", version=FORMAT + 1), backend)


def test_links_outlive_other_guesses(site, open_site, monkeypatch):
    source = Source("data", site.upload(PENGUINS))
    chosen = State(source, view=View(lasso=replace(LASSO, scatter="rotated", recipe=Recipe())))
    made = [f"?data={source.name}", write_link(chosen, site.backend)]
    made.append(full_link(example_state(Source("example", "penguins")), site.backend))
    before = [Workspace.at(link, site.backend) for link in made]
    wanted = [
        (each.analysis.result.eigenvalues, each.colouring.column, each.selected) for each in before
    ]
    assert before[1].selected.any()

    monkeypatch.setattr(guesses, "CONTEXT", {})  # the year becomes a measurement
    monkeypatch.setattr("pca_server.sharing.snapshots.best_group", lambda *_: 1)
    monkeypatch.setattr("components.figures.base.colours.best_group", lambda *_: 1)
    later = open_site().backend
    assert len(Workspace.at("?example=penguins", later).analysis.active) == 5
    for link, (eigenvalues, colour, selected) in zip(made, wanted, strict=True):
        workspace = Workspace.at(link, later)
        assert_array_equal(workspace.analysis.result.eigenvalues, eigenvalues)
        assert_array_equal(workspace.selected, selected)
        assert workspace.colouring.column == colour != 1


def test_an_upload_outlives_another_guess_at_its_header(site, open_site, monkeypatch):
    link = f"?data={site.upload(PENGUINS)}"
    monkeypatch.setattr("pca_core.reading.header.head_counts.HeadCounts.find_header", lambda *_: 1)
    later = open_site().backend
    later.disk_cache.forget(link.removeprefix("?data="))
    assert len(Workspace.at(link, later).table) == 344


def test_a_changed_lesson_step_keeps_its_place(backend):
    state = replace(read_link("?lesson=noise&step=3", backend), tab="data")
    assert read_link(write_link(state, backend), backend) == state
    assert (state.place.step, state.source.shape.size) == (2, 2000)


@pytest.mark.parametrize("link", ["?lesson=units&step=0", "?lesson=units&step=9", "?lesson=other"])
def test_an_unknown_lesson_step(backend, link):
    with pytest.raises(DataError, match="no step"):
        read_link(link, backend)


def test_an_unknown_example(backend):
    with pytest.raises(DataError, match="There are setosa, iris"):
        read_link("?example=lilies", backend)
