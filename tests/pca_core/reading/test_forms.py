"""One table, saved in the many ways that people do."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest
import xlwt
from numpy.testing import assert_array_equal

from pca_core import Dialect

CLEAN = """site,depth,mass,heat
Aé,1.5,1200.25,-3
Bo,0.435,980,4.5
Cy,2.25,15300.5,12
Du,7.125,2400,-0.5
Ek,3,8750.75,6.25
"""
FRAME = pd.read_csv(io.StringIO(CLEAN))
HEADER, *ROWS = CLEAN.splitlines()
BODY = "\n".join(ROWS) + "\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(pattern, text=CLEAN):
    return "".join(pattern.format(line) + "\n" for line in text.splitlines())


def formatted(pattern, marks=",.", separator=","):
    """Return the table as CSV, its numbers formatted with these thousands and decimal marks."""
    table = str.maketrans(",.", marks)
    cells = FRAME.iloc[:, 1:].map(lambda value: pattern.format(value).translate(table))
    return pd.concat([FRAME["site"], cells], axis=1).to_csv(index=False, sep=separator)


def saved(method, **options):
    file = io.BytesIO()
    getattr(FRAME, method)(file, index=False, **options)
    return file.getvalue()


def old_excel():
    workbook, file = xlwt.Workbook(), io.BytesIO()
    sheet = workbook.add_sheet("Data")
    for (row, column), cell in np.ndenumerate(np.vstack([FRAME.columns, FRAME])):
        sheet.write(row, column, cell)
    workbook.save(file)
    return file.getvalue()


FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": FRAME.to_string(index=False),
    "doubled tabs": CLEAN.replace(",", "\t").replace("Bo\t", "Bo\t\t"),
    "space after separator": CLEAN.replace(",", ", "),
    "decimal comma": EUROPEAN,
    "decimal comma and tabs": EUROPEAN.replace(";", "\t"),
    "quoted decimal comma": formatted("{}", ".,"),
    "thousands": formatted("{:,}"),
    "European thousands": formatted("{:,}", ".,", ";"),
    "French thousands": formatted("{:,}", "\u202f,", ";"),
    "Swiss thousands": formatted("{:,}", "'.", ";"),
    "percent": formatted("{}%"),
    "dollars": formatted("${:,} "),
    "euros": formatted("{} €", ".,", ";"),
    "units in cells": formatted("{} mm"),
    "exponents": formatted("{:.8E}"),
    "typographic minus": CLEAN.replace("-", "−"),
    "accountants' minus": CLEAN.replace("-3", "(3)").replace("-0.5", "(0.5)"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "sep line": "sep=;\n" + EUROPEAN,
    "title": "Survey of five sites\n\n" + CLEAN,
    "padded title": "Survey,,,\nYear,2020,,\n,,,\n" + CLEAN,
    "comments": "# made by a logger, model 7\n# a, b, c, d\n" + CLEAN.replace("Cy", "# pause\nCy"),
    "commented header": "# " + CLEAN.replace(",", " "),
    "units row": f"{HEADER}\n,m,g,°C\n{BODY}",
    "two-row header": f",Size,,Climate\n{CLEAN}",
    "footer": CLEAN + "\nSource: our own survey\n",
    "padded footer": CLEAN + ",,,\nSource: our own survey,,,\n",
    "total": CLEAN + "Total,14.31,28631.5,19.25\n",
    "unlabelled total": CLEAN + ",14.31,28631.5,19.25\n",
    "total on top": f"{HEADER}\nTotal,14.31,28631.5,19.25\n{BODY}",
    "subtotal": CLEAN.replace("Cy", "North total,1.935,2180.25,1.5\nCy"),
    "detection limits": f"{HEADER}\nDetection limit,0.01,0.1,0.1\n{BODY}",
    "matrix below": CLEAN + "\n,depth,mass,heat\ndepth,1,,\nmass,0.1,1,\nheat,0.2,0.9,1\n",
    "long preamble": "".join(f"Setting {n},{n}.5\n" for n in range(300)) + CLEAN,
    "metadata that holds numbers": f"!Sample_taxid,9606,9606,9606\n!begin\n{CLEAN}!end\n",
    "flags": CLEAN.replace("4.5", "4.5 p").replace("980", "980 e"),
    "statistics": CLEAN + "Mean,2.9,5726,3.9\nSD,2.6,6230,5.9\n",
    "empty rows": CLEAN.replace("Cy", "\n,,,\n  \nCy"),
    "trailing separators": each_line("{},,"),
    "trailing separator in the header": f"{HEADER},\n{BODY}",
    "trailing separator in the rows": f"{HEADER}\n{each_line('{},', BODY)}",
    "all quoted": FRAME.to_csv(index=False, quoting=1),
    "whole lines quoted": each_line('"{}"'),
    "gzip": gzip.compress(CLEAN.encode()),
    "xlsx": saved("to_excel"),
    "xlsx lower down": saved("to_excel", startrow=3),
    "xls": old_excel(),
    "ods": saved("to_excel", engine="odf"),
    "Parquet": saved("to_parquet"),
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_clean_table(read, content):
    table = read(content)
    assert table.names == tuple(FRAME)
    assert table.texts[0].tolist() == FRAME["site"].tolist()
    assert_array_equal(table.values[:, 1:], FRAME.iloc[:, 1:])


@pytest.mark.parametrize(
    "form", ["title", "comments", "units row", "footer", "total", "unlabelled total"]
)
def test_whatever_is_skipped_gets_a_note(read, form):
    assert read(FORMS[form]).notes
    assert not read(CLEAN).notes


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "Größe,Gewicht,Fläche m²,Höhe"),
        ("cp1252", "año,tamaño,peso,°C"),
        ("cp1251", "город,глубина,масса,температура"),
        ("cp932", "地点,深さ,質量,おんど"),
        ("gb18030", "地点名称,深度,质量,温度"),
    ],
)
def test_other_code_pages(read, encoding, names):
    assert ",".join(read(f"{names}\n{BODY.replace('é', 'a')}".encode(encoding)).names) == names


@pytest.mark.parametrize("separator", [":", "~", "§"])
def test_any_character_can_be_the_separator(read, separator):
    table = read(CLEAN.replace(",", separator), Dialect(separator=separator))
    assert_array_equal(table.values[:, 1:], FRAME.iloc[:, 1:])


def test_lists_inside_cells_do_not_mislead(read):
    lines = [f"P{n};Q{n};R{n}\t{n};{n + 1};7\t{n}.5\t{n * n}\n" for n in range(20)]
    assert read("".join(["ids\tcounts\ta\tb\n", *lines])).names == ("ids", "counts", "a", "b")


def test_hidden_sheets_are_passed_over_and_merged_groups_filled(read):
    file = io.BytesIO()
    with pd.ExcelWriter(file, "openpyxl") as workbook:
        FRAME.to_excel(workbook, sheet_name="Lookup")
        grouped = FRAME.assign(side=list("nnnss")).set_index(["side", "site"])
        grouped.to_excel(workbook, sheet_name="Data", merge_cells=True)
        workbook.sheets["Lookup"].sheet_state = "hidden"
    assert read(file.getvalue()).texts[0].tolist() == list("nnnss")


def test_the_first_sheet_with_numbers_is_read_unless_another_is_chosen(read):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as workbook:
        pd.DataFrame({"About": ["See the next sheet"]}).to_excel(workbook, sheet_name="Read me")
        FRAME.to_excel(workbook, sheet_name="2020", index=False)
        FRAME[:3].to_excel(workbook, sheet_name="2021", index=False)
    assert read(file.getvalue()).dialect.sheet == "2020"
    assert len(read(file.getvalue(), Dialect(sheet="2021"))) == 3


def test_a_sheet_reads_numbers_beside_blanks_words_and_truth_values(read):
    columns = {"a": [1.234, None, 3], "b": [1.5, "n/a", "2.5"], "c": [True, False, True]}
    file = io.BytesIO()
    pd.DataFrame(columns).to_excel(file, index=False)
    table = read(file.getvalue())
    np.testing.assert_array_equal(table.values[:, :2], [[1.234, 1.5], [np.nan] * 2, [3, 2.5]])
    assert table.texts[2].tolist() == ["True", "False", "True"]


def test_parquet_keeps_an_id_that_grows_too_long_for_a_float_only_at_its_end(read, monkeypatch):
    monkeypatch.setattr("pca_core.reading.parquet.BATCH_CELLS", 4)
    ids = [2**53 + n for n in range(-3, 2)]
    table = read(pd.DataFrame({"id": ids, "n": [5, 3, 8, 1, 9]}).to_parquet())
    assert table.texts[0].tolist() == list(map(str, ids))
    assert table.values[:, 1].tolist() == [5, 3, 8, 1, 9]
