"""Each column's role: the guess, unless the user chose."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from pca_core import messages
from pca_core.blocks import quietly
from pca_core.errors import DataError
from pca_core.ranges import read_ranges, write_ranges
from pca_core.recipe import Role, Roles
from pca_core.roles.column_names import hints
from pca_core.roles.guesses import FEW_CODES, guess_roles
from pca_core.roles.reasons import ColumnReason
from pca_core.table import MISSING_LEVEL, Table

STATED_ROLES: tuple[Role, ...] = ("active", "supplementary", "group", "label")  # the rest: ignored


class Column(NamedTuple):
    name: str
    role: Role
    reason: ColumnReason
    guess: Role  # the role that it has unless the user chooses


@quietly
def assign_roles(table: Table, chosen: Roles | None) -> list[Column]:
    """Return each column with its role: the chosen one, or the guess if `chosen` is None."""
    guessed = [
        Column(name, role, reason, role)
        for name, (role, reason) in zip(table.names, guess_roles(table), strict=True)
    ]
    if chosen is None:
        return guessed
    roles: list[Role] = ["ignored"] * len(guessed)
    for role in STATED_ROLES:
        for column in read_ranges(getattr(chosen, role), table.names):
            roles[column] = role
    by_hand = set(read_ranges(chosen.by_hand, table.names))
    return [
        guess
        if guess.role == role and position not in by_hand
        else guess._replace(role=role, reason=ColumnReason.CHOSEN)
        for position, (guess, role) in enumerate(zip(guessed, roles, strict=True))
    ]


def columns_with_role(columns: Sequence[Column], role: Role) -> list[int]:
    """Return the positions of the columns that have this role."""
    return [position for position, column in enumerate(columns) if column.role == role]


def roles_of(columns: Sequence[Column]) -> Roles:
    """Return the columns' present roles, in the form that a Recipe stores."""
    return _as_ranges(columns, [column.role for column in columns])


def with_role(columns: Sequence[Column], changed: Collection[int], role: Role) -> Roles:
    """Return the roles that result from giving the `changed` columns this role."""
    roles = [role if n in changed else column.role for n, column in enumerate(columns)]
    return _as_ranges(columns, roles)


def with_active(columns: Sequence[Column], active: Collection[int]) -> Roles:
    """Return the roles that result from making exactly these columns active.

    A column that stops being active gets its guessed role, or is supplementary if that was active.
    """

    def idle_role(column: Column) -> Role:
        others = (role for role in (column.role, column.guess) if role != "active")
        return next(others, "supplementary")

    chosen = set(active)
    roles: list[Role] = [
        "active" if n in chosen else idle_role(column) for n, column in enumerate(columns)
    ]
    return _as_ranges(columns, roles)


def _as_ranges(columns: Sequence[Column], roles: list[Role]) -> Roles:
    """Write one role for each column as the ranges that a Recipe stores.

    `by_hand` keeps the user's choices that equal the guess, which would otherwise look guessed.
    """
    stated = {
        name: write_ranges(n for n, role in enumerate(roles) if role == name)
        for name in map(str, STATED_ROLES)
    }
    by_hand = (
        position
        for position, (column, role) in enumerate(zip(columns, roles, strict=True))
        if column.reason == ColumnReason.CHOSEN and column.role == role == column.guess
    )
    return Roles(**stated, by_hand=write_ranges(by_hand))


def check_active(table: Table, columns: Sequence[Column]) -> None:
    """Raise DataError unless at least two columns are active, and all of those hold numbers."""
    active = columns_with_role(columns, "active")
    if text := [table.names[column] for column in active if not table.has_numbers(column)]:
        raise DataError(f"Only numbers can be active, and there is text in {messages.named(text)}.")
    if len(active) >= 2:
        return
    if len(columns) == 1:
        raise DataError(
            "PCA needs at least 2 columns, and only 1 was found. Is the separator right?"
        )
    aside = [f"{messages.quoted(c.name)} ({c.reason})" for c in columns if c.role != "active"]
    raise DataError(
        f"PCA needs at least 2 active columns of numbers, and has {len(active) or 'none'}. "
        f"Set aside: {messages.listing(aside)}."
    )


def best_group(table: Table, columns: Sequence[Column]) -> int | None:
    """Return the group column to colour by, or None if there is none.

    Few groups count the most, then a name like a class's, then having no blanks.
    """

    def merit(column: int) -> tuple[bool, bool, bool]:
        groups = table.groups(column)
        named_class = hints([table.names[column]]) == ["class"]
        return len(groups.levels) <= FEW_CODES, named_class, MISSING_LEVEL not in groups.levels

    return max(columns_with_role(columns, "group")[:20], key=merit, default=None)
