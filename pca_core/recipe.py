"""Every choice that changes the numbers."""

import base64
import zlib
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pca_core.arrays import Mask
from pca_core.centering import Scale
from pca_core.errors import DataError

Role = Literal["active", "supplementary", "group", "label", "ignored"]
Log = Literal["none", "log10", "log2p1"]
Missing = Literal["auto", "drop", "mean", "iterative"]


@dataclass(frozen=True)
class Roles:
    """The columns in each role, as ranges; the rest are ignored."""

    active: str = ""
    supplementary: str = ""
    group: str = ""
    label: str = ""


@dataclass(frozen=True)
class Keep:
    """Only the rows that have one of these values in a column."""

    column: int
    levels: tuple[str, ...]


@dataclass(frozen=True)
class RowSet:
    """Any rows of a table, small enough for a link: one bit each, compressed."""

    packed: str

    @classmethod
    def of(cls, mask: Mask) -> "RowSet":
        return cls(base64.b64encode(zlib.compress(np.packbits(mask).tobytes())).decode())

    def bits(self, rows: int) -> NDArray[np.uint8]:
        try:
            bits = zlib.decompressobj().decompress(base64.b64decode(self.packed), rows // 8 + 1)
        except (ValueError, zlib.error):
            raise DataError("The list of excluded rows is damaged.") from None
        return np.frombuffer(bits, np.uint8)


@dataclass(frozen=True)
class Recipe:
    """The steps run in the order of these fields."""

    roles_in_file: Roles | None = None  # when transposing: which columns are observations
    transpose: bool = False
    roles: Roles | None = None  # None: guess
    keep: Keep | None = None
    excluded: tuple[RowSet, ...] = ()  # in the order they were made, so that each can be undone
    missing_codes: tuple[float, ...] = ()
    log: Log = "none"
    snv: bool = False
    most_variable: int | None = None
    missing: Missing = "auto"
    scale: Scale = "standardize"

    @property
    def changes_values(self) -> bool:
        return bool(self.missing_codes) or self.log != "none" or self.snv

    def excluded_among(self, rows: int) -> Mask:
        excluded = np.zeros(rows // 8 + 1, np.uint8)
        for bits in (own.bits(rows) for own in self.excluded):
            excluded[: len(bits)] |= bits
        return np.unpackbits(excluded, count=rows).view(bool)

    def transposed(self, transpose: bool) -> "Recipe":
        """The roles chosen for the file's columns wait there until it is turned back."""
        if transpose == self.transpose:
            return self
        in_file, roles = (self.roles, None) if transpose else (None, self.roles_in_file)
        return replace(
            self, transpose=transpose, roles_in_file=in_file, roles=roles, keep=None, excluded=()
        )
