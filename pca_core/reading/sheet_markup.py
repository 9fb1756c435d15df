"""What a workbook says about a sheet besides its values: what is hidden, merged or uncalculated.

Walking the XML of a large sheet takes longer than reading its values, so a search of the bytes
comes first. A false match costs only time: the walk alone decides what is reported.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from itertools import product
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, iterparse

import numpy as np

from pca_core.errors import FormatError

Cell = tuple[int, int]  # row and column

XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
TRUE = {"1", "true"}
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


class Markup(NamedTuple):
    """Rows and columns count from 0, and a merged range includes both of its corners."""

    hidden_rows: frozenset[int]  # by hand, by a filter or in a collapsed group
    hidden_columns: frozenset[int]
    merged: list[tuple[Cell, Cell]]  # ods only: calamine reports those of the other formats
    uncalculated: list[Cell]  # formulas that no program has calculated


def read_markup(content: bytes, sheet: str, height: int, width: int) -> Markup:
    """Read the markup of a sheet's first `height` rows and `width` columns; xlsb gives none."""
    try:
        if content.startswith(XLS_SIGNATURE):
            return _read_xls(content, sheet, height, width)
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            names = {name.lower() for name in archive.namelist()}
            if "xl/workbook.bin" in names:
                return _no_markup()
            if "content.xml" in names:
                return _read_ods(_part(archive, "content.xml"), sheet, height, width)
            return _read_xlsx(archive, sheet, height, width)
    except ImportError, MemoryError:  # not the file's fault
        raise
    except Exception as error:  # zipfile and xlrd fail in many ways, even by assertion
        raise FormatError(
            "The workbook is damaged where it describes its rows and columns. "
            "Open it in a spreadsheet program and save it again, or save the table as CSV."
        ) from error


def _no_markup() -> Markup:
    return Markup(frozenset(), frozenset(), [], [])


def _read_xls(content: bytes, sheet: str, height: int, width: int) -> Markup:
    import xlrd  # noqa: PLC0415 (only this rare format needs it)

    with xlrd.open_workbook(
        file_contents=content,
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,  # calamine has already read its values
        logfile=io.StringIO(),  # or warnings are printed
    ) as book:
        found = book.sheet_by_name(sheet)
    rows = (row for row, info in found.rowinfo_map.items() if info.hidden and row < height)
    columns = (col for col, info in found.colinfo_map.items() if info.hidden and col < width)
    return Markup(frozenset(rows), frozenset(columns), [], [])


def _read_xlsx(archive: zipfile.ZipFile, sheet: str, height: int, width: int) -> Markup:
    xml, asks_to_calculate = _find_xlsx_sheet(archive, sheet)
    has_formulas = XLSX_FORMULA.search(xml) is not None
    # XlsxWriter stores 0 for each formula and asks for a calculation on opening. But programs that
    # store true results may ask too, so one result other than 0 vouches for the sheet's zeros.
    doubt_zeros = has_formulas and asks_to_calculate and not XLSX_NONZERO_RESULT.search(xml)
    check_cells = doubt_zeros or (has_formulas and XLSX_NO_RESULT.search(xml) is not None)
    check_rows = check_cells or XLSX_HIDDEN.search(xml, xml.find(b"sheetData")) is not None

    hidden_rows, is_hidden_column, uncalculated, row = set(), np.zeros(width, bool), [], -1
    for _, element in _walk(xml, "end"):
        tag = _local_name(element.tag)
        if tag == "col" and element.get("hidden") in TRUE:
            first, last = _positive_int(element.attrib["min"]), _positive_int(element.attrib["max"])
            is_hidden_column[first - 1 : last] = True
        elif tag == "sheetData" or (tag == "row" and not check_rows):  # columns precede rows
            break
        elif tag == "row":
            row = _positive_int(element.get("r", row + 2)) - 1
            if element.get("hidden") in TRUE and row < height:
                hidden_rows.add(row)
            if check_cells:
                cells = _xlsx_uncalculated(element, row, doubt_zeros)
                uncalculated += [cell for cell in cells if cell[0] < height and cell[1] < width]
            element.clear()
    hidden_columns = frozenset(np.flatnonzero(is_hidden_column).tolist())
    return Markup(frozenset(hidden_rows), hidden_columns, [], uncalculated)


def _find_xlsx_sheet(archive: zipfile.ZipFile, sheet: str) -> tuple[bytes, bool]:
    """Return the sheet's XML, and whether the workbook asks to be calculated on opening."""
    links = _links(archive, "")
    path = next(target for link, target in links if link["Type"].endswith("/officeDocument"))
    targets = {link["Id"]: target for link, target in _links(archive, path)}
    sheet_ids, asks_to_calculate = {}, False
    for _, element in _walk(_part(archive, path), "end"):
        attributes = {_local_name(key): value for key, value in element.items()}
        if _local_name(element.tag) == "sheet":
            sheet_ids[attributes.get("name")] = attributes.get("id", "")
        elif _local_name(element.tag) == "calcPr":
            asks_to_calculate = attributes.get("fullCalcOnLoad") in TRUE
    return _part(archive, targets[sheet_ids[sheet]]), asks_to_calculate


