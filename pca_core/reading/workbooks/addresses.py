"""Cell addresses such as CQ12, and the positions from 0 that they stand for."""

import re
from functools import lru_cache

from pca_core import messages
from pca_core.reading.workbooks.archive import positive_int

Cell = tuple[int, int]  # row and column


def cell_at(address: str) -> Cell:
    letters = address.rstrip("0123456789")
    return positive_int(address[len(letters) :]) - 1, column_at(letters)


@lru_cache(maxsize=16_384)
def column_at(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError(f"{letters} is not the name of a column")
    return sum((ord(c) - ord("A") + 1) * 26**n for n, c in enumerate(letters.upper()[::-1])) - 1


def letters_of(column: int) -> str:
    before, last = divmod(column, 26)
    return (letters_of(before - 1) if before else "") + chr(ord("A") + last)


def column_in(sheet: str, column: int) -> str:
    """Name a column for a message."""
    return f"{letters_of(column)} of the sheet {messages.quoted(sheet)}"
