"""What users stored in format 1 must open in every later release. Never rewrite these fixtures.

Their answers are plain numpy's, from the numbers that the files were made of.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from components.page import Page

STORED = Path(__file__).parent.parent / "fixtures/format-1"
ANSWERS = json.loads((STORED / "answers.json").read_text("utf-8"))


@pytest.fixture
def old_site(open_site, tmp_path):
    shutil.copytree(STORED / "data", tmp_path / "data")
    return open_site()


def check(page, wanted):
    assert len(page.analysis.rows) == wanted["rows"]
    np.testing.assert_allclose(page.analysis.result.eigenvalues[:2], wanted["eigenvalues"], 1e-9)
    assert np.flatnonzero(page.selected).tolist() == wanted.get("selected", [])
    assert (page.state.tab, page.state.title) == (
        wanted.get("tab", "steps"),
        wanted.get("title", ""),
    )


@pytest.mark.parametrize("wanted", ANSWERS["links"], ids=lambda wanted: wanted["link"][:20])
def test_a_link(old_site, wanted):
    check(Page.at(wanted["link"], old_site.library), wanted)


def test_a_saved_analysis(site):
    upload = site.upload((STORED / "analysis.eigenlens").read_bytes())
    check(Page.at(f"?data={upload}", site.library), ANSWERS["saved"])


def test_a_key(old_site):
    upload = ANSWERS["links"][0]["link"].removeprefix("?data=")
    old_site.client.delete(f"/api/datasets/{upload}", headers={"Eigenlens-Key": ANSWERS["key"]})
    assert upload not in old_site.library.uploads
    assert not list(old_site.folder.glob("links/*"))
