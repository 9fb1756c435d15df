"""What `eigenlens fit` does: fit a file, and print or export the result."""

import argparse
import json
import shlex
import sys
from dataclasses import asdict
from functools import cache, partial
from itertools import islice

from eigenlens.options import dialect_from, recipe_from
from pca_core import Analysis, DataError, messages, read_table
from pca_core.analysis import analyze_arranged, arrange, notes_on_roles
from pca_core.export import Export, write_folder
from pca_core.export.methods import CHOSEN, DEFAULT
from pca_core.questions import Question, Situation, open_questions
from pca_core.statistics.resampling import resample
from pca_core.statistics.supplementary import project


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
    weights = result.weights.iloc[:, : len(result.leading(k).eigenvalues)].rename(messages.shorten)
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
