"""The `eigenlens` command: serve the page, or fit a file."""

import argparse
import json
import shlex
import sys
import webbrowser
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import NoReturn

from pca_core import Analysis, DataError, read_table, wording
from pca_core.analysis import analyze_arranged, arrange, notes_on_roles
from pca_core.command_options import add_options, dialect_from, recipe_from
from pca_core.exporting import Export, write_folder
from pca_core.exporting.methods import CHOSEN, DEFAULT
from pca_core.questions import Question, Situation, open_questions
from pca_core.statistics.resampling import resample
from pca_core.statistics.supplementary import project


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """A refusal is one line, without the usage."""
        self.exit(2, f"eigenlens: {message}\n")


def main(arguments: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
    is_fit = words[:1] == ["fit"]
    parser = fit_parser() if is_fit else serve_parser()
    options = parser.parse_args(words[is_fit:])
    try:
        (run_fit if is_fit else serve)(options)
    except DataError as error:
        parser.error(str(error))
    except MemoryError:
        parser.error("There is too little memory for this table.")
    except BrokenPipeError:
        sys.stdout = None  # the reader, such as `head`, has seen enough
    except OSError as error:
        parser.error(
            ": ".join(str(part) for part in (error.filename, error.strerror or error) if part)
        )


def serve_parser() -> Parser:
    parser = Parser(
        prog="eigenlens",
        description="Watch PCA happen in the browser.",
        epilog="For the numbers alone, see: eigenlens fit --help",
    )
    parser.add_argument("file", nargs="?", type=Path, help="a table to open")
    parser.add_argument("--host", default="127.0.0.1", help="default: this computer only")
    parser.add_argument("--port", type=int, default=8050, help="default: 8050; 0 for any free one")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    return parser


def fit_parser() -> Parser:
    parser = Parser(prog="eigenlens fit", description="Print the PCA of a table.")
    add = parser.add_argument
    add("file", type=Path, help="delimited text, a workbook, Parquet, SPSS or Stata")
    add("--json", action="store_true", help="print JSON, at full precision")
    add("--components", type=int, metavar="K", help="how many to keep; default: 2")
    add = parser.add_argument_group("exporting").add_argument
    add("--out", type=Path, metavar="DIR", help="write tables, methods and scripts there")
    add("--varimax", action="store_true", help="with --out: also rotate the kept components")
    add("--project", type=Path, metavar="FILE", help="with --out: also project this file's rows")
    add_options(parser)
    return parser


def serve(options: argparse.Namespace) -> None:
    from waitress.server import create_server  # noqa: PLC0415 (`fit` must not wait for the web libraries)

    from app import server  # noqa: PLC0415
    from pca_server.launching import network_address, open_file  # noqa: PLC0415
    from pca_server.settings import MB, Settings  # noqa: PLC0415

    settings = Settings()
    query, key = open_file(options.file, settings) if options.file else ("", "")
    # waitress spools a whole request first. Within the margin, the app gives the better message.
    listener = create_server(
        server,
        host=options.host,
        port=options.port,
        threads=8,
        connection_limit=1000,  # a class's browsers keep six each
        asyncore_use_poll=True,
        clear_untrusted_proxy_headers=not settings.proxies,
        max_request_body_size=settings.max_upload_bytes + 100 * MB,
    )
    port = getattr(listener, "effective_port", options.port)
    is_open_to_all = options.host == "0.0.0.0"
    # Share makes its link from the address in the browser, so that must be one that others reach.
    url = f"http://{network_address() if is_open_to_all else options.host}:{port}/{query}"
    print(f"Eigenlens is at {url} (Ctrl+C stops it)", flush=True)
    if not options.no_browser:
        webbrowser.open(url + key)
    listener.run()


def run_fit(options: argparse.Namespace) -> None:
    if (options.varimax or options.project) and not options.out:
        raise DataError("--varimax and --project need --out.")
    dialect = dialect_from(options)
    file = read_table(options.file, dialect)
    recipe = recipe_from(options, file)
    arranged = arrange(file, recipe)
    try:
        analysis = analyze_arranged(*arranged, recipe)
    except DataError as error:
        asked = open_questions(Situation(dialect, recipe, file, *arranged, None))
        raise DataError(" ".join([str(error), *map(as_line, islice(asked, 1))])) from None
    questions = list(open_questions(Situation(dialect, recipe, file, *arranged, analysis)))
    k = min(2, analysis.result.rank) if options.components is None else options.components
    if options.out:
        write_exports(analysis, k, options)
    report = (as_json if options.json else as_text)(analysis, k, questions)
    print(report.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))


def write_exports(analysis: Analysis, k: int, options: argparse.Namespace) -> None:
    weights = analysis.result.leading(k).weights
    kept_by = DEFAULT if options.components is None else CHOSEN
    resampled = cache(partial(resample, analysis.result))
    new_rows = options.project and project(analysis, read_table(options.project))
    export = Export(
        analysis,
        options.file.name,
        weights,
        kept_by,
        resampled,
        options.varimax and k > 1,
        new_rows,
    )
    write_folder(export, options.out, options.file)


def as_json(analysis: Analysis, k: int, questions: list[Question]) -> str:
    result = analysis.result
    report = {
        "rows_read": len(analysis.table),
        "rows_used": len(analysis.rows),
        "scale": result.scale,
        "eigenvalues": result.eigenvalues.tolist(),
        "weights": dict(zip(result.columns, result.leading(k).weights.tolist(), strict=True)),
        "columns": [{"name": c.name, "role": c.role, "reason": c.reason} for c in analysis.columns],
        "set_aside": [
            {"line": row.line, "name": row.name, "role": row.reason.role, "reason": row.reason}
            for row in analysis.table.set_aside
        ],
        "dialect": asdict(analysis.table.dialect),
        "notes": analysis.notes,
        "questions": [{"text": q.text, "options": q.answers[0].options} for q in questions],
        "advice": list(map(as_line, questions)),
    }
    return json.dumps(report)


def as_text(analysis: Analysis, k: int, questions: list[Question]) -> str:
    result = analysis.result
    weights = result.weights.iloc[:, : len(result.leading(k).eigenvalues)].rename(wording.shorten)
    parts = [
        repr(result),
        "Weights (unit eigenvectors)\n"
        + weights.to_string(float_format="{:.4f}".format, max_rows=30),
        "\n".join([*analysis.table.notes, *notes_on_roles(analysis.columns), *analysis.steps]),
        *map(as_line, questions),
    ]
    return "\n\n".join(filter(None, parts))


def as_line(question: Question) -> str:
    """The question, with the options that give each answer."""
    answers = [
        f"[{answer.label}: add {shlex.join(answer.options)}]"
        for answer in question.answers
        if answer.options
    ]
    return " ".join([question.text, *answers])


if __name__ == "__main__":
    main()
