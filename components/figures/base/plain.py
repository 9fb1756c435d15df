"""Figures as the plain data that plotly.js takes.

plotly.graph_objects checks and copies every value, which took most of a request's time. The tests
pass each figure through that check instead.

A trace's `meta` may say what it is: "rows" of the table, the "density" of all rows, the "cells" of
a heat map, or a "guide" that the text alternative leaves out.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import orjson

Props = dict[str, Any]
Trace = Props


def _trace(kind: str, **properties: Any) -> Trace:
    return {"type": kind} | {name: value for name, value in properties.items() if value is not None}


Scatter, Scatter3d, Bar, Heatmap = (
    partial(_trace, kind) for kind in ("scatter", "scatter3d", "bar", "heatmap")
)


@dataclass(frozen=True)
class Figure:
    data: list[Trace]
    layout: Props

    def with_traces(self, more: Iterable[Trace]) -> Figure:
        return Figure([*self.data, *more], self.layout)

    def with_rows(self, change: Callable[[Trace], Trace]) -> Figure:
        """Return a copy with `change` applied to each trace that holds rows of the table."""
        data = [change(trace) if trace.get("meta") == "rows" else trace for trace in self.data]
        return Figure(data, self.layout)

    def with_layout(self, **changes: Any) -> Figure:
        """Return a copy with a changed layout. A dictionary, such as an axis, is merged."""
        return Figure(self.data, merged(self.layout, changes))


def merged(old: Props, changes: Props) -> Props:
    """Return `old` with `changes` applied; dictionaries in them are merged, one level deep."""
    return old | {
        name: old.get(name, {}) | new if isinstance(new, dict) else new
        for name, new in changes.items()
    }


def colour_scale(colours: Sequence[str]) -> list[tuple[float, str]]:
    return [(n / (len(colours) - 1), colour) for n, colour in enumerate(colours)]


def as_plain(value: Any) -> Any:
    """Convert what orjson cannot write itself: a component, a plotly object or an unusual array."""
    return value.to_plotly_json() if hasattr(value, "to_plotly_json") else value.tolist()


def to_json(value: object, convert: Callable[[Any], Any] = as_plain) -> str:
    return orjson.dumps(value, convert, orjson.OPT_SERIALIZE_NUMPY).decode()
