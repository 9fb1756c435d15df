"""The "How the file was read" card: controls for the Dialect, and a preview of the first lines."""

from dataclasses import asdict, replace
from typing import Any, Literal

from dash import html
from pydantic import TypeAdapter

from components.framework.edits import edit, numbers_in
from components.recipe_changes import reread, reread_sheet
from components.widgets import select, table, text_input
from components.workspace import Workspace
from pca_core import DataError, Dialect, messages
from pca_core.dialect import SEPARATOR_NAMES
from pca_core.reading import Preview
from pca_core.reading.text.lines import ENCODINGS
from pca_core.table import Doubts, spell
from pca_server.state import State
from pca_server.storage.extracts import EXTRACT

Setting = Literal[
    "separator",
    "decimal",
    "encoding",
    "header",
    "sheet",
    "uneven",
    "hidden",
    "formulas",
    "dashes",
    "blanks",
    "undetected",
]
AUTOMATIC = "/automatic"  # no sheet's name has a slash
PREVIEW_LINES, PREVIEW_FIELDS = 6, 12
SEARCHED_LINES = 60  # shown when no header was found
GUESSED = {
    "sheet": "Sheet",
    "separator": "Separator",
    "header": "Header",
    "decimal": "Decimal mark",
    "encoding": "Encoding",
}
SWITCHES = {
    "uneven": (
        "Lines of the wrong length",
        {"refuse": "Stop and tell me", "skip": "Skip them", "pad": "Pad or cut them"},
    ),
    "hidden": ("Hidden rows and columns", {"keep": "Keep them", "skip": "Leave them out"}),
    "formulas": (
        "Uncalculated formulas",
        {"refuse": "Stop and tell me", "blank": "Count as blank"},
    ),
    "dashes": ("A dash means", {"missing": "Missing", "zero": "0"}),
    "blanks": ("A blank means", {"missing": "Missing", "zero": "0"}),
    "undetected": ("<LOD or ND means", {"missing": "Missing", "half": "Half the smallest value"}),
}
_DIALECT = TypeAdapter(Dialect)


@edit
def correct_reading(workspace: Workspace, setting: Setting, value: str) -> State:
    chosen = None if value == AUTOMATIC else value
    if setting == "sheet":
        return reread_sheet(workspace, chosen)
    return reread(
        workspace, _DIALECT.validate_python(asdict(workspace.state.dialect) | {setting: chosen})
    )


@edit
def type_separator(workspace: Workspace, value: str) -> State:
    return reread(workspace, replace(workspace.state.dialect, separator=value or None))


@edit
def type_codes(workspace: Workspace, value: str) -> State:
    return reread(workspace, replace(workspace.state.dialect, codes=numbers_in(value)))


def reading_card(workspace: Workspace) -> list[Any]:
    source, chosen = workspace.state.source, workspace.state.dialect
    if source.kind == "example":
        return []
    try:
        file_format, preview = workspace.backend.preview(source, chosen)
    except DataError:
        return []
    if file_format is EXTRACT:
        return []
    found = workspace.file.dialect if workspace.has_file else preview.dialect
    choices = _choices(preview, chosen)
    fields = []
    for setting in file_format.settings:
        if setting in GUESSED and (setting != "sheet" or workspace.is_owner):
            fields.append(_chooser(setting, choices[setting], chosen, found))
        if setting == "separator":
            other = None if chosen.separator in SEPARATOR_NAMES else chosen.separator
            fields.append(text_input("Another separator", type_separator, other, "one character"))
    for setting in _switches_that_apply(workspace, file_format.settings):
        label, options = SWITCHES[setting]
        fields.append(
            select(label, correct_reading, options, getattr(chosen, setting), setting=setting)
        )
    if found.codes or chosen.codes is not None:
        codes = ", ".join(map(spell, found.codes or ()))
        fields.append(text_input("Outlying codes for “missing”", type_codes, codes, "none"))
    shown = [_preview_table(preview, found.header)] if preview.records else []
    return [html.Div(fields, className="fields"), *shown]


def _choices(preview: Preview, chosen: Dialect) -> dict[str, dict[Any, str]]:
    lines = {record.line: f"Line {record.line}: {record.text}" for record in preview.records}
    separators = {mark: name.capitalize() for mark, name in SEPARATOR_NAMES.items()}
    if (other := chosen.separator or preview.dialect.separator) and other not in separators:
        separators[other] = other
    return {
        "sheet": {name: name for name in preview.sheets},
        "separator": separators,
        "header": {0: "None"} | lines,
        "decimal": {".": "Point: 1.5", ",": "Comma: 1,5"},
        "encoding": ENCODINGS,
    }


def _chooser(setting: str, choices: dict[Any, str], chosen: Dialect, found: Dialect) -> html.Div:
    """Return the menu for one guessed setting. Its first entry leaves it to be detected."""
    value, guess = getattr(chosen, setting), choices.get(getattr(found, setting))
    automatic = f"{guess.partition(': ')[0]} (detected)" if guess and value is None else "Detect"
    options, current = {AUTOMATIC: automatic} | choices, AUTOMATIC if value is None else value
    return select(GUESSED[setting], correct_reading, options, current, setting=setting)


def _switches_that_apply(workspace: Workspace, settings: tuple[str, ...]) -> list[str]:
    """Return the keys of SWITCHES that matter for this file, or that are already changed."""
    doubts, chosen = (
        workspace.file.doubts if workspace.has_file else Doubts(),
        workspace.state.dialect,
    )
    applies = {
        "uneven": "uneven" in settings,
        "hidden": doubts.hidden_rows or doubts.hidden_columns,
        "formulas": "formulas" in settings and not workspace.has_file,
        "dashes": doubts.dashes,
        "blanks": False,  # only a question offers this
        "undetected": doubts.undetected,
    }
    return [
        setting
        for setting in SWITCHES
        if applies[setting] or getattr(chosen, setting) != getattr(Dialect, setting)
    ]


def _preview_table(preview: Preview, header: int | None) -> html.Div:
    above = sum(record.line < (header or 0) for record in preview.records)
    around_header = preview.records[max(0, above - PREVIEW_LINES) : above + PREVIEW_LINES]
    records = around_header if header is not None else preview.records[:SEARCHED_LINES]
    widest = max((len(record.cells) for record in records), default=0)
    width = min(widest, PREVIEW_FIELDS)
    rows = []
    for line, cells in records:
        texts = [str(line), *map(messages.shorten, (cells + [""] * width)[:width])]
        if widest > width:
            texts.append("…")
        kind = "header-line" if line == header else "left-out" if line < (header or 0) else ""
        rows.append(html.Tr([html.Td(text) for text in texts], className=kind))
    head = ["Line", *map(str, range(1, width + 1))]
    if widest > width:
        head.append(f"{widest - width:,} more")
    return table(head, rows, "preview")
