"""Bytes to text, and text to records."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import cast, get_args

import chardet
import numpy as np
import pyarrow as pa
from clevercsv import Detector

from pca_core.errors import FormatError, ReadError
from pca_core.reading.limits import ReadLimits
from pca_core.reading.numbers import with_plain_numbers
from pca_core.reading.records import Record
from pca_core.reading.source import SAVE_AS
from pca_core.table import Dialect, Separator

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8 with BOM",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE, no BOM",
    "cp1252": "Windows, Western European",
    "cp1250": "Windows, Central European",
    "cp1251": "Windows, Cyrillic",
    "cp932": "Windows, Japanese",
    "gb18030": "Windows, Chinese",
}
# cp1250 is offered but not guessed: on short samples it is confused with cp1252.
GUESSED_ENCODINGS = [name for name in ENCODINGS if name != "cp1250"]
SEPARATOR_LINE = re.compile(r'"?sep=([,;\t|])"?[,;\t|]*\s*', re.IGNORECASE)
WRAPPED_LINE = re.compile(r'"(?:[^"]|"")*+"\s*')
SAMPLE_LINES, SAMPLE_WIDTH = 100, 400


@dataclass(frozen=True)
class Text:
    content: pa.Buffer  # UTF-8
    dialect: Dialect
    line_count: int

    def lines(self) -> Iterator[str]:
        return io.TextIOWrapper(pa.BufferReader(self.content), "utf-8", newline="")

    def from_line(self, number: int) -> pa.Buffer:
        skipped = sum(len(line.encode()) for line in islice(self.lines(), number - 1))
        return self.content[skipped:]

    def records(self, first_line: int = 1) -> Iterator[Record]:
        """The lines that hold something, split into cells; a quoted cell may span lines."""
        separator = self.dialect.separator or ","
        spanned: list[str] = []

        def feed() -> Iterator[str]:
            for line in islice(self.lines(), first_line - 1, None):
                spanned.append(line.replace("\t", " ").strip() + "\n" if separator == " " else line)
                yield spanned[-1]

        line = first_line
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True):
                if len(spanned) > 1:  # a stray quote swallows lines, and only strict mode says so
                    next(
                        csv.reader(spanned, delimiter=separator, skipinitialspace=True, strict=True)
                    )
                if any(map(str.strip, cells)) and not SEPARATOR_LINE.fullmatch(spanned[0]):
                    yield Record(line, cells)
                line += len(spanned)
                spanned.clear()
        except csv.Error:
            raise ReadError(
                f'Line {line:,} opens a quote (") that is never closed, or has a cell of over '
                f"{csv.field_size_limit():,} characters. Mend that line."
            ) from None


def open_text(content: pa.Buffer, dialect: Dialect, limits: ReadLimits) -> Text:
    encoding = dialect.encoding or _detect_encoding(content)
    content = _to_utf8(content, encoding)
    text = Text(content, replace(dialect, encoding=encoding), _count_lines(content, limits))
    sample = list(islice(text.lines(), SAMPLE_LINES))
    if all(WRAPPED_LINE.fullmatch(line) for line in sample if line.strip()):
        # A CSV that was opened in one spreadsheet column and saved again.
        unwrapped = "".join(map(_unwrap, text.lines()))
        text = replace(text, content=pa.py_buffer(unwrapped.encode()))
        sample = list(map(_unwrap, sample))
    if not any(map(str.strip, sample)) and not any(map(str.strip, text.lines())):
        raise FormatError("The file is empty.")
    separator = dialect.separator or _detect_separator(sample)
    return replace(text, dialect=replace(text.dialect, separator=separator))


def _count_lines(content: pa.Buffer, limits: ReadLimits) -> int:
    codes, count, last = np.frombuffer(content, np.uint8), 0, -1
    line_end = (
        ord("\n")
        if ord("\n") in codes[: 1 << 20] or ord("\r") not in codes[: 1 << 20]
        else ord("\r")
    )
    for start in range(0, len(codes), 1 << 20):
        ends = start + np.flatnonzero(codes[start : start + (1 << 20)] == line_end)
        limits.check_line(
            np.diff(ends, prepend=last, append=min(start + (1 << 20), len(codes))).max()
        )
        count, last = count + len(ends), ends.max(initial=last)
    return count + (last < len(codes) - 1)


def _detect_encoding(content: pa.Buffer) -> str:
    found = chardet.detect(
        content.to_pybytes(),
        max_bytes=content.size,
        include_encodings=GUESSED_ENCODINGS,
        compat_names=False,
    )
    if found["encoding"] is None:
        raise FormatError(f"This is not a text file, a workbook or Parquet. {SAVE_AS}")
    return found["encoding"]


def _to_utf8(content: pa.Buffer, encoding: str) -> pa.Buffer:
    try:
        text = str(content, encoding)
        if encoding == "utf-8" and not text.startswith("\ufeff"):
            return content
        return pa.py_buffer(text.removeprefix("\ufeff").encode())
    except LookupError:
        raise ReadError(f"There is no encoding called {encoding!r}.") from None
    except UnicodeError:
        raise ReadError(f"The file is not {encoding} text. Choose another encoding.") from None


def _unwrap(line: str) -> str:
    return line.strip()[1:-1].replace('""', '"') + "\n" if WRAPPED_LINE.fullmatch(line) else line


def _detect_separator(lines: list[str]) -> Separator:
    if declared := SEPARATOR_LINE.fullmatch(lines[0]):
        return cast(Separator, declared[1])
    # Titles come first, so the later lines say more; and the detector is slow on long lines.
    starts = [_cut(line.rstrip("\r\n")) for line in lines if line.strip()][-40:]
    sample = "\n".join(with_plain_numbers(starts))
    found = Detector().detect(sample, delimiters=list(get_args(Separator)))
    return cast(Separator, found.delimiter if found and found.delimiter else ",")


def _cut(line: str) -> str:
    start = line[:SAMPLE_WIDTH].replace("\0", "")  # the detector refuses NUL
    return start + '"' if len(line) > SAMPLE_WIDTH and start.count('"') % 2 else start
