"""Find the rows of numbers that are not observations. A name alone never decides it."""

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
LONGEST_SUMMARY, TESTED_COLUMNS, FEWEST_ROWS = 15, 40, 2
SLACK = 0.005  # a published figure is often computed before its parts are rounded


def _spreads(values: Floats) -> list[float]:
    sd, mean = values.std(ddof=1), values.mean()
    return [
        sd,
        values.std(),
        sd**2,
        sd / len(values) ** 0.5,
        sd / mean,
        100 * sd / mean,
        np.ptp(values),
    ]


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
    return [statistic for statistic in STATISTICS if re.search(statistic.names, name[:200])]


class Findings(NamedTuple):
    sure: dict[int, RowReason]  # by row
    doubtful: list[int]


def find_summaries(values: Floats, names: pa.ChunkedArray | None, header: list[str]) -> Findings:
    """`names` holds what each row is called, if anything, and `header` the columns' names."""
    found = {} if names is None else _described_rows(values, names, header)
    rows = np.delete(np.arange(len(values)), list(found)) if found else np.arange(len(values))
    table = _Arithmetic(values)
    totals = rows[:0] if names is None else _named_totals(names, rows)
    parts = np.setdiff1d(rows, totals, assume_unique=True) if len(totals) else rows
    footer = _footer(table, rows, totals, names)
    parts = parts[parts < min(footer, default=len(values))] if footer else parts
    found |= dict(_totals_within(table, parts, totals)) | footer
    found |= _unnamed_total(table, parts)
    if names is None or len(found) > len(values) - FEWEST_ROWS:
        return Findings(found if len(found) <= len(values) - FEWEST_ROWS else {}, [])

    # Rows that arithmetic does not explain, but whose name, place or size raises doubt.
    below_summaries = rows[rows > min(footer)] if footer else rows[:0]
    doubtful = [row for row in below_summaries if statistics_named(names[row].as_py())]
    doubtful += [row for row in totals[:LONGEST_SUMMARY] if table.towers(row, parts)]
    doubtful += np.flatnonzero(matches(names[:5], "(?i)^detection limits?$")).tolist()
    doubtful += [
        row for row in parts[:1] if table.sinks(row, parts[1:][evenly_spaced(len(parts), 1000)])
    ]
    return Findings(found, sorted({int(row) for row in doubtful} - set(found)))


class _Arithmetic:
    """Compares a row with statistics of other rows, in some of the columns."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        sample = values[evenly_spaced(len(values), 200)]
        numeric = np.flatnonzero(~np.isnan(sample).all(axis=0))
        self.columns = numeric[evenly_spaced(len(numeric), TESTED_COLUMNS)].tolist()

    def cells(self, row: int, others: Indices) -> Iterator[tuple[float, Floats]]:
        """Each number in the row, with the others' numbers in its column."""
        for column in self.columns:
            if not np.isnan(value := self.values[row, column]):
                rest = self.values[:, column][others]
                if len(rest := rest[~np.isnan(rest)]) >= FEWEST_ROWS:
                    yield float(value), rest

    def explain(self, row: int, others: Indices, statistics: list[Statistic]) -> RowReason | None:
        """Which of these statistics of the other rows most of the row's numbers are, if any."""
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
        if statistics[best] == SUM:
            agreeing, needed = agreeing | agreements[:, statistics.index(MEAN)], len(agreements) / 2
        is_enough = agreeing.sum() >= max(needed, min(2, len(agreements)), 1)
        return statistics[best].reason if is_enough else None

    def explain_unnamed(self, row: int, others: Indices) -> RowReason | None:
        """A sum or a mean in every column, so exactly that chance is ruled out."""
        if len(others) < 4:
            return None
        sums, means, chance = [], [], 1.0
        for value, rest in self.cells(row, others):
            sums.append(_agrees(value, rest.sum(), rest) and abs(value) > np.abs(rest).max())
            means.append(_agrees(value, rest.mean(), rest) or not (value or rest.any()))
            chance *= min(1, 2 * _rounding(value) / (rest.std() or 1e-300))
            if min(sums.count(False), means.count(False)) > len(self.columns) / 4:
                return None
        if sum(sums) >= max(2, 0.75 * len(sums)):
            return RowReason.SUM
        return RowReason.MEAN if len(means) > 1 and all(means) and chance < 1e-5 else None

    def towers(self, row: int, others: Indices) -> bool:
        """Whether the row is the largest in most columns, as a total of more rows would be."""
        above = [value > rest.max() for value, rest in self.cells(row, others)]
        return sum(above) > max(1, len(above) / 2)

    def sinks(self, row: int, others: Indices) -> bool:
        """Whether the row is far below all others in most columns, as detection limits are."""
        below = [0 < value < rest.min() / 2 for value, rest in self.cells(row, others)]
        return len(others) >= 8 and len(below) >= 3 and sum(below) >= 0.75 * len(below)


