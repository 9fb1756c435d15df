"""Cut a text file into spans of whole lines, so that it is never in memory all at once."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pca_core.blocks import Indices
from pca_core.reading.limits import ReadLimits

SPAN_BYTES = 1 << 19
LINE_FEED, CARRIAGE_RETURN = b"\n\r"


class Span(NamedTuple):
    """A run of whole lines, from byte `start` up to byte `end` of a file."""

    start: int
    end: int
    first_line: int  # from 1
    filled_lines: int  # how many are not empty
    is_ascii: bool
    has_blank_lines: bool

    def read(self, path: Path) -> bytes:
        with path.open("rb") as file:
            file.seek(self.start)
            return file.read(self.end - self.start)

    def lines_in(self, body: bytes) -> Indices:
        """Return the numbers of the span's non-empty lines, given the span's bytes."""
        if not self.has_blank_lines:
            return self.first_line + np.arange(self.filled_lines)
        return self.first_line + np.flatnonzero(list(map(bool, body.splitlines())))


def find_spans(path: Path, limits: ReadLimits) -> list[Span]:
    spans, start, line = [], 0, 1
    for block, length in _blocks_of_lines(path, limits):
        codes = np.frombuffer(block, np.uint8, length)
        ends = codes == LINE_FEED
        lines = np.count_nonzero(ends)
        if CARRIAGE_RETURN in block:
            returns = codes == CARRIAGE_RETURN
            lines += np.count_nonzero(returns[:-1] > ends[1:]) + returns[-1]  # CR without LF
            ends |= returns
        filled = np.count_nonzero(ends[1:] > ends[:-1]) + (not ends[-1])
        has_blanks = bool(filled < lines + (not ends[-1]))
        spans.append(Span(start, start + length, line, int(filled), block.isascii(), has_blanks))
        start, line = start + length, line + int(lines)
    return spans


def joined(spans: list[Span], size: int) -> list[Span]:
    """Join neighbouring spans until each but the last has at least `size` bytes."""
    larger = spans[:1]
    for span in spans[1:]:
        if (last := larger[-1]).end - last.start >= size:
            larger.append(span)
        else:
            larger[-1] = last._replace(
                end=span.end,
                filled_lines=last.filled_lines + span.filled_lines,
                is_ascii=last.is_ascii and span.is_ascii,
                has_blank_lines=last.has_blank_lines or span.has_blank_lines,
            )
    return larger


def _blocks_of_lines(path: Path, limits: ReadLimits) -> Iterator[tuple[bytes, int]]:
    """Yield blocks of a file, each with the number of its bytes that make whole lines.

    A block that holds no whole line is read again at twice the size, up to the limit for a line.
    """
    usual = size = int(min(SPAN_BYTES, limits.line_bytes + 2))
    with path.open("rb") as file:
        while block := file.read(size):
            # A carriage return at the very end may be half of a line's end.
            length = (block.rfind(b"\n") + 1) or (block.rfind(b"\r", 0, -1) + 1)
            if len(block) < size:
                length = len(block)
            file.seek(length - len(block), 1)
            if length:
                yield block, length
                size = usual
            else:
                limits.check_line(size - 1)
                size = int(min(2 * size, limits.line_bytes + 2))
