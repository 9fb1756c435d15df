"""Which cells are numbers, as people write them. Whole arrays of cells at a time."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Floats, Indices, Mask
from pca_core.table import DecimalMark

MISSING_WORDS = [
    *("", "NA", "N/A", "n/a", "N.A.", "NaN", "nan", "<NA>", "NULL", "null", "None", "nil", "\\N"),
    *(
        "ND",
        "N.D.",
        "n/d",
        "missing",
        "?",
        ".",
        "..",
        "...",
        "-",
        "--",
        "—",
        "*",
        ":",
        "#N/A",
        "#NV",
    ),
]
_MISSING = r"^(#[\pL/0]+[!?]|err:\d+|[-+]?(inf|infinity|∞))$"  # spreadsheet errors, infinities
_CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|kr\.?|zł|Kč)"
_LOOKALIKES = str.maketrans(
    "−–－＋．，％’\xa0\u202f\u2009\u3000０１２３４５６７８９",
    "---+.,%'    0123456789",
    "\u200b\ufeff",
)
# Leading zeros and long runs of digits mark an identifier, which a float would spoil.
_CODE = r"^(0\d+|\d{16,})$"
_DRESSED = [
    (r"""^="(.*)"$|^'""", r"\1"),  # a spreadsheet's ways to keep a number as text
    (rf"^([-+(]?) *{_CURRENCY} *| *(?:{_CURRENCY}|%)(\)?)$", r"\1\2"),
    (r"^\(([\d.,' ]+)\)$|^([\d.,' ]+)-$", r"-\1\2"),  # accountants' negatives
]


def _grammar(mark: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}' ]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    if mark == ",":
        grouped = grouped.partition("|")[0]  # 1,00,000 is Indian, and goes with the point
    return rf"^[-+]?(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?$"


class Cells(NamedTuple):
    """What each of an array of cells could mean."""

    blank: Mask
    missing: Mask  # blank, or a word for "no value"
    with_point: Floats  # its value if the decimal mark is a point, or NaN
    with_comma: Floats
    percent: Mask
    code: Mask
    censored: Mask  # such as <0.5 or <LOD

    @property
    def number(self) -> Mask:
        return ~(np.isnan(self.with_point) & np.isnan(self.with_comma))

    @property
    def word(self) -> Mask:
        return ~(self.number | self.missing | self.censored)

    @property
    def ambiguous(self) -> Mask:
        """Such as 1,234."""
        return (self.with_point < self.with_comma) | (self.with_point > self.with_comma)

    def votes_for_point(self) -> Indices:
        """For each column: cells that need a decimal point, less those that need a comma."""
        votes: Indices = np.isnan(self.with_comma).sum(0) - np.isnan(self.with_point).sum(0)
        return votes

    def at(self, where: object) -> "Cells":
        return Cells(*(part[where] for part in self))  # type: ignore[call-overload]


def mark_for(votes: Indices) -> DecimalMark | None:
    """The decimal mark that most columns need, if any does."""
    return None if not votes.any() else "." if np.sign(votes).sum() >= 0 else ","


def read_grid(rows: list[list[str]], width: int) -> Cells:
    """Rows of any length, cut or padded to one width."""
    flat = [cell for row in rows for cell in (row + [""] * (width - len(row)))[:width]]
    return read_cells(pa.array(flat, pa.string())).at(np.arange(len(flat)).reshape(-1, width))


def read_cells(cells: pa.Array) -> Cells:
    """Each distinct spelling is read once."""
    encoded = pc.dictionary_encode(cells)
    typed = pc.utf8_trim_whitespace(_replace_lookalikes(encoded.dictionary))
    bare = typed
    for pattern, replacement in _DRESSED:
        if pc.any(pc.match_substring_regex(bare, pattern)).as_py():
            bare = pc.replace_substring_regex(bare, pattern, replacement)
    with_point, with_comma = _values(bare, ".", ","), _values(bare, ",", ".")
    lower, infinite = pc.utf8_lower(typed), np.isinf(with_point) | np.isinf(with_comma)
    known = pc.is_in(lower, pa.array([word.lower() for word in MISSING_WORDS]))
    return Cells(
        blank=_mask(pc.equal(typed, "")),
        missing=_mask(known) | matches(lower, _MISSING) | infinite,
        with_point=np.where(infinite, np.nan, with_point),
        with_comma=np.where(infinite, np.nan, with_comma),
        percent=_mask(pc.ends_with(typed, "%")),
        code=matches(typed, _CODE),
        censored=matches(typed, r"^[<>≤≥] *=? *[\w.,]+$"),
    ).at(encoded.indices.to_numpy())


def matches(cells: pa.Array, pattern: str) -> Mask:
    return _mask(pc.match_substring_regex(cells, pattern))


def _mask(flags: pa.Array) -> Mask:
    return np.asarray(flags, dtype=bool)


def _replace_lookalikes(cells: pa.Array) -> pa.Array:
    foreign = pc.invert(pc.string_is_ascii(cells))
    plain = [cell.translate(_LOOKALIKES) for cell in cells.filter(foreign).to_pylist()]
    return pc.replace_with_mask(cells, foreign, pa.array(plain, cells.type)) if plain else cells


def _values(cells: pa.Array, mark: str, thousands: str) -> Floats:
    valid = matches(cells, _grammar(mark, thousands))
    digits = cells.filter(valid)
    if matches(digits, f"[{thousands}' ]").any():
        digits = pc.replace_substring_regex(digits, f"[{thousands}' ]", "")
    values = np.full(len(cells), np.nan)
    values[valid] = pc.cast(pc.replace_substring(digits, mark, "."), pa.float64())
    return values
