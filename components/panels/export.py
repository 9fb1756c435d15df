"""The Export tab, and the route that its links download from."""

import re
import tempfile
from functools import partial
from typing import Any

from dash import html
from flask import Flask, request, send_file
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from components.figures.formats import number
from components.page import Page
from components.panels.explore.columns import is_rotated
from components.panels.explore.how_many import kept_menu
from components.panels.explore.rows import usable_new_rows
from components.panels.report import report
from components.widgets import icon, table
from pca_core import wording
from pca_core.exporting import Export, Writer, files, write_archive
from pca_core.exporting.methods import CHOSEN, DEFAULT, methods
from pca_core.statistics.other_tools import printouts
from pca_core.statistics.retention import RULES
from pca_server.library import Library
from pca_server.links import write_link
from pca_server.saved_analysis import write_saved

ARCHIVE, REPORT, WORKBOOK = "analysis.zip", "report.html", "tables.xlsx"
SAVED = "analysis.eigenlens"


def saved_name(page: Page) -> str:
    """After the title or the table, so that a class's files do not all have one name."""
    title = page.state.title or page.library.dataset(page.state.source).title
    return "-".join(re.findall(r"\w+", title[:60]) or ["analysis"]) + ".eigenlens"


def export_of(page: Page) -> Export:
    return Export(
        page.analysis,
        page.library.dataset(page.state.source).title,
        page.projection.weights[:, : page.kept],
        _kept_by(page),
        partial(page.library.resampler.wait, page.analysis_key, page.analysis.result),
        is_rotated(page),
        usable_new_rows(page),
        _also_used(page),
        page.selected if page.selected.any() else None,
    )


def _kept_by(page: Page) -> str:
    rule = page.view.kept_by
    if rule == "default" or rule == "choice":
        return DEFAULT if rule == "default" else CHOSEN
    if rule == "parallel":
        shuffles = page.library.resampler.wait(page.analysis_key, page.analysis.result).shuffles
        return f"by parallel analysis (the 95th percentile of {shuffles} column-wise permutations)"
    threshold = f" of {page.view.explore.threshold}%" if rule == "threshold" else ""
    return f"by {RULES[rule]}{threshold}"


def _also_used(page: Page) -> tuple[str, ...]:
    """Methods that only some analyses use, known by what is open on the Explore tab."""
    choices = page.view.explore
    covered = {
        "data": "each group's data",
        "mean": "each group's mean",
        "both": "each group's data, and for its mean",
    }
    sentences = []
    if choices.ellipses in covered:
        sentences.append(f"Ellipses are normal-theory 95% regions for {covered[choices.ellipses]}.")
    if "how-many" in choices.sections:
        sentences.append("Intervals are 95% percentile intervals from a bootstrap of the rows.")
    if "outliers" in choices.sections:
        sentences.append(
            "Outliers were judged by Hotelling's T² and the squared residual Q, against 95% limits "
            "from the beta distribution and from Jackson and Mudholkar's approximation (or Box's)."
        )
    return tuple(sentences)


def register(server: Flask, library: Library) -> None:
    @server.get("/export/<name>")
    def download(name: str) -> ResponseReturnValue:
        page = Page.at(request.query_string.decode(errors="replace"), library)
        if name == SAVED:  # even an analysis that cannot be fitted as it stands
            write: Writer | None = partial(write_saved, page.state, library)
        else:
            export = export_of(page)
            whole: dict[str, Writer] = {
                ARCHIVE: partial(write_archive, export),
                REPORT: lambda file: file.write(report(page, export).encode()),
            }
            write = (files(export) | whole).get(name)
        if write is None:
            raise NotFound("This analysis has no such file.")
        file = tempfile.TemporaryFile()  # noqa: SIM115 (closed once it is sent)
        with library.heavy_jobs.turn(page.table.values.size if page.is_readable else 0):
            write(file)
        file.seek(0)
        return send_file(file, as_attachment=True, download_name=name)


def layout(page: Page) -> html.Div:
    export, link = export_of(page), write_link(page.state, page.library)

    def download(name: str, label: Any = None, style: str = "toggle") -> html.A:
        return html.A(
            label or name,
            href=f"export/{name}{link}",
            download=saved_name(page) if name == SAVED else name,
            className=f"btn btn-sm {style}",
        )

    main = {
        ARCHIVE: "Tables, methods and scripts (zip)",
        WORKBOOK: "Workbook (xlsx)",
        REPORT: "Report with figures (HTML)",
        SAVED: "The analysis with its data, to open again",
    }
    cards: dict[str, list[Any]] = {
        "Download": [
            kept_menu(page),
            html.Div(
                [
                    download(name, [icon("download"), label], "btn-primary")
                    for name, label in main.items()
                ],
                className="tools",
            ),
            html.Div(
                [download(name) for name in files(export) if name != WORKBOOK], className="tools"
            ),
            html.P(
                [
                    "To save any figure as PNG or SVG, use the ",
                    icon("camera-fill"),
                    " camera beside it.",
                ],
                className="aside",
            ),
        ],
        "Methods": [html.P(methods(export), id="methods", className="copyable")],
        "Why do my numbers differ?": _other_tools(export),
    }
    sections = [
        html.Section([html.H2(title), *parts], className="card") for title, parts in cards.items()
    ]
    return html.Div(sections, id="export", className="cards")


def _other_tools(export: Export) -> list[Any]:
    found = printouts(export.result, export.weights[:, :3])
    column = wording.quoted(export.result.columns[0])

    def numbers(values: Any) -> str:
        return ",  ".join(number(value, 5) for value in values)

    rows: list[list[Any]] = [
        ["Call", *(html.Code(own.call) for own in found)],
        ["Divisor", *(own.divisor for own in found)],
        ["Variances of the first components", *(numbers(own.variances) for own in found)],
        ["Scores of the first row used", *(numbers(own.scores) for own in found)],
        ["Its “loadings” are", *(own.loadings_are for own in found)],
        [f"“Loadings” of {column}", *(numbers(own.loadings) for own in found)],
        ["Signs", *(own.signs for own in found)],
    ]
    given = (
        "Z is pca_input.csv after Pareto scaling."
        if export.result.scale == "pareto"
        else "X is pca_input.csv, without its first column."
    )
    opening = (
        "These are all the same PCA. They differ in dividing by n or n − 1, in what they "
        f"call loadings, and in signs, which are arbitrary. {given}"
    )
    return [html.P(opening), table(["", *(own.tool for own in found)], rows, "wrapping")]
