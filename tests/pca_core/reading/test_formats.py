"""What workbooks, Parquet, SPSS and Stata files hold besides plain cells."""

import io
import uuid

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
import xlsxwriter
from pyarrow import parquet

from pca_core import DataError, Dialect, analyze, read_table
from pca_core.reading import ReadLimits
from pca_core.roles.columns import assign_roles

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame(RANDOM.normal(20, 3, (12, 3)).round(2), columns=list("abc"))


def roles(table):
    return {column.name: column.role for column in assign_roles(table, None)}


def workbook(change, frame=FRAME):
    file = io.BytesIO()
    frame.to_excel(file, index=False)
    book = openpyxl.load_workbook(file)
    change(book.active)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_hidden_rows_and_columns_can_be_left_out(read):
    def hide(sheet):
        sheet.row_dimensions[4].hidden = sheet.column_dimensions["B"].hidden = True

    kept, skipped = read(workbook(hide)), read(workbook(hide), Dialect(hidden="skip"))
    assert (len(kept), kept.doubts.hidden_rows, kept.doubts.hidden_columns) == (12, 1, (1,))
    wanted = np.linalg.eigvalsh(FRAME.drop(index=2, columns="b").corr())[::-1]
    np.testing.assert_allclose(analyze(skipped).result.eigenvalues, wanted)
    assert len(read(workbook(hide), Dialect(hidden="skip", restored=(4,)))) == 12


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_merged_words_and_numbers_count_for_each_row(read, engine):
    sides, doses = list("nnnnnnssssss"), np.repeat([1.5, 2.5, 4.5], 4)
    frame = FRAME.assign(side=sides, dose=doses, n=range(12)).set_index(["side", "dose", "n"])
    frame.to_excel(file := io.BytesIO(), engine=engine, merge_cells=True)
    table = read(file.getvalue())
    assert (table.texts[0].tolist(), table.values[:, 1].tolist()) == (sides, doses.tolist())


def with_formulas(cells, result=None):
    book = xlsxwriter.Workbook(file := io.BytesIO())
    sheet = book.add_worksheet()
    for row, values in enumerate([[*FRAME, "d"], *FRAME.to_numpy()]):
        sheet.write_row(row, 0, values)
    for row, column in cells:
        sheet.write_formula(row, column, "=A2*B2", value=result(row) if result else 0)
    book.close()
    return file.getvalue()


def test_formulas_that_were_never_calculated_are_named(read):
    column = [(row, 3) for row in range(1, 13)]
    with pytest.raises(DataError, match=r"12 formulas that no program has calculated.* row 2"):
        read(with_formulas(column))
    assert np.isnan(read(with_formulas(column), Dialect(formulas="blank")).values[:, 3]).all()
    assert read(with_formulas(column, lambda row: row % 3)).values[:3, 3].tolist() == [1, 2, 0]


def test_uncalculated_totals_are_no_row_of_zeros(read):
    table = read(with_formulas([(13, column) for column in range(3)]))
    np.testing.assert_array_equal(table.values[:, :3], FRAME)


@pytest.mark.parametrize("name", [None, "plot"])
def test_a_pandas_index_names_the_rows(read, name):
    frame = FRAME.set_axis(pd.Index(RANDOM.choice(900, 12, replace=False), name=name))
    assert roles(read(frame.to_parquet()))[name or "index"] == "label"
    assert roles(read(frame.reset_index(names="size").to_parquet()))["size"] == "active"


def test_parquet_with_unusual_types_and_decimal_commas(read):
    ids = [uuid.UUID(int=n) for n in range(3)]
    columns = {
        "id": pa.array([each.bytes for each in ids], pa.uuid()),
        "blob": pa.array([b"\xff", b"\xfe", b""], pa.large_binary()),
        "x": ["1,234", "2,345", "3,456"],
    }
    parquet.write_table(pa.table(columns), file := io.BytesIO())
    table = read(file.getvalue(), Dialect(decimal=","))
    assert table.texts[0].tolist() == list(map(str, ids))
    assert table.values[:, 2].tolist() == [1.234, 2.345, 3.456]


ITEMS = pd.DataFrame(RANDOM.integers(1, 6, (30, 3)), columns=["q1", "q2", "q3"])
SCALE = {1: "Low", 2: "Lowish", 3: "No opinion", 4: "Highish", 5: "High", 8: "Don't know"}


@pytest.fixture(params=["sav", "dta"])
def labelled(request, tmp_path):
    frame = ITEMS.assign(sex=[1, 2] * 15, income=RANDOM.normal(900, 50, 30).round(1))
    frame.loc[0, "q1"] = 8
    options = {
        "column_labels": {"q1": "How was it?"},
        "variable_value_labels": dict.fromkeys(ITEMS, SCALE) | {"sex": {1: "Man", 2: "Woman"}},
    }
    if request.param == "sav":
        frame.loc[1, "income"] = 950.25
        options["missing_ranges"] = {"income": [950.25]}
    else:
        frame["income"] = frame["income"].astype(object).mask(frame.index == 1, "a")
        options["missing_user_values"] = {"income": ["a"]}
    getattr(pyreadstat, f"write_{request.param}")(frame, path := tmp_path / "survey", **options)
    return path


def test_labels_and_missing_codes_of_statistics_packages(labelled):
    table = read_table(labelled)
    assert list(roles(table).values()) == ["active", "active", "active", "group", "active"]
    assert table.groups(3).levels == ["Man", "Woman"]
    assert table.annotations[0][0] == "How was it?"
    assert np.argwhere(np.isnan(table.values)).tolist() == [[0, 0], [1, 4]]
    np.testing.assert_array_equal(table.values[1:, :3], ITEMS[1:])


def test_a_damaged_or_oversized_spss_or_stata_file_is_refused(labelled, read):
    with pytest.raises(DataError, match="damaged or cut short"):
        read(labelled.read_bytes()[:300])
    with pytest.raises(DataError, match="over the limit"):
        read_table(labelled, limits=ReadLimits(cells=100))
