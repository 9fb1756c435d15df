"""A small workbook is cheap to read, however far its cells reach and whatever they repeat."""

import datetime
import io
import re
import struct
import zipfile

import numpy as np
import pytest
import xlsxwriter
import xlwt

from pca_core import DataError, Dialect
from pca_core.reading import ReadLimits
from pca_core.reading.expansion import Expansion
from pca_core.reading.workbooks.addresses import cell_at
from pca_core.reading.workbooks.xlsx_extent import find_extent

NUMBERS = np.random.default_rng(0).normal(20, 3, (12, 3)).round(2)
LONG = "long " * 6000


@pytest.fixture(autouse=True)
def _is_cheap(memory_under):
    with memory_under(80):
        yield


def table_at(top=0, left=0, step=1):
    rows = [list("abc"), *NUMBERS.tolist()]
    return {
        (top + step * row, left + column): cell
        for row, cells in enumerate(rows)
        for column, cell in enumerate(cells)
    }


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return file.getvalue()


def xlsx(cells, change=lambda sheet: None):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet("Data")
        for place, cell in cells.items():
            sheet.write(*place, cell)
        change(sheet)
    return file.getvalue()


def edited(content, pattern, replacement):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    return zipped(parts | {sheet: re.sub(pattern, replacement, parts[sheet])})


def xls(cells):
    book, dated = xlwt.Workbook(), xlwt.easyxf(num_format_str="yyyy-mm-dd")
    sheet = book.add_sheet("Data")
    for place, cell in cells.items():
        sheet.write(*place, cell, *([dated] if isinstance(cell, datetime.date) else []))
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods_cell(cell, attributes=""):
    if isinstance(cell, bool):
        value = f'"boolean" office:boolean-value="{str(cell).lower()}"'
    elif isinstance(cell, datetime.date):
        value = f'"date" office:date-value="{cell}"'
    else:
        value = '"string"' if isinstance(cell, str) else f'"float" office:value="{cell}"'
    text = f"<text:p>{cell}</text:p>"
    return f"<table:table-cell {attributes} office:value-type={value}>{text}</table:table-cell>"


def ods_row(cells="<table:table-cell/>", times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def ods(cells, more=""):
    rows, last_row = "", -1
    for row in sorted({row for row, _ in cells}):
        line, last = "", -1
        for column in sorted(column for other, column in cells if other == row):
            if gap := column - last - 1:
                line += f'<table:table-cell table:number-columns-repeated="{gap}"/>'
            line, last = line + ods_cell(cells[row, column]), column
        if gap := row - last_row - 1:
            rows += ods_row(times=gap)
        rows, last_row = rows + ods_row(line), row
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Data">{rows}{more}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<a/>", "content.xml": content})


def xlsb(cells):
    def varint(number):
        return (
            bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number >> 7)
        )

    def record(kind, body=b""):
        return varint(kind) + varint(len(body)) + body

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    def link(target, kind):
        kind = f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"
        return (
            f'<Relationships><Relationship Id="a" Type="{kind}" Target="{target}"/></Relationships>'
        )

    words = list({cell for cell in cells.values() if isinstance(cell, str)})
    sheet = [record(129), record(148, bytes(16)), record(145)]
    for (row, column), cell in sorted(cells.items()):
        sheet.append(record(0, struct.pack("<I13x", row)))
        if isinstance(cell, str):
            sheet.append(record(7, struct.pack("<III", column, 0, words.index(cell))))
        else:
            sheet.append(record(5, struct.pack("<IId", column, 0, cell)))
    shared = [record(159, struct.pack("<II", len(words), len(words)))]
    shared += [record(19, b"\0" + text(word)) for word in words]
    book = record(156, bytes(8) + text("a") + text("Data")) + record(144) + record(132)
    return zipped(
        {
            "_rels/.rels": link("xl/workbook.bin", "officeDocument"),
            "xl/workbook.bin": book,
            "xl/_rels/workbook.bin.rels": link("worksheets/sheet1.bin", "worksheet"),
            "xl/sharedStrings.bin": b"".join(shared),
            "xl/worksheets/sheet1.bin": b"".join([*sheet, record(146), record(130)]),
        }
    )