def _links(archive: zipfile.ZipFile, path: str) -> Iterator[tuple[dict[str, str], str]]:
    """Yield the attributes of each link from a part ("" is the archive), and where it leads."""
    folder, name = posixpath.split(path)
    for _, link in _walk(_part(archive, f"{folder}/_rels/{name}.rels"), "end"):
        if target := link.get("Target"):
            yield link.attrib, posixpath.normpath(posixpath.join("/", folder, target))


def _xlsx_uncalculated(cells: Element, row: int, doubt_zeros: bool) -> Iterator[Cell]:
    """Yield the position of each formula in a row that has no result, or only a placeholder."""
    column = -1
    for cell in cells:
        column += 1
        if address := cell.get("r"):
            letters = address.rstrip("0123456789").upper()
            if not re.fullmatch("[A-Z]{1,3}", letters):
                raise ValueError(f"{address} is not the address of a cell")
            row = _positive_int(address[len(letters) :]) - 1
            column = sum((ord(c) - ord("A") + 1) * 26**i for i, c in enumerate(letters[::-1])) - 1
        texts = {_local_name(child.tag): child.text for child in cell}
        if "f" in texts and "is" not in texts:  # <is> holds a result as inline text
            kind, value = cell.get("t", "n"), texts.get("v")
            is_missing = "v" not in texts if kind == "str" else not value  # "" is a text's result
            if is_missing or (doubt_zeros and kind == "n" and value == "0"):
                yield row, column


def _read_ods(xml: bytes, sheet: str, height: int, width: int) -> Markup:
    if not any(sign.search(xml) for sign in ODS_SIGNS):
        return _no_markup()
    hidden_rows: set[int] = set()
    hidden_columns: set[int] = set()
    uncalculated: list[Cell] = []
    merged, next_row, next_column = [], 0, 0
    for element in _ods_rows_and_columns(xml, sheet):
        is_hidden = element.get(TABLE + "visibility") in {"collapse", "filter"}
        if element.tag == TABLE + "table-column":
            columns = _ods_run(element, "columns-repeated", next_column, width)
            next_column = columns.stop
            if is_hidden:
                hidden_columns.update(columns)
            continue
        rows, columns = _ods_run(element, "rows-repeated", next_row, height), range(0)
        next_row = rows.stop
        if is_hidden:
            hidden_rows.update(rows)
        for cell in element:  # cells that a merge covers take up columns too
            columns = _ods_run(cell, "columns-repeated", columns.stop, width)
            if not (rows and columns):
                break
            if any(key.endswith("-spanned") for key in cell.attrib):
                for top, left in product(rows, columns):
                    bottom = _ods_run(cell, "rows-spanned", top, height)[-1]
                    right = _ods_run(cell, "columns-spanned", left, width)[-1]
                    if (bottom, right) != (top, left):
                        merged.append(((top, left), (bottom, right)))
            # LibreOffice stores the result "" as an empty paragraph, without a value.
            is_bare_formula = cell.get(TABLE + "formula") and len(cell) == 0
            if is_bare_formula and not any(key.endswith("value") for key in cell.attrib):
                uncalculated += product(rows, columns)
    return Markup(frozenset(hidden_rows), frozenset(hidden_columns), merged, sorted(uncalculated))


def _ods_rows_and_columns(xml: bytes, sheet: str) -> Iterator[Element]:
    """Yield the sheet's column and row elements in order, whatever groups or headers hold them."""
    tables = []  # the names of the open tables: a cell or a drawing may hold a table too
    for event, element in _walk(xml, "start", "end"):
        if element.tag == TABLE + "table":
            if event == "start":
                tables.append(element.get(TABLE + "name"))
            elif tables.pop() == sheet and not tables:
                return
        elif event == "end" and element.tag in {TABLE + "table-row", TABLE + "table-column"}:
            if tables == [sheet]:
                yield element
            element.clear()


def _ods_run(element: Element, count: str, start: int, limit: int) -> range:
    """Return the rows or columns that an element repeats over or spans, cut off at `limit`."""
    length = int(element.get(f"{TABLE}number-{count}", 1)) or 1  # pandas writes 0 for "no span"
    return range(start, min(start + _positive_int(length), limit))


def _part(archive: zipfile.ZipFile, path: str) -> bytes:
    """Read a file from the archive. Writers disagree about capitals and the kind of slash."""
    names = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
    return archive.read(names[path.lstrip("/").lower()])


def _walk(xml: bytes, *events: Literal["start", "end"]) -> Iterator[tuple[str, Element]]:
    if b"<!ENTITY" in xml:  # no spreadsheet program writes one
        raise ValueError("Entities could expand far beyond the size that was checked")
    return iterparse(io.BytesIO(xml), events)


def _local_name(tag: str) -> str:
    """Return a tag without its namespace, which differs between ordinary and Strict xlsx."""
    return tag.rpartition("}")[2]


def _positive_int(text: str | int) -> int:
    if (number := int(text)) < 1:
        raise ValueError(f"{number} is not a position or a count")
    return number
