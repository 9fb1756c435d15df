"""A figure in words, for someone who cannot see it. It is read off the figure, so cannot drift."""

import html
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import plotly.graph_objects as go

from components.figures.style import number
from pca_core import wording

MOST_TRACES, MOST_VALUES = 6, 6


def describe(figure: go.Figure, what: str) -> str:
    layout = figure.layout
    if "xaxis2" in layout:  # many small plots, of which the caller must give the gist
        return f"{what}."
    axes = [layout.xaxis, layout.yaxis]
    if any(trace.type == "scatter3d" for trace in figure.data):
        axes = [layout.scene.xaxis, layout.scene.yaxis, layout.scene.zaxis]
    sentences = [what] + [
        f"{direction}: {_plain(axis.title.text)}"
        for direction, axis in zip(("Across", "Up", "Depth"), axes, strict=False)
        if axis.title.text
    ]
    found = (_READERS.get(trace.type, _nothing)(trace, layout) for trace in figure.data)
    sentences += [sentence for sentence in found if sentence][:MOST_TRACES]
    sentences += [
        f"The arrow of {note.name} ends at {_point(note.x, note.y)}"
        for note in layout.annotations
        if re.fullmatch(r"PC\d+", note.name or "")
    ]
    return ". ".join(sentences) + "."


def _points_or_line(trace: Any, layout: go.Layout) -> str | None:
    if trace.x is None or trace.y is None or not len(trace.x) or trace.x[0] is None or trace.fill:
        return None
    x, y, name = np.asarray(trace.x), np.asarray(trace.y), _plain(trace.name or "")
    if x.dtype.kind not in "fiu" or y.dtype.kind not in "fiu" or np.isnan(y).all():
        return None
    if trace.meta == "rows":
        chosen = f", {len(trace.selectedpoints):,} selected" if trace.selectedpoints else ""
        middle = _point(float(np.median(x)), float(np.median(y)))
        return (
            f"{name + ': ' if name else ''}{wording.count(len(x), 'point')} around {middle}{chosen}"
        )
    if trace.mode == "markers" and trace.text is not None and not isinstance(trace.text, str):
        named = [
            f"{_plain(text)} at {_point(*at)}" for text, *at in zip(trace.text, x, y, strict=True)
        ]
        return wording.listing(named, MOST_VALUES)
    if "lines" not in (trace.mode or "lines") or not name:
        return None
    if np.nanmin(y) == np.nanmax(y):
        return f"{name} is level at {number(np.nanmax(y), 3)}"
    low, high = (_point(x[n], y[n]) for n in (np.nanargmin(y), np.nanargmax(y)))
    return f"{name} is lowest at {low} and highest at {high}"


def _bars(trace: Any, layout: go.Layout) -> str:
    if trace.base is not None:  # a heat map, whose cells are bars
        strongest = np.argsort(-np.abs(trace.marker.color), kind="stable")[:MOST_VALUES]
        return f"The strongest cells: {'; '.join(_plain(trace.hovertext[n]) for n in strongest)}"
    is_lying = trace.orientation == "h"
    places, sizes = (trace.y, trace.x) if is_lying else (trace.x, trace.y)
    places, sizes = range(len(sizes)) if places is None else places, np.nan_to_num(sizes)
    names = _names(places, layout.yaxis if is_lying else layout.xaxis)
    names = names if trace.hovertext is None else list(map(_plain, trace.hovertext))
    longest = np.argsort(-np.abs(sizes), kind="stable")[:MOST_VALUES]
    listed = "; ".join(f"{names[n]}, {number(sizes[n], 3)}" for n in longest)
    return f"The longest bars{' of ' + _plain(trace.name) if trace.name else ''}: {listed}"


def _cells(trace: Any, layout: go.Layout) -> str:
    if trace.meta == "density":
        return f"Beneath those, shading for all {layout.meta['rows']:,} rows"
    values = np.nan_to_num(np.asarray(trace.z, float))
    height, width = values.shape
    return (
        f"{height} rows of {width} shaded cells, "
        f"from {number(values.min(), 3)} to {number(values.max(), 3)}"
    )


def _nothing(trace: Any, layout: go.Layout) -> None:
    return None


_READERS: dict[str, Callable[[Any, go.Layout], str | None]] = {
    "scatter": _points_or_line,
    "bar": _bars,
    "heatmap": _cells,
}


def _names(places: Any, axis: Any) -> list[str]:
    ticks = {} if axis.ticktext is None else dict(zip(axis.tickvals, axis.ticktext, strict=False))
    return [_plain(str(ticks.get(place, place))) for place in places]


def _point(x: float, y: float) -> str:
    return f"({number(x, 3)}, {number(y, 3)})"


def _plain(text: str) -> str:
    return html.unescape(re.sub(r"<[^>]*>", " ", text)).strip()
