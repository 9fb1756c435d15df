"""Sets of columns, written as people write page numbers: 2-5,7."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import groupby

from pca_core import messages
from pca_core.errors import DataError

ITEM = re.compile(r' *"[^"]*"|[^,]+')
PLAIN_NAME = re.compile(r"[^\W\d][\w .()/]{0,40}")
SPAN = re.compile(r"([0-9]{1,9})(?: *[-–] *([0-9]{1,9}))?")


def write_ranges(columns: Iterable[int]) -> str:
    """Write positions that count from 0 as ranges that count from 1: [1, 2, 3, 6] is "2-4,7"."""
    spans = []
    for _, run in groupby(enumerate(sorted(set(columns))), lambda pair: pair[1] - pair[0]):
        first, *rest = (column + 1 for _, column in run)
        spans.append(f"{first}-{rest[-1]}" if rest else str(first))
    return ",".join(spans)


def read_ranges(text: str, names: Sequence[str]) -> list[int]:
    """Return the sorted positions, from 0, of the columns that a text lists between commas.

    An item is a position, a range, a name or a name:name span. A number is a position if there is
    such a column, and otherwise a name, such as a year. A name with a comma goes in double quotes.
    """
    chosen: list[int] = []
    for first, last in sorted(map(sorted, read_spans(text, names))):
        chosen += range(max(first, chosen[-1] + 1 if chosen else 0), last + 1)
    return chosen


def read_spans(text: str, names: Sequence[str]) -> list[tuple[int, int]]:
    """Return the two ends of each item, in the order typed. A single column is both ends."""
    positions = {name: position for position, name in enumerate(names)}
    items = [text] if text.strip() in positions else ITEM.findall(text)
    return [_ends(item, positions) for item in filter(None, (i.strip().strip('"') for i in items))]


def write_names(columns: Sequence[int], names: Sequence[str]) -> str:
    """Write columns in order for `read_spans`: by name where that is safe, else by position."""
    return ",".join(
        names[column] if PLAIN_NAME.fullmatch(names[column]) else str(column + 1)
        for column in columns
    )


def write_words(words: Iterable[str]) -> str:
    """Join words with commas, quoted as in a CSV file."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(words)
    return line.getvalue()


def read_words(text: str) -> list[str]:
    return [word.strip() for row in csv.reader([text], skipinitialspace=True) for word in row]


def _ends(item: str, positions: dict[str, int]) -> tuple[int, int]:
    span = SPAN.fullmatch(item)
    first, last = (
        (span[1], span[2] or span[1]) if span else map(str.strip, item.partition(":")[::2])
    )
    if span and all(1 <= int(end) <= len(positions) for end in (first, last)):
        return int(first) - 1, int(last) - 1
    if item in positions:
        return positions[item], positions[item]
    if first in positions and last in positions:
        return positions[first], positions[last]
    similar = [] if span else get_close_matches(item[:100], list(positions)[:2000], n=1)
    hint = f" Did you mean {messages.quoted(similar[0])}?" if similar else ""
    raise DataError(
        f"There is no column {messages.quoted(item)} among the {len(positions):,}.{hint}"
    )
