"""The rows on more than two components: in space, and as a matrix of planes."""

from itertools import combinations

import numpy as np

from components.figures.base import plain
from components.figures.base.plain import Figure
from components.figures.base.scatter import legend_title, row_traces, shape_keys
from components.figures.base.scene import Scene
from components.figures.base.style import axis, figure, nth
from components.figures.scores import component_title

IN_MATRIX = 4
SOLIDS = ("circle", "diamond", "square")


def three_components(scene: Scene) -> list[int]:
    """The components on the x, y and z axes of the 3D plot, all different."""
    wanted = [*scene.projection.shown, scene.view.explore.depth, 0, 1, 2]
    return list(dict.fromkeys(n for n in wanted if n < scene.result.rank))[:3]


def space_figure(scene: Scene) -> Figure:
    components, theme = three_components(scene), scene.screen.theme
    scores = scene.result.centered.rotate(scene.projection.weights[:, components], scene.drawn)
    traces = []
    for index, flat in enumerate(row_traces(scene, scores, [f"PC{n + 1}" for n in components])):
        marker, count = flat["marker"], len(flat["x"])
        marker |= {"opacity": 0.85, "size": 0.6 * marker["size"]}
        del marker["maxdisplayed"]
        # WebGL's third dimension has neither triangles nor a way to fade some points.
        symbols = np.broadcast_to(np.asarray(marker["symbol"], object), count)
        marker["symbol"] = [symbol if symbol.startswith(SOLIDS) else "cross" for symbol in symbols]
        if "selectedpoints" in flat:
            is_selected = np.isin(np.arange(count), flat["selectedpoints"])
            marker |= {"size": np.where(is_selected, 12, 4), "line": {"width": 0}}
        depth = scores[scene.colouring.swatch_of[scene.drawn] == index, 2]
        hover = flat["hovertemplate"].replace(
            "<extra>", f"<br>PC{components[2] + 1}: %{{z:.6~r}}<extra>"
        )
        same = {
            key: flat.get(key) for key in ("x", "y", "name", "text", "customdata", "mode", "meta")
        }
        traces.append(plain.Scatter3d(z=depth, marker=marker, hovertemplate=hover, **same))
    axes = {
        f"{letter}axis": {
            "title": {"text": component_title(scene, n), "font": {"color": theme.component(n)}},
            "gridcolor": theme.axis,
            "tickfont": {"size": 10},
        }
        for letter, n in zip("xyz", components, strict=True)
    }
    shape = {
        "aspectmode": "cube" if scene.view.explore.stretch else "data",
        "camera": {"eye": {"x": 1.3, "y": -2, "z": 1.2}},
    }
    return figure(
        traces,
        scene.screen,
        rows=len(scene.result.rows),
        scene=axes | shape,
        legend=legend_title(scene),
        margin=dict.fromkeys("lrtb", 0),
        uirevision=str(components),
    )


def matrix_figure(scene: Scene) -> Figure:
    count, theme = min(IN_MATRIX, scene.result.rank), scene.screen.theme
    scores = scene.result.centered.rotate(scene.projection.weights[:, :count], scene.drawn)
    traces, axes, cells = [], {}, count - 1
    for across, up in combinations(range(count), 2):
        titles = [f"PC{across + 1}", f"PC{up + 1}"]
        for trace in row_traces(scene, scores[:, [across, up]], titles):
            trace["marker"]["size"] *= 0.7
            traces.append(trace | {"xaxis": f"x{nth(across)}", "yaxis": f"y{nth(up - 1)}"})
    for n in range(cells):
        span = [n / cells + 0.012, (n + 1) / cells - 0.012]
        frame = {"showline": True, "linecolor": theme.axis, "nticks": 4}
        axes[f"xaxis{nth(n)}"] = axis(
            f"PC{n + 1}",
            theme,
            theme.component(n),
            domain=span,
            anchor=f"y{nth(cells - 1)}",
            **frame,
        )
        axes[f"yaxis{nth(n)}"] = axis(
            f"PC{n + 2}",
            theme,
            theme.component(n + 1),
            domain=[1 - span[1], 1 - span[0]],
            anchor="x",
            **frame,
        )
    return figure(
        [*traces, *shape_keys(scene)],
        scene.screen,
        rows=len(scene.result.rows),
        legend=legend_title(scene),
        dragmode=False,
        hovermode="closest",
        meta={"is_matrix": True},
        **axes,
    )
