"""Why a row or a column has its role. Each value is the wording that people see."""

from enum import StrEnum
from typing import Literal


class ColumnReason(StrEnum):
    NUMBERS = "numbers"
    RATINGS = "ordered answers"
    GROUPS = "groups of text"
    CLASS_CODES = "class codes"
    ID = "an id"
    ROW_NAMES = "row names"
    COUNTER = "counts the rows"
    TEXT = "text"
    MIXED = "numbers mixed with text"
    AXIS = "a spectrum's axis"
    OUTSIDE_SERIES = "not part of the series"
    DESCRIPTION = "describes the rows"
    TIME = "a time"
    PLACE = "a place"
    RANK = "a rank"
    BOOKKEEPING = "bookkeeping"
    DATES = "dates or times"
    CONSTANT = "constant"
    EMPTY = "empty"
    MOSTLY_EMPTY = "over half empty"
    HIDDEN = "hidden in the sheet"
    CHOSEN = "your choice"


class RowReason(StrEnum):
    SUM = "the sum of other rows"
    MEAN = "the mean of other rows"
    MEDIAN = "the median of the other rows"
    SPREAD = "the spread of the other rows"
    SMALLEST = "the smallest values of the other rows"
    LARGEST = "the largest values of the other rows"
    COUNT = "a count of the other rows"

    WORDS = "words, not numbers"
    HEADER = "the header again"
    REMARK = "a remark"
    LIMITS = "detection limits"
    UNASSIGNED = "a tally of unassigned reads"
    SECOND_TABLE = "part of a second table"
    UNEVEN = "a line of the wrong length"
    HIDDEN = "hidden in the sheet"
    CHOSEN = "your choice"

    @property
    def role(self) -> Literal["summary", "annotation", "data"]:
        """The kind of row: computed from other rows, describing them, or data that is left out."""
        if self in _SUMMARIES:
            return "summary"
        return "data" if self in _LEFT_OUT else "annotation"


_SUMMARIES = {
    RowReason.SUM,
    RowReason.MEAN,
    RowReason.MEDIAN,
    RowReason.SPREAD,
    RowReason.SMALLEST,
    RowReason.LARGEST,
    RowReason.COUNT,
}
_LEFT_OUT = {RowReason.UNEVEN, RowReason.HIDDEN, RowReason.CHOSEN}
