"""Properties of reading that hold for generated files.

For a long run: pytest tests/pca_core/reading/test_properties.py --hypothesis-profile long
"""

import csv
import gzip
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from pca_core import DataError, Dialect, Recipe, analyze
from pca_core.analysis import arrange
from pca_core.questions import Situation, open_questions
from pca_core.reading.text import delimited, spans

WORDS = ["oak", "NA", "red fir", "a, b", 'the "big" one', "x;y", "Zoë"]
PIECES = [
    *',;\t| "\n\r#%$.-\0é',
    *["\r\n", "1", "23", "4.5", "6,7", "1,234", "007", "1990", "1e308", "-1e308", "1e-320"],
    *["a", "name", "id", "NA", "<LOD", "Total", "SD", "sep=;", "5 mm", "\ufeff", "2020-01-01"],
]


@st.composite
def saved_tables(draw):
    random = np.random.default_rng(draw(st.integers(0, 10_000)))
    rows, columns = draw(st.integers(5, 40)), draw(st.integers(2, 9))
    values = (random.normal(size=(rows, columns)) * 10.0 ** random.integers(0, 6, columns)).round(2)
    if draw(st.booleans()):
        values[random.integers(1, rows - 1), random.integers(columns)] = np.nan
    separator = draw(st.sampled_from(",;\t| "))
    marks = str.maketrans(",.", draw(st.sampled_from([",.", ".,"])))
    pattern = draw(st.sampled_from(["{:.2f}", "{:.2f}%", "£{:.2f}", "{:.2f} €", "{:.2f} kg"]))
    if separator != " " and draw(st.booleans()):
        pattern = pattern.replace(":", ":,")
    gaps = ["NA", "?", "n/a"]
    if separator != " ":
        gaps.append("")
    gap = draw(st.sampled_from(gaps))

    records = [
        [gap if np.isnan(v) else pattern.format(v).translate(marks) for v in row] for row in values
    ]
    names = [f"size {letter}" for letter in "abcdefghi"[:columns]]
    if draw(st.booleans()):
        records = [[*record, random.choice(WORDS)] for record in records]
        names.append("tree")
    titles = draw(st.sampled_from([[], [["Forest survey"], []], [["# exported"]]]))
    text = io.StringIO()
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    line_end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=line_end)
    writer.writerows([*titles, names, *records])
    content = text.getvalue().encode(
        draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    )
    return gzip.compress(content) if draw(st.booleans()) else content, names, values


@given(saved_tables())
def test_round_trip(read, saved):
    content, names, values = saved
    table = read(content)
    assert list(table.names) == names
    assert_array_equal(table.values[:, : values.shape[1]], values)


cells = st.lists(st.sampled_from(PIECES), max_size=2).map("".join)
grids = st.integers(1, 5).flatmap(
    lambda n: st.lists(st.lists(cells, min_size=n, max_size=n), max_size=9)
)
near_tables = st.builds(
    lambda grid, mark: "\n".join(map(mark.join, grid)), grids, st.sampled_from(",;\t ")
)


@given(st.binary() | st.lists(st.sampled_from(PIECES)).map("".join) | near_tables, st.booleans())
def test_any_bytes_give_a_result_or_a_one_line_message(read, content, transpose):
    message = None
    try:
        table, recipe = read(content), Recipe(transpose=transpose)
        list(open_questions(Situation(Dialect(), recipe, table, *arrange(table, recipe), None)))
        analysis = analyze(table, recipe)
    except DataError as error:
        message = str(error)
    if message is None:
        assert np.isfinite(analysis.result.scores()).all(axis=None)
    else:
        assert len(message.splitlines()) == 1


@st.composite
def tables_with_a_late_fault(draw):
    lines = ["a,b,c", *(f"{n}.5,{n * n % 7},w{n % 3}" for n in range(60))]
    faults = [
        "",
        "# remark",
        "1.5",
        "1,2,x,y",
        "NA,,z",
        "<LOD,2,x",
        '1,2,"two\nlines"',
        '1,2,5"',
        "1,2,é",
    ]
    for _ in range(draw(st.integers(1, 3))):
        lines.insert(draw(st.integers(10, 61)), draw(st.sampled_from([*faults, "Total,9,"])))
    line_end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    encoding = draw(st.sampled_from(["utf-8", "utf-16"]))
    return line_end.join(lines).encode(encoding)


@given(tables_with_a_late_fault(), st.sampled_from(["refuse", "skip", "pad"]), st.integers(8, 99))
def test_it_does_not_matter_where_a_file_is_cut_into_spans(read, content, uneven, size):
    def outcome():
        try:
            table = read(content, Dialect(uneven=uneven))
        except DataError as error:
            return str(error)
        return table.to_frame().to_csv(), table.notes, table.odd_cells, table.lines.tolist()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pca_core.reading.records.HEAD_RECORDS", 6)
        whole = outcome()
        patch.setattr(spans, "SPAN_BYTES", size)
        patch.setattr(delimited, "joined", lambda unjoined, _: unjoined)
        assert outcome() == whole
        patch.setattr("pca_core.reading.text.grid.WIDE", 2)
        assert outcome() == whole
        patch.setattr(delimited._Parser, "_by_arrow", lambda *_: None)  # the careful route alone
        assert outcome() == whole
