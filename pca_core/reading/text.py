"""Bytes to text, and text to records."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import cast, get_args

import chardet
import pyarrow as pa
from clevercsv import Detector

from pca_core.errors import FormatError, ReadError
from pca_core.reading.limits import ReadLimits
from pca_core.reading.numbers import with_plain_numbers
from pca_core.reading.records import Record
from pca_core.reading.source import SAVE_AS, scratch_file
from pca_core.reading.spans import Span, find_spans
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
TELLING_SPANS = 16


@dataclass(frozen=True)
class Text:
    path: Path  # UTF-8
    spans: list[Span]
    dialect: Dialect

    def spans_from(self, line: int) -> list[Span]:
        first = max(n for n, span in enumerate(self.spans) if span.first_line <= line)
        span = self.spans[first]
        above = span.read(self.path).splitlines(keepends=True)[: line - span.first_line]
        skipped = sum(map(len, above))
        if line == 1 and span.read(self.path).startswith(codecs.BOM_UTF8):
            skipped = len(codecs.BOM_UTF8)
        filled = span.filled_lines - sum(bool(own.strip(b"\r\n")) for own in above)
        shorter = Span(span.start + skipped, span.end, line, filled, span.is_ascii)
        return [shorter, *self.spans[first + 1 :]]

    def records(self, span: Span | None = None) -> Iterator[Record]:
        """The lines that hold something, split into cells; a quoted cell may span lines."""
        separator = self.dialect.separator or ","
        spanned: list[str] = []

        def feed() -> Iterator[str]:
            for line in _lines(self.path, span):
                spanned.append(line.replace("\t", " ").strip() + "\n" if separator == " " else line)
                yield spanned[-1]

        line = span.first_line if span else 1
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


@contextmanager
def open_text(path: Path, dialect: Dialect, limits: ReadLimits) -> Iterator[Text]:
    spans = find_spans(path, limits)
    encoding = dialect.encoding or _detect_encoding(path, spans)
    with ExitStack() as scratch:

        def rewritten(parts: Iterable[str]) -> tuple[Path, list[Span]]:
            copy = scratch.enter_context(scratch_file())
            with copy.open("w", encoding="utf-8", newline="") as file:
                file.writelines(parts)
            return copy, find_spans(copy, limits)

        try:
            if encoding not in {"utf-8", "utf-8-sig"}:
                with path.open(encoding=encoding, newline="") as file:
                    path, spans = rewritten(iter(partial(file.read, 1 << 20), ""))
            for span in spans:
                if not span.is_ascii:
                    span.read(path).decode()
        except LookupError:
            raise ReadError(f"There is no encoding called {encoding!r}.") from None
        except UnicodeError:
            raise ReadError(f"The file is not {encoding} text. Choose another encoding.") from None

        if not any(map(str.strip, _lines(path))):
            raise FormatError("The file is empty.")
        sample = list(islice(_lines(path), SAMPLE_LINES))
        if all(WRAPPED_LINE.fullmatch(line) for line in sample if line.strip()):
            # A CSV that was opened in one spreadsheet column and saved again.
            path, spans = rewritten(map(_unwrap, _lines(path)))
            sample = list(map(_unwrap, sample))
        separator = dialect.separator or _detect_separator(sample)
        yield Text(path, spans, replace(dialect, encoding=encoding, separator=separator))


def _lines(path: Path, span: Span | None = None) -> Iterator[str]:
    if span is None:
        with path.open(encoding="utf-8-sig", newline="") as file:
            yield from file
    else:
        with pa.OSFile(str(path)) as file:
            part = file.get_stream(span.start, span.end - span.start)
            yield from io.TextIOWrapper(part, "utf-8", newline="")


def _detect_encoding(path: Path, spans: list[Span]) -> str:
    # Past the start, plain ASCII says nothing about the encoding.
    telling = [spans[0], *(span for span in spans[1:] if not span.is_ascii)][:TELLING_SPANS]
    sample = b"".join(span.read(path) for span in telling)
    found = chardet.detect(
        sample, max_bytes=len(sample), include_encodings=GUESSED_ENCODINGS, compat_names=False
    )
    if found["encoding"] is None:
        raise FormatError(f"This is not a text file, a workbook or Parquet. {SAVE_AS}")
    return found["encoding"]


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
