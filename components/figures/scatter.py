"""What the scatter plots of rows have in common.

All have the same traces with the rows in the same order, which is what lets the browser
copy a hover or a selection from one to the others.
"""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from components.figures.colouring import SCALE
from components.figures.scene import Scene
from components.figures.style import MARGIN, Props, axis, figure, literal
from pca_core.arrays import Floats

MOST_SVG_POINTS = 1000  # WebGL is slow to start, but SVG is slow to restyle


def scatter(
    scene: Scene,
    points: Floats,
    titles: list[str],
    box: Floats,
    same_scale: bool,
    title_colours: tuple[str | None, str | None] = (None, None),
    **layout: Any,
) -> go.Figure:
    """`box` holds the lower left and upper right corners of what must be in sight."""
    theme = scene.screen.theme
    x, y = (axis(titles[n], theme, title_colours[n], range=box[:, n].tolist()) for n in (0, 1))
    return figure(
        [*row_traces(scene, points, titles), *shape_keys(scene)],
        scene.screen,
        rows=len(scene.result.rows),
        xaxis=x,
        yaxis=y | ({"scaleanchor": "x", "scaleratio": 1} if same_scale else {}),
        dragmode=False if scene.screen.touch else "lasso",  # a finger must scroll the page
        hovermode="closest",
        legend=legend_title(scene),
        margin=MARGIN | {"r": 28},  # room for the tools
        uirevision=str([titles, box.tolist(), same_scale]),  # a zoom outlives a change of colour
        **layout,
    )


def key_trace(name: str, **look: Any) -> go.Scatter:
    """Only an entry in the legend. The page has its own, but a saved figure needs one."""
    return go.Scatter(x=[None], y=[None], name=name, showlegend=True, **look)


def shape_keys(scene: Scene) -> list[go.Scatter]:
    colour = scene.screen.theme.muted
    return [
        key_trace(literal(name), mode="markers", marker={"symbol": shape, "color": colour})
        for shape, name in scene.shape_names.items()
    ]


def legend_title(scene: Scene) -> Props:
    return {"title": {"text": scene.colour_title if scene.colouring.amounts is None else ""}}


def bounding_box(*clouds: Floats) -> Floats:
    points = np.vstack(clouds)
    low, high = points.min(0), points.max(0)
    extent = np.where(high > low, high - low, (high - low).max() or 1)
    return np.array([low - 0.1 * extent, high + 0.1 * extent])


def filled_out(box: Floats) -> Floats:
    """With equal scales, a plot shows at least this much more, whether on a phone or a desk."""
    width, height = np.ptp(box, axis=0)
    more = np.array([max(height - width, 0), max(0.45 * width - height, 0)]) / 2
    return np.array([box[0] - more, box[1] + more])


def box_with_origin(scene: Scene) -> Floats:
    """One frame for the raw and the centered cloud, in which centering is seen as a shift."""
    points = scene.projection.points
    beyond_origin = -0.4 * scene.result.centered.mean[scene.projection.pair]  # room for labels
    clouds = points("raw", scene.drawn), points("centered", scene.drawn), beyond_origin
    return filled_out(bounding_box(*clouds))


def row_traces(scene: Scene, points: Floats, titles: list[str]) -> list[Any]:
    analysis, colouring, drawn = scene.projection.analysis, scene.colouring, scene.drawn
    trace_type = go.Scatter if len(drawn) <= MOST_SVG_POINTS else go.Scattergl
    size, opacity = (
        (8, 0.8) if len(drawn) <= 200 else (6, 0.7) if len(drawn) <= 1000 else (4.5, 0.6)
    )
    coordinates = f"{titles[0]}: %{{x:.6~r}}<br>{titles[1]}: %{{y:.6~r}}<extra></extra>"
    labels, has_selection = np.array(scene.names, object), scene.selected[analysis.rows].any()

    traces = []
    for index, swatch in enumerate(colouring.swatches):
        members = np.flatnonzero(colouring.swatch_of[drawn] == index)
        rows = drawn[members]
        marker: Props = {
            "color": swatch.colour,
            "symbol": swatch.shape,
            "size": size * scene.screen.theme.font_size / 13,
            "opacity": opacity,
        }
        about = f" · {literal(swatch.name)}" if swatch.name else ""
        if colouring.amounts is not None:
            low, high = colouring.span
            marker |= {
                "color": colouring.amounts[rows],
                "colorscale": SCALE,
                "cmin": low,
                "cmax": high,
                "colorbar": {
                    "title": {"text": scene.colour_title, "side": "right"},
                    "thickness": 12,
                },
                "showscale": False,
            }
            about = f"<br>{scene.colour_title}: %{{marker.color:.6~r}}"
        if scene.shapes is not None:
            marker["symbol"] = scene.shapes[members]
        if (imputed := analysis.imputed[rows]).any():
            marker["symbol"] = np.where(
                imputed, np.char.add(marker["symbol"], "-open"), marker["symbol"]
            )
        if scene.faded is not None:
            marker["opacity"] = np.where(scene.faded[members], 0.2, opacity)
        traces.append(
            trace_type(
                x=points[members, 0],
                y=points[members, 1],
                name=literal(swatch.name),
                meta="rows",
                customdata=analysis.rows[rows] + 1,
                mode="markers",
                marker=marker,
                text=labels[members],
                hovertemplate=f"<b>{scene.name_kind}%{{text}}</b>{about}<br>{coordinates}",
                selectedpoints=np.flatnonzero(scene.selected[analysis.rows[rows]]).tolist()
                if has_selection
                else None,
                selected={"marker": {"opacity": opacity + 0.2}},
                unselected={"marker": {"opacity": 0.13}},
            )
        )
    return traces
