"""How far an xlsx sheet's cells reach, found by searching its XML, with no step for each cell."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.reading.expansion import Expansion
from pca_core.reading.workbooks.addresses import column_at
from pca_core.reading.workbooks.grid import Extent

BLOCK_BYTES = 1 << 20

OPEN = rb"<(?:[\w.-]++:)?+"  # a tag may have a namespace prefix
CELL_TAG, ROW_TAG = OPEN + rb"c(?=[\s/>])", OPEN + rb"row(?=[\s/>])"
ADDRESS = re.compile(rb"""\sr\s*+=\s*+["']([^"'<>]*+)["']""")
_ATTRIBUTES = rb"(?:[^<>]*?%b)?+[^<>]*+" % ADDRESS.pattern
ANY_CELL = re.compile(CELL_TAG)
ROW = re.compile(rb"%b%b>" % (ROW_TAG, _ATTRIBUTES))
FILLED_CELL = re.compile(rb"%b%b(?<!/)>" % (CELL_TAG, _ATTRIBUTES))
DIMENSION = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,7})"')
# A cell that does not start as Excel writes it: <c r="B12"
UNUSUAL_CELL = r':c[\s>]|<c[>\t\r\n]|<c (?:[^r]|r[^=]|r=[^"]|r="[A-Z]*[^A-Z0-9])'


def find_extent(xml: bytes, expansion: Expansion) -> Extent:
    """Return bounds on a sheet's extent. What it declares may be wrong, or include mere formats."""
    declared = _declared_extent(xml)
    return declared if declared and declared.can_be_read_whole(expansion) else _counted_extent(xml)


def _declared_extent(xml: bytes) -> Extent | None:
    """Return the extent that the sheet declares, if no cell can lie outside it."""
    if not (declared := DIMENSION.search(xml, 0, BLOCK_BYTES)):
        return None
    letters, digits = declared[1].decode(), declared[2].decode()
    outside = f' r="(?:{_above(letters, "A", "Z")}|[A-Z]+(?:{_above(digits, "0", "9")}))'
    # Arrow's patterns cost nothing for a near match, and each cell is one.
    ends = pa.py_buffer(np.array([0, len(xml)], np.int64))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, ends, pa.py_buffer(xml)])  # no copy
    if pc.match_substring_regex(whole, f"{outside}|{UNUSUAL_CELL}")[0].as_py():
        return None
    return Extent(int(digits), column_at(letters) + 1, xml.count(b"</c>"))


def _above(limit: str, first: str, last: str) -> str:
    """Return a pattern for the numerals above `limit`, written with the signs `first` to `last`."""
    sign = f"[{first}-{last}]"
    as_long = [
        f"{limit[:n]}[{chr(ord(own) + 1)}-{last}]{sign * (len(limit) - n - 1)}"
        for n, own in enumerate(limit)
        if own != last
    ]
    return "|".join([sign * (len(limit) + 1), *as_long])


def _counted_extent(xml: bytes) -> Extent:
    """Return bounds on the extent of the filled cells, from their addresses."""
    height = width = filled = row = 0
    for block in _blocks_of_rows(xml):
        addresses = pa.array(FILLED_CELL.findall(block), pa.string())
        filled += len(addresses)
        given = addresses.filter(pc.not_equal(addresses, ""))
        letters = pc.ascii_rtrim(given, "0123456789").unique().to_pylist()
        numbers = pc.ascii_ltrim(given, "".join(set("".join(letters))))
        height = max(height, pc.max(numbers.cast(pa.int32())).as_py() or 0)
        reach = max(map(column_at, letters), default=-1) + 1
        for number in ROW.findall(block):
            row = int(number or row + 1)
        if len(given) < len(addresses):  # a cell without an address follows the one before
            pieces = ROW.split(block)
            height = max(height, row, *(int(number or 0) for number in pieces[1::2]))
            reach += max(len(ANY_CELL.findall(cells)) for cells in pieces[::2])
        width = max(width, reach)
    return Extent(height, width, filled)


def _blocks_of_rows(xml: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(xml):
        end = xml.find(b"row>", start + BLOCK_BYTES)
        end = len(xml) if end < 0 else end + len(b"row>")
        yield xml[start:end]
        start = end
