"""Find rows of numbers that are not observations, such as totals. No name alone decides it."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pca_core.blocks import Floats, Indices, evenly_spaced
from pca_core.reading.cells.numbers import matches
from pca_core.reading.records import LONGEST_FOOTER
from pca_core.roles.reasons import RowReason
from pca_core.table import spell

_SUM = r"(?:grand |sub)?(?:totals?|totale|totaal|sum|summe|somme|suma|gesamt|ergebnis|insgesamt)"
_MEAN = r"overall|mean|averages?|avg|moyenne|mittelwert"
TOTAL = rf"(?i)(^|[\s(])({_SUM}|{_MEAN})($|[\s:)])|^(合計|合计|总计|итого|всего)$"
LIMITS = r"(?i)^((method )?detection limits?|limit of \w+|lo[dq]|mdl)$"
# HTSeq and STAR write these among the genes.
UNASSIGNED = (
    r"^(__(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    r"|N_(unmapped|multimapping|noFeature|ambiguous))$"
)
LONGEST_SUMMARY = 15  # rows of statistics under a table
TESTED_COLUMNS = 40
FEWEST_ROWS = 2  # that a statistic can be of, and that must be left as data
SLACK = 0.005  # a published figure is often computed before its parts are rounded


def _spreads(values: Floats) -> list[float]:
    """Return each measure of spread that a row called "SD", "SE" or the like may hold."""
    sd, mean = values.std(ddof=1), values.mean()
    variance, standard_error = sd**2, sd / len(values) ** 0.5
    return [sd, values.std(), variance, standard_error, sd / mean, 100 * sd / mean, np.ptp(values)]


class Statistic(NamedTuple):
    reason: RowReason
    names: str  # a pattern
    compute: Callable[[Floats], Any]  # one number, or several that the name might mean
    slack: float = SLACK


# A name says which arithmetic to try. "Total" may stand over means, as under percentages.
SUM = Statistic(RowReason.SUM, TOTAL, np.sum)
MEAN = Statistic(RowReason.MEAN, TOTAL, np.mean)
STATISTICS = [
    SUM,
    MEAN,
    Statistic(
        RowReason.SPREAD,
        r"(?i)\bst(d|andard)?\.? ?(dev|err)|^\W*(s\.?[de]\.?m?|std|var(iance)?|cv|rsd|range)\W*$",
        _spreads,
    ),
    Statistic(RowReason.SMALLEST, r"(?i)^\W*min(imum)?\W*$", np.min, 0),
    Statistic(RowReason.LARGEST, r"(?i)^\W*max(imum)?\W*$", np.max, 0),
    Statistic(RowReason.COUNT, r"(?i)^\W*(count|n)\W*$", len, 0),
    Statistic(RowReason.MEDIAN, r"(?i)\bmedian\b", np.median),
]


def statistics_named(name: str) -> list[Statistic]:
    """Return the statistics that a row of this name may hold."""
    return [statistic for statistic in STATISTICS if re.search(statistic.names, name[:200])]


class Findings(NamedTuple):
    sure: dict[int, RowReason]  # by row
    doubtful: list[int]


def find_summaries(values: Floats, names: pa.ChunkedArray | None, header: list[str]) -> Findings:
    """Return the rows that are surely not observations, and those that only may not be.

    `names` holds what each row is called, if anything, and `header` the columns' names.
    """
    found = {} if names is None else _described_rows(values, names, header)
    rows = np.delete(np.arange(len(values)), list(found)) if found else np.arange(len(values))
    table = _Arithmetic(values)
    totals = rows[:0] if names is None else _named_totals(names, rows)
    footer = _footer(table, rows, totals, names)

    # The parts are the rows that a total may be made of.
    parts = np.setdiff1d(rows, totals, assume_unique=True) if len(totals) else rows
    if footer:
        parts = parts[parts < min(footer)]
    found |= dict(_totals_within(table, parts, totals))
    found |= footer
    found |= _unnamed_total(table, parts)

    if len(values) - len(found) < FEWEST_ROWS:
        return Findings({}, [])
    if names is None:
        return Findings(found, [])
    in_footer = rows[rows > min(footer)] if footer else rows[:0]
    doubtful = _doubtful_rows(table, names, parts, totals, in_footer)
    return Findings(found, sorted(doubtful - set(found)))


class _Arithmetic:
    """Compares a row with statistics of other rows, in some of the columns."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        sample = values[evenly_spaced(len(values), 200)]
        numeric = np.flatnonzero(~np.isnan(sample).all(axis=0))
        self.columns = numeric[evenly_spaced(len(numeric), TESTED_COLUMNS)].tolist()

    def cells(self, row: int, others: Indices) -> Iterator[tuple[float, Floats]]:
        """Yield each number in the row, with the other rows' numbers in its column."""
        for column in self.columns:
            if not np.isnan(value := self.values[row, column]):
                rest = self.values[:, column][others]
                if len(rest := rest[~np.isnan(rest)]) >= FEWEST_ROWS:
                    yield float(value), rest

    def explain(self, row: int, others: Indices, statistics: list[Statistic]) -> RowReason | None:
        """Return which of these statistics of the other rows fits most of the row, if any does."""
        agreements = np.array(
            [
                [_agrees(value, each.compute(rest), rest, each.slack) for each in statistics]
                for value, rest in self.cells(row, others)
                if value or rest.any()
            ],
            bool,
        ).reshape(-1, len(statistics))
        best = int(agreements.sum(axis=0).argmax())
        agreeing, needed = agreements[:, best], 0.75 * len(agreements)
        if statistics[best] == SUM:  # a row of totals may hold means in some columns
            agreeing, needed = agreeing | agreements[:, statistics.index(MEAN)], len(agreements) / 2
        is_enough = agreeing.sum() >= max(needed, min(2, len(agreements)), 1)
        return statistics[best].reason if is_enough else None

    def explain_unnamed(self, row: int, others: Indices) -> RowReason | None:
        """Return SUM or MEAN if the row is one so exactly that no name need confirm it."""
        if len(others) < 4:
            return None
        sums, means, chance = [], [], 1.0
        for value, rest in self.cells(row, others):
            sums.append(_agrees(value, rest.sum(), rest) and abs(value) > np.abs(rest).max())
            means.append(_agrees(value, rest.mean(), rest) or not (value or rest.any()))
            # How likely an ordinary value is to meet the mean within its rounding.
            chance *= min(1, 2 * _rounding(value) / (rest.std() or 1e-300))
            if min(sums.count(False), means.count(False)) > len(self.columns) / 4:
                return None
        if sum(sums) >= max(2, 0.75 * len(sums)):
            return RowReason.SUM
        return RowReason.MEAN if len(means) > 1 and all(means) and chance < 1e-5 else None

    def is_above_all(self, row: int, others: Indices) -> bool:
        """Whether the row is the largest in most columns, as a total of more rows would be."""
        above = [bool(value > rest.max()) for value, rest in self.cells(row, others)]
        return sum(above) > max(1, len(above) / 2)

    def is_far_below_all(self, row: int, others: Indices) -> bool:
        """Whether the row is far below all others in most columns, as detection limits are."""
        below = [bool(0 < value < rest.min() / 2) for value, rest in self.cells(row, others)]
        return len(others) >= 8 and len(below) >= 3 and sum(below) >= 0.75 * len(below)


