"""Read numbers as people write them, a whole array of cells at a time."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pca_core.blocks import Floats, Indices, Mask
from pca_core.dialect import DecimalMark

MISSING_WORDS = [
    *("", "NA", "N/A", "n/a", "N.A.", "NaN", "nan", "<NA>", "NULL", "null", "None", "nil", "\\N"),
    *("missing", "#N/A", "#NV", "?", ".", "..", "...", "*", ":"),
]
# These are missing too, unless the user says that they stand for 0 or for a trace.
DASHES, NOT_DETECTED = ["-", "--", "—"], ["nd", "n.d.", "n/d"]
# Spreadsheets' errors in any language, and infinities.
_MISSING = r"^(#[^\s1-9]+[!?]|err:\d+|: [a-z]+|[-+]?(inf|infinity|∞))$"
_SIGN = r"[\p{Sc}Ј｣Ђ\x80]"  # with what £ and € become if the code page is taken for another
_CURRENCY = rf"(?:[A-Z]{{0,2}}{_SIGN}|USD|EUR|GBP|CHF|JPY|CNY|INR|kr\.?|zł|Kč)"
UNIT = (
    r"(?:%|‰|°[CF]?|[nµμumcdk]?[mgsL]|ml|dl|min|h|t|in|ft|lbs?|oz|mph|hp|pp[mb]|k?(?:cal|Wh?|Hz|Pa)"
    r"|m?mol|mmHg|bpm|years?|days?|[kMG]B)[²³]?(?:/[a-zA-Zµμ]{1,3}[²³]?)?"
)
_LOOKALIKES = str.maketrans(
    "−–－＋．，％’\xa0\u202f\u2009\u3000０１２３４５６７８９",
    "---+.,%'    0123456789",
    "\u200b\ufeff",
)
# Leading zeros and long runs of digits suggest an identifier, which a float would spoil.
_CODE = r"^(0\d+|\d{16,})$"
_BELOW, _ABOVE = r"^[<≤] *=? *", r"^[>≥] *=? *"
_NAMED_LIMIT = r"^(?:< *[a-z]+|bdl|b?lo[dq])$"
_POWERS = {"[Kk]": 3, "M|mn": 6, "B|bn": 9, "T": 12}
_ABBREVIATED = rf"\d ?(?:{'|'.join(_POWERS)})(?: ?{_CURRENCY})?$|{_SIGN} ?[\d.,]+m$"
# Patterns and their replacements, applied in order, that leave a cell's bare number.
_DECORATIONS = [
    (f"{_BELOW}|{_ABOVE}", ""),
    (rf"({_SIGN} ?[\d.,]+)m$", r"\1M"),  # after a currency sign, m is no metre
    (rf"^{_CURRENCY} *-$|^- *{_CURRENCY}$", "0"),  # Excel's accounting zero
    (r"""^="(.*)"$|^'""", r"\1"),  # a spreadsheet's ways to keep a number as text
    (rf"^([-+(]?) *{_CURRENCY} *| *(?:{_CURRENCY}|{UNIT})(\)?)$", r"\1\2"),
    (r"(\d) *(?:±|\+/-) *[\d.,]+ *[a-zA-Z]{0,4}$", r"\1"),  # a mean with its error, from a paper
    (r"(\d)(?: [bdepu]{1,3}|\*{1,3})$", r"\1"),  # statistical offices' flags, and stars
    (r"^\(([\d.,' ]+)\)$|^([\d.,' ]+)-$", r"-\1\2"),  # accountants' negatives
    *((rf"(\d) ?(?:{letters})$", rf"\1e{power}") for letters, power in _POWERS.items()),
]


