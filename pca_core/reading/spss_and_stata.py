"""Read SPSS and Stata files, with their labels and missing-value codes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from pca_core import messages
from pca_core.blocks import Floats
from pca_core.dialect import Dialect
from pca_core.errors import FormatError
from pca_core.reading.assembly import build_table
from pca_core.reading.cells.answers import ratings_among, with_scores, without_non_answers
from pca_core.reading.cells.raw_columns import RawColumns
from pca_core.reading.limits import ReadLimits
from pca_core.table import Table, spell

MOST_LABELLED_VALUES = 300


def read_spss(path: Path, dialect: Dialect, limits: ReadLimits) -> Table:
    return _read("SPSS", "read_sav", path, dialect, limits)


def read_stata(path: Path, dialect: Dialect, limits: ReadLimits) -> Table:
    return _read("Stata", "read_dta", path, dialect, limits)


def _read(program: str, function: str, path: Path, dialect: Dialect, limits: ReadLimits) -> Table:
    import pyreadstat  # noqa: PLC0415 (seldom needed)

    read = getattr(pyreadstat, function)
    try:
        _, metadata = read(path, metadataonly=True)
        width = max(metadata.number_columns, 1)
        limits.check_shape(metadata.number_rows or 0, width)
        limits.check_unpacked(2 * (metadata.number_rows or 0) * width)
        # A file need not say how many rows it has.
        most_rows = int(min(limits.cells, limits.unpacked_bytes / 2) // width) + 1
        # pyreadstat blanks the values that the file declares missing.
        frame, metadata = read(path, row_limit=0 if metadata.number_rows else most_rows)
    except pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError:
        raise FormatError(f"The {program} file is damaged or cut short. Save it again.") from None
    limits.check_shape(*frame.shape)
    if frame.empty:
        raise FormatError(f"The {program} file has no rows.")

    raw, notes = _columns_of(frame), []
    labels = {
        column: metadata.variable_value_labels[name]
        for column, name in enumerate(frame.columns)
        if name in metadata.variable_value_labels and column not in raw.texts
    }
    if unanswered := [n for n in labels if _blank_non_answers(raw.values[:, n], labels[n])]:
        named = messages.named(frame.columns[unanswered].tolist())
        notes.append(f'Counted values labelled as no answer ("Refused") as missing in {named}.')
    table = build_table(raw, frame.columns.tolist(), dialect)
    descriptions = tuple(label or "" for label in metadata.column_labels)
    table = replace(
        table,
        annotations=(descriptions,) if any(descriptions) else (),
        notes=(*notes, *table.notes),
    )
    return _with_labels(table, labels, metadata.variable_measure)


def _columns_of(frame: pd.DataFrame) -> RawColumns:
    values, texts = np.full(frame.shape, np.nan, order="F"), {}
    for column, (_, cells) in enumerate(frame.items()):
        if pd.api.types.is_numeric_dtype(cells := cells.infer_objects()):
            values[:, column] = cells.replace([np.inf, -np.inf], np.nan)
        else:
            texts[column] = pa.chunked_array([cells.astype("str").fillna("").tolist()], pa.string())
    return RawColumns(np.arange(len(frame)) + 1, values, texts)


def _blank_non_answers(values: Floats, labels: dict[float, str]) -> bool:
    """Blank, in place, values labelled such as "Don't know"; say whether there were any."""
    scores = {label: value for value, label in labels.items() if not isinstance(value, str)}
    is_code = np.isin(
        values, list(set(scores.values()) - set(without_non_answers(scores).values()))
    )
    values[is_code] = np.nan
    return bool(is_code.any())


def _with_labels(
    table: Table, labels: dict[int, dict[float, str]], measures: dict[str, str]
) -> Table:
    """Return the table with value labels as their columns' text; the numbers are kept."""
    texts, scores = dict(table.texts), {}
    for column, by_value in labels.items():
        codes, values = pd.factorize(table.values[:, column])
        if len(values) > MOST_LABELLED_VALUES:
            continue
        words = [by_value.get(value, "").strip() or spell(value) for value in values.tolist()]
        if sum(word != spell(value) for value, word in zip(values, words, strict=True)) < 2:
            continue
        if len(set(words)) < len(words):
            words = [f"{spell(value)} {word}" for value, word in zip(values, words, strict=True)]
        texts[column] = pd.Series(np.array([*words, ""], object)[codes], dtype="str")
        scores[column] = dict(zip(words, values.tolist(), strict=True))
    ordinal = {
        n for n in scores if measures.get(table.names[n]) == "ordinal" and len(scores[n]) > 2
    }
    table = replace(table, texts=dict(sorted(texts.items())))
    return with_scores(table, scores, ratings_among(scores) | ordinal)
