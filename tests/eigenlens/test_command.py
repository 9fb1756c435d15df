import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from eigenlens.command import main
from pca_core.examples import EXAMPLES

IRIS = pd.read_csv(EXAMPLES["iris"].path)


@pytest.fixture
def numbered_iris(write):
    return str(write(IRIS.set_axis(range(1, 151)).to_csv(index_label="Id")))


def test_json_report(numbered_iris, capsys):
    main(["fit", numbered_iris, "--json"])
    report = json.loads(capsys.readouterr().out)
    assert (report["rows_read"], report["rows_used"], report["scale"]) == (150, 150, "standardize")
    assert report["eigenvalues"][0] == pytest.approx(2.9108180838)
    assert [c["role"] for c in report["columns"]] == ["label", *["active"] * 4, "group"]
    assert '"Id"' in report["notes"][0]


@pytest.mark.parametrize("columns", ["2-3", "sepal length,sepal width"])
def test_columns_and_scale(numbered_iris, capsys, columns):
    main(["fit", numbered_iris, "--json", "--columns", columns, "--scale", "center"])
    wanted = np.linalg.eigvalsh(IRIS.iloc[:, :2].cov())[::-1]
    assert json.loads(capsys.readouterr().out)["eigenvalues"] == pytest.approx(wanted)


def test_plain_report(numbered_iris, capsys):
    main(["fit", numbered_iris, "--components", "3"])
    printed = capsys.readouterr().out
    assert "72.77" in printed
    assert "0.5224" in printed


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--columns", "2,6"], 'text in "species"'),
        (["--columns", "2-9"], "no column"),
        (["--components", "9"], "4 components"),
        (["--scale", "other"], "invalid choice"),
        (["--encoding", "other"], "no encoding"),
        (["--header", "999"], "Line 999"),
    ],
)
def test_a_refusal_is_one_line_and_status_2(numbered_iris, capsys, options, cause):
    with pytest.raises(SystemExit, match="2"):
        main(["fit", numbered_iris, *options])
    printed, errors = capsys.readouterr()
    assert not printed
    assert errors.count("\n") == 1
    assert cause in errors


def test_a_refusal_names_the_option_that_gets_past_it(write, capsys):
    path = str(write("a,b,c\n1.5,2,3\n4.5,5\n7.5,8,1\n2.5,1,9\n"))
    with pytest.raises(SystemExit, match="2"):
        main(["fit", path])
    assert "add --uneven skip" in capsys.readouterr().err
    main(["fit", path, "--uneven", "skip"])


def test_a_missing_file_is_named(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["fit", "no-such-table.csv"])
    assert "no-such-table.csv" in capsys.readouterr().err


def test_fit_does_not_import_the_web_libraries(numbered_iris, pytestconfig):
    program = (
        "import sys; from eigenlens.command import main; main(); "
        "print({'dash', 'flask', 'plotly'} & {*sys.modules})"
    )
    command = [sys.executable, "-c", program, "fit", numbered_iris]
    assert subprocess.check_output(command, cwd=pytestconfig.rootpath).split()[-1] == b"set()"
