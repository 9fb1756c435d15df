"""What a workbook says about a sheet besides its values: what is hidden, merged or uncalculated.

Walking the XML of a large sheet takes longer than reading its values, so a search of the bytes
comes first. A false match costs only time: the walk alone decides what is reported.
"""

import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import product
from xml.etree.ElementTree import Element

import numpy as np

from pca_core.reading.workbooks.addresses import Cell, cell_at
from pca_core.reading.workbooks.archive import (
    TRUE,
    links,
    local_name,
    part,
    positive_int,
    refusing_damage,
    walk,
)
from pca_core.reading.workbooks.grid import within
from pca_core.reading.workbooks.workbook import NO_MARKUP, Markup

MARGIN = 10  # formulas with no stored result lie beyond the last filled row or column
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

XLSX_HIDDEN = re.compile(rb"""hidden\s*=\s*["'](?:1|true)""")
XLSX_FORMULA = re.compile(rb"f(?<=[<:]f)[\s/>]")  # a leading letter is the fastest to search for
# A whole <f> element, and the start of the <v> that holds its result, with any namespace prefix.
_FORMULA = rb"<(?:\w++:)?f\b[^<>]*+(?:(?<=/)>|>[^<]*+</[^<>]++>)\s*+"
_VALUE = rb"<(?:\w++:)?v\b[^<>]*+"
XLSX_NONZERO_RESULT = re.compile(_FORMULA + _VALUE + rb"(?<!/)>(?!0?<)")
# A cell whose formula lacks a result. An empty <v> is a result only if the type is "str".
XLSX_NO_RESULT = re.compile(
    rb"""<(?:\w++:)?c\b(?:(?=[^<>]*?["']str["'])[^<>]*+>\s*+%b(?!%b)|"""
    rb"""(?![^<>]*?["']str["'])[^<>]*+>\s*+%b(?!%b(?<!/)>[^<]))""" % ((_FORMULA, _VALUE) * 2)
)
# Signs of something hidden, of a merge, and of a formula whose cell has no text.
ODS_SIGNS = (
    re.compile(rb"""visibility\s*=\s*["'](?:collapse|filter)"""),
    re.compile(rb"""-spanned\s*=\s*["'](?!1["'])"""),
    re.compile(rb""":formula\s*=\s*(?:"[^"]*+"|'[^']*+')[^<>]*+(?!(?<!/)>\s*+<[^/])"""),
)


def _margin(positions: Sequence[int]) -> range:
    end = positions[-1] + 1 if positions else 0
    return range(end, end + MARGIN)


@refusing_damage()
def read_xlsx_markup(
    archive: zipfile.ZipFile, sheet: str, rows: Sequence[int], columns: Sequence[int]
) -> Markup:
    """Read an xlsx sheet's markup as far as the rows and columns of its table reach."""
    height, width = _margin(rows).stop, _margin(columns).stop
    path, asks_to_calculate = find_xlsx_sheet(archive, sheet)
    xml = part(archive, path)
    has_formulas = XLSX_FORMULA.search(xml) is not None
    # XlsxWriter stores 0 for each formula and asks for a calculation on opening. But programs that
    # store true results may ask too, so one result other than 0 vouches for the sheet's zeros.
    doubt_zeros = has_formulas and asks_to_calculate and not XLSX_NONZERO_RESULT.search(xml)
    check_cells = doubt_zeros or (has_formulas and XLSX_NO_RESULT.search(xml) is not None)
    check_rows = check_cells or XLSX_HIDDEN.search(xml, xml.find(b"sheetData")) is not None

    hidden_rows, is_hidden_column, uncalculated, row = set(), np.zeros(width, bool), [], -1
    for _, element in walk(xml, "end"):
        tag = local_name(element.tag)
        if tag == "col" and element.get("hidden") in TRUE:
            first, last = positive_int(element.attrib["min"]), positive_int(element.attrib["max"])
            is_hidden_column[first - 1 : last] = True
        elif tag == "sheetData" or (tag == "row" and not check_rows):  # columns precede rows
            break
        elif tag == "row":
            row = positive_int(element.get("r", row + 2)) - 1
            if element.get("hidden") in TRUE and row < height:
                hidden_rows.add(row)
            if check_cells:
                cells = _xlsx_uncalculated(element, row, doubt_zeros)
                uncalculated += [cell for cell in cells if cell[0] < height and cell[1] < width]
            element.clear()
    hidden_columns = frozenset(np.flatnonzero(is_hidden_column).tolist())
    return Markup(frozenset(hidden_rows), hidden_columns, [], uncalculated)