def _doubtful_rows(
    table: _Arithmetic, names: pa.ChunkedArray, parts: Indices, totals: Indices, in_footer: Indices
) -> set[int]:
    """Return the rows whose name, place or size suggests a summary or a detection limit."""
    statistics = [row for row in in_footer if statistics_named(names[row].as_py())]
    large_totals = [row for row in totals[:LONGEST_SUMMARY] if table.is_above_all(row, parts)]
    limits = np.flatnonzero(matches(names[:5], "(?i)^detection limits?$")).tolist()
    if len(parts):
        first, others = parts[0], parts[1:][evenly_spaced(len(parts), 1000)]
        if table.is_far_below_all(first, others):
            limits.append(first)
    return {int(row) for row in (*statistics, *large_totals, *limits)}


def _rounding(value: float) -> float:
    """Return half a unit of the value's last digit: the most that rounding has changed it."""
    digits, _, exponent = spell(value).partition("e")
    return float(0.5 * 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2])))


def _agrees(value: float, computed: Any, rest: Floats, slack: float = 1e-9) -> bool:
    """Whether the value is a statistic computed from `rest`, within its rounding and the slack."""
    # Among small whole numbers, anything would be a mean or a spread to the nearest unit.
    rounding = min(_rounding(value), 0.1 * max(np.ptp(rest[:1000]) / 4, abs(value) / 10))
    allowed = (rounding + slack * np.abs(computed)) * (1 + 1e-9) if slack else 0
    return bool(np.any(np.abs(value - np.asarray(computed)) <= allowed))


def _named_totals(names: pa.ChunkedArray, rows: Indices) -> Indices:
    """Return the rows called a total or a mean, unless so many are that it is a group's name."""
    totals = rows[matches(names, TOTAL)[rows]]
    return totals if len(totals) <= max(2, len(rows) / 3) else totals[:0]


