"""A line of a file, split into cells that are still text."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pca_core import messages
from pca_core.dialect import Dialect
from pca_core.reading.limits import ReadLimits

HEAD_RECORDS, HEAD_CELLS, HEAD_FULL_ROWS = 500, 20_000, 8
MOST_WIDE_COMMENTS = LONGEST_FOOTER = 100
# A line starting with #, //, !word or @word; but #N/A and #DIV/0! are spreadsheet errors.
COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])|//|[!@][A-Za-z]")


class Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        """The cells that are not blank."""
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
        """The start of the record, quoted for a message."""
        return messages.quoted(" ".join(self.filled[:20]))


class Preview(NamedTuple):
    """A file's first records, with the dialect that split them and a workbook's sheet names."""

    dialect: Dialect
    records: Sequence[Record] = ()
    sheets: Sequence[str] = ()


def take_head(records: Iterable[Record], limits: ReadLimits = ReadLimits()) -> list[Record]:
    """Return the head of a file: enough of its first records to find the header in."""
    head: list[Record] = []
    cells = widest = 0
    for record in records:
        limits.check_shape(1, len(record.cells))
        head.append(record)
        widest = max(widest, len(record.cells))
        # Dozens of comments, each as wide as the table, may stand above it.
        cells += 0 if record.is_comment and len(head) < MOST_WIDE_COMMENTS else len(record.cells)
        if len(head) == HEAD_RECORDS or cells >= max(HEAD_CELLS, HEAD_FULL_ROWS * widest):
            break
    return head
