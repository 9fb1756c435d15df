import io
import os
import shutil
import time
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from components.workspace import Workspace
from pca_core import DataError, Recipe
from pca_core.examples import EXAMPLES
from pca_core.recipe import RowSet
from pca_server.sharing.links import full_link, write_link
from pca_server.state import Explore, Source, State, View
from pca_server.web.housekeeping import tidy

WINE = EXAMPLES["wine"].path.read_bytes()


def backdate(folder, days):
    for path in [folder, *folder.rglob("*")]:
        os.utime(path, (time.time() - days * 86_400,) * 2)


def test_only_the_key_deletes_and_then_nothing_is_left(site):
    answer, other = site.post(WINE), site.post()
    upload = answer.json["id"]
    links = [f"?data={upload}", full_link(State(Source("data", upload)), site.backend, longest=0)]
    assert all(Workspace.at(link, site.backend).analysis for link in links)
    assert site.client.get(f"/export/how_many.csv{links[0]}").status_code == 200

    for headers in [{}, {"Eigenlens-Key": upload}, other.headers]:
        assert (
            site.client.delete(f"/api/datasets/{upload}", headers=dict(headers)).status_code == 403
        )
    assert [site.delete(posted).status_code for posted in (answer, other, other)] == [200, 200, 404]
    assert not site.files()
    for link in links:  # though this worker still has the table in memory
        with pytest.raises(DataError, match="deleted"):
            Workspace.at(link, site.backend)


def test_the_record_does_not_hold_the_key(site):
    answer = site.post()
    (record,) = site.folder.glob("uploads/*/record.json")
    assert answer.headers["Eigenlens-Key"] not in record.read_text()


def test_the_cache_can_be_thrown_away(site, open_site):
    link = f"?data={site.upload(WINE)}"
    wanted = Workspace.at(link, site.backend).analysis.result.eigenvalues
    for cached in site.folder.glob("cache/**/*.npy"):
        cached.write_bytes(cached.read_bytes()[:200])
    assert_array_equal(Workspace.at(link, open_site().backend).analysis.result.eigenvalues, wanted)
    shutil.rmtree(site.folder / "cache")
    assert_array_equal(Workspace.at(link, open_site().backend).analysis.result.eigenvalues, wanted)


def test_a_full_quota_evicts_only_cache_and_leaves_room_for_links(open_site):
    site, uploads = open_site(max_disk_mb=0.1), []
    while (answer := site.post(WINE)).status_code == 200:
        uploads.append(answer.json["id"])
        assert sum((site.folder / path).stat().st_size for path in site.files()) <= 100_000
    assert "no room" in answer.json["error"]
    assert len(uploads) == 6  # as many as fit with no cache, at 12.9 kB and a record each
    assert all(site.backend.file(upload).path.read_bytes() == WINE for upload in uploads)
    link = full_link(State(Source("data", uploads[0])), site.backend, longest=0)
    assert len(Workspace.at(link, site.backend).table) == 178


@pytest.mark.parametrize("expiry", [None, 30])
def test_only_an_unused_upload_expires_and_only_if_the_host_says(open_site, expiry):
    site = open_site(expiry_days=expiry)
    used, unused = site.upload(), site.upload()
    backdate(site.folder, days=400)
    Workspace.at(f"?data={used}", site.backend)
    restarted = open_site(expiry_days=expiry).backend
    assert (used in restarted.uploads, unused in restarted.uploads) == (True, expiry is None)


def test_abandoned_drafts_are_cleared_but_not_live_ones(site):
    with site.backend.disk.draft() as old, site.backend.disk.draft() as live:
        backdate(old, days=1)
        tidy(site.backend)
        assert (old.exists(), live.exists()) == (False, True)


def test_a_saved_analysis_opens_on_another_server(site, open_site):
    first, second = (
        site.upload(WINE, "wine.csv"),
        site.upload(WINE[:2000].rpartition(b"\n")[0], "new.csv"),
    )
    recipe = Recipe(excluded=(RowSet.of(np.arange(178) < 9),), log="log10")
    view = View(toggled_rows=(20, 21), explore=Explore(second_file=second))
    state = State(Source("data", first), "explore", recipe=recipe, view=view, note="Why?")
    file = site.client.get(f"/export/analysis.eigenlens{write_link(state, site.backend)}").data
    assert first.encode() not in zipfile.ZipFile(io.BytesIO(file)).read("eigenlens.json")

    elsewhere = open_site("elsewhere")
    answer = elsewhere.post(file, "analysis.eigenlens")
    here, there = (
        Workspace(state, site.backend),
        Workspace.at(f"?data={answer.json['id']}", elsewhere.backend),
    )
    assert replace(there.state, source=state.source, view=view) == state
    assert elsewhere.backend.dataset(there.state.source).title == "wine.csv"
    assert elsewhere.backend.file(answer.json["id"]).path.read_bytes() == WINE
    assert_array_equal(there.selected, here.selected)
    assert_array_equal(there.new_rows.centered.take(), here.new_rows.centered.take())
    elsewhere.delete(answer)
    assert not elsewhere.files()


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_saved_example_carries_its_data(site, name):
    file = site.client.get(f"/export/analysis.eigenlens?example={name}").data
    workspaces = [
        Workspace.at(link, site.backend)
        for link in (f"?example={name}", f"?data={site.upload(file)}")
    ]
    np.testing.assert_allclose(
        *(workspace.analysis.result.eigenvalues for workspace in workspaces), rtol=1e-10
    )
    assert workspaces[0].colouring.column == workspaces[1].colouring.column


def test_a_damaged_saved_analysis_is_named(site):
    file = site.client.get("/export/analysis.eigenlens?example=wine").data
    for damaged in (file[:-30], file[:2000] + bytes(50) + file[2050:]):
        assert "saved analysis is damaged" in site.post(damaged).json["error"]
    assert not site.files()
