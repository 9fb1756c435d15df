"""What users stored in any format must open in every later release. Never rewrite these fixtures.

The expected answers were computed with plain numpy from the numbers in the files. The release of
format 1 stored `format-1-misread` from files that it misread; the answers there are the right ones.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from components.workspace import Workspace

FIXTURES = Path(__file__).parents[2] / "fixtures"
ANSWERS = {
    folder.name: json.loads((folder / "answers.json").read_text("utf-8"))
    for folder in sorted(FIXTURES.glob("format-*"))
}
LINKS = [
    pytest.param(stored, wanted, id=f"{stored} {wanted.get('why', number)}")
    for stored, answers in ANSWERS.items()
    for number, wanted in enumerate(answers["links"])
]


@pytest.fixture
def old_site(open_site, tmp_path):
    def old_site(stored):
        shutil.copytree(FIXTURES / stored / "data", tmp_path / "data")
        return open_site()

    return old_site


def check(workspace, wanted):
    assert len(workspace.analysis.rows) == wanted["rows"]
    np.testing.assert_allclose(
        workspace.analysis.result.eigenvalues[:2], wanted["eigenvalues"], 1e-9
    )
    assert np.flatnonzero(workspace.selected).tolist() == wanted.get("selected", [])
    assert (workspace.state.tab, workspace.state.title) == (
        wanted.get("tab", "steps"),
        wanted.get("title", ""),
    )
    if "notices" in wanted:
        assert list(workspace.state.notices) == wanted["notices"]


@pytest.mark.parametrize(("stored", "wanted"), LINKS)
def test_an_old_link_opens(old_site, stored, wanted):
    check(Workspace.at(wanted["link"], old_site(stored).backend), wanted)


@pytest.mark.parametrize("stored", [name for name in ANSWERS if "saved" in ANSWERS[name]])
def test_an_old_saved_analysis_opens(site, stored):
    upload = site.upload((FIXTURES / stored / "analysis.eigenlens").read_bytes())
    check(Workspace.at(f"?data={upload}", site.backend), ANSWERS[stored]["saved"])


def test_an_old_key_deletes_its_upload_and_links(old_site):
    site, answers = old_site("format-1"), ANSWERS["format-1"]
    upload = answers["links"][0]["link"].removeprefix("?data=")
    site.client.delete(f"/api/datasets/{upload}", headers={"Eigenlens-Key": answers["key"]})
    assert upload not in site.backend.uploads
    assert not list(site.folder.glob("links/*"))
