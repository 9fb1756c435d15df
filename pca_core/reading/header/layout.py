"""Where the header is, and where the data starts."""

from dataclasses import dataclass

import numpy as np

from pca_core import messages
from pca_core.blocks import Mask
from pca_core.dialect import DecimalMark, Dialect
from pca_core.errors import ReadError
from pca_core.reading.cells.numbers import Cells, mark_for
from pca_core.reading.header.head_counts import HeadCounts
from pca_core.reading.records import Record
from pca_core.reading.rows.set_aside import RowsAside
from pca_core.roles.reasons import RowReason


@dataclass(frozen=True)
class Layout:
    names: list[str]  # as typed, one for each field of a data record; "" where there is none
    header_line: int
    annotations: list[list[str]]  # rows of words above the header
    aside: RowsAside  # rows below the header that are not data; reading adds to them
    data: list[Record]  # the first data records
    sample: Cells  # the same, read as numbers
    numeric: Mask  # the columns that mostly hold numbers there
    notes: list[str]

    @property
    def width(self) -> int:
        return len(self.names)

    @property
    def decimal(self) -> DecimalMark | None:
        return mark_for(self.sample.votes_for_point()[self.numeric])


def find_layout(head: list[Record], dialect: Dialect) -> Layout:
    """Find the header and the data among a file's first records, with a note on each guess."""
    if dialect.header:
        head = [record for record in head if record.line >= dialect.header]
        if not head or head[0].line != dialect.header:
            raise ReadError(f"Line {dialect.header} holds no names. Choose another header line.")
    if not head:
        raise ReadError("There are no rows, only blank cells.")
    counts = HeadCounts(head)
    if dialect.header is None:
        header = counts.find_header(dialect)
    else:  # line 0 means no header; otherwise the head was cut above to start with it
        header = 0 if dialect.header else None
    above, below = counts.rows_above(header), counts.rows_below(header)
    start = counts.start_without_header() if header is None else max([header, *below]) + 1
    if start == len(head):
        raise ReadError("There is a header, but no rows of data under it.")

    notes = []
    if skipped := [head[n] for n in range(start if header is None else header) if n not in above]:
        lines = messages.count(len(skipped), "line")
        notes.append(f"Skipped {lines} above the table, starting with {skipped[0].text}.")
    if above:
        lines = messages.numbered("line", [head[row].line for row in above])
        notes.append(f"Took the words on {lines} as describing the columns.")
    if header is None:
        notes.append("There is no header, so the columns are numbered.")
    elif header == counts.first_data_row and not dialect.header:
        notes.append(f"Took the numbers on line {head[header].line} as the columns' names.")

    names = [""] * counts.width if header is None else counts.names_in(header, start)
    width = len(names)
    if header is not None and header - 1 in above:  # a name may span both rows of the header
        uppers = zip(names, head[header - 1].cells + [""] * width, strict=False)
        names = [name if name.strip() else upper for name, upper in uppers]
    aside = RowsAside(dialect)
    reasons = {row: RowReason.WORDS if counts.words[row] else RowReason.REMARK for row in below}
    restored = [row for row in below if not aside.add(head[row], reasons[row])]
    data = [*restored, *range(start, len(head))]
    return Layout(
        names=names,
        header_line=0 if header is None else head[header].line,
        annotations=[head[row].cells for row in above],
        aside=aside,
        data=[head[row] for row in data],
        sample=counts.cells.at(np.s_[data, :width]),
        numeric=counts.numeric[:width],
        notes=notes,
    )
