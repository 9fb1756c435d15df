"""Figures as the plain data that plotly.js takes.

plotly.graph_objects checks and copies every value, which took most of a request's time. The tests
pass each figure through that check instead.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import orjson

Props = dict[str, Any]
Trace = Props


def _trace(kind: str, **properties: Any) -> Trace:
    return {"type": kind} | {name: own for name, own in properties.items() if own is not None}


Scatter, Scatter3d, Bar, Heatmap = (
    partial(_trace, kind) for kind in ("scatter", "scatter3d", "bar", "heatmap")
)


@dataclass(frozen=True)
class Figure:
    data: list[Trace]
    layout: Props

    def with_traces(self, more: Iterable[Trace]) -> "Figure":
        return Figure([*self.data, *more], self.layout)

    def with_rows(self, change: Callable[[Trace], Trace]) -> "Figure":
        """Change each trace that holds rows of the table."""
        data = [change(own) if own.get("meta") == "rows" else own for own in self.data]
        return Figure(data, self.layout)

    def with_layout(self, **changes: Any) -> "Figure":
        """A part that is a dictionary, such as an axis, keeps its other entries."""
        return Figure(self.data, merged(self.layout, changes))


def merged(old: Props, changes: Props) -> Props:
    return old | {
        name: old.get(name, {}) | own if isinstance(own, dict) else own
        for name, own in changes.items()
    }


def colour_scale(colours: Sequence[str]) -> list[tuple[float, str]]:
    return [(n / (len(colours) - 1), colour) for n, colour in enumerate(colours)]


def as_plain(value: Any) -> Any:
    """A component; or an array that orjson cannot take as it is."""
    return value.to_plotly_json() if hasattr(value, "to_plotly_json") else value.tolist()


def to_json(value: object, convert: Callable[[Any], Any] = as_plain) -> str:
    return orjson.dumps(value, convert, orjson.OPT_SERIALIZE_NUMPY).decode()
