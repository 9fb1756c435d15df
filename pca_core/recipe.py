"""Every choice that changes the numbers."""

import base64
import zlib
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pca_core.blocks import Mask
from pca_core.errors import DataError
from pca_core.pca.center import Scale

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
    by_hand: str = ""  # columns whose role is the user's, even where the guess now agrees


@dataclass(frozen=True)
class Keep:
    """A filter that keeps only the rows that have one of these values in a column."""

    column: int
    levels: tuple[str, ...]


@dataclass(frozen=True)
class Pivot:
    """How a table with one value a line is made wide. Each number is a column of the file."""

    rows: tuple[int, ...]  # together these name an observation
    columns: int
    values: int
    where: tuple[Keep, ...] = ()  # the lines to use; several values for one cell are averaged
    absent: Literal["missing", "zero"] = "missing"  # a cell for which there is no line


@dataclass(frozen=True)
class Scoring:
    """A number for each word of a text column. A word without one counts as missing."""

    column: int
    scores: tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class RowSet:
    """Any rows of a table, small enough for a link: one bit each, compressed."""

    packed: str

    @classmethod
    def of(cls, mask: Mask) -> RowSet:
        return cls(base64.b64encode(zlib.compress(np.packbits(mask).tobytes())).decode())

    def mask(self, rows: int) -> Mask:
        return np.unpackbits(self.bits(rows), count=rows).view(bool)

    def bits(self, rows: int) -> NDArray[np.uint8]:
        try:
            bits = zlib.decompressobj().decompress(base64.b64decode(self.packed), rows // 8 + 1)
        except ValueError, zlib.error:
            raise DataError("The list of excluded rows is damaged.") from None
        return np.frombuffer(bits, np.uint8)


@dataclass(frozen=True)
class Recipe:
    """The steps from a table to its PCA. They run in the order of these fields."""

    pivot: Pivot | None = None
    roles_in_file: Roles | None = None  # when transposing: the roles before it
    samples: str | None = None  # when transposing: the columns that become rows, as ranges
    transpose: bool = False
    scorings: tuple[Scoring, ...] = ()
    roles: Roles | None = None  # None: guess
    keep: Keep | None = None
    keep_also: tuple[Keep, ...] = ()  # filters on further columns; a row must pass all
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

    @property
    def filters(self) -> tuple[Keep, ...]:
        return (self.keep, *self.keep_also) if self.keep else self.keep_also

    @property
    def shaping(self) -> Recipe:
        """Return a recipe of only the steps that come before roles are assigned."""
        return Recipe(self.pivot, self.roles_in_file, self.samples, self.transpose, self.scorings)

    def excluded_among(self, rows: int) -> Mask:
        excluded = np.zeros(rows // 8 + 1, np.uint8)
        for bits in (row_set.bits(rows) for row_set in self.excluded):
            excluded[: len(bits)] |= bits
        return np.unpackbits(excluded, count=rows).view(bool)

    def transposed(self, transpose: bool, samples: str | None = None) -> Recipe:
        """Return the recipe with transposing on or off, less the choices that no longer apply."""
        if transpose == self.transpose:
            return self
        in_file, roles = (self.roles, None) if transpose else (None, self.roles_in_file)
        turned = replace(self.without_positions(), roles_in_file=in_file, roles=roles)
        return replace(turned, transpose=transpose, samples=samples)

    def pivoted(self, pivot: Pivot | None) -> Recipe:
        return replace(self.transposed(False).without_positions(), pivot=pivot)

    def without_positions(self) -> Recipe:
        """Return the recipe without the choices that point to rows and columns by position."""
        return replace(self, scorings=(), roles=None, keep=None, keep_also=(), excluded=())
