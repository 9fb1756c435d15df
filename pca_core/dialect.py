"""Every choice in reading a file."""

from dataclasses import dataclass
from typing import Literal

from pca_core.errors import DataError

DecimalMark = Literal[".", ","]
Uneven = Literal["refuse", "skip", "pad"]
SEPARATOR_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe", " ": "space"}


@dataclass(frozen=True)
class Dialect:
    """How to read a file. The reader guesses each field that is None. Lines count from 1."""

    separator: str | None = None  # " " stands for any run of spaces and tabs
    decimal: DecimalMark | None = None
    encoding: str | None = None
    header: int | None = None  # the line that holds the names; 0 if there is none
    sheet: str | None = None
    uneven: Uneven = "refuse"  # what to do with a line that has too few or too many fields
    restored: tuple[int, ...] | Literal["all"] = ()  # lines that are data, whatever they look like
    set_aside: tuple[int, ...] = ()  # lines that are not data, whatever they look like
    hidden: Literal["keep", "skip"] = "keep"  # a sheet's hidden rows and columns
    formulas: Literal["refuse", "blank"] = "refuse"  # cells that were never calculated
    codes: tuple[float, ...] | None = None  # read as missing where far from a column's other values
    dashes: Literal["missing", "zero"] = "missing"
    blanks: Literal["missing", "zero"] = "missing"
    undetected: Literal["missing", "half"] = "missing"  # <LOD or ND; half of the least value

    def __post_init__(self) -> None:
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n\0'):
            raise DataError("The separator must be a single character, and not a quote.")
