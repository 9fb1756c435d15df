"""Damaged cache is made anew, damage to what must last is named, and nothing deleted lingers."""

import os
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

from components.workspace import Workspace
from pca_core import DataError, Dialect
from pca_core.examples import EXAMPLES
from pca_core.statistics import resampling
from pca_server.sharing.links import full_link
from pca_server.state import Source, State
from pca_server.storage import files
from pca_server.web.housekeeping import tidy

WINE = EXAMPLES["wine"].path.read_bytes()
DAMAGE = {
    "zeroed": lambda content: content[:300] + bytes(200) + content[500:],
    "changed": lambda content: content[:-3] + b"77\n",
    "cut": lambda content: content[: len(content) // 2],
    "emptied": lambda content: b"",
}


def damage(site, pattern, how):
    (path,) = site.folder.glob(pattern)
    path.write_bytes(DAMAGE[how](path.read_bytes()))


@pytest.mark.parametrize("how", ["zeroed", "cut"])
@pytest.mark.parametrize("name", ["values.npy", "answer.npz", "checksums.json"])
def test_damaged_cache_is_made_anew(site, open_site, monkeypatch, name, how):
    monkeypatch.setattr(resampling, "MOST_REPLICATES", 0)  # the fewest will do
    link = f"/export/how_many.csv?data={site.upload(WINE)}"
    wanted = site.client.get(link).text
    for path in site.folder.glob(f"cache/**/{name}"):
        path.write_bytes(DAMAGE[how](path.read_bytes()))
    assert open_site().client.get(link).text == wanted


@pytest.mark.parametrize("how", DAMAGE)
def test_a_damaged_original_is_named(site, open_site, how):
    upload = site.upload(WINE, "wine.csv")
    site.backend.forget(upload)
    damage(site, "uploads/*/original", how)
    problem = Workspace.at(f"?data={upload}", open_site().backend).problem
    assert 'copy of "wine.csv" is damaged' in str(problem)


@pytest.mark.parametrize("how", ["cut", "emptied"])
def test_a_damaged_link_or_record_is_named_and_stops_nothing_else(site, open_site, how):
    upload = site.upload()
    link = full_link(State(Source("data", upload)), site.backend, longest=0)
    damage(site, "links/*/query", how)
    damage(site, "uploads/*/record.json", how)
    restarted = open_site(expiry_days=30)
    for each, what in [(link, "this link"), (f"?data={upload}", "this upload")]:
        with pytest.raises(DataError, match=f"{what} is damaged"):
            Workspace.at(each, restarted.backend)
    open_site(expiry_days=1e-9)
    assert not site.files()


@pytest.mark.parametrize("during", ["reading", "resampling"])
def test_deleting_during_work_leaves_nothing(site, monkeypatch, during):
    answer = site.post(WINE)
    module, name = (files, "read_table") if during == "reading" else (resampling, "resample")
    work = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: (work(*given), site.delete(answer))[0])
    source = Source("data", answer.json["id"])
    if during == "reading":
        site.backend.table(source, Dialect(header=1))
    else:
        site.backend.resampled(source, Dialect(), State(source).recipe)
    assert not site.files()


def test_deleting_works_where_a_mapped_file_cannot_be_moved_or_removed(site, monkeypatch):
    """As on Windows."""
    answer, unlink = site.post(WINE), os.unlink

    def refuse_arrays(path, **options):
        if Path(path).suffix == ".npy":
            raise PermissionError
        unlink(path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(os, "unlink", refuse_arrays)
        patch.delattr(os, "rename")
        assert site.delete(answer).status_code == 200
    assert {path.suffix for path in site.files()} == {".npy"}
    tidy(site.backend)
    assert not site.files()


def test_a_server_that_cannot_write_says_so_and_still_shows_examples(open_site, tmp_path, caplog):
    (tmp_path / "file").touch()
    site = open_site("file/data")
    assert "cannot store anything" in caplog.text
    assert "cannot store anything" in site.client.get("/healthz").json["problem"]
    answer = site.post()
    assert (answer.status_code, "cannot store" in answer.json["error"]) == (503, True)
    assert site.client.get("/export/how_many.csv?example=iris").status_code == 200


def test_a_container_without_a_volume_says_that_it_forgets(open_site, caplog, monkeypatch):
    monkeypatch.setattr(Path, "is_mount", lambda path: path == Path("/"))
    site = open_site(needs_volume=True)
    assert "forgets its uploads" in caplog.text
    assert_array_equal(
        Workspace.at(f"?data={site.upload(WINE)}", site.backend).table.values.shape, (178, 14)
    )
    monkeypatch.setattr(Path, "is_mount", lambda path: path == site.folder)
    assert open_site(needs_volume=True).backend.storage.problem is None
