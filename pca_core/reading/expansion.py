"""How much larger than its file a table may be.

Most formats store a repeated text once, and a blank cell not at all, so a few kilobytes can stand
for gigabytes. These bounds grow with the file, and so hold however high the ReadLimits are.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from pca_core import messages
from pca_core.errors import FormatError
from pca_core.reading.limits import ReadLimits

FREE_TEXT, TEXT_PER_CELL, TEXT_PER_FILE_BYTE = 10_000_000, 50, 100
FREE_CELLS, CELLS_PER_FILE_BYTE = 500_000, 20
BYTES_PER_CELL = 32  # of a sheet in memory, even if it is blank


@dataclass(frozen=True)
class Expansion:
    limits: ReadLimits
    file_bytes: int

    @property
    def most_sheet_cells(self) -> float:
        """The most cells, filled or blank, that a sheet's table may have."""
        by_size = FREE_CELLS + CELLS_PER_FILE_BYTE * self.file_bytes
        return min(by_size, self.limits.cells, self.limits.unpacked_bytes // BYTES_PER_CELL)

    def most_text(self, cells: int) -> float:
        """Return the most bytes of text that so many cells may hold together."""
        by_size = FREE_TEXT + TEXT_PER_CELL * cells + TEXT_PER_FILE_BYTE * self.file_bytes
        return min(by_size, self.limits.unpacked_bytes)

    def check_text(self, sizes: Mapping[str, int], cells: int) -> None:
        """Refuse too much text. `sizes` has each column's bytes, under its name for a message."""
        if sum(sizes.values()) > (most := self.most_text(cells)):
            raise FormatError(
                f"Written out in every row, the text is over the limit of {messages.size(most)} "
                f"for this file. The most is in column {max(sizes, key=sizes.__getitem__)}. "
                "Shorten its texts or remove it, and save the file again."
            )
