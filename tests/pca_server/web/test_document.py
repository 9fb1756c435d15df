"""The document and its files. These fail if Dash changes what the framework relies on."""

import gzip
import re
import shutil
from urllib.parse import urljoin

import brotli
import pytest

from components.assets_folder import ASSETS
from components.framework.document import ROOT


def addresses(site, path="/"):
    found = re.findall(r'(?:src|href)="([^"]+)"', site.client.get(path).text)
    return [address for address in found if not address.startswith("data:")]


def test_every_address_is_relative(site):
    document = site.client.get("/").text
    assert ROOT not in document
    assert '"requests_pathname_prefix":"./"' in document
    assert not [address for address in addresses(site) if address.startswith(("/", "http"))]


@pytest.mark.parametrize(
    ("encoding", "unpack"), [("br", brotli.decompress), ("gzip", gzip.decompress)]
)
def test_static_files_are_compressed_and_kept_by_the_browser(site, encoding, unpack):
    paths = [urljoin("/", address) for address in addresses(site)]
    assert any("dash_renderer" in path for path in paths)
    for path in paths:
        plain = site.client.get(path)
        packed = site.client.get(path, headers={"Accept-Encoding": encoding})
        assert unpack(packed.data) == plain.data or len(plain.data) < 500
        assert packed.cache_control.max_age > 10**7
        assert packed.headers["X-Content-Type-Options"] == "nosniff"


def test_a_file_of_another_version_is_not_kept(site):
    answer = site.client.get("/files/earlier/assets/main.mjs")
    assert (answer.status_code, answer.cache_control.max_age) == (200, None)


@pytest.mark.parametrize(
    "path",
    [
        "/files/1/other.css",
        "/files/1/assets/../app.py",
        "/files/1/x/y",
        "/uploads",
        "/api/datasets",
    ],
)
def test_nothing_else_is_served(site, path):
    assert site.client.get(path).status_code == 404


def test_plotly_is_loaded_early_only_where_there_are_plots(site):
    assert any("plotly" in address for address in addresses(site))
    assert not any("plotly" in address for address in addresses(site, "/?tab=data"))


@pytest.fixture
def own_assets(tmp_path, monkeypatch):
    folder = shutil.copytree(ASSETS, tmp_path / "assets")
    monkeypatch.setattr("components.framework.document.ASSETS", folder)
    monkeypatch.setattr("components.framework.static_files.FOLDERS", {"assets": folder})
    return folder


def test_a_file_dropped_into_the_assets_is_loaded(own_assets, open_site):
    (own_assets / "school.css").write_text("h1 { color: teal }")
    site = open_site()
    (address,) = (address for address in addresses(site) if "school.css" in address)
    assert site.client.get(address).text == site.client.get("/assets/school.css").text
    assert "teal" in site.client.get(address).text


def test_in_debug_mode_a_changed_file_is_served_at_once(own_assets, open_site):
    site = open_site()
    site.client.application.debug = True
    (address,) = (address for address in addresses(site) if "main.mjs" in address)
    assert site.client.get(address).cache_control.no_cache
    (own_assets / "main.mjs").write_text("/* changed */")
    assert site.client.get(address).text == "/* changed */"
