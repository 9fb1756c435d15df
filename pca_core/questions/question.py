"""A question, its answers, and the situation in which it is asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from pca_core.analysis import Analysis
from pca_core.dialect import Dialect
from pca_core.ranges import write_names, write_ranges
from pca_core.recipe import Recipe, Role
from pca_core.roles.columns import Column, columns_with_role, with_role
from pca_core.table import Table


class Answer(NamedTuple):
    """One reply to a question, with the Dialect and the Recipe that it leads to."""

    label: str
    dialect: Dialect
    recipe: Recipe
    options: Sequence[str] = ()  # the command-line options that make the same change


class Question(NamedTuple):
    topic: str  # the key under which it is remembered as answered
    text: str
    answers: Sequence[Answer]  # the suggested one first; the last leaves things as they are


@dataclass(frozen=True, eq=False)
class Situation:
    """What a rule looks at: the user's choices, and the table and analysis that they gave."""

    dialect: Dialect
    recipe: Recipe
    file: Table  # as it was read
    table: Table  # after any pivot or transposition
    columns: list[Column]
    analysis: Analysis | None  # None if the table cannot be fitted

    @cached_property
    def active(self) -> list[int]:
        return columns_with_role(self.columns, "active")

    def as_is(self, label: str) -> Answer:
        """Make an answer that changes nothing."""
        return Answer(label, self.dialect, self.recipe)

    def reading(self, label: str, options: Sequence[str], **changes: Any) -> Answer:
        """Make an answer that changes these fields of the Dialect."""
        return Answer(label, replace(self.dialect, **changes), self.recipe, options)

    def preparing(self, label: str, options: Sequence[str], **changes: Any) -> Answer:
        """Make an answer that changes these fields of the Recipe."""
        return Answer(label, self.dialect, replace(self.recipe, **changes), options)

    def giving_role(self, label: str, columns: list[int], role: Role) -> Answer:
        """Make an answer that gives these columns a role."""
        is_few = len(columns) < 5
        named = write_names(columns, self.table.names) if is_few else write_ranges(columns)
        roles = with_role(self.columns, columns, role)
        return self.preparing(label, [f"--{role}", named], roles=roles)