def _grammar(mark: str, thousands: str) -> str:
    """Return the pattern of a number with this decimal mark and this thousands separator."""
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
    unit: Indices  # the same number for the same unit, such as % or mm; 0 for none
    code: Mask
    below: Mask  # such as <0.5, whose value is half the limit
    above: Mask  # such as >100, whose value is the limit
    undetected: Mask  # below a limit that is not given, such as <LOD or ND
    dash: Mask
    abbreviated: Mask  # such as 2.5M

    @property
    def number(self) -> Mask:
        return ~(np.isnan(self.with_point) & np.isnan(self.with_comma))

    @property
    def censored(self) -> Mask:
        """The cells that are only known to lie beyond a limit."""
        return self.below | self.above | self.undetected

    @property
    def word(self) -> Mask:
        return ~(self.number | self.missing | self.censored)

    @property
    def ambiguous(self) -> Mask:
        """The cells, such as 1,234, whose value depends on the decimal mark."""
        return (self.with_point < self.with_comma) | (self.with_point > self.with_comma)

    def in_usual_unit(self, bare_numbers: int = 0) -> Cells:
        """Drop the values that are not in their column's commonest unit, as 2 kg among grams.

        `bare_numbers` counts the column's further cells, which have no unit.
        """
        if not self.unit.any():
            return self
        counted = self.number & (self.with_point != 0) & ~(self.censored & (self.unit == 0))
        tallies = [(counted & (self.unit == unit)).sum(0) for unit in range(self.unit.max() + 1)]
        tallies[0] += bare_numbers
        return self.without_values(counted & (self.unit != np.argmax(tallies, axis=0)))

    def without_values(self, where: Mask) -> Cells:
        return self._replace(
            with_point=np.where(where, np.nan, self.with_point),
            with_comma=np.where(where, np.nan, self.with_comma),
        )

    def votes_for_point(self) -> Indices:
        """Count each column's cells that need a decimal point, less those that need a comma."""
        votes: Indices = np.isnan(self.with_comma).sum(0) - np.isnan(self.with_point).sum(0)
        return votes

    def at(self, where: object) -> Cells:
        return Cells(*(part[where] for part in self))  # type: ignore[call-overload]


def mark_for(votes: Indices) -> DecimalMark | None:
    """Return the decimal mark that most columns need, or None if no column needs either."""
    if not votes.any():
        return None
    return "." if np.sign(votes).sum() >= 0 else ","


def read_grid(rows: list[list[str]], width: int) -> Cells:
    """Read rows that may include a header, cut or padded to one width, as a grid of Cells."""
    flat = [cell for row in rows for cell in (row + [""] * (width - len(row)))[:width]]
    cells = read_cells(pa.array(flat, pa.string()))
    grid = cells.at(np.arange(len(flat)).reshape(-1, width))
    # "<18" and a lone "10K" are as likely to be names as numbers.
    is_lone = grid.abbreviated & (grid.abbreviated.sum(0) == 1)
    return grid.without_values(grid.censored | is_lone).in_usual_unit()


def read_cells(cells: pa.Array) -> Cells:
    """Work out what each cell could mean. Each distinct spelling is read only once."""
    encoded = pc.dictionary_encode(cells)
    typed = pc.utf8_trim_whitespace(_replace_lookalikes(encoded.dictionary))
    # Most cells are digits and marks alone, and need not be searched for words, signs and units.
    is_worded = ~matches(typed, r"^-?\d[\d.,]*$")
    worded = stripped = typed.filter(is_worded)
    for pattern, replacement in _DECORATIONS:
        if pc.any(pc.match_substring_regex(stripped, pattern)).as_py():
            stripped = pc.replace_substring_regex(stripped, pattern, replacement)
    bare = typed if stripped is worded else pc.replace_with_mask(typed, is_worded, stripped)
    with_point, with_comma = _values(bare, ".", ","), _values(bare, ",", ".")
    lower, infinite = pc.utf8_lower(worded), np.isinf(with_point) | np.isinf(with_comma)

    def is_one_of(words: list[str]) -> Mask:
        return _mask(pc.is_in(lower, pa.array([word.lower() for word in words])))

    def among_all(of_worded: NDArray[Any]) -> NDArray[Any]:
        found = np.zeros(len(typed), of_worded.dtype)
        found[is_worded] = of_worded
        return found

    is_number = ~(np.isnan(with_point) & np.isnan(with_comma)) & ~infinite
    below, above = (among_all(matches(worded, sign)) & is_number for sign in (_BELOW, _ABOVE))
    factor = np.where(infinite, np.nan, np.where(below, 0.5, 1))
    is_missing = is_one_of([*MISSING_WORDS, *DASHES, *NOT_DETECTED]) | matches(lower, _MISSING)
    return Cells(
        blank=_mask(pc.equal(typed, "")),
        missing=among_all(is_missing) | infinite,
        with_point=with_point * factor,
        with_comma=with_comma * factor,
        unit=among_all(_units(worded)),
        code=matches(typed, _CODE),
        below=below,
        above=above,
        undetected=among_all(is_one_of(NOT_DETECTED) | matches(lower, _NAMED_LIMIT)),
        dash=among_all(is_one_of(DASHES)),
        abbreviated=among_all(matches(worded, _ABBREVIATED)) & is_number,
    ).at(encoded.indices.to_numpy())


