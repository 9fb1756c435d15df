"""The `eigenlens` command: serve the page, or fit a file."""

import argparse
import json
import sys
import webbrowser
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from typing import NoReturn, get_args

from pca_core import Analysis, DataError, Dialect, Recipe, analyze, read_table, wording
from pca_core.advice import advise
from pca_core.analysis import arrange, notes_on_roles
from pca_core.centering import Scale
from pca_core.exporting import Export, write_folder
from pca_core.exporting.methods import CHOSEN, DEFAULT
from pca_core.ranges import read_ranges
from pca_core.recipe import Log, Missing
from pca_core.roles import with_active
from pca_core.statistics.resampling import resample
from pca_core.statistics.supplementary import project
from pca_core.table import SEPARATOR_NAMES, Uneven

SEPARATORS = {name: separator for separator, name in SEPARATOR_NAMES.items()}
DECIMAL_MARKS = {"point": ".", "comma": ","}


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
    add("file", type=Path, help="delimited text, a workbook or Parquet")
    add("--json", action="store_true", help="print JSON, at full precision")
    add("--components", type=int, metavar="K", help="how many to keep; default: 2")
    add = parser.add_argument_group("exporting").add_argument
    add("--out", type=Path, metavar="DIR", help="write tables, methods and scripts there")
    add("--varimax", action="store_true", help="with --out: also rotate the kept components")
    add("--project", type=Path, metavar="FILE", help="with --out: also project this file's rows")
    add = parser.add_argument_group("preparing").add_argument
    add("--scale", choices=get_args(Scale), default="standardize")
    add("--columns", metavar="2-5,7", help="the active columns, by position or name")
    add("--transpose", action="store_true", help="each observation is a column")
    add("--log", choices=get_args(Log), default="none", help="log2p1 is log2(x + 1)")
    add("--snv", action="store_true", help="standardize each row, for spectra")
    add("--most-variable", type=int, metavar="N", help="keep the N most variable columns")
    add("--missing", choices=get_args(Missing), default="auto")
    add("--missing-code", type=float, action="append", default=[], metavar="99", help="repeatable")
    add = parser.add_argument_group("reading (found out, unless given)").add_argument
    add("--separator", choices=SEPARATORS)
    add("--decimal", choices=DECIMAL_MARKS)
    add("--encoding")
    add("--header", type=int, metavar="LINE", help="the line with the names; 0 for none")
    add("--sheet")
    add("--uneven", choices=get_args(Uneven), default="refuse", help="lines of the wrong length")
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
    dialect = Dialect(
        separator=SEPARATORS.get(options.separator),
        decimal=DECIMAL_MARKS.get(options.decimal),  # type: ignore[arg-type]
        encoding=options.encoding,
        header=options.header,
        sheet=options.sheet,
        uneven=options.uneven,
    )
    recipe = Recipe(
        transpose=options.transpose,
        missing_codes=tuple(options.missing_code),
        log=options.log,
        snv=options.snv,
        most_variable=options.most_variable,
        missing=options.missing,
        scale=options.scale,
    )
    if (options.varimax or options.project) and not options.out:
        raise DataError("--varimax and --project need --out.")
    table = read_table(options.file, dialect)
    if options.columns is not None:
        arranged, columns = arrange(table, recipe)
        recipe = replace(
            recipe, roles=with_active(columns, read_ranges(options.columns, arranged.names))
        )
    analysis = analyze(table, recipe)
    k = min(2, analysis.result.rank) if options.components is None else options.components
    if options.out:
        write_exports(analysis, k, options)
    report = as_json(analysis, k) if options.json else as_text(analysis, k)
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


def as_json(analysis: Analysis, k: int) -> str:
    result = analysis.result
    report = {
        "rows_read": len(analysis.table),
        "rows_used": len(analysis.rows),
        "scale": result.scale,
        "eigenvalues": result.eigenvalues.tolist(),
        "weights": dict(zip(result.columns, result.leading(k).weights.tolist(), strict=True)),
        "columns": [column._asdict() for column in analysis.columns],
        "dialect": asdict(analysis.table.dialect),
        "notes": analysis.notes,
        "advice": advice_lines(analysis),
    }
    return json.dumps(report)


def as_text(analysis: Analysis, k: int) -> str:
    result = analysis.result
    weights = result.weights.iloc[:, : len(result.leading(k).eigenvalues)].rename(wording.shorten)
    parts = [
        repr(result),
        "Weights (unit eigenvectors)\n"
        + weights.to_string(float_format="{:.4f}".format, max_rows=30),
        "\n".join(
            [
                *analysis.table.notes,
                *notes_on_roles(analysis.columns),
                *analysis.steps,
                *advice_lines(analysis),
            ]
        ),
    ]
    return "\n\n".join(filter(None, parts))


def advice_lines(analysis: Analysis) -> list[str]:
    return [f"{advice.problem} Suggested: {advice.fix.lower()}." for advice in advise(analysis)]


if __name__ == "__main__":
    main()
