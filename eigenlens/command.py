"""The `eigenlens` command: serve the page, or fit a file."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from eigenlens.fit_report import run_fit
from eigenlens.options import add_options
from pca_core import DataError, ReadError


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
    except ReadError as error:
        parser.error(f"{error} [To go on, add {error.options}]" if error.options else str(error))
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
    parser.add_argument("--debug", action="store_true", help="for developers: reload on changes")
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
    from eigenlens.server import run_server  # noqa: PLC0415 (`fit` must not wait for the web libraries)

    run_server(options)
