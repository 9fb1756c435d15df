"""How the file was read, with the means to correct it and a preview of the result."""

from dataclasses import asdict, replace
from typing import Any, Literal

from dash import html
from pydantic import TypeAdapter

from components.editing import edit
from components.page import Page
from components.refitting import keeping_signs
from components.widgets import select, table
from pca_core import DataError, Dialect, Recipe, wording
from pca_core.reading import Preview
from pca_core.reading.text import ENCODINGS
from pca_core.table import SEPARATOR_NAMES
from pca_server.state import State, View

Setting = Literal["separator", "decimal", "encoding", "header", "sheet", "uneven"]
AUTOMATIC = "/automatic"  # no sheet's name has a slash
PREVIEW_LINES, PREVIEW_FIELDS = 6, 12

SEARCHED_LINES = 60  # shown when no header was found
_DIALECT = TypeAdapter(Dialect)


@edit
def correct_reading(page: Page, setting: Setting, value: str) -> State:
    kept = {} if setting == "sheet" else asdict(page.state.dialect)
    dialect = _DIALECT.validate_python(kept | {setting: None if value == AUTOMATIC else value})
    after = replace(page.with_view(lasso=None, toggled_rows=()), dialect=dialect)
    if setting in {"separator", "sheet", "header"}:  # the columns may now be others
        return replace(after, recipe=Recipe(), view=View())
    if setting == "uneven":  # other rows may now be read, so a list of them cannot be trusted
        after = replace(after, recipe=replace(page.recipe, excluded=()))
    return keeping_signs(page, after)


def reading_card(page: Page) -> list[Any]:
    source, chosen = page.state.source, page.state.dialect
    if source.kind == "example":
        return []
    try:
        preview = page.library.preview(source, chosen)
    except DataError:
        preview = Preview("workbook" if chosen.sheet else "text", chosen, [], [])
    if preview.kind == "parquet":
        return [html.P("Parquet states its own names and types, so nothing had to be guessed.")]
    found = page.table.dialect if page.is_readable else preview.dialect

    def chooser(label: str, setting: Setting, choices: dict[Any, str]) -> html.Div:
        value, guess = getattr(chosen, setting), choices.get(getattr(found, setting))
        automatic = (
            f"{guess.partition(': ')[0]} (detected)" if guess and value is None else "Detect"
        )
        current = AUTOMATIC if value is None else value
        return select(
            label, correct_reading, {AUTOMATIC: automatic} | choices, current, setting=setting
        )

    lines = {record.line: f"Line {record.line}: {record.text}" for record in preview.records}
    fields = [
        chooser("Header", "header", {0: "None"} | lines),
        chooser("Decimal mark", "decimal", {".": "Point: 1.5", ",": "Comma: 1,5"}),
    ]
    if preview.kind == "workbook":
        fields.insert(0, chooser("Sheet", "sheet", {name: name for name in preview.sheets}))
    else:
        separators = {mark: name.capitalize() for mark, name in SEPARATOR_NAMES.items()}
        uneven = {"refuse": "Stop and tell me", "skip": "Skip them", "pad": "Pad or cut them"}
        fields.insert(0, chooser("Separator", "separator", separators))
        fields.append(chooser("Encoding", "encoding", ENCODINGS))
        fields.append(
            select(
                "Lines of the wrong length",
                correct_reading,
                uneven,
                chosen.uneven,
                setting="uneven",
            )
        )
    return [html.Div(fields, className="fields"), _preview_table(preview, found.header)]


def _preview_table(preview: Preview, header: int | None) -> html.Div:
    above = sum(record.line < (header or 0) for record in preview.records)
    around_header = preview.records[max(0, above - PREVIEW_LINES) : above + PREVIEW_LINES]
    records = around_header if header is not None else preview.records[:SEARCHED_LINES]
    widest = max((len(record.cells) for record in records), default=0)
    width = min(widest, PREVIEW_FIELDS)
    rows = []
    for line, cells in records:
        texts = [
            str(line),
            *map(wording.shorten, (cells + [""] * width)[:width]),
            *["…"] * (widest > width),
        ]
        kind = "header-line" if line == header else "left-out" if line < (header or 0) else ""
        rows.append(html.Tr([html.Td(text) for text in texts], className=kind))
    head = [
        "Line",
        *map(str, range(1, width + 1)),
        *[f"{widest - width:,} more"] * (widest > width),
    ]
    return table(head, rows, "preview")
