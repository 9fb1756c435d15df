"""A Dialect and a Recipe as options of the command."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from typing import Any, get_args, get_type_hints

from pca_core import messages
from pca_core.analysis import arrange, shape
from pca_core.dialect import SEPARATOR_NAMES, Dialect
from pca_core.errors import DataError
from pca_core.pca.center import Scale
from pca_core.ranges import read_ranges, read_spans, read_words
from pca_core.recipe import Keep, Log, Missing, Pivot, Recipe, Role, Scoring
from pca_core.roles.columns import assign_roles, with_active, with_role
from pca_core.table import Table

SEPARATORS = {name: separator for separator, name in SEPARATOR_NAMES.items()}
DECIMAL_MARKS = {"point": ".", "comma": ","}
ROLES: dict[Role, str] = {
    "supplementary": "keep these columns out of the PCA",
    "group": "make these columns groups",
    "label": "name the rows by this column",
}
READING_SWITCHES = {
    "uneven": "lines of the wrong length",
    "hidden": "a sheet's hidden rows and columns",
    "formulas": "those that were never calculated",
    "dashes": "what a dash among numbers means",
    "blanks": "what a blank among numbers means",
    "undetected": "<LOD or ND; half is half the column's smallest value",
}


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("arranging").add_argument
    add("--pivot", metavar="ROWS,COLUMNS,VALUES", help="make a table with one value a line wide")
    add("--where", action="append", default=[], metavar="COLUMN=A,B", help="pivot only those lines")
    add("--absent", choices=["missing", "zero"], default="missing", help="a cell with no line")
    add("--transpose", action="store_true", help="each observation is a column")
    add("--samples", metavar="5-12", help="with --transpose: the columns that become rows")
    add(
        "--order", action="append", default=[], metavar="COLUMNS=LOW,HIGH", help="score words 1, 2…"
    )
    add("--columns", metavar="2-5,7", help="the active columns, by position or name")
    for role, meaning in ROLES.items():
        add(f"--{role}", action="append", default=[], metavar="COLUMNS", help=meaning)

    add = parser.add_argument_group("preparing").add_argument
    add("--scale", choices=get_args(Scale), default="standardize")
    add("--log", choices=get_args(Log), default="none", help="log2p1 is log2(x + 1)")
    add("--snv", action="store_true", help="standardize each row, for spectra")
    add("--most-variable", type=int, metavar="N", help="keep the N most variable columns")
    add("--missing", choices=get_args(Missing), default="auto")
    add("--missing-code", type=float, action="append", default=[], metavar="99", help="repeatable")

    add = parser.add_argument_group("reading (found out, unless given)").add_argument
    add("--separator", help=f"{', '.join(SEPARATORS)}, or any one character")
    add("--decimal", choices=DECIMAL_MARKS)
    add("--encoding")
    add("--header", type=int, metavar="LINE", help="the line with the names; 0 for none")
    add("--sheet")
    add(
        "--restore",
        dest="restored",
        type=_lines_or_all,
        default=(),
        metavar="LINES",
        help="bring back rows that were set aside: 18,19 or all",
    )
    add("--set-aside", type=_lines, default=(), metavar="LINES", help="rows that are not data")
    add("--codes", type=_codes, metavar="99,-1", help="missing where they lie apart; or none")
    for name, meaning in READING_SWITCHES.items():
        choices = get_args(get_type_hints(Dialect)[name])
        add(f"--{name}", choices=choices, default=getattr(Dialect, name), help=meaning)


def dialect_from(options: Namespace) -> Dialect:
    as_given = ["encoding", "header", "sheet", "restored", "set_aside", "codes", *READING_SWITCHES]
    settings: dict[str, Any] = {name: getattr(options, name) for name in as_given}
    settings["separator"] = SEPARATORS.get(options.separator, options.separator)
    settings["decimal"] = DECIMAL_MARKS.get(options.decimal)
    return Dialect(**settings)


def recipe_from(options: Namespace, file: Table) -> Recipe:
    """Each option names columns of the table as the steps before it have left it."""
    if options.samples and not options.transpose:
        raise DataError("--samples needs --transpose.")
    recipe = Recipe(
        pivot=_pivot_from(options, file),
        samples=options.samples,
        transpose=options.transpose,
        missing_codes=tuple(options.missing_code),
        log=options.log,
        snv=options.snv,
        most_variable=options.most_variable,
        missing=options.missing,
        scale=options.scale,
    )
    if options.order:
        table = shape(file, recipe)
        scorings = (scoring for order in options.order for scoring in _scorings(order, table))
        recipe = replace(recipe, scorings=tuple(scorings))
    given = [(role, named) for role in ROLES for named in getattr(options, role)]
    if options.columns is None and not given:
        return recipe
    table, columns = arrange(file, recipe)
    roles = None
    if options.columns is not None:
        roles = with_active(columns, read_ranges(options.columns, table.names))
    for role, named in given:
        roles = with_role(assign_roles(table, roles), read_ranges(named, table.names), role)
    return replace(recipe, roles=roles)


def _pivot_from(options: Namespace, file: Table) -> Pivot | None:
    if options.pivot is None:
        if options.where:
            raise DataError("--where needs --pivot.")
        return None
    named = [first for first, _ in read_spans(options.pivot, file.names)]
    if len(named) < 3:
        raise DataError("--pivot takes three columns: for the rows, the columns and the values.")
    *rows, columns, values = named
    conditions = (_columns_and_words("--where", condition, file) for condition in options.where)
    where = tuple(Keep(column, tuple(words)) for found, words in conditions for column in found)
    return Pivot(tuple(rows), columns, values, where, options.absent)


def _scorings(order: str, table: Table) -> list[Scoring]:
    columns, words = _columns_and_words("--order", order, table)
    scores = tuple((word, float(score)) for score, word in enumerate(words, start=1))
    return [Scoring(column, scores) for column in columns]


def _columns_and_words(option: str, text: str, table: Table) -> tuple[list[int], list[str]]:
    named, _, listed = text.partition("=")
    columns, words = read_ranges(named, table.names), read_words(listed)
    if not (columns and words):
        raise DataError(f"{option} takes a column, then =, then values between commas.")
    known = {level for column in columns for level in table.groups(column).levels}
    if not known & set(words):
        raise DataError(
            f"{messages.quoted(named)} has no {messages.quoted(words[0])}, "
            f"only {messages.named(sorted(known))}."
        )
    return columns, words


def _lines(text: str) -> tuple[int, ...]:
    try:
        spans = [[int(end) for end in span.split("-", 1)] for span in text.split(",")]
        return tuple(line for span in spans for line in range(span[0], min(span[-1], 10**8) + 1))
    except ValueError:
        raise ArgumentTypeError(
            f"{messages.quoted(text)} is no list of lines, such as 7,18-20"
        ) from None


def _lines_or_all(text: str) -> tuple[int, ...] | str:
    return text if text == "all" else _lines(text)


def _codes(text: str) -> tuple[float, ...]:
    try:
        return () if text == "none" else tuple(map(float, text.split(",")))
    except ValueError:
        raise ArgumentTypeError(
            f"{messages.quoted(text)} is no list of numbers, such as 99,-1"
        ) from None
