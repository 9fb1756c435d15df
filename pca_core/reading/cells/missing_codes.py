"""Find numbers such as −999 or 99 that stand for "missing"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from pca_core import messages
from pca_core.blocks import Floats, evenly_spaced
from pca_core.table import Table, spell

# All nines, give or take the last digit; all sevens or eights; and the limits of computer numbers.
_USUAL_CODE = re.compile(
    r"-?(9+(\.9+)?|9+[678]|7+|8+|[1-9](\.\d+)?e\+3\d)|-(999\.25|666+|3276[78]|1|[1-9]00+)"
)
MOST_CODES_IN_A_COLUMN = 4
FEWEST_OTHER_VALUES = 6  # with fewer, a column's range says little


class Verdict(Enum):
    CODE = auto()  # blanked, with a note
    DOUBTFUL = auto()  # kept, and asked about
    VALUE = auto()


class Code(NamedTuple):
    column: int
    value: float
    is_sure: bool


class Candidate(NamedTuple):
    """A number at one end of a column, and the column's ordinary values to judge it by."""

    value: float
    cells: int  # how many hold it
    rest: Floats  # the ordinary values
    levels: Floats  # the distinct ones among those, sorted

    @property
    def span(self) -> float:
        return float(self.levels[-1] - self.levels[0])

    @property
    def gap(self) -> float:
        return float(max(self.levels[0] - self.value, self.value - self.levels[-1]))

    @property
    def is_repeated(self) -> bool:
        return self.cells > 1

    @property
    def is_lone_negative(self) -> bool:
        """Whether it is negative while no ordinary value is. Beside 0 and 1 alone, −1 is usual."""
        return bool(self.value < 0 <= self.levels[0] and len(self.levels) > 2)

    @property
    def is_among_ratings(self) -> bool:
        return self.span <= 10 and not (self.levels % 1).any()


def blank_codes(table: Table, chosen: tuple[float, ...] | None) -> Table:
    """Blank the codes in the table's values, in place, and record the doubtful ones.

    `chosen` holds the user's codes, or is None to have them found. A number that is surely a code
    in one column needs less evidence in the others.
    """
    found = _find_codes(table, chosen or ())
    codes = _sure_values(found, len(table.names)) if chosen is None else chosen
    if codes and chosen is None:
        found = _find_codes(table, codes)
    doubted = tuple((code.column, code.value) for code in found if code.value not in codes)
    blanked = [code for code in found if code.value in codes]
    blanked += [
        Code(column, low, True)  # a column that holds nothing else
        for column, (low, high) in enumerate(zip(*table.extents[1:], strict=True))
        if low == high and low in codes and column not in table.texts
    ]
    if not blanked and not doubted:
        return table

    converted, total = dict(table.converted), 0
    for column, value, _ in blanked:
        is_code = table.values[:, column] == value
        table.values[is_code, column] = np.nan
        count = int(is_code.sum())
        total += count
        coded = f"{count:,} coded {messages.signed(value)}"
        converted[column] = ", ".join(filter(None, [converted.get(column), coded]))
    values = sorted({code.value for code in blanked})
    names = list(dict.fromkeys(table.names[code.column] for code in blanked))
    note = (
        f"Counted {messages.listing([*map(messages.signed, values)])} as missing in "
        f"{messages.count(total, 'cell')} of {messages.named(names)}: far from the other values."
    )
    return replace(
        table,
        converted=converted,
        dialect=replace(table.dialect, codes=codes),
        doubts=replace(table.doubts, codes=doubted),
        notes=(*table.notes, note) if blanked else table.notes,
    )


def _find_codes(table: Table, known: tuple[float, ...]) -> list[Code]:
    return [code for column in _suspects(table, known) for code in _codes_in(table, column, known)]


def _suspects(table: Table, known: tuple[float, ...]) -> list[int]:
    """Return the columns whose smallest or largest value could be a code."""
    _, low, high = table.extents
    ends = np.concatenate([low, high])
    # No usual code has over two decimals, and 7 is the smallest positive one.
    is_round = (ends * 100 == np.round(ends * 100)) & ((ends < 0) | (ends >= 7))
    possible = [
        end
        for end in np.unique(ends[is_round | np.isin(ends, known)]).tolist()
        if _is_usual(end) or end in known or (end < 0 and end % 1 == 0)
    ]
    suspects = np.flatnonzero((np.isin(low, possible) | np.isin(high, possible)) & (low < high))
    # A code leaves a stretch of the column's range empty, or is one of very few negative values.
    # Both show in a sample, which spares most columns a closer look.
    sample = np.sort(table.values[evenly_spaced(len(table), 200), suspects], axis=0)
    end_to_end = np.vstack([low[suspects], np.fmin(sample, high[suspects]), high[suspects]])
    steps = np.diff(end_to_end, axis=0)
    has_gap = steps.max(axis=0) >= (high - low)[suspects] / 4
    negatives = np.count_nonzero((steps[:-1] > 0) & (sample < 0), axis=0)
    is_suspect = has_gap | ((low[suspects] < 0) & (negatives < MOST_CODES_IN_A_COLUMN))
    return [column for column in suspects[is_suspect].tolist() if column not in table.texts]


def _is_usual(value: float) -> bool:
    return bool(_USUAL_CODE.fullmatch(spell(value)))


