"""Every choice that changes the numbers."""

from dataclasses import dataclass, replace
from typing import Literal

from pca_core.centering import Scale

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
class Recipe:
    """The steps run in the order of these fields."""

    roles_in_file: Roles | None = None  # when transposing: which columns are observations
    transpose: bool = False
    roles: Roles | None = None  # None: guess
    keep: Keep | None = None
    missing_codes: tuple[float, ...] = ()
    log: Log = "none"
    snv: bool = False
    most_variable: int | None = None
    missing: Missing = "auto"
    scale: Scale = "standardize"

    def transposed(self, transpose: bool) -> "Recipe":
        """The roles chosen for the file's columns wait there until it is turned back."""
        if transpose == self.transpose:
            return self
        in_file, roles = (self.roles, None) if transpose else (None, self.roles_in_file)
        return replace(self, transpose=transpose, roles_in_file=in_file, roles=roles, keep=None)
