"""A figure in words, for someone who cannot see it. It is read off the figure, so cannot drift."""

import html
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from components.figures.base.formats import number
from components.figures.base.plain import Figure, Props, Trace
from pca_core import messages

MOST_TRACES, MOST_VALUES = 6, 6
DIRECTIONS = {"xaxis": "Across", "yaxis": "Up", "zaxis": "Depth"}


def describe(figure: Figure, what: str) -> str:
    layout = figure.layout
    if layout["meta"].get("is_matrix"):  # many small plots, of which the caller must give the gist
        return f"{what}."
    axes = layout.get("scene", layout)
    sentences = [what] + [
        f"{direction}: {_plain(title)}"
        for axis, direction in DIRECTIONS.items()
        if (title := axes.get(axis, {}).get("title", {}).get("text"))
    ]
    found = (_READERS[trace["type"]](trace, layout) for trace in figure.data)
    sentences += [sentence for sentence in found if sentence][:MOST_TRACES]
    sentences += [
        f"The arrow of {note['name']} ends at {_point(note['x'], note['y'])}"
        for note in layout.get("annotations", [])
        if re.fullmatch(r"PC\d+", note.get("name", ""))
    ]
    return ". ".join(sentences) + "."


def _points_or_line(trace: Trace, layout: Props) -> str | None:
    y, name = np.asarray(trace["y"], float), _plain(trace.get("name", ""))
    x = np.asarray(trace.get("x", range(len(y))), float)
    if "fill" in trace or np.isnan(y).all():
        return None
    if trace.get("meta") == "rows":
        chosen = f", {len(own):,} selected" if (own := trace.get("selectedpoints")) else ""
        middle = _point(*(float(np.nanmedian(trace[own])) for own in "xyz" if own in trace))
        count = messages.count(int(np.isfinite(y).sum()), "point")
        return f"{name}{': ' * bool(name)}{count} around {middle}{chosen}"
    if trace["mode"] == "markers" and "text" in trace:
        named = zip(trace["text"], x, y, strict=True)
        return messages.listing(
            [f"{_plain(text)} at {_point(*at)}" for text, *at in named], MOST_VALUES
        )
    if "lines" not in trace["mode"] or not name:
        return None
    if np.nanmin(y) == np.nanmax(y):
        return f"{name} is level at {number(np.nanmax(y), 3)}"
    low, high = (_point(x[n], y[n]) for n in (np.nanargmin(y), np.nanargmax(y)))
    return f"{name} is lowest at {low} and highest at {high}"


def _bars(trace: Trace, layout: Props) -> str:
    if "base" in trace:  # a heat map, whose cells are bars
        strongest = np.argsort(-np.abs(trace["marker"]["color"]), kind="stable")[:MOST_VALUES]
        return f"The strongest cells: {'; '.join(_plain(trace['hovertext'][n]) for n in strongest)}"
    if trace.get("orientation") == "h":
        order = trace.get("yaxis", "y")[1:]
        sizes, names = trace["x"], layout[f"yaxis{order}"]["ticktext"]
        of = f" of {_plain(layout[f'xaxis{order}']['title']['text'])}" if order else ""
    else:
        sizes, names, of = trace["y"], trace["hovertext"], ""
    longest = np.argsort(-np.abs(np.nan_to_num(sizes)), kind="stable")[:MOST_VALUES]
    listed = "; ".join(f"{_plain(names[n])}, {number(sizes[n], 3)}" for n in longest)
    return f"The longest bars{of}: {listed}"


def _cells(trace: Trace, layout: Props) -> str:
    if trace.get("meta") == "density":
        return f"Beneath those, shading for all {layout['meta']['rows']:,} rows"
    values = np.nan_to_num(trace["z"])
    height, width = values.shape
    return (
        f"{height} rows of {width} shaded cells, "
        f"from {number(values.min(), 3)} to {number(values.max(), 3)}"
    )


_READERS: dict[str, Callable[[Trace, Props], str | None]] = {
    "scatter": _points_or_line,
    "scatter3d": _points_or_line,
    "bar": _bars,
    "heatmap": _cells,
}


def _point(*coordinates: Any) -> str:
    return f"({', '.join(number(own, 3) for own in coordinates)})"


def _plain(text: str) -> str:
    return html.unescape(re.sub(r"<[^>]*>", " ", text)).strip()