def _footer(
    table: _Arithmetic, rows: Indices, totals: Indices, names: pa.ChunkedArray | None
) -> dict[int, RowReason]:
    """Return the summaries among the last rows, from the first that sums up all those above."""
    last = rows[max(FEWEST_ROWS, len(rows) - LONGEST_SUMMARY) :]
    called = [""] * len(last) if names is None else names.take(last).to_pylist()
    is_named = [bool(statistics_named(name)) and called.count(name) == 1 for name in called]
    sample = rows[evenly_spaced(len(rows) - len(last), 500)]
    for place, first in enumerate(last.tolist()):
        if not is_named[place] and not _could_be_summary(table, first, sample[sample < first]):
            continue
        body = np.setdiff1d(rows[rows < first], totals, assume_unique=True)
        if not is_named[place] and not table.explain_unnamed(first, body):
            continue
        reasons = {
            row: table.explain(row, body, statistics_named(name) or STATISTICS)
            for row, name in zip(last[place:], called[place:], strict=True)
        }
        explained = {int(row): reason for row, reason in reasons.items() if reason}
        unexplained = reasons.keys() - explained
        data_rows = sum(not np.isnan(table.values[row]).all() for row in unexplained)
        if first in explained and data_rows <= len(explained):  # else the data goes on below it
            return explained
    return {}


def _could_be_summary(table: _Arithmetic, row: int, sample: Indices) -> bool:
    """Whether a row is worth the exact arithmetic, which is slow in a large table."""
    if len(table.values) < 2000:
        return True
    cells = table.cells(row, sample)
    distances = np.array([abs(value - rest.mean()) / rest.std() for value, rest in cells])
    # A mean lies very near the sample's mean, and a sum very far from it.
    is_ordinary = (distances > 0.2) & (distances < 10)
    return bool(is_ordinary.sum() <= len(distances) / 4)


def _totals_within(
    table: _Arithmetic, parts: Indices, totals: Indices
) -> Iterator[tuple[int, RowReason]]:
    """Yield the named totals that sum or average the block above, the block below, or all."""
    ends = [0, *np.searchsorted(parts, totals).tolist(), len(parts)]
    misses = 0
    for row, start, middle, end in zip(totals.tolist(), ends, ends[1:], ends[2:], strict=False):
        blocks = parts[start:middle], parts[middle:end], parts
        explained = (table.explain(row, block, [SUM, MEAN]) for block in blocks)
        if reason := next(filter(None, explained), None):
            yield row, reason
        elif (misses := misses + 1) > LONGEST_SUMMARY:
            return  # it is the name of a group


def _unnamed_total(table: _Arithmetic, parts: Indices) -> dict[int, RowReason]:
    """Return any row, such as "World", that is the sum of all the others, wherever it stands."""
    if len(parts) < 5 or not table.columns:
        return {}
    rows = np.s_[:] if len(parts) == len(table.values) else parts
    probes = [table.values[:, column][rows] for column in table.columns[-3:]]
    # The largest value is the sum of the others if it is half the sum of all.
    places = {
        int(np.nanargmax(probe))
        for probe in probes
        if np.isclose(2 * np.fmax.reduce(probe), np.nansum(probe), rtol=SLACK)
    }
    return {
        int(parts[place]): RowReason.SUM
        for place in places
        if table.explain_unnamed(parts[place], np.delete(parts, place)) == RowReason.SUM
    }


def _described_rows(
    values: Floats, names: pa.ChunkedArray, header: list[str]
) -> dict[int, RowReason]:
    """Return the rows that instruments and spreadsheets add, known by name and contents."""
    found = dict.fromkeys(_matrix_below(values, names, header), RowReason.SECOND_TABLE)
    if len(tallies := np.flatnonzero(matches(names, UNASSIGNED)).tolist()) > 1:
        found |= dict.fromkeys(tallies, RowReason.UNASSIGNED)
    limits = np.flatnonzero(matches(names, LIMITS))
    if len(limits) <= 3:  # more are the name of a group
        floors = [row for row in limits.tolist() if _is_floor(values, row, limits)]
        found |= dict.fromkeys(floors, RowReason.LIMITS)
    return found


def _is_floor(values: Floats, row: int, limits: Indices) -> bool:
    """Whether the row is far below the usual values, and nothing is under half of it."""
    floor, others = values[row], np.delete(np.arange(len(values)), limits)
    sample = values[others[evenly_spaced(len(others), 1000)]]
    is_tested = ~np.isnan(floor) & ~np.isnan(sample).all(axis=0)
    floor, sample = floor[is_tested], sample[:, is_tested]
    if len(floor) < 2:
        return False
    is_low = (floor / 2 <= np.nanmin(sample, axis=0)) & (floor < np.nanmean(sample, axis=0) / 2)
    return bool(is_low.mean() >= 2 / 3)


def _matrix_below(values: Floats, names: pa.ChunkedArray, header: list[str]) -> range:
    """Return the rows of a matrix under the table, such as a spreadsheet's correlations.

    They are last rows named as the columns are, with the rows without numbers above them.
    """
    tail, known = names[-min(len(header), LONGEST_FOOTER) :].to_pylist(), set(header) - {""}
    start = len(values) - sum(1 for _ in takewhile(known.__contains__, reversed(tail)))
    if not 0 < start < len(values) - 1 or not np.isnan(values[start - 1]).all():
        return range(0)
    while start and np.isnan(values[start - 1]).all():
        start -= 1
    return range(start, len(values))
