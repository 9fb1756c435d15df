"""A line of a file, split into cells that are still text."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pca_core import wording
from pca_core.reading.limits import ReadLimits

HEAD_RECORDS, HEAD_CELLS, HEAD_FULL_ROWS = 500, 20_000, 8
COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])|//|[!@][A-Za-z]")


class Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]

    @property
    def extent(self) -> int:
        """How many cells there are, without the blank ones at the end."""
        return next((n for n in range(len(self.cells), 0, -1) if self.cells[n - 1].strip()), 0)

    @property
    def is_comment(self) -> bool:
        return bool(COMMENT.match(self.cells[0]))

    @property
    def text(self) -> str:
        return wording.quoted(" ".join(self.filled[:20]))


def take_head(records: Iterable[Record], limits: ReadLimits = ReadLimits()) -> list[Record]:
    head: list[Record] = []
    cells = widest = 0
    for record in records:
        limits.check_shape(1, len(record.cells))
        head.append(record)
        cells, widest = cells + len(record.cells), max(widest, len(record.cells))
        if len(head) == HEAD_RECORDS or cells >= max(HEAD_CELLS, HEAD_FULL_ROWS * widest):
            break
    return head
