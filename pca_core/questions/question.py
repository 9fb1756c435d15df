"""A question, its answers, and the situation in which it is asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from pca_core.analysis import Analysis
from pca_core.dialect import Dialect
from pca_core.ranges import write_names, write_ranges
from pca_core.recipe import Recipe, Role
from pca_core.roles.columns import Column, having, with_role
from pca_core.table import Table


class Answer(NamedTuple):
    label: str
    dialect: Dialect
    recipe: Recipe
    options: Sequence[str] = ()  # the same, as additions to the command line


class Question(NamedTuple):
    topic: str  # by which it is remembered as answered
    text: str
    answers: Sequence[Answer]  # the suggested one first; the last leaves things as they are


@dataclass(frozen=True, eq=False)
class Situation:
    """What was chosen, and what came of it."""

    dialect: Dialect
    recipe: Recipe
    file: Table  # as it was read
    table: Table  # as it is arranged
    columns: list[Column]
    analysis: Analysis | None  # None if the table cannot be fitted

    @cached_property
    def active(self) -> list[int]:
        return having(self.columns, "active")

    def as_is(self, label: str) -> Answer:
        return Answer(label, self.dialect, self.recipe)

    def reading(self, label: str, options: Sequence[str], **changes: Any) -> Answer:
        return Answer(label, replace(self.dialect, **changes), self.recipe, options)

    def preparing(self, label: str, options: Sequence[str], **changes: Any) -> Answer:
        return Answer(label, self.dialect, replace(self.recipe, **changes), options)

    def giving_role(self, label: str, columns: list[int], role: Role) -> Answer:
        named = (
            write_names(columns, self.table.names) if len(columns) < 5 else write_ranges(columns)
        )
        return self.preparing(
            label, [f"--{role}", named], roles=with_role(self.columns, columns, role)
        )
