"""The Export tab, and the route that its links download from."""

import re
import tempfile
from functools import partial
from pathlib import Path
from typing import IO, Any

from dash import html
from flask import Flask, request, send_file
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from components.figures.base.formats import number
from components.framework.page_callback import PATIENCE_SECONDS
from components.panels.explore.columns import is_rotated
from components.panels.explore.how_many import kept_menu
from components.panels.explore.rows import usable_new_rows
from components.panels.export.report import report
from components.widgets import icon, table
from components.workspace import Workspace
from pca_core import messages
from pca_core.export import Export, Writer, files, write_archive
from pca_core.export.methods import CHOSEN, DEFAULT, methods
from pca_core.statistics.other_tools import printouts
from pca_core.statistics.resampling import plan
from pca_core.statistics.retention import RULES
from pca_server.backend import Backend
from pca_server.sharing.links import write_link
from pca_server.sharing.saved_analysis import write_saved
from pca_server.work.jobs import Pending, announce

ARCHIVE, REPORT, WORKBOOK = "analysis.zip", "report.html", "tables.xlsx"
SAVED = "analysis.eigenlens"
WITH_RESAMPLING = {
    ARCHIVE,
    REPORT,
    WORKBOOK,
    "how_many.csv",
    "weight_intervals.csv",
    "statistics.csv",
}
LEAST_SECONDS, SECONDS_PER_CELL = 0.02, 3e-6


def saved_name(workspace: Workspace) -> str:
    """The file name for a saved analysis, from its title, so that a class's files differ."""
    title = workspace.state.title or workspace.backend.dataset(workspace.state.source).title
    return "-".join(re.findall(r"\w+", title[:60]) or ["analysis"]) + ".eigenlens"


def export_of(workspace: Workspace) -> Export:
    return Export(
        workspace.analysis,
        workspace.backend.dataset(workspace.state.source).title,
        workspace.projection.weights[:, : workspace.kept],
        _kept_by(workspace),
        partial(workspace.backend.resampled, *workspace.analysis_key),
        is_rotated(workspace),
        usable_new_rows(workspace),
        _also_used(workspace),
        workspace.selected if workspace.selected.any() else None,
        workspace.backend.dataset(workspace.state.source).terms,
    )


def _kept_by(workspace: Workspace) -> str:
    """The phrase that says how the number of components was chosen, such as "by Kaiser's rule"."""
    rule = workspace.view.kept_by
    if rule == "default" or rule == "choice":
        return DEFAULT if rule == "default" else CHOSEN
    if rule == "parallel":
        shuffles = plan(workspace.analysis.result).shuffles
        return f"by parallel analysis (the 95th percentile of {shuffles} column-wise permutations)"
    threshold = f" of {workspace.view.explore.threshold}%" if rule == "threshold" else ""
    return f"by {RULES[rule]}{threshold}"


def _also_used(workspace: Workspace) -> tuple[str, ...]:
    """Sentences for the methods, about the ellipses and sections open on the Explore tab."""
    choices = workspace.view.explore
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


def register(server: Flask, backend: Backend) -> None:
    @server.get("/export/<name>")
    def download(name: str) -> ResponseReturnValue:
        prepare = partial(_prepared, name, request.query_string.decode(errors="replace"), backend)
        # The page asks again, and shows progress meanwhile. Any other client waits for its file.
        if request.headers.get("Prefer") == "respond-async":
            try:
                file = backend.jobs.serve(request.full_path, prepare, PATIENCE_SECONDS)
            except Pending as pending:
                return pending.progress, 202
        else:
            with backend.jobs.seat():
                file = backend.jobs.serve(request.full_path, prepare)
        return send_file(Path(file.name).open("rb"), as_attachment=True, download_name=name)


def _prepared(name: str, query: str, backend: Backend) -> IO[bytes]:
    """Return a temporary file with an export. It goes when its job and its senders have let go."""
    workspace = Workspace.at(query, backend)
    seconds = SECONDS_PER_CELL * workspace.table.values.size if workspace.is_readable else 0
    if name == SAVED:  # needs no fit, so works even while the table gives an error
        write: Writer | None = partial(write_saved, workspace.state, backend)
    else:
        export = export_of(workspace)
        whole: dict[str, Writer] = {
            ARCHIVE: partial(write_archive, export),
            REPORT: lambda file: file.write(report(workspace, export).encode()),
        }
        write = (files(export) | whole).get(name)
        if name in WITH_RESAMPLING:
            export.resampled()  # first, so that little is done twice if it needs a long turn
    if write is None:
        raise NotFound("This analysis has no such file.")
    announce(f"Preparing {name}", LEAST_SECONDS + seconds)
    file = tempfile.NamedTemporaryFile(delete_on_close=False)  # noqa: SIM115
    write(file)
    file.close()
    return file


def layout(workspace: Workspace) -> html.Div:
    export, link = export_of(workspace), write_link(workspace.state, workspace.backend)

    def download(name: str, label: Any = None, style: str = "toggle") -> html.A:
        return html.A(
            label or name,
            href=f"export/{name}{link}",
            download=saved_name(workspace) if name == SAVED else name,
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
            kept_menu(workspace),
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
    """A table of what other programs would print for this PCA, and why their numbers differ."""
    found = printouts(export.result, export.weights[:, :3])
    column = messages.quoted(export.result.columns[0])

    def numbers(values: Any) -> str:
        return ",  ".join(number(value, 5) for value in values)

    rows: list[list[Any]] = [
        ["Call", *(html.Code(printout.call) for printout in found)],
        ["Divisor", *(printout.divisor for printout in found)],
        ["Variances of the first components", *(numbers(printout.variances) for printout in found)],
        ["Scores of the first row used", *(numbers(printout.scores) for printout in found)],
        ["Its “loadings” are", *(printout.loadings_are for printout in found)],
        [f"“Loadings” of {column}", *(numbers(printout.loadings) for printout in found)],
        ["Signs", *(printout.signs for printout in found)],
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
    return [html.P(opening), table(["", *(printout.tool for printout in found)], rows, "wrapping")]