def plain_number_pattern(mark: DecimalMark | None) -> str:
    """Return the pattern of a number that has no unit and no thousands separator.

    While the decimal mark is unknown, only whole numbers are safe: 1.000 may follow 999.
    """
    digits = rf"(\d+[{mark}]?\d*|[{mark}]\d+)([eE][-+]?\d+)?" if mark else r"\d+"
    return rf"^ *[-+]?{digits} *$"


def read_plain_numbers(cells: pa.Array, mark: DecimalMark | None) -> tuple[Floats, Mask | None]:
    """Return the value of each cell that is a bare number, and NaN for the others.

    The mask marks the cells that are neither bare numbers nor missing. It is None if a quick cast
    showed that there are none.
    """
    digits = cells
    if mark == ",":
        digits = pc.replace_substring(pc.replace_substring(cells, ".", "?"), ",", ".")
    kind = pa.float64() if mark else pa.int64()
    with suppress(pa.ArrowInvalid):
        return np.asarray(digits.cast(kind), np.float64), None
    is_missing = pc.is_in(cells, pa.array(MISSING_WORDS))
    with suppress(pa.ArrowInvalid):
        return np.asarray(pc.if_else(is_missing, None, digits).cast(kind), np.float64), None
    is_plain = pc.match_substring_regex(cells, plain_number_pattern(mark))
    numbers = pc.if_else(is_plain, pc.ascii_trim(digits, " "), None).cast(pa.float64())
    return np.asarray(numbers, np.float64), ~_mask(is_plain) & ~_mask(is_missing)


def matches(cells: pa.Array, pattern: str) -> Mask:
    """Mark the cells in which the pattern is found."""
    if len(cells) > 10_000 and len(cells[:1000].unique()) < 100:  # as in a column of groups
        spellings = cells.unique()
        found = spellings.filter(pc.match_substring_regex(spellings, pattern))
        return _mask(pc.is_in(cells, found)) if len(found) else np.zeros(len(cells), bool)
    return _mask(pc.match_substring_regex(cells, pattern))


def _mask(flags: pa.Array) -> Mask:
    return np.asarray(flags, dtype=bool)


def _replace_lookalikes(cells: pa.Array) -> pa.Array:
    """Replace typographic and full-width digits, signs and spaces by their ASCII forms."""
    foreign = pc.invert(pc.string_is_ascii(cells))
    plain = [cell.translate(_LOOKALIKES) for cell in cells.filter(foreign).to_pylist()]
    return pc.replace_with_mask(cells, foreign, pa.array(plain, cells.type)) if plain else cells


def _units(cells: pa.Array) -> Indices:
    """Number the cells' distinct units from 1, with 0 for a cell that has none."""
    has_unit = matches(cells, rf"\d *{UNIT}\)?$") & ~matches(cells, _ABBREVIATED)
    units = np.zeros(len(cells), np.intp)
    spellings = pc.replace_substring_regex(cells.filter(has_unit), r"^.*\d *|\)$", "")
    units[has_unit] = pc.dictionary_encode(spellings).indices.to_numpy() + 1
    return units


def _values(cells: pa.Array, mark: str, thousands: str) -> Floats:
    """Return each cell's value under this decimal mark and thousands separator, or NaN."""
    valid = matches(cells, _grammar(mark, thousands))
    digits = cells.filter(valid)
    if matches(digits, f"[{thousands}' ]").any():
        digits = pc.replace_substring_regex(digits, f"[{thousands}' ]", "")
    values = np.full(len(cells), np.nan)
    values[valid] = pc.cast(pc.replace_substring(digits, mark, "."), pa.float64())
    return values
