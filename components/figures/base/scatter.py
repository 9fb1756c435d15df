"""What the scatter plots of rows have in common.

All have the same traces with the rows in the same order, which is what lets the browser
copy a hover or a selection from one to the others.
"""

from typing import Any

import numpy as np
import pandas as pd

from components.figures.base import plain
from components.figures.base.colours import SCALE
from components.figures.base.formats import literal, literals
from components.figures.base.plain import Figure, Props, Trace
from components.figures.base.scene import Scene
from components.figures.base.style import MARGIN, axis, figure
from pca_core.blocks import Floats, Indices
from pca_server.state import RowPlot

MARGIN_SHARE = 0.1
ROOMY_TITLE = 22  # characters
PILED = 5  # rows to a spot, on average, from which a marker's size tells how many it holds
MOST_SVG_POINTS = 200  # more are left to assets/lib/framework/painted_points.mjs


def scatter(
    scene: Scene,
    kind: RowPlot,
    points: Floats,
    titles: list[str],
    box: Floats,
    same_scale: bool,
    title_colours: tuple[str | None, str | None] = (None, None),
    divisor: Floats | float = 1,
    **layout: Any,
) -> Figure:
    """Make a scatter plot of the drawn rows, over shading for all rows if only some are drawn.

    `points` are the drawn rows in the plane named by `kind`, after dividing by `divisor`. `box`
    holds the lower left and upper right corners of what must be in sight.
    """
    theme = scene.screen.theme
    # With `range`, plotly would drop the first zoom of a plot with equal scales at the next redraw.
    x, y = (
        axis(title, theme, colour, autorangeoptions={"minallowed": low, "maxallowed": high})
        for title, colour, (low, high) in zip(titles, title_colours, box.T.tolist(), strict=True)
    )
    # A plot may be low, so a long title gets smaller type rather than lose its end.
    y["title"]["font"]["size"] *= max(min(1, ROOMY_TITLE / len(titles[1] or " ")), 0.75)
    thinning = scene.thinning
    shown = np.where(thinning.is_shown(kind)[:, None], points, np.nan) if thinning else points
    traces = [*row_traces(scene, shown, titles), *shape_keys(scene)]
    if thinning:
        whole, counts = thinning.density(kind, bounding_box(points * divisor))
        traces.append(density_trace(whole / divisor, counts, scene))
        # For assets/lib/plots/links.mjs, which asks for more rows when less than this is in sight.
        extent = {
            "whole": bounding_box(points, margin=0).tolist(),
            "divisor": (np.ones(2) * divisor).tolist(),
        }
        layout["meta"] = {"scatter": kind, **extent}
    return figure(
        traces,
        scene.screen,
        rows=len(scene.result.rows),
        xaxis=x,
        yaxis=y | ({"scaleanchor": "x", "scaleratio": 1} if same_scale else {}),
        dragmode=False if scene.screen.touch else "lasso",  # a finger must scroll the page
        hovermode="closest",
        legend=legend_title(scene),
        margin=_margin(scene, box),
        uirevision=str([titles, box.tolist(), same_scale]),  # a zoom outlives a change of colour
        **layout,
    )


def _margin(scene: Scene, box: Floats) -> Props:
    """Margins that hold the ticks and titles, so that boxes of one size get plots of one size."""
    em = scene.screen.theme.font_size
    digits = min(2 + int(abs(np.log10(np.ptp(box[:, 1]) / 5))), 6)
    left = em * (2.9 + 0.6 * digits)
    return MARGIN | {"l": round(left), "b": round(3.25 * em), "r": scene.screen.tools_width}


def density_trace(box: Floats, counts: Indices, scene: Scene) -> Trace:
    """Shade each cell of a grid by how many rows lie in it. Even a single row shows."""
    (left, bottom), (width, height) = box[0], np.ptp(box, axis=0) / len(counts)
    shade = np.log(counts.clip(1)) / np.log(counts.max(initial=2))
    grey = ",".join(map(str, bytes.fromhex(scene.screen.theme.muted[1:])))
    return plain.Heatmap(
        z=np.where(counts, 50 + 205 * shade, 0).astype(np.uint8),
        x0=left + width / 2,
        dx=width,
        y0=bottom + height / 2,
        dy=height,
        zmin=0,
        zmax=255,
        zsmooth="fast",
        colorscale=[[0, f"rgba({grey},0)"], [1, f"rgba({grey},0.6)"]],
        meta="density",
        showscale=False,
        hoverinfo="skip",
    )


def key_trace(name: str, **look: Any) -> Trace:
    """An empty trace that only adds an entry to the legend of a saved figure."""
    return plain.Scatter(x=[None], y=[None], name=name, showlegend=True, **look)