def _codes_in(table: Table, column: int, known: tuple[float, ...]) -> Iterator[Code]:
    """Yield a column's codes: the most values at its two ends that all pass for codes together."""
    values = table.values[:, column]
    levels, counts = np.unique_counts(values[~np.isnan(values)])
    at_bottom, at_top = _codes_at_end(levels, known), _codes_at_end(levels[::-1], known)
    # Codes may stand at both ends, and several may lie close together, as 97, 98 and 99 do.
    for spared_below, spared_above in np.ndindex(at_bottom + 1, at_top + 1):
        first, last = at_bottom - spared_below, len(levels) - at_top + spared_above
        if first >= last:
            continue
        rest = values[(levels[first] <= values) & (values <= levels[last - 1])]
        candidates = [
            Candidate(float(levels[n]), int(counts[n]), rest, levels[first:last])
            for n in (*range(first), *range(last, len(levels)))
        ]
        verdicts = {candidate.value: _verdict(candidate, known) for candidate in candidates}
        if verdicts and Verdict.VALUE not in verdicts.values():
            for value, verdict in verdicts.items():
                yield Code(column, value, is_sure=verdict is Verdict.CODE)
            return


def _codes_at_end(levels: Floats, known: tuple[float, ...]) -> int:
    """Count how many of the first distinct values look like codes."""
    ends = levels[:MOST_CODES_IN_A_COLUMN].tolist()
    if usual := list(takewhile(lambda value: value in known or _is_usual(value), ends)):
        return len(usual)
    is_lowest_and_negative = ends[0] < 0 and ends[0] < levels[-1]
    return 1 if is_lowest_and_negative and ends[0] % 1 == 0 else 0


def _verdict(candidate: Candidate, known: tuple[float, ...]) -> Verdict:
    """Judge whether a number is a code, by its look and by its distance from the other values."""
    value, span, gap = candidate.value, candidate.span, candidate.gap
    low, high = candidate.levels[0], candidate.levels[-1]
    if value in known and (gap >= max(span / 2, 2) or candidate.is_lone_negative):
        return Verdict.CODE
    is_nearer_to_zero = 0 < value < low or high < value < 0
    if is_nearer_to_zero:
        return Verdict.VALUE
    if len(candidate.rest) < FEWEST_OTHER_VALUES or not span:
        is_far_off = abs(value) >= 99 and gap > 5 * max(span, abs(high))
        return Verdict.DOUBTFUL if is_far_off else Verdict.VALUE
    is_single_hundred = not candidate.is_repeated and value % 100 == 0
    if not _is_usual(value) or is_single_hundred:
        return _judge_unusual(candidate)
    return _judge_one_digit(candidate) if abs(value) < 10 else _judge_large(candidate)


def _judge_unusual(candidate: Candidate) -> Verdict:
    """Judge a number such as −50, which is suspect only as a frequent and lone negative."""
    if not (candidate.is_lone_negative and candidate.cells > 2 and candidate.value <= -10):
        return Verdict.VALUE
    is_clear = candidate.gap > candidate.span or candidate.value % 100 == 0
    return Verdict.CODE if is_clear else Verdict.DOUBTFUL


def _judge_one_digit(candidate: Candidate) -> Verdict:
    """Judge a number such as −1, 8 or 9, which is often a true value and so has to repeat."""
    if not candidate.is_repeated:
        return Verdict.VALUE
    if candidate.value < 0:
        skips_a_step = candidate.gap > 1
        if not (candidate.is_lone_negative and (skips_a_step or len(candidate.levels) > 10)):
            return Verdict.VALUE
        return Verdict.CODE if skips_a_step and candidate.is_among_ratings else Verdict.DOUBTFUL
    is_apart = candidate.gap >= (3 if candidate.value < 9 else 2)
    is_top_used = np.mean(candidate.rest == candidate.levels[-1]) > 0.05  # unlike a count's tail
    is_suspect = candidate.is_among_ratings and is_apart and is_top_used
    return Verdict.DOUBTFUL if is_suspect else Verdict.VALUE


def _judge_large(candidate: Candidate) -> Verdict:
    """Judge a number such as 99 or −999 by its gap, in spans of the column's other values."""
    rest, span, gap = candidate.rest, candidate.span, candidate.gap
    is_far_below = candidate.value < 0 and gap > 2 * span
    if is_far_below or (candidate.is_lone_negative and candidate.is_repeated):
        return Verdict.CODE
    quartiles = np.percentile(rest[evenly_spaced(len(rest), 10_000)], [25, 75])
    has_long_tail = span > 10 * np.ptp(quartiles) and not candidate.is_among_ratings
    if gap > 5 * span:
        if candidate.is_repeated or candidate.is_among_ratings:
            return Verdict.CODE
        # A single 999 among measurements may be a true outlier.
        return Verdict.VALUE if has_long_tail else Verdict.DOUBTFUL
    if gap > span and candidate.is_repeated:
        return Verdict.DOUBTFUL if has_long_tail else Verdict.CODE
    is_suspect = candidate.is_lone_negative or (gap > span / 2 and candidate.cells > 2)
    return Verdict.DOUBTFUL if is_suspect else Verdict.VALUE


def _sure_values(found: list[Code], width: int) -> tuple[float, ...]:
    """Return the numbers that are surely codes.

    A positive one must be so in 1% of the columns: among thousands, a few end in 99 by chance.
    """
    sure = [code.value for code in found if code.is_sure]
    values, counts = np.unique_counts(sure)
    return tuple(values[(values < 0) | (counts >= width / 100)].tolist())
