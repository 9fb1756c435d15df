"""Decode a text file, and split its lines into records."""

import codecs
import csv
import io
import re
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path

import chardet
import pyarrow as pa

from pca_core.dialect import Dialect
from pca_core.errors import SAVE_AS, FormatError, ReadError
from pca_core.reading.limits import ReadLimits
from pca_core.reading.records import Record
from pca_core.reading.text.separator import SEPARATOR_LINE, find_separator, split_lines
from pca_core.reading.text.spans import Span, find_spans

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
WRAPPED_LINE = re.compile(r'"(?:[^"]|"")*+"\s*')  # a whole line in quotes
BETWEEN_WORDS = re.compile(rb"[-.,;\t ]+")
SAMPLE_LINES, SAMPLE_CHARACTERS = 500, 1_000_000
SAMPLE_WORDS = 20_000


@dataclass(frozen=True)
class Text:
    """A text file in UTF-8, whose separator is known."""

    path: Path
    spans: list[Span]
    dialect: Dialect
    stray_quotes: set[int] = field(default_factory=set)  # the lines found to have one, so far

    def spans_from(self, line: int) -> list[Span]:
        """Return the spans from a line to the end of the file, the first cut to start there."""
        first = max(n for n, span in enumerate(self.spans) if span.first_line <= line)
        span = self.spans[first]
        above = span.read(self.path).splitlines(keepends=True)[: line - span.first_line]
        skipped = sum(map(len, above))
        if line == 1 and span.read(self.path).startswith(codecs.BOM_UTF8):
            skipped = len(codecs.BOM_UTF8)
        filled = span.filled_lines - sum(bool(text.strip(b"\r\n")) for text in above)
        shorter = span._replace(start=span.start + skipped, first_line=line, filled_lines=filled)
        return [shorter, *self.spans[first + 1 :]]

    def records(self, span: Span | None = None) -> Iterator[Record]:
        """Yield the records of a span, or of the whole file, leaving out blank lines.

        A quoted cell may hold several lines. If its quote proves to be a stray one, the lines that
        it swallowed are read again.
        """
        separator, line = self.dialect.separator or ",", span.first_line if span else 1
        unread, put_back = _lines(self.path, span), deque[str]()
        record_lines: list[str] = []

        def feed() -> Iterator[str]:
            while text := put_back.popleft() if put_back else next(unread, ""):
                record_lines.append(text)
                yield text

        reader = split_lines(feed(), separator)
        while True:
            try:
                cells = next(reader, None)
            except csv.Error:
                if len(record_lines) == 1:
                    limit = f"{csv.field_size_limit():,} characters"
                    raise ReadError(f"Line {line:,} has a cell of over {limit}.") from None
                cells = []
            if cells is None:
                return
            if _has_stray_quote(record_lines, cells, separator):
                self.stray_quotes.add(line)
                put_back.extendleft(reversed(record_lines[1:]))
                del record_lines[1:]
                cells = _split_past_quote(record_lines[0], separator)
                reader = split_lines(feed(), separator)
            if any(map(str.strip, cells)) and not SEPARATOR_LINE.fullmatch(record_lines[0]):
                yield Record(line, cells)
            line += len(record_lines)
            record_lines.clear()


def _has_stray_quote(lines: list[str], cells: list[str], separator: str) -> bool:
    """Say whether a record, read from these lines, has a quote not meant to open a cell."""
    if len(lines) == 1:
        return bool(cells) and cells[-1].endswith(("\r", "\n"))
    try:
        next(split_lines(lines, separator, strict=True))
    except csv.Error:
        return True
    # Two stray quotes, such as ditto marks, would swallow the whole rows between them.
    return len(cells) > 2 and all(line.count(separator) == len(cells) - 1 for line in lines)


def _split_past_quote(line: str, separator: str) -> list[str]:
    """Split a line into cells, taking its unclosed quote as an ordinary character."""
    *cells, quoted = next(split_lines([line], separator))
    return [*cells, *('"' + quoted.rstrip("\r\n")).split(separator)]


@contextmanager
def scratch_file() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder, "table")


@contextmanager
def open_text(path: Path, dialect: Dialect, limits: ReadLimits) -> Iterator[Text]:
    """Yield a file as Text, detecting its encoding and separator unless the dialect has them."""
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
        sample = _first_lines(path)
        if all(WRAPPED_LINE.fullmatch(line) for line in sample if line.strip()):
            # A CSV that was opened in one spreadsheet column and saved again.
            path, spans = rewritten(map(_unwrap, _lines(path)))
            sample = list(map(_unwrap, sample))
        separator = dialect.separator or find_separator(sample)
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
    sample = spans[0].read(path)
    if b"\0" not in sample:  # with zero bytes it is UTF-16 or binary, and any sample will do
        # Digits and plain words would drown the evidence of a few accents.
        non_ascii = (span.read(path) for span in spans if not span.is_ascii)
        lines = (line for text in non_ascii for line in text.splitlines() if not line.isascii())
        words = (word for line in lines for word in BETWEEN_WORDS.split(line) if not word.isascii())
        sample = b" ".join(islice(words, SAMPLE_WORDS))
    found = chardet.detect(
        sample, max_bytes=len(sample) + 1, include_encodings=GUESSED_ENCODINGS, compat_names=False
    )
    if found["encoding"] is None:
        raise FormatError(f"This is not a text file, a workbook or Parquet. {SAVE_AS}")
    return found["encoding"]


def _first_lines(path: Path) -> list[str]:
    lines, size = [], 0
    for line in islice(_lines(path), SAMPLE_LINES):
        lines.append(line)
        if (size := size + len(line)) > SAMPLE_CHARACTERS:
            break
    return lines


def _unwrap(line: str) -> str:
    return line.strip()[1:-1].replace('""', '"') + "\n" if WRAPPED_LINE.fullmatch(line) else line
