"""A link gives the table that was shared, and no more."""

import io
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from components.workspace import Workspace
from pca_core import DataError, Dialect, Keep
from pca_server.sharing.links import full_link
from pca_server.sharing.parts import withholding

ROWS = [[1.5, 2.25, 7.5], [2.5, 1.25, 3.5], [4.5, 7.25, 1.5], [3.5, 3.25, 9.5]]
PEOPLE = pd.DataFrame(
    {
        "patient": [f"Name-{n}" for n in range(12)],
        "ward": ["Ward-A", "Ward-B"] * 6,
        "mood": ["Agree", "Disagree", "Neutral", "Strongly agree"] * 3,
        **dict(zip("abc", np.random.default_rng(0).normal(size=(3, 12)), strict=True)),
    }
)


def workbook():
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, factor in [("Public", 1), ("Marks", 2), ("Salaries", 3)]:
        sheet = book.create_sheet(name)
        for row in [[f"{name.lower()}_{n}" for n in "xyz"], *(np.array(ROWS) * factor).tolist()]:
            sheet.append(row)
    sheet.sheet_state = "veryHidden"
    book.save(file := io.BytesIO())
    return file.getvalue()


def everything_given(site, link):
    """All the text that the holder of a link gets from its page and its files."""
    given = [str(site.page(f"{link}&tab={tab}")) for tab in ("steps", "explore", "data", "export")]

    def unpack(content):
        if not content.startswith(b"PK"):
            return content.decode(errors="replace")
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return " ".join(unpack(archive.read(name)) for name in archive.namelist())

    for name in ("analysis.eigenlens", "analysis.zip"):
        given.append(unpack(site.client.get(f"/export/{name}{link}").data))
    return " ".join(given).lower()


def switch(site, link, sheet, keys=()):
    return site.page(link, [("correct_reading", {"setting": "sheet", "value": sheet})], keys)


def test_a_guest_gets_nothing_of_the_other_sheets(site):
    link = f"?data={site.upload(workbook())}"
    given = everything_given(site, link)
    assert "public_x" in given
    assert "salaries" not in given
    assert "marks_" not in given
    assert "Only its uploader" in switch(site, link, "Salaries")["message"]
    state = Workspace.at(link, site.backend).state
    forged = full_link(replace(state, dialect=Dialect(sheet="Salaries")), site.backend)
    assert "Only its uploader" in str(Workspace.at(forged, site.backend).problem)


def test_the_uploader_s_other_sheet_has_a_link_that_does_not_lead_back(site):
    answer = site.post(workbook())
    whole, keys = answer.json["id"], [answer.headers["Eigenlens-Key"]]
    assert "Salaries" in str(site.page(f"?data={whole}&tab=data", keys=keys))
    link = switch(site, f"?data={whole}", "Marks", keys)["link"]
    given = everything_given(site, link)
    assert "marks_x" in given
    assert not [secret for secret in (whole, "public_x", "salaries") if secret in given + link]
    assert whole in switch(site, link, "Public", keys)["link"]
    site.delete(answer)
    with pytest.raises(DataError, match="deleted"):
        Workspace.at(link, site.backend)
    assert not site.files()


def test_a_saved_sheet_gives_the_same_numbers_elsewhere(site, open_site):
    link, elsewhere = f"?data={site.upload(workbook())}", open_site("elsewhere")
    file = site.client.get(f"/export/analysis.eigenlens{link}").data
    opened = Workspace.at(f"?data={elsewhere.upload(file)}", elsewhere.backend)
    assert_array_equal(opened.table.values, ROWS)
    assert opened.table.names == ("public_x", "public_y", "public_z")


def test_withheld_columns_are_nowhere_and_change_no_number(site):
    answer = site.post(PEOPLE.to_csv(index=False).encode())
    own = Workspace.at(f"?data={answer.json['id']}", site.backend)
    # Listing a column's groups in the sidebar puts them into the state.
    state = replace(own.state, recipe=replace(own.recipe, keep=Keep(1, ("Ward-A", "Ward-B"))))
    link = full_link(withholding(state, [0, 1, 3], site.backend), site.backend, longest=0)
    shared = Workspace.at(link, site.backend)
    assert_array_equal(shared.analysis.result.scores(), own.analysis.result.scores())
    assert shared.table.names[2:] == ("mood", "a", "b", "c")  # "a" is needed, so it stays
    given = everything_given(site, link) + str(shared.state).lower()
    assert not [word for word in ("name-", "ward-", "patient", answer.json["id"]) if word in given]
    site.delete(answer)
    assert not site.files()


def test_a_made_up_extract_is_refused(site):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("table.json", '{"names": ["a"], "rows": 5}')
    assert "damaged" in site.post(file.getvalue()).json["error"]


def test_tecator_s_note_goes_wherever_its_data_goes(site):
    note = "as long as this permission note is attached"
    file = site.client.get("/export/analysis.eigenlens?example=meat-spectra").data
    assert note in zipfile.ZipFile(io.BytesIO(file)).read("TERMS.txt").decode()
    for link in ("?example=meat-spectra", f"?data={site.upload(file)}"):
        assert note in site.client.get(f"/export/methods.txt{link}").text
