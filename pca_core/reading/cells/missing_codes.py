"""Find numbers such as −999 or 99 that stand for "missing"."""

import re
from collections.abc import Iterator
from dataclasses import replace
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
FEWEST_OTHER_VALUES = 6


class Code(NamedTuple):
    column: int
    value: float
    is_sure: bool


def without_codes(table: Table, chosen: tuple[float, ...] | None) -> Table:
    """Blank the codes, in place. A number that is surely a code in one column is one in others."""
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
        converted[column] = ", ".join(
            filter(None, [converted.get(column), f"{count:,} coded {messages.signed(value)}"])
        )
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
    """The columns whose smallest or largest value could be a code."""
    _, low, high = table.extents
    ends = np.concatenate([low, high])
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
    steps = np.diff(
        np.vstack([low[suspects], np.fmin(sample, high[suspects]), high[suspects]]), axis=0
    )
    has_gap = steps.max(axis=0) >= (high - low)[suspects] / 4
    negatives = np.count_nonzero((steps[:-1] > 0) & (sample < 0), axis=0)
    is_suspect = has_gap | ((low[suspects] < 0) & (negatives < MOST_CODES_IN_A_COLUMN))
    return [column for column in suspects[is_suspect].tolist() if column not in table.texts]


def _is_usual(value: float) -> bool:
    return bool(_USUAL_CODE.fullmatch(spell(value)))


def _codes_in(table: Table, column: int, known: tuple[float, ...]) -> Iterator[Code]:
    values = table.values[:, column]
    levels, counts = np.unique_counts(values[~np.isnan(values)])
    low, high = _codes_at_end(levels, known), _codes_at_end(levels[::-1], known)
    # Codes may stand at both ends, and several may lie close together, as 97, 98 and 99 do.
    for below, above in np.ndindex(low + 1, high + 1):
        first, last = low - below, len(levels) - high + above
        if first >= last:
            continue
        rest = values[(levels[first] <= values) & (values <= levels[last - 1])]
        ends = [*range(first), *range(last, len(levels))]
        verdicts = [
            (levels[n] in known and _lies_apart(levels[n], levels[first:last]))
            or _verdict(levels[n], counts[n], rest, levels[first:last])
            for n in ends
        ]
        if ends and None not in verdicts:
            yield from (
                Code(column, float(levels[n]), bool(is_sure))
                for n, is_sure in zip(ends, verdicts, strict=True)
            )
            return


def _codes_at_end(levels: Floats, known: tuple[float, ...]) -> int:
    """How many of the first distinct values look like codes."""
    ends = levels[:MOST_CODES_IN_A_COLUMN].tolist()
    count = next(
        (n for n, value in enumerate(ends) if not (value in known or _is_usual(value))), len(ends)
    )
    return count or int(ends[0] < 0 and ends[0] % 1 == 0 and ends[0] < levels[-1])


def _lies_apart(value: float, levels: Floats) -> bool:
    gap = max(levels[0] - value, value - levels[-1])
    return bool(gap >= max(np.ptp(levels) / 2, 2) or (value < 0 <= levels[0] and len(levels) > 2))


def _verdict(value: float, count: int, rest: Floats, levels: Floats) -> bool | None:
    """True if the value is surely a code, False if it may be one, and None if it is not."""
    low, high = levels[0], levels[-1]
    if 0 < value < low or high < value < 0:
        return None
    span, gap = high - low, max(low - value, value - high)
    if len(rest) < FEWEST_OTHER_VALUES or not span:
        return False if abs(value) >= 99 and gap > 5 * max(span, abs(high)) else None
    is_lone_negative = value < 0 <= low and len(levels) > 2
    if not _is_usual(value) or (count == 1 and value % 100 == 0):
        is_marked = count > 2 and value <= -10 and is_lone_negative
        return (gap > span or value % 100 == 0) if is_marked else None
    is_rating = span <= 10 and not (levels % 1).any()
    if abs(value) < 10:
        if value < 0:
            is_apart = is_lone_negative and (gap > 1 or len(levels) > 10)
            return bool(gap > 1 and is_rating) if is_apart and count > 1 else None
        is_top_used = np.mean(rest == high) > 0.05  # unlike the tail of a count
        return False if is_rating and gap >= 2 + (value < 9) and count > 1 and is_top_used else None

    quartiles = np.percentile(rest[evenly_spaced(len(rest), 10_000)], [25, 75])
    has_long_tail = span > 10 * np.ptp(quartiles) and not is_rating
    if (value < 0 and gap > 2 * span) or (is_lone_negative and count > 1):
        return True
    if gap > 5 * span:  # a lone 999 among measurements may be a true outlier
        return bool(count > 1 or is_rating) if count > 1 or not has_long_tail else None
    if gap > span and count > 1:
        return not has_long_tail
    return False if is_lone_negative or (gap > span / 2 and count > 2) else None


def _sure_values(found: list[Code], width: int) -> tuple[float, ...]:
    """Among thousands of columns, a few end in 99 by chance."""
    sure = [code.value for code in found if code.is_sure]
    values, counts = np.unique_counts(sure)
    return tuple(values[(values < 0) | (counts >= width / 100)].tolist())
