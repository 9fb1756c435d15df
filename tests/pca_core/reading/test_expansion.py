"""Text that Parquet, SPSS and Stata files store once is measured before it is written out."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from pyarrow import parquet

from pca_core import DataError, read_table
from pca_core.reading import ReadLimits

ROWS, LONG = 20_000, "long " * 6000
REFUSAL = 'The most is in column "note"'


def repeated(words, rows=ROWS):
    return pa.DictionaryArray.from_arrays(np.arange(rows, dtype=np.int32) % len(words), words)


def as_parquet(note, **options):
    table = pa.table({"x": np.arange(len(note)) % 7, "note": note, "y": np.arange(len(note)) % 5})
    parquet.write_table(table, file := io.BytesIO(), **options)
    return file.getvalue()


DELTA = {"use_dictionary": False, "column_encoding": {"note": "DELTA_BYTE_ARRAY"}}
STORED_ONCE = {
    "category": lambda: as_parquet(repeated([LONG])),
    "dictionary": lambda: as_parquet(repeated([LONG]), store_schema=False),
    "delta": lambda: as_parquet(pa.chunked_array([pa.array([LONG] * 100)] * 200), **DELTA),
    "json": lambda: as_parquet(pa.chunked_array([pa.array([LONG] * 100, pa.json_())] * 200)),
    "fixed": lambda: as_parquet(
        pa.chunked_array([pa.array([LONG] * 100, pa.binary(len(LONG)))] * 200)
    ),
}


@pytest.mark.parametrize("encoding", STORED_ONCE)
def test_parquet_with_a_long_text_in_every_row_is_refused(read, memory_under, encoding):
    content = STORED_ONCE[encoding]()
    with memory_under(80), pytest.raises(DataError, match=REFUSAL):
        read(content)


def test_parquet_lists_are_not_read(read, memory_under):
    lists = pa.ListArray.from_arrays(np.arange(ROWS + 1), repeated([LONG]))
    records = pa.StructArray.from_arrays([lists, np.arange(ROWS)], ["a", "b"])
    content = as_parquet(records, store_schema=False)
    with memory_under(80):
        table = read(content)
    assert table.values[:7, 2].tolist() == [0, 1, 2, 3, 4, 0, 1]
    assert table.texts[1][0].startswith("(struct<")


@pytest.mark.parametrize("options", [{}, DELTA])
def test_parquet_with_many_short_labels_and_one_long_is_read(read, options):
    labels = repeated(["Iris setosa, from the north shore", "Iris virginica"], 1_000_000)
    note = pa.chunked_array([labels.dictionary_decode(), pa.array([LONG])])
    assert len(read(as_parquet(note, **options))) == 1_000_001


def test_long_value_labels_in_every_row_are_refused(tmp_path, memory_under):
    frame = pd.DataFrame({"x": np.arange(ROWS) / 7, "note": np.arange(ROWS, dtype=np.int8) % 2})
    labels = {"note": {0: "a" * 15_000, 1: "b" * 15_000}}
    frame.to_stata(path := tmp_path / "a", value_labels=labels, write_index=False)
    with memory_under(80), pytest.raises(DataError, match=REFUSAL):
        read_table(path)


def test_a_stata_long_string_may_be_used_once_but_not_in_every_row(tmp_path, memory_under):
    def stata(notes):
        frame = pd.DataFrame(
            {"x": np.arange(len(notes)) / 7, "note": pd.Series(notes, dtype=object)}
        )
        frame.to_stata(tmp_path / "a", version=118, convert_strl=["note"], write_index=False)
        return tmp_path / "a"

    assert read_table(stata(["ab"] * 4999 + [LONG])).texts[1].iloc[-1] == LONG.strip()
    path = stata([LONG] * 5000)
    with memory_under(80), pytest.raises(DataError, match=REFUSAL):
        read_table(path)


def test_a_compressed_spss_file_counts_as_unpacked(tmp_path):
    frame = pd.DataFrame({"x": np.arange(1000) / 7, "note": LONG[:3000]})
    pyreadstat.write_sav(frame, path := tmp_path / "a", compress=True)
    assert len(read_table(path)) == 1000
    with pytest.raises(DataError, match="over the limit of 2 MB"):
        read_table(path, limits=ReadLimits(2e6))
