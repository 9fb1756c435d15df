"""A figure in words, for someone who cannot see it. It is read off the figure, so cannot drift."""

import base64
import html
import re
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from components.figures.base.formats import number
from components.figures.base.plain import Props, Trace, as_plain
from pca_core import messages
from pca_core.blocks import Floats

MOST_TRACES, MOST_VALUES = 6, 6
DIRECTIONS = {"xaxis": "Across", "yaxis": "Up", "zaxis": "Depth"}
Values = NDArray[Any]  # numbers, text or dates


def describe(figure: Any, what: str) -> str:
    """Describe a figure's axes, traces and arrows in sentences, of which `what` is the first.

    `figure` is a `plain.Figure`, a `plotly.graph_objects.Figure` or a dictionary like them.
    """
    parts = figure if isinstance(figure, dict) else {"data": figure.data, "layout": figure.layout}
    traces, layout = map(_as_dict, parts.get("data", [])), _as_dict(parts.get("layout", {}))
    if _nested(layout, "meta", "is_matrix"):  # many small plots, of which `what` gives the gist
        return f"{what}."
    sentences = [what] + [
        f"{direction}: {title}"
        for axis, direction in DIRECTIONS.items()
        if (title := _title(layout.get("scene", layout), axis))
    ]
    found = (
        _READERS.get(trace.get("type", "scatter"), _other)(trace, layout)
        for trace in traces
        if trace.get("meta") != "guide"
    )
    sentences += [sentence for sentence in found if sentence][:MOST_TRACES]
    sentences += [
        f"The arrow of {note['name']} ends at {_point(note['x'], note['y'])}"
        for note in layout.get("annotations", [])
        if re.fullmatch(r"PC\d+", note.get("name", ""))
    ]
    return ". ".join(sentences) + "."


def _points_or_line(trace: Trace, layout: Props) -> str | None:
    x, y = _coordinates(trace)
    if not (is_drawn := pd.notna(x) & pd.notna(y)).any():
        return None
    if "lines" in trace.get("mode", "lines") and _are_numbers(y) and "z" not in trace:
        return _line(_plain(trace.get("name", "")) or "The line", x[is_drawn], y[is_drawn])
    if trace.get("meta") != "rows" and len(texts := _values(trace, "text")) == len(x):
        named = [
            f"{_written(text)} at {_point(*at)}" for text, *at in zip(texts, x, y, strict=True)
        ]
        return _with_name(trace, messages.listing(named, MOST_VALUES))
    coordinates = [x, y, _values(trace, "z")] if "z" in trace else [x, y]
    text = messages.count(int(is_drawn.sum()), "point")
    text += f" around {_point(*map(_typical, coordinates))}"
    if selected := len(_values(trace, "selectedpoints")):
        text += f", {selected:,} selected"
    return _with_name(trace, text)


def _line(name: str, x: Values, y: Floats) -> str:
    if y.min() == y.max():
        return f"{name} is level at {number(y[0], 3)}"
    low, high = (_point(x[n], y[n]) for n in (y.argmin(), y.argmax()))
    return f"{name} is lowest at {low} and highest at {high}"


def _bars(trace: Trace, layout: Props) -> str | None:
    if trace.get("meta") == "cells":
        strongest = _largest(trace["marker"]["color"])
        return f"The strongest cells: {'; '.join(_plain(trace['hovertext'][n]) for n in strongest)}"
    x, y = _coordinates(trace)
    is_horizontal = trace.get("orientation") == "h" or "y" not in trace
    along, across, sizes, places = ("x", "y", x, y) if is_horizontal else ("y", "x", y, x)
    if not len(sizes) or not _are_numbers(sizes):
        return _other(trace, layout)
    ticks = _values(layout.get(_axis_of(trace, across), {}), "ticktext")
    names = next(n for n in (_values(trace, "hovertext"), ticks, places) if len(n) == len(sizes))
    # Only the first subplot's axes have been named so far.
    axis = _axis_of(trace, along)
    of = f" of {title}" if axis not in DIRECTIONS and (title := _title(layout, axis)) else ""
    return _with_name(trace, f"The longest bars{of}: {_largest_named(names, sizes)}")


def _distribution(trace: Trace, layout: Props) -> str | None:
    """Describe the values that a histogram, a box plot or a violin plot sums up."""
    is_histogram = trace["type"] == "histogram"
    order = "xy" if is_histogram != (trace.get("orientation") == "h") else "yx"
    values = _values(trace, order[0] if order[0] in trace else order[1])
    if not len(values := values[pd.notna(values)]):
        return _other(trace, layout)
    kind = "histogram" if is_histogram else f"{trace['type']} plot"
    text = f"A {kind} of {messages.count(len(values), 'value')}"
    if _are_numbers(values):
        text += f", {_range(values)}, with median {_written(_typical(values))}"
    else:
        text += f", most often {_written(_typical(values))}"
    return _with_name(trace, text)