def find_xlsx_sheet(archive: zipfile.ZipFile, sheet: str) -> tuple[str, bool]:
    """Return the sheet's path, and whether the workbook asks to be calculated on opening."""
    roots = links(archive, "")
    path = next(target for link, target in roots if link["Type"].endswith("/officeDocument"))
    targets = {link["Id"]: target for link, target in links(archive, path)}
    sheet_ids, asks_to_calculate = {}, False
    for _, element in walk(part(archive, path), "end"):
        attributes = {local_name(key): value for key, value in element.items()}
        if local_name(element.tag) == "sheet":
            sheet_ids[attributes.get("name")] = attributes.get("id", "")
        elif local_name(element.tag) == "calcPr":
            asks_to_calculate = attributes.get("fullCalcOnLoad") in TRUE
    return targets[sheet_ids[sheet]], asks_to_calculate


def _xlsx_uncalculated(cells: Element, row: int, doubt_zeros: bool) -> Iterator[Cell]:
    """Yield the position of each formula in a row that has no result, or only a placeholder."""
    column = -1
    for cell in cells:
        column += 1
        if address := cell.get("r"):
            row, column = cell_at(address)
        texts = {local_name(child.tag): child.text for child in cell}
        if "f" in texts and "is" not in texts:  # <is> holds a result as inline text
            kind, value = cell.get("t", "n"), texts.get("v")
            is_missing = "v" not in texts if kind == "str" else not value  # "" is a text's result
            if is_missing or (doubt_zeros and kind == "n" and value == "0"):
                yield row, column


@refusing_damage()
def read_ods_markup(
    xml: bytes, sheet: str, used_rows: Sequence[int], used_columns: Sequence[int]
) -> Markup:
    """Read an ods sheet's markup around the rows and columns of its table."""
    if not any(sign.search(xml) for sign in ODS_SIGNS):
        return NO_MARKUP
    # One element can be repeated a million times, so only its part in the table is written out.
    all_rows = [*used_rows, *_margin(used_rows)]
    all_columns = [*used_columns, *_margin(used_columns)]
    hidden_rows: set[int] = set()
    hidden_columns: set[int] = set()
    uncalculated: list[Cell] = []
    merged, row_run, column_run = [], range(0), range(0)
    for element in ods_rows_and_columns(xml, sheet):
        is_hidden = element.get(TABLE + "visibility") in {"collapse", "filter"}
        if element.tag == TABLE + "table-column":
            column_run = ods_run(element, "columns-repeated", column_run.stop)
            if is_hidden:
                hidden_columns.update(_among(all_columns, column_run))
            continue
        row_run, cell_run = ods_run(element, "rows-repeated", row_run.stop), range(0)
        rows = _among(all_rows, row_run)
        if is_hidden:
            hidden_rows.update(rows)
        for cell in element if rows else []:  # cells that a merge covers take up columns too
            cell_run = ods_run(cell, "columns-repeated", cell_run.stop)
            if any(key.endswith("-spanned") for key in cell.attrib):
                for top, left in product(rows, _among(all_columns, cell_run)):
                    bottom = min(ods_run(cell, "rows-spanned", top)[-1], all_rows[-1])
                    right = min(ods_run(cell, "columns-spanned", left)[-1], all_columns[-1])
                    if (bottom, right) != (top, left):
                        merged.append(((top, left), (bottom, right)))
            # LibreOffice stores the result "" as an empty paragraph, without a value.
            is_bare_formula = cell.get(TABLE + "formula") and len(cell) == 0
            if is_bare_formula and not any(key.endswith("value") for key in cell.attrib):
                uncalculated += product(rows, _among(all_columns, cell_run))
    return Markup(frozenset(hidden_rows), frozenset(hidden_columns), merged, sorted(uncalculated))


def _among(positions: list[int], run: range) -> list[int]:
    return positions[within(positions, run.start, run.stop)]


def ods_rows_and_columns(xml: bytes, sheet: str) -> Iterator[Element]:
    """Yield the sheet's column and row elements in order, whatever groups or headers hold them."""
    tables = []  # the names of the open tables: a cell or a drawing may hold a table too
    for event, element in walk(xml, "start", "end"):
        if element.tag == TABLE + "table":
            if event == "start":
                tables.append(element.get(TABLE + "name"))
            elif tables.pop() == sheet and not tables:
                return
        elif event == "end" and element.tag in {TABLE + "table-row", TABLE + "table-column"}:
            if tables == [sheet]:
                yield element
            element.clear()


def ods_run(element: Element, count: str, start: int) -> range:
    """Return the rows or columns that an element repeats over or spans."""
    length = int(element.get(f"{TABLE}number-{count}", 1)) or 1  # pandas writes 0 for "no span"
    return range(start, start + positive_int(length))
