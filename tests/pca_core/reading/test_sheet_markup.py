"""Hidden rows and columns, merged cells and uncalculated formulas, and their look-alikes."""

import io
import re
import zipfile
from itertools import product

import openpyxl
import pytest
import xlsxwriter
import xlwt
from odf import table, text
from odf.opendocument import OpenDocumentSpreadsheet

from pca_core.errors import FormatError
from pca_core.reading import ReadLimits, sheet_markup
from pca_core.reading.expansion import Expansion
from pca_core.reading.sheet_markup import MARGIN, read_ods_markup, read_xlsx_markup
from pca_core.reading.workbooks.workbook import Markup
from pca_core.reading.workbooks.xls import Xls

NOTHING = Markup(frozenset(), frozenset(), [], [])
SHEET = "xl/worksheets/sheet1.xml"
HIDDEN_ROW = '<row r="9" hidden="1"/>'
BARE_FORMULA = '<row r="9"><c><f>1</f></c></row>'


def read(content, sheet="Data", height=10, width=30):
    """Read the markup of so many rows and columns, the margin included."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    place = sheet, range(height - MARGIN), range(width - MARGIN)
    if "content.xml" in archive.namelist():
        return read_ods_markup(archive.read("content.xml"), *place)
    return read_xlsx_markup(archive, *place)


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def parts_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return file.getvalue()


def by_xlsxwriter(fill):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        fill(book.add_worksheet("Data"))
        book.add_worksheet("Other")
    return file.getvalue()


def xlsx(rows, columns="", asks_to_calculate=False):
    """Make a workbook whose first sheet has these <row> and <col> elements."""
    parts = parts_of(by_xlsxwriter(lambda sheet: None))
    body = f"<cols>{columns}</cols><sheetData>{rows}</sheetData>"
    parts[SHEET] = parts[SHEET].replace("<sheetData/>", body)
    if not asks_to_calculate:
        parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace(' fullCalcOnLoad="1"', "")
    return zipped(parts)


def holding(parent, *children):
    for child in children:
        parent.addElement(child)
    return parent


def ods_row(*cells, **attributes):
    return holding(table.TableRow(**attributes), *cells or [table.TableCell()])


def ods(*children):
    """Make a workbook with these rows and columns between two sheets that are hidden in part."""
    book = OpenDocumentSpreadsheet()
    holding(
        book.spreadsheet,
        holding(table.Table(name="Before"), ods_row(visibility="collapse")),
        holding(table.Table(name="Data"), *children),
        holding(table.Table(name="After"), ods_row(visibility="collapse")),
    )
    return saved(book)


def xls():
    book = xlwt.Workbook()
    book.add_sheet("Other").write(0, 0, 1)
    sheet = book.add_sheet("Data")
    for index in (1, 40):
        sheet.row(index).hidden = sheet.col(index + 1).hidden = True
    sheet.row(3).level = sheet.col(3).level = 1  # grouped, but open
    sheet.write_merge(5, 6, 0, 0, "merged")
    return saved(book)


def test_xlsx_hidden_rows_and_columns_are_found_but_not_open_groups():
    def fill(sheet):
        for row in (1, 10):
            sheet.set_row(row, options={"hidden": True})
        sheet.set_row(3, options={"level": 1, "hidden": True})
        sheet.set_row(4, options={"collapsed": True})  # holds the button, and stays in view
        sheet.set_row(5, options={"level": 1})
        sheet.set_column("B:B", 2)
        sheet.set_column("AC:XFD", options={"hidden": True})
        sheet.merge_range("A8:A9", 'hidden="1"')

    content = by_xlsxwriter(fill)
    assert read(content) == ({1, 3}, {28, 29}, [], [])
    assert read(content, "Other") == NOTHING


@pytest.mark.parametrize("flag", ['"1"', '"true"', " '1'", '"0"', '"false"'])
def test_xlsx_hidden_is_read_as_a_boolean(flag):
    content = xlsx(f"<row hidden={flag}/>", f'<col min="1" max="1" hidden={flag}/>')
    hidden = set() if flag in {'"0"', '"false"'} else {0}
    assert read(content) == (hidden, hidden, [], [])


def test_xlsx_rows_and_cells_without_an_address_follow_the_last():
    rows = '<row/><row hidden="1"/><row r="5"/>'
    rows += '<row hidden="1"><c/><c><f>1</f></c><c r="AA6"/><c><f>1</f></c></row>'
    assert read(xlsx(rows)) == ({1, 5}, set(), [], [(5, 1), (5, 27)])


def test_strict_xlsx_with_prefixes_and_unusual_paths():
    parts = parts_of(xlsx(HIDDEN_ROW + '<row><c r="B10"><f>1</f><v/></c></row>'))
    for name in (SHEET, "xl/workbook.xml"):
        prefixed = re.sub(r"<(/?)(?=\w)", r"<\1x:", parts[name]).replace("xmlns=", "xmlns:x=")
        parts[name] = prefixed.replace("schemas.openxmlformats.org", "purl.oclc.org/ooxml")
    links = "xl/_rels/workbook.xml.rels"
    parts[links] = parts[links].replace("worksheets/sheet1.xml", "/xl/moved.xml")
    parts["xl\\Moved.xml"], parts[SHEET] = parts[SHEET], "<worksheet/>"
    assert read(zipped(parts)) == ({8}, set(), [], [(9, 1)])


def test_formulas_from_openpyxl_are_uncalculated_within_the_extent():
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Data")
    sheet["A1"], sheet["B2"], sheet["A11"], sheet["AE1"] = 0, "=A1", "=A1", "=A1"
    assert read(saved(book)).uncalculated == [(1, 1)]


def test_formulas_from_xlsxwriter_are_uncalculated_but_not_its_plain_zeros():
    content = by_xlsxwriter(lambda sheet: sheet.write_row(0, 0, [0, "=1+1", 2, "=2+2"]))
    assert read(content).uncalculated == [(0, 1), (0, 3)]


@pytest.mark.parametrize("result", [2, 0.5, "text"])
def test_a_result_given_to_xlsxwriter_vouches_for_the_zeros(result):
    def fill(sheet):
        sheet.write_formula("A1", "=1-1", None, 0)
        sheet.write_formula("A2", "=B1", None, result)
        sheet.write_formula("A3", "=B1", None, "")  # how XlsxWriter stores no result

    assert read(by_xlsxwriter(fill)).uncalculated == [(2, 0)]


@pytest.mark.parametrize(
    "cell",
    [
        "<c><f>1</f></c>",
        "<c><f>1</f><v></v></c>",
        "<c>\n <f>1</f>\n <v />\n</c>",
        '<c t="str"><f>1</f></c>',
        '<c><f t="shared" si="0"/></c>',
    ],
)
def test_xlsx_formula_without_a_result(cell):
    assert read(xlsx(f"<row><c><f>1</f><v>1</v></c>{cell}</row>")).uncalculated == [(0, 1)]


CALCULATED = [
    '<c t="n"><f aca="false">1-1</f><v>0</v></c>',
    '<c><f t="shared" si="0"/><v>0</v></c>',
    '<c t="str"><f>""</f><v></v></c>',
    '<c t="str"><f>""</f><v/></c>',
    '<c t="b"><f>1=2</f><v>0</v></c>',
    '<c t="e"><f>1/0</f><v>#DIV/0!</v></c>',
    '<c s="1"/>',
]


@pytest.mark.parametrize("cell", [*CALCULATED, '<c t="inlineStr"><f>B1</f><is><t>a</t></is></c>'])
def test_xlsx_formula_with_a_result_is_left_alone(cell):
    assert read(xlsx(f"<row>{cell}</row>{BARE_FORMULA}")).uncalculated == [(8, 0)]


@pytest.mark.parametrize("asks_to_calculate", [False, True])
def test_ordinary_xlsx_is_not_walked_past_its_first_row(asks_to_calculate):
    row = f'<row hidden="false">{"".join(CALCULATED)}</row>'
    rows = row * 2 + '<row r="a fault that a walk would meet"/>'
    content = xlsx(rows, '<col min="2" max="2" hidden="1"/>', asks_to_calculate)
    assert read(content) == (set(), {1}, [], [])


def test_ods_hidden_rows_and_columns_are_counted_through_headers_groups_and_repeats():
    content = ods(
        holding(table.TableHeaderColumns(), table.TableColumn(numbercolumnsrepeated=2)),
        holding(table.TableColumnGroup(), table.TableColumn(visibility="collapse")),
        table.TableColumn(visibility="visible", numbercolumnsrepeated=26),
        table.TableColumn(visibility="collapse", numbercolumnsrepeated=10**12),
        holding(table.TableHeaderRows(), ods_row()),
        ods_row(visibility="filter", numberrowsrepeated=2),
        holding(table.TableRowGroup(display="false"), ods_row(visibility="collapse")),
        holding(table.TableRowGroup(), ods_row(numberrowsrepeated=5)),
        ods_row(visibility="collapse", numberrowsrepeated=10**12),
        ods_row(visibility="collapse"),
    )
    assert read(content) == ({1, 2, 3, 9}, {2, 29}, [], [])


def test_ods_table_inside_a_cell_is_not_the_sheet():
    cell = table.TableCell()
    inner = holding(table.Table(name="Data"), ods_row(visibility="collapse"))
    cell.addElement(inner, check_grammar=False)
    assert read(ods(ods_row(cell), ods_row(visibility="collapse"))).hidden_rows == {1}


def test_ods_merges_count_covered_cells_and_end_with_the_extent():
    content = ods(
        ods_row(
            table.TableCell(numbercolumnsspanned=3),
            table.CoveredTableCell(numbercolumnsrepeated=2),
            table.TableCell(numbercolumnsspanned=1, numberrowsspanned=1),
            numberrowsrepeated=2,
        ),
        ods_row(table.TableCell(), table.TableCell(numberrowsspanned=10**12)),
        ods_row(numberrowsrepeated=7),
        ods_row(table.TableCell(numbercolumnsspanned=2)),
    )
    assert read(content).merged == [((0, 0), (0, 2)), ((1, 0), (1, 2)), ((2, 1), (9, 1))]


def calculated_ods_cells():
    return [
        holding(table.TableCell(formula="of:=1-1", valuetype="float", value=0), text.P(text="0")),
        holding(table.TableCell(formula='of:=""'), text.P()),  # as LibreOffice saves it
    ]


def test_ods_formula_is_uncalculated_only_without_a_value_or_text():
    cells = [
        *calculated_ods_cells(),
        table.TableCell(formula="of:=1-1", valuetype="float", value=0),
        table.TableCell(formula='of:=""', valuetype="string", stringvalue=""),
        table.TableCell(formula="of:=1", valuetype="float", numbercolumnsrepeated=10**12),
    ]
    content = ods(ods_row(*cells, numberrowsrepeated=10**12))
    assert read(content, width=12).uncalculated == [*product(range(10), range(4, 12))]


def lone_ods_row(*cells, **attributes):
    book = OpenDocumentSpreadsheet()
    holding(book.spreadsheet, holding(table.Table(name="Data"), ods_row(*cells, **attributes)))
    return saved(book)


def test_each_kind_of_ods_markup_is_found_alone():
    assert read(lone_ods_row(visibility="filter")).hidden_rows == {0}
    assert read(lone_ods_row(table.TableCell(numberrowsspanned=2))).merged == [((0, 0), (1, 0))]
    assert read(lone_ods_row(table.TableCell(formula='of:="a">1'))).uncalculated == [(0, 0)]


def test_ordinary_ods_is_not_walked(monkeypatch):
    monkeypatch.delattr(sheet_markup, "walk")
    cells = [*calculated_ods_cells(), table.TableCell(numberrowsspanned=1)]
    assert read(lone_ods_row(*cells, visibility="visible")) == NOTHING


def test_xls_hidden_rows_and_columns_are_found_in_silence(capsys):
    book = Xls(xls() + b"stray bytes", Expansion(ReadLimits(), 0))
    assert book.read("Data")[1] == ({1, 40}, {2, 41}, [], [])
    assert book.read("Other")[1] == NOTHING
    assert capsys.readouterr().out == ""


DAMAGED = {
    "unclosed tag": lambda: xlsx(HIDDEN_ROW + "<row>"),
    "row 0": lambda: xlsx('<row r="0" hidden="1"/>'),
    "column without an end": lambda: xlsx("", '<col min="1" hidden="1"/>'),
    "address": lambda: xlsx('<row><c r="$A$1"><f>1</f></c></row>'),
    "missing part": lambda: zipped({"xl/workbook.xml": "<workbook/>"}),
    "checksum": lambda: xlsx(HIDDEN_ROW).replace(b'r="9"', b'r="8"'),
    "entity": lambda: zipped(parts_of(xlsx("")) | {SHEET: '<!DOCTYPE a [<!ENTITY b "c">]><a/>'}),
    "negative repeat": lambda: ods(ods_row(numberrowsrepeated=-1)),
    "span in words": lambda: ods(ods_row(table.TableCell(numberrowsspanned="two"))),
}


@pytest.mark.parametrize("fault", DAMAGED)
def test_damage_is_refused_in_one_line(fault):
    content = DAMAGED[fault]()
    with pytest.raises(FormatError, match=r"^The workbook is damaged.*\.$"):
        read(content)