each_kind = pytest.mark.parametrize("write_as", [xlsx, ods, xls])


@pytest.mark.parametrize(
    ("write_as", "place", "address"),
    [
        (xlsx, (1_048_575, 94), "CQ1048576"),
        (xlsx, (1_048_575, 0), "A1048576"),
        (xlsx, (9, 16_383), "XFD10"),
        (ods, (1_048_575, 94), "CQ1048576"),
        (xls, (65_535, 255), "IV65536"),
    ],
)
def test_a_stray_cell_is_left_out_and_named(read, write_as, place, address):
    table = read(write_as(table_at() | {place: "oops"}))
    np.testing.assert_array_equal(table.values, NUMBERS)
    assert table.notes == (f'Left out 1 cell far from the table: {address} ("oops").',)


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r"<dimension [^>]*>", '<dimension ref="A1:C13"/>'),
        (r' r="[A-C]\d+"', ""),
        (r'<c (r="\w+")([^>]*)>', r"<c\2 \1 >"),
        (r'"', "'"),
        (
            r"<(/?)(?=\w)(?:(worksheet) xmlns)?",
            lambda m: f"<{m[1]}x:" + ("worksheet xmlns:x" if m[2] else ""),
        ),
    ],
)
def test_a_stray_cell_is_found_however_the_xml_is_written(read, pattern, replacement):
    table = read(edited(xlsx(table_at() | {(1_048_575, 94): 7}), pattern, replacement))
    np.testing.assert_array_equal(table.values, NUMBERS)
    assert 'CQ1048576 ("7")' in table.notes[0]


@pytest.mark.parametrize("address", ["AD99", "AC110", "AC1000", "BA1", "AAA1", "ad1"])
def test_a_declared_extent_is_believed_only_if_no_cell_lies_outside(address):
    def extent(address):
        xml = f'<dimension ref="A1:AC109"/><row><c r="{address}"><v>1</v></c></row>'
        return find_extent(xml.encode(), Expansion(ReadLimits(), 0))

    assert extent("Z99") == extent("AB108") == (109, 29, 1)
    assert extent(address) == (*(n + 1 for n in cell_at(address)), 1)


@each_kind
@pytest.mark.parametrize(("top", "left", "step"), [(65_000, 250, 1), (0, 100, 5000)])
def test_a_table_far_down_or_with_gaps_keeps_its_rows_and_lines(read, write_as, top, left, step):
    table = read(write_as(table_at(top, left, step)))
    np.testing.assert_array_equal(table.values[:, left:], NUMBERS)
    assert table.lines.tolist() == [top + step * row + 1 for row in range(1, 13)]
    assert not table.notes


@each_kind
def test_a_whole_row_or_many_cells_far_away_are_data(read, write_as):
    last_row = {(60_000, column): 21.5 for column in range(3)}
    assert len(read(write_as(table_at() | last_row))) == 13
    singles = {(5000 * n, 1): 20.0 + n / 7 for n in range(1, 13)}
    table = read(write_as(table_at() | singles))
    assert len(table) + len(table.set_aside) == 24


@each_kind
def test_every_kind_of_cell_reads_the_same_beside_a_stray(read, write_as):
    cells = table_at() | {(0, 3): "day", (0, 4): "done", (0, 5): "id"}
    for row in range(1, 13):
        cells |= {(row, 3): datetime.date(2020, 1, row), (row, 4): row > 5, (row, 5): f"é {row}"}
    plain, strayed = read(write_as(cells)), read(write_as(cells | {(60_000, 200): 1}))
    assert plain.to_frame().equals(strayed.to_frame())
    assert strayed.to_frame().iloc[0, 3:].tolist() == ["2020-01-01", "False", "é 1"]


