import codecs
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from eigenlens.command import main
from pca_core.examples import EXAMPLES
from pca_core.version import VERSION

PENGUINS = pd.read_csv(EXAMPLES["penguins"].path)
AWKWARD = PENGUINS.iloc[:, 2:6].set_axis(['say "hi"\n)', "=1+1", "Größe, 'cm'", "PC1"], axis=1)
AWKWARD.insert(
    0, "Q", ["=SUM(A1)", "@me", "{=1}", "gap", "-5", *(f'bird "{n}"\nx' for n in range(339))]
)
LANGUAGES = [
    pytest.param([sys.executable, "reproduce.py"], id="Python"),
    pytest.param(["Rscript", "reproduce.R"], id="R", marks=pytest.mark.external),
]


@pytest.fixture
def export(write, tmp_path):
    def export(table, *options):
        main(["fit", str(write(table.to_csv(index=False))), "--out", str(tmp_path), *options])
        return tmp_path

    return export


@pytest.mark.parametrize("command", LANGUAGES)
@pytest.mark.parametrize(
    "options",
    [
        "",
        "--scale center --components 1",
        "--scale pareto --log log10 --missing mean",
        "--snv --components 3",
        "--columns 2-3",
    ],
)
def test_the_scripts_reproduce_the_numbers(export, command, options):
    folder = export(AWKWARD, *options.split())
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    for name, columns in [("eigenvalues", "eigenvalue"), ("scores", r"^PC\d$")]:
        ours, theirs = (
            pd.read_csv(folder / f"{prefix}{name}.csv").filter(regex=columns)
            for prefix in ("", "reproduced_")
        )
        assert_allclose(theirs, ours, rtol=1e-8, atol=1e-10)


def test_scores_have_every_fitted_row_with_its_labels(export):
    folder = export(PENGUINS, "--components", "3", "--varimax")
    scores = pd.read_csv(folder / "scores.csv")
    assert list(scores)[:6] == ["row", "PC1", "PC2", "PC3", "T2", "Q"]
    assert scores["species"].tolist() == PENGUINS["species"].drop([3, 271]).tolist()
    correlations = [
        PENGUINS.iloc[:, 2].dropna().corr(scores.set_index(scores["row"] - 1)[rc])
        for rc in ("RC1", "RC2", "RC3")
    ]
    assert_allclose(pd.read_csv(folder / "varimax.csv").iloc[0, 1:4].astype(float), correlations)
    assert pd.read_csv(folder / "dropped_rows.csv")["row"].tolist() == [4, 272]


def test_formulas_stay_text(export):
    folder = export(AWKWARD)
    scores = pd.read_csv(folder / "scores.csv", dtype=str)
    assert list(scores)[:5] == ["Q (2)", "PC1", "PC2", "T2", "Q"]
    assert scores.iloc[:4, 0].tolist() == ["'=SUM(A1)", "'@me", "{=1}", "-5"]
    assert pd.read_csv(folder / "weights.csv")["column"][1] == "'=1+1"
    workbook = openpyxl.load_workbook(folder / "tables.xlsx")
    assert workbook["scores"]["A2"].value == "=SUM(A1)"
    assert not [
        cell for sheet in workbook for row in sheet for cell in row if cell.data_type == "f"
    ]
    assert workbook["eigenvalues"]["C2"].value == pytest.approx(
        np.linalg.eigvalsh(PENGUINS.iloc[:, 2:6].corr())[-1]
    )


def test_the_methods_name_columns_in_full(export):
    names = [f"Population: Labor force participation (%), {who}" for who in ("men", "women")]
    table = PENGUINS.iloc[:, 2:4].set_axis(names, axis=1)
    assert f'("{names[0]}" and "{names[1]}")' in (export(table) / "methods.txt").read_text("utf-8")


def test_the_methods_say_what_was_done(export):
    methods = (export(PENGUINS, "--log", "log10") / "methods.txt").read_text("utf-8")
    for fact in (
        VERSION,
        "344 rows and 8 columns",
        "342 rows and 4 columns",
        "We dropped 2 of 344 rows",
        '"year"',
        "log10",
        "n − 1",
        "2 of 4 components, the program's default",
        "sum to more than 0",
    ):
        assert fact in methods


def test_a_second_file_is_projected(export, write):
    folder = export(PENGUINS, "--project", str(write(PENGUINS[:3].to_csv(index=False))))
    fitted, projected = (
        pd.read_csv(folder / f"{name}.csv")[["PC1", "PC2", "T2", "Q"]]
        for name in ("scores", "projected_scores")
    )
    assert_allclose(projected, fitted[:3])


def test_only_an_earlier_export_is_overwritten(export, tmp_path, capsys):
    (tmp_path / "scores.csv").write_text("my own")
    with pytest.raises(SystemExit, match="2"):
        export(PENGUINS)
    assert (tmp_path / "scores.csv").read_text() == "my own"
    (tmp_path / "scores.csv").unlink()
    export(PENGUINS)
    export(PENGUINS)
    with pytest.raises(SystemExit, match="2"):
        main(["fit", str(tmp_path / "pca_input.csv"), "--out", str(tmp_path)])
    assert capsys.readouterr().err.count("would overwrite") == 2


def test_a_long_table_is_written_whole_with_its_ids_as_typed(export, monkeypatch):
    monkeypatch.setattr("pca_core.statistics.resampling.MOST_SECONDS", 0)
    monkeypatch.setattr("pca_core.export.writers.MOST_SHEET_CELLS", 1000)
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30_000, 3)), columns=list("xyz"))
    ids = [str(123_456_789_000 + 7 * n) for n in range(len(table))]
    notes = [*"a" * (len(table) - 1), "=é"]
    folder = export(table.assign(id=ids, note=notes), "--columns", "x,z")
    scores = pd.read_csv(folder / "scores.csv", dtype=str)
    assert (scores["id"].tolist(), scores["note"].iloc[-1]) == (ids, "'=é")
    assert (folder / "scores.csv").read_bytes().startswith(codecs.BOM_UTF8)
    assert_allclose(pd.read_csv(folder / "pca_input.csv")[["x", "z"]], table[["x", "z"]])
    assert_allclose(pd.read_csv(folder / "row_quality.csv")["contribution PC2"].sum(), 100)
