"""Tables as CSV and xlsx, in which users' text never becomes a formula."""

import codecs
from collections.abc import Callable
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from pca_core.blocks import in_threads, row_blocks
from pca_core.export.tables import Makers

MOST_SHEET_CELLS = 1_000_000
_FORMULA, _NUMBER = r"^\s*[-=+@＝＋－＠]|^[\t\r]", r"^[-+]?\d*\.?\d+$"


def write_csv(make: Callable[[], pd.DataFrame], file: IO[bytes]) -> None:
    frame = make()
    names = _as_text(pa.array(frame.columns))
    columns = [pa.array(column.values, from_pandas=True) for _, column in frame.items()]
    texts = [names, *filter(_is_text, columns)]
    if not all(pc.all(pc.string_is_ascii(text), min_count=0).as_py() for text in texts):
        file.write(codecs.BOM_UTF8)  # or Excel reads it in the local code page
    table = pa.table(columns, names.to_pylist())

    def spell(rows: slice) -> pa.Buffer:
        part, lines = table[rows], pa.BufferOutputStream()
        safe = [_as_text(column) if _is_text(column) else column for column in part.columns]
        options = csv.WriteOptions(include_header=rows.start == 0)
        csv.write_csv(pa.table(safe, part.column_names), lines, options)
        return lines.getvalue()

    for lines in in_threads(spell, row_blocks(len(table) or 1, len(columns), at_least=500)):
        file.write(lines)


def write_workbook(makers: Makers, methods: str, file: IO[bytes]) -> None:
    import xlsxwriter  # noqa: PLC0415 (seldom needed)

    as_typed = {"strings_to_formulas": False, "strings_to_urls": False, "constant_memory": True}
    with xlsxwriter.Workbook(file, as_typed) as workbook:
        bold = workbook.add_format({"bold": True})
        about = workbook.add_worksheet("methods")
        about.set_column(0, 0, 110, workbook.add_format({"text_wrap": True, "valign": "top"}))
        about.write_string(0, 0, methods)
        for name, make in makers.items():
            table, sheet = make(), workbook.add_worksheet(name)
            if table.size > MOST_SHEET_CELLS:
                sheet.write_string(
                    0, 0, f"Too large for this workbook. All of it is in {name}.csv."
                )
                continue
            # `write` would still take "{=…}" for an array formula.
            sheet.add_write_handler(str, lambda target, *cell: target.write_string(*cell))
            sheet.set_column(0, table.shape[1], 16)
            sheet.freeze_panes(1, 1)
            sheet.write_row(0, 0, table.columns, bold)
            for row, cells in enumerate(
                table.astype(object).where(table.notna(), None).to_numpy(), start=1
            ):
                sheet.write_row(row, 0, cells)


def _is_text(column: pa.Array) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def _as_text(column: pa.Array) -> pa.Array:
    """Put an apostrophe before each cell that a spreadsheet would run as a formula."""
    risky = pc.and_not(
        pc.match_substring_regex(column, _FORMULA), pc.match_substring_regex(column, _NUMBER)
    )
    return pc.if_else(risky, pc.utf8_replace_slice(column, 0, 0, "'"), column)
