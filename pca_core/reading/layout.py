"""Where the header is, and where the data starts."""

from dataclasses import dataclass

import numpy as np

from pca_core import wording
from pca_core.arrays import Mask
from pca_core.errors import ReadError
from pca_core.reading.numbers import Cells, mark_for
from pca_core.reading.records import Record
from pca_core.reading.survey import Survey
from pca_core.table import DecimalMark, Dialect


@dataclass(frozen=True)
class Layout:
    names: list[str]  # as typed, one for each field of a data record; "" where there is none
    header_line: int
    annotations: list[list[str]]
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
    if dialect.header:
        head = [record for record in head if record.line >= dialect.header]
        if not head or head[0].line != dialect.header:
            raise ReadError(f"Line {dialect.header} holds no names. Choose another header line.")
    if not head:
        raise ReadError("There are no rows, only blank cells.")
    survey = Survey(head)
    header = (
        survey.find_header(dialect) if dialect.header is None else 0 if dialect.header else None
    )
    beside = survey.rows_beside(header)
    start = survey.start_without_header() if header is None else max([header, *beside]) + 1
    if start == len(head):
        raise ReadError("There is a header, but no rows of data under it.")

    notes = []
    if skipped := head[: start if header is None else min([header, *beside])]:
        lines = wording.count(len(skipped), "line")
        notes.append(f"Skipped {lines} above the table, starting with {skipped[0].text}.")
    if header is None:
        notes.append("There is no header, so the columns are numbered.")
    elif header == survey.first_solid and not dialect.header:
        notes.append(f"Took the numbers on line {head[header].line} as the columns' names.")
    notes += [f"Line {head[row].line} is not data: {head[row].text}." for row in beside]

    names = [""] * survey.width if header is None else survey.names_in(header, start)
    width = len(names)
    annotations = [(head[row].cells + [""] * width)[:width] for row in beside]
    if header is not None and header - 1 in beside:  # a name may span both rows of the header
        above = annotations[beside.index(header - 1)]
        names = [name if name.strip() else upper for name, upper in zip(names, above, strict=True)]
    return Layout(
        names=names,
        header_line=0 if header is None else head[header].line,
        annotations=annotations,
        data=head[start:],
        sample=survey.cells.at(np.s_[start:, :width]),
        numeric=survey.numeric[:width],
        notes=notes,
    )