def shape_keys(scene: Scene) -> list[Trace]:
    """A legend entry for each shape, when a second column decides the shapes."""
    colour = scene.screen.theme.muted
    return [
        key_trace(literal(name), mode="markers", marker={"symbol": shape, "color": colour})
        for shape, name in scene.shape_names.items()
    ]


def legend_title(scene: Scene) -> Props:
    return {"title": {"text": scene.colour_title if scene.colouring.amounts is None else ""}}


def bounding_box(*clouds: Floats, margin: float = MARGIN_SHARE) -> Floats:
    """The lower left and upper right corners of a box around the points, with a margin."""
    points = np.vstack(clouds)
    low, high = points.min(0), points.max(0)
    extent = np.where(high > low, high - low, (high - low).max() or 1)
    return np.array([low - margin * extent, high + margin * extent])


def pile_sizes(points: Floats) -> Floats | None:
    """How much to enlarge each marker so that its area counts its rows, as for survey answers.

    It is None where few rows share a spot.
    """
    spots, _ = pd.factorize(points[:, 0] + 1j * points[:, 1], use_na_sentinel=False)
    counts = np.bincount(spots)
    if len(points) < PILED * len(counts) or np.isnan(points).any():
        return None
    return np.asarray(3.5 * np.sqrt(counts / counts.max()).clip(0.15))[spots]


def row_traces(scene: Scene, points: Floats, titles: list[str]) -> list[Trace]:
    """One trace of markers for each colour, holding the drawn rows that have it."""
    analysis, colouring, drawn = scene.projection.analysis, scene.colouring, scene.drawn
    is_painted = len(drawn) > MOST_SVG_POINTS
    size, opacity = (
        (8, 0.8) if len(drawn) <= 200 else (6, 0.7) if len(drawn) <= 1000 else (4.5, 0.6)
    )
    coordinates = f"{titles[0]}: %{{x:.6~r}}<br>{titles[1]}: %{{y:.6~r}}<extra></extra>"
    is_named = not isinstance(scene.result.rows, pd.RangeIndex)  # else the number is the name
    labels = np.array(scene.names, object) if is_named else None
    name = f"<b>{scene.name_kind}%{{{'text' if is_named else 'customdata'}}}</b>"

    piles = pile_sizes(points)
    traces = []
    group_names = literals(swatch.name for swatch in colouring.swatches)
    for index, (swatch, group) in enumerate(zip(colouring.swatches, group_names, strict=True)):
        members = np.flatnonzero(colouring.swatch_of[drawn] == index)
        rows = drawn[members]
        marker: Props = {
            "color": swatch.colour,
            "symbol": swatch.shape,
            "size": size * scene.screen.theme.font_size / 13,
            "opacity": opacity,
            "maxdisplayed": 1 if is_painted else 0,  # to plotly, 0 means all
        }
        about = f" · {group}" if group else ""
        if colouring.amounts is not None and index == 0:
            low, high = colouring.span
            marker |= {
                "color": colouring.amounts[rows],
                "colorscale": plain.colour_scale(SCALE),
                "cmin": low,
                "cmax": high,
                "colorbar": {
                    "title": {"text": scene.colour_title, "side": "right"},
                    "thickness": 12,
                },
                "showscale": False,
            }
            about = f"<br>{scene.colour_title}: %{{marker.color:.6~r}}"
        selected_size = marker["size"] + 1.5
        if piles is not None:
            marker["size"] = (marker["size"] * piles[members]).round()
        if scene.shapes is not None:
            marker["symbol"] = scene.shapes[members]
        if (imputed := analysis.imputed[rows]).any():
            marker["symbol"] = np.where(
                imputed, np.char.add(marker["symbol"], "-open"), marker["symbol"]
            )
        if scene.faded is not None:
            marker["opacity"] = np.where(
                scene.faded[members], opacity / (8 if is_painted else 4), opacity
            )
        traces.append(
            plain.Scatter(
                x=points[members, 0],
                y=points[members, 1],
                name=group,
                meta="rows",
                customdata=analysis.rows[rows] + 1,
                mode="markers",
                marker=marker,
                text=None if labels is None else labels[members],
                hovertemplate=f"{name}{about}<br>{coordinates}",
                selectedpoints=np.flatnonzero(scene.selected[analysis.rows[rows]]).tolist()
                if scene.has_selection
                else None,
                selected={"marker": {"opacity": 1, "size": selected_size}},
                # A crowd of faint points adds up to a strong colour, so they also turn grey.
                unselected={"marker": {"opacity": 0.5, "color": scene.screen.theme.faint}},
            )
        )
    return traces
