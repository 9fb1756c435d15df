"""Read SPSS and Stata files, with their labels and missing-value codes."""

import os
import struct
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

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
from pca_core.reading.expansion import Expansion
from pca_core.reading.limits import ReadLimits
from pca_core.table import Table, spell

MOST_LABELLED_VALUES = 300
LAST_BLOCK = struct.Struct("<qqii")


def read_spss(path: Path, dialect: Dialect, limits: ReadLimits) -> Table:
    limits.check_unpacked(_unpacked_size(path))
    return _read("SPSS", "read_sav", path, dialect, limits)


def read_stata(path: Path, dialect: Dialect, limits: ReadLimits) -> Table:
    return _read("Stata", "read_dta", path, dialect, limits)


def _unpacked_size(path: Path) -> int:
    """Return an SPSS file's size, unpacked. A zsav file ends with its last block's place."""
    with path.open("rb") as file:
        if file.read(4) != b"$FL3" or path.stat().st_size < LAST_BLOCK.size:
            return path.stat().st_size
        file.seek(-LAST_BLOCK.size, os.SEEK_END)
        start, packed_start, size, packed_size = LAST_BLOCK.unpack(file.read())
    is_intact = 0 < packed_start + packed_size < path.stat().st_size
    return int(start + size) if is_intact else 0  # pyreadstat reports the damage


def _read(program: str, function: str, path: Path, dialect: Dialect, limits: ReadLimits) -> Table:
    import pyreadstat  # noqa: PLC0415 (seldom needed)

    read, expansion = getattr(pyreadstat, function), Expansion(limits, path.stat().st_size)
    try:
        _, metadata = read(path, metadataonly=True)
        width = max(metadata.number_columns, 1)
        limits.check_shape(metadata.number_rows or 0, width)
        limits.check_unpacked(2 * (metadata.number_rows or 0) * width)
        if program == "Stata":
            _check_long_strings(path, metadata, expansion)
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
    return _with_labels(table, labels, metadata.variable_measure, expansion)


def _check_long_strings(path: Path, metadata: Any, expansion: Expansion) -> None:
    """Measure strL columns, which store a repeated text once, a safe number of rows at a time."""
    import pyreadstat  # noqa: PLC0415 (seldom needed)

    names = [name for name, width in metadata.variable_storage_width.items() if not width]
    if not (cells := len(names) * (metadata.number_rows or 0)):
        return
    longest = max(map(len, path.read_bytes().partition(b"<strls>")[2].split(b"\0")))
    if longest * cells <= (most := expansion.most_text(cells)):
        return
    step = max(1, int(most // (longest * len(names))))
    sizes: Counter[str] = Counter()
    for start in range(0, metadata.number_rows, step):
        part, _ = pyreadstat.read_dta(
            path, usecols=names, row_offset=start, row_limit=step, output_format="dict"
        )
        sizes.update({messages.quoted(name): sum(map(len, part.pop(name))) for name in names})
        expansion.check_text(sizes, cells)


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
    table: Table,
    labels: dict[int, dict[float, str]],
    measures: dict[str, str],
    expansion: Expansion,
) -> Table:
    """Return the table with value labels as their columns' text; the numbers are kept."""
    texts, scores, sizes = dict(table.texts), {}, {}
    for column, by_value in labels.items():
        codes, values = pd.factorize(table.values[:, column])
        if len(values) > MOST_LABELLED_VALUES:
            continue
        words = [by_value.get(value, "").strip() or spell(value) for value in values.tolist()]
        if sum(word != spell(value) for value, word in zip(values, words, strict=True)) < 2:
            continue
        if len(set(words)) < len(words):
            words = [f"{spell(value)} {word}" for value, word in zip(values, words, strict=True)]
        lengths = np.array([*(len(word.encode()) for word in words), 0])
        sizes[messages.quoted(table.names[column])] = int(lengths[codes].sum())
        expansion.check_text(sizes, table.values.size)
        texts[column] = pd.Series(np.array([*words, ""], object)[codes], dtype="str")
        scores[column] = dict(zip(words, values.tolist(), strict=True))
    ordinal = {
        n for n in scores if measures.get(table.names[n]) == "ordinal" and len(scores[n]) > 2
    }
    table = replace(table, texts=dict(sorted(texts.items())))
    return with_scores(table, scores, ratings_among(scores) | ordinal)
