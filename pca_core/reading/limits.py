"""Limits on a file's size. Readers check them before the costly work, not after it."""

import math
from dataclasses import dataclass

from pca_core import messages
from pca_core.errors import FormatError


@dataclass(frozen=True)
class ReadLimits:
    unpacked_bytes: float = 2e9
    cells: float = math.inf
    columns: float = math.inf
    line_bytes: float = math.inf
    names_other_sheets: bool = True  # whether notes and errors may tell what else a workbook holds

    def check_unpacked(self, size: int) -> None:
        if size > self.unpacked_bytes:
            limit = messages.size(self.unpacked_bytes)
            raise FormatError(f"Unpacked, the file is over the limit of {limit}.")

    def check_line(self, length: int) -> None:
        if length > self.line_bytes:
            limit = messages.size(self.line_bytes)
            raise FormatError(f"A line of the file is longer than the limit of {limit}.")

    def check_shape(self, rows: int, columns: int) -> None:
        if columns > self.columns:
            raise FormatError(
                f"The table has {columns:,} columns, over the limit of {self.columns:,.0f}."
            )
        if rows * columns > self.cells:
            raise FormatError(
                f"The table has {rows:,} lines of {columns:,} cells, over the limit of "
                f"{self.cells:,.0f} cells. Save a copy with fewer rows or columns."
            )
