"""Collect the rows that are not data, except those that the user has brought back."""

from collections.abc import Mapping
from itertools import groupby

import numpy as np

from pca_core import messages
from pca_core.dialect import Dialect
from pca_core.reading.cells.raw_columns import RawColumns
from pca_core.reading.records import Record
from pca_core.roles.reasons import RowReason
from pca_core.table import AsideRow

KEPT_CELLS = 12  # of each row, to show what it was
DESCRIBED_RUNS = 6  # the note names so many runs of rows with one reason


class RowsAside:
    """The rows that have been set aside so far while a file is read, by their lines."""

    def __init__(self, dialect: Dialect) -> None:
        self._restored = None if dialect.restored == "all" else set(dialect.restored)
        self._chosen = dialect.set_aside
        self._rows: dict[int, AsideRow] = {}
        self._annotations: dict[int, list[str]] = {}

    @property
    def rows(self) -> tuple[AsideRow, ...]:
        return tuple(sorted(self._rows.values()))

    @property
    def annotations(self) -> list[list[str]]:
        """The whole of each row of words, since it may describe the columns."""
        return [self._annotations[line] for line in sorted(self._annotations)]

    def is_restored(self, line: int) -> bool:
        return self._restored is None or line in self._restored

    def add(self, record: Record, reason: RowReason) -> bool:
        """Set a record aside, and return True; or return False if the user wants it as data."""
        line, cells = record
        if self.is_restored(line) and reason != RowReason.CHOSEN:
            return False
        self._rows.setdefault(line, AsideRow(line, reason, tuple(cells[:KEPT_CELLS])))
        if reason == RowReason.WORDS:
            self._annotations[line] = cells
        return True

    def take_from(self, raw: RawColumns, reasons: Mapping[int, RowReason]) -> RawColumns:
        """Set those rows aside, and return the columns without any row that is aside."""
        for row, reason in reasons.items():
            cells = raw.cells_of(row, None if reason == RowReason.WORDS else KEPT_CELLS)
            self.add(Record(int(raw.lines[row]), cells), reason)
        return raw.without(np.isin(raw.lines, list(self._rows))) if self._rows else raw

    def chosen_in(self, raw: RawColumns) -> dict[int, RowReason]:
        """Return the rows that the user asked to set aside."""
        rows = np.flatnonzero(np.isin(raw.lines, self._chosen))
        return dict.fromkeys(rows.tolist(), RowReason.CHOSEN)

    def notes(self) -> list[str]:
        if not self._rows:
            return []
        runs = [list(run) for _, run in groupby(self.rows, key=lambda row: row.reason)]
        described = [_describe(run) for run in runs[:DESCRIBED_RUNS]]
        if len(runs) > DESCRIBED_RUNS:
            described.append("…")
        return [f"Set aside {messages.count(len(self._rows), 'row')}: {'; '.join(described)}."]


def _describe(rows: list[AsideRow]) -> str:
    first = rows[0]
    more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
    return f"{messages.quoted(first.name)} on line {first.line:,}{more} ({first.reason})"