def _slices(trace: Trace, layout: Props) -> str | None:
    labels, sizes = _values(trace, "labels"), _values(trace, "values")
    if not len(labels) or not _are_numbers(sizes):
        return _other(trace, layout)
    totals = pd.Series(sizes if len(sizes) else np.ones(len(labels)))
    totals = totals.groupby(pd.Series(labels)).sum()
    listed = _largest_named(totals.index.to_numpy(), np.asarray(totals, float))
    return _with_name(trace, f"The largest slices: {listed}")


def _cells(trace: Trace, layout: Props) -> str | None:
    if trace.get("meta") == "density":
        return f"Beneath those, shading for all {layout['meta']['rows']:,} rows"
    values = _values(trace, "z")
    if values.ndim != 2 or not _are_numbers(values) or np.isnan(values).all():
        return _other(trace, layout)
    return f"{len(values)} rows of {values.shape[1]} shaded cells, {_range(values)}"


def _other(trace: Trace, layout: Props) -> str:
    """Name the kind of a trace that no other reader understands, and count its values."""
    count = max(_values(trace, key).size for key in ("x", "y", "z", "r", "values", "lat"))
    of = f" of {messages.count(count, 'value')}" if count else ""
    return _with_name(trace, f"A plot{of}, of type {trace['type']}")


_READERS: dict[str, Callable[[Trace, Props], str | None]] = {
    **dict.fromkeys(["scatter", "scattergl", "scatter3d"], _points_or_line),
    **dict.fromkeys(["histogram", "box", "violin"], _distribution),
    **dict.fromkeys(["heatmap", "contour", "surface"], _cells),
    "bar": _bars,
    "pie": _slices,
}


def _as_dict(part: Any) -> Props:
    return part if isinstance(part, dict) else dict(as_plain(part))


def _nested(props: Any, *keys: str) -> Any:
    """The value at the end of a path through dictionaries, or None if there is none."""
    for key in keys:
        props = props.get(key) if isinstance(props, dict) else None
    return props


def _title(layout: Props, axis: str) -> str:
    return _plain(_nested(layout, axis, "title", "text") or "")


def _axis_of(trace: Trace, letter: str) -> str:
    """The layout's name for a trace's x or y axis, such as "xaxis2"."""
    return f"{letter}axis{trace.get(f'{letter}axis', letter)[1:]}"


def _values(props: Props, key: str) -> Values:
    """An array property, as floats if it holds numbers; empty if it is absent or no array."""
    given = props.get(key)
    if isinstance(given, dict):  # plotly packs arrays like this in `Figure.to_dict`
        shape = [int(size) for size in given.get("shape", "-1").split(",")]
        given = np.frombuffer(base64.b64decode(given["bdata"]), given["dtype"]).reshape(shape)
    values = given if isinstance(given, np.ndarray) else np.array(given, object)
    if not values.ndim:
        return np.empty(0)
    is_numeric = values.dtype.kind in "biuf" or all(
        value is None or isinstance(value, Real) for value in values.flat
    )
    return values.astype(float) if is_numeric else values


def _coordinates(trace: Trace) -> tuple[Values, Values]:
    """A trace's x and y, of one length. As in plotly, a missing one counts from 0."""
    # On an axis of nested categories, the last row holds the innermost.
    x, y = (np.atleast_2d(_values(trace, key))[-1] for key in "xy")
    x, y = x if "x" in trace else np.arange(len(y)), y if "y" in trace else np.arange(len(x))
    return x[: len(y)], y[: len(x)]


def _are_numbers(values: Values) -> bool:
    return values.dtype.kind in "if"


def _typical(values: Values) -> Any:
    """The median of numbers; the commonest of anything else."""
    known = values[pd.notna(values)]
    if not len(known):
        return np.nan
    return np.median(known) if _are_numbers(known) else pd.Series(known).value_counts().idxmax()


def _largest(sizes: Floats) -> Iterable[int]:
    """The positions of the few values that are furthest from 0, the furthest first."""
    return map(int, np.argsort(-np.abs(np.nan_to_num(sizes)), kind="stable")[:MOST_VALUES])


def _largest_named(names: Values, sizes: Floats) -> str:
    return "; ".join(f"{_written(names[n])}, {number(sizes[n], 3)}" for n in _largest(sizes))


def _range(values: Floats) -> str:
    return f"from {number(np.nanmin(values), 3)} to {number(np.nanmax(values), 3)}"


def _with_name(trace: Trace, text: str) -> str:
    return f"{name}: {text}" if (name := _plain(trace.get("name", ""))) else text


def _point(*coordinates: Any) -> str:
    return f"({', '.join(map(_written, coordinates))})"


def _written(value: Any) -> str:
    if isinstance(value, np.datetime64 | pd.Timestamp):
        return str(pd.Timestamp(value)).removesuffix(" 00:00:00")
    return number(float(value), 3) if isinstance(value, Real) else _plain(value)


def _plain(text: object) -> str:
    """Text without the tags and entities that plotly reads in it."""
    return html.unescape(re.sub(r"<[^>]*>", " ", str(text))).strip()
