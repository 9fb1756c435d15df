"""Made-up tables that each make one point.

They use RandomState, whose numbers numpy promises never to change, so a link keeps its data.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import RandomState

from pca_core.blocks import Floats
from pca_core.errors import DataError
from pca_core.table import Table

LIMITS = {"correlation": (-1, 1), "spread": (0.1, 4), "size": (10, 2000)}


@dataclass(frozen=True)
class Shape:
    correlation: float = 0.6
    spread: float = 1.0  # the standard deviation of y; that of x is 1
    size: int = 100

    def __post_init__(self) -> None:
        for name, (low, high) in LIMITS.items():
            if not low <= getattr(self, name) <= high:
                raise DataError(f"The {name} must be from {low} to {high}.")


def cloud(shape: Shape) -> Table:
    """Make two columns whose sample has exactly the correlation and spread asked for."""
    x, other = _white(shape.size).T
    y = shape.spread * (shape.correlation * x + np.sqrt(1 - shape.correlation**2) * other)
    return Table(("x", "y"), np.column_stack([x + 5, y + 3]))


def cigars(shape: Shape) -> Table:
    along, across = _white(shape.size).T
    side = np.arange(shape.size) % 2
    along, across = 3 * along, 0.22 * across + np.where(side, 0.9, -0.9)
    return _with_groups(
        0.8 * along - 0.6 * across + 12,
        0.6 * along + 0.8 * across + 9,
        "side",
        np.where(side, "upper", "lower").tolist(),
    )


def ring(shape: Shape) -> Table:
    angles = 2 * np.pi * (np.arange(shape.size) + 0.5) / shape.size
    radii = 1 + 0.03 * RandomState(0).normal(size=shape.size)
    quarters = np.array(["upper right", "upper left", "lower left", "lower right"])
    x, y = 1.3 * radii * np.cos(angles), radii * np.sin(angles)
    return _with_groups(x, y, "quarter", quarters[(angles // (np.pi / 2)).astype(int)].tolist())


def noise(shape: Shape) -> Table:
    names = tuple(f"noise {letter}" for letter in "ABCDEFGHIJKLMNOPQRST")
    return Table(names, RandomState(0).normal(size=(shape.size, len(names))))


def _white(size: int) -> Floats:
    """Make two columns of normal noise that are exactly uncorrelated and standardized."""
    x, y = RandomState(3).normal(size=(size, 2)).T
    x = x - x.mean()
    y = y - y.mean() - x * (x @ y) / (x @ x)
    return np.column_stack([x / x.std(ddof=1), y / y.std(ddof=1)])


def _with_groups(x: Floats, y: Floats, name: str, groups: list[str]) -> Table:
    values = np.column_stack([x, y, np.full(len(x), np.nan)])
    return Table(("x", "y", name), values, {2: pd.Series(groups, dtype="str")})