def _rounding(value: float) -> float:
    """Half a unit of the last digit, if the value was rounded as it is written."""
    digits, _, exponent = spell(value).partition("e")
    return float(0.5 * 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2])))


def _agrees(value: float, computed: Any, rest: Floats, slack: float = 1e-9) -> bool:
    # Among small whole numbers, anything would be a mean or a spread to the nearest unit.
    rounding = min(_rounding(value), 0.1 * max(np.ptp(rest[:1000]) / 4, abs(value) / 10))
    allowed = (rounding + slack * np.abs(computed)) * (1 + 1e-9) if slack else 0
    return bool(np.any(np.abs(value - np.asarray(computed)) <= allowed))


def _named_totals(names: pa.ChunkedArray, rows: Indices) -> Indices:
    """The rows called a total or a mean, unless so many are that it is the name of a group."""
    totals = rows[matches(names, TOTAL)[rows]]
    return totals if len(totals) <= max(2, len(rows) / 3) else totals[:0]


def _footer(
    table: _Arithmetic, rows: Indices, totals: Indices, names: pa.ChunkedArray | None
) -> dict[int, RowReason]:
    """The last rows, from the first one that is a statistic of all the rows above it."""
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
        others = [
            row for row in reasons.keys() - explained if not np.isnan(table.values[row]).all()
        ]
        if first in explained and len(others) <= len(explained):  # or the data goes on below it
            return explained
    return {}


def _could_be_summary(table: _Arithmetic, row: int, sample: Indices) -> bool:
    """A quick look at some rows, which spares a large table the exact arithmetic."""
    if len(table.values) < 2000:
        return True
    distances = np.array(
        [abs(x - rest.mean()) / rest.std() for x, rest in table.cells(row, sample)]
    )
    is_ordinary = (distances > 0.2) & (distances < 10)
    return bool(is_ordinary.sum() <= len(distances) / 4)


def _totals_within(
    table: _Arithmetic, parts: Indices, totals: Indices
) -> Iterator[tuple[int, RowReason]]:
    """Named rows that sum or average the block above them, the block below, or the whole."""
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
    """A row such as "World", anywhere, that is the sum of all the others."""
    if len(parts) < 5 or not table.columns:
        return {}
    rows = np.s_[:] if len(parts) == len(table.values) else parts
    probes = [table.values[:, column][rows] for column in table.columns[-3:]]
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
    """Rows that instruments and spreadsheets add, known by their names and their contents."""
    found = dict.fromkeys(_matrix_below(values, names, header), RowReason.SECOND_TABLE)
    if len(tallies := np.flatnonzero(matches(names, UNASSIGNED)).tolist()) > 1:
        found |= dict.fromkeys(tallies, RowReason.UNASSIGNED)
    limits = np.flatnonzero(matches(names, LIMITS))
    for row in limits.tolist() if len(limits) <= 3 else []:
        if _is_floor(values, row, limits):
            found[row] = RowReason.LIMITS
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
    """A spreadsheet's correlation matrix: last rows named as the columns are, under a header."""
    tail, known = names[-min(len(header), LONGEST_FOOTER) :].to_pylist(), set(header) - {""}
    start = len(values) - sum(1 for _ in takewhile(known.__contains__, reversed(tail)))
    if not 0 < start < len(values) - 1 or not np.isnan(values[start - 1]).all():
        return range(0)
    while start and np.isnan(values[start - 1]).all():
        start -= 1
    return range(start, len(values))