def test_wide_gaps_are_closed_where_they_would_not_fit(read):
    table = read(xlsx(table_at(900_000, 500)), Dialect(), ReadLimits(cells=1000))
    np.testing.assert_array_equal(table.values, NUMBERS)


def test_markup_follows_a_table_that_lies_far_away(read):
    def mark(sheet):
        sheet.set_row(900_002, options={"hidden": True})
        sheet.set_column(501, 501, options={"hidden": True})
        sheet.merge_range(900_001, 503, 900_012, 503, "north")

    content = xlsx(table_at(900_000, 500) | {(900_000, 503): "side"}, mark)
    table = read(content, Dialect(hidden="skip"))
    assert ([row.line for row in table.set_aside], table.doubts.hidden_columns) == (
        [900_003],
        (501,),
    )
    assert table.texts[503].tolist() == ["north"] * 11


def test_a_huge_merged_range_ends_with_the_table(read):
    content = xlsx(table_at() | {(0, 3): "side", (1, 3): "north"})
    merge = '</sheetData><mergeCells><mergeCell ref="D2:XFD1048576"/></mergeCells>'
    assert read(edited(content, "</sheetData>", merge)).texts[3].tolist() == ["north"] * 12


def test_a_diagonal_of_cells_is_refused(read):
    with pytest.raises(DataError, match='"Data" has 5,000 rows of 5,000 cells, over the limit'):
        read(xlsx({(n, n): n for n in range(5000)}))


def test_a_stray_cell_does_not_count_towards_the_limits(read):
    content = xlsx(table_at() | {(2000, 30): 1})
    assert len(read(content, Dialect(), ReadLimits(cells=100, columns=5))) == 12


def test_ods_blanks_may_be_repeated_but_not_millions_of_values(read):
    blanks = ods_row('<table:table-cell table:number-columns-repeated="16384"/>', 1_000_000)
    np.testing.assert_array_equal(read(ods(table_at(), blanks)).values, NUMBERS)
    ones = ods_row(ods_cell(1, 'table:number-columns-repeated="90"'), 1_000_000)
    with pytest.raises(DataError, match="1,000,013 rows of 90 cells, over the limit"):
        read(ods(table_at(), ones))


def test_ods_spaces_are_not_written_out(read):
    cells = table_at() | {(0, 0): 'a<text:s text:c="2000000000"/>z'}
    assert read(ods(cells)).names == ("a z", "b", "c")


@pytest.mark.parametrize("write_as", [xlsx, xls, xlsb])
def test_a_long_text_shared_by_many_cells_is_refused(read, write_as):
    cells = {(row, 1): LONG for row in range(10_000)}
    with pytest.raises(DataError, match='The most is in column B of the sheet "Data"'):
        read(write_as(cells))


@pytest.mark.parametrize("write_as", [xlsx, xls, xlsb])
def test_one_long_text_among_many_short_ones_is_read(read, write_as):
    cells = {(row, 0): "ab" for row in range(3000)} | {(row, 1): row / 7 for row in range(3000)}
    assert read(write_as(cells | {(2999, 0): LONG})).texts[0].iloc[-1] == LONG.strip()


def test_a_long_text_repeated_or_merged_over_many_rows_is_refused(read):
    merge = '</sheetData><mergeCells><mergeCell ref="A1:A10000"/></mergeCells>'
    column = xlsx({(0, 0): LONG} | {(row, 1): row for row in range(10_000)})
    for content in (
        ods({}, ods_row(ods_cell(LONG), 10_000)),
        edited(column, "</sheetData>", merge),
    ):
        with pytest.raises(DataError, match="The most is in column A"):
            read(content)


def test_xlsb_is_read_but_refused_with_a_stray_cell(read):
    np.testing.assert_array_equal(read(xlsb(table_at())).values, NUMBERS)
    with pytest.raises(DataError, match="reaches row 1,048,576 and column CQ"):
        read(xlsb(table_at() | {(1_048_575, 94): 1}))


def test_half_an_xls_is_refused(read):
    with pytest.raises(DataError, match="damaged"):
        read(xls(table_at())[:1000])
