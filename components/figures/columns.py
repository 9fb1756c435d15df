"""The columns against the components: on the correlation circle, as bars, curves or a heat map."""

import numpy as np

from components.figures.base import plain
from components.figures.base.arrows import column_arrow, ellipse, svg_path
from components.figures.base.formats import literal, literals, percent
from components.figures.base.marks import place_labels
from components.figures.base.plain import Figure, Props
from components.figures.base.scene import Scene
from components.figures.base.style import LEGEND_ABOVE, MARGIN, axis, band_between, figure, nth
from components.figures.heat_map import heat_map_figure
from pca_core.blocks import Floats
from pca_core.roles.column_names import axis_points
from pca_core.statistics.columns import Loadings, Quantity

ON_CIRCLE, IN_BARS, IN_HEAT_MAP, MOST_CURVES = 30, 12, 30, 4
DASHES = ["solid", "dash", "dot", "dashdot"]  # only two components have a colour of their own
QUANTITIES: dict[Quantity, str] = {
    "correlations": "Correlations",
    "weights": "Weights",
    "cos2": "cos²",
    "contributions": "Contributions, %",
}


def circle_figure(
    scene: Scene, loadings: Loadings, shown: list[int], supplementary: dict[str, Floats]
) -> Figure:
    """Draw each column as an arrow that ends at its correlations with the two components."""
    theme, tips = scene.screen.theme, loadings.correlations[:, shown]
    best = np.argsort(-np.hypot(*tips.T), kind="stable")[:ON_CIRCLE]
    names = literals([*scene.result.columns[best], *supplementary], 18)
    colours = [theme.text] * len(best) + [theme.muted] * len(supplementary)
    arrows = list(zip([*tips[best], *supplementary.values()], names, colours, strict=True))
    box = np.array([[-1.25, -1.12], [1.25, 1.12]])
    # Invisible markers at the tips, for hovering and for the text alternative.
    ends = plain.Scatter(
        x=[tip[0] for tip, _, _ in arrows],
        y=[tip[1] for tip, _, _ in arrows],
        text=[name for _, name, _ in arrows],
        mode="markers",
        marker={"opacity": 0, "size": 10},
        hovertemplate="<b>%{text}</b><br>%{x:.3f}, %{y:.3f}<extra></extra>",
    )
    x, y = (
        axis(
            f"{loadings.names[n]} ({percent(loadings.shares[n], ' ')})",
            theme,
            theme.component(n),
            range=box[:, side].tolist(),
            dtick=0.5,
        )
        for side, n in enumerate(shown)
    )
    return figure(
        [ends],
        scene.screen,
        rows=len(scene.result.rows),
        xaxis=x,
        yaxis=y | {"scaleanchor": "x"},
        shapes=[
            {
                "type": "path",
                "path": svg_path(ellipse(np.eye(2))),
                "line": {"color": theme.axis, "width": 1.5},
            }
        ],
        annotations=[
            *(column_arrow(tip, colour) for tip, _, colour in arrows),
            *place_labels(arrows, box, True, scene.screen, tips[:0]),
        ],
        dragmode=False,
        margin=MARGIN | {"r": scene.screen.tools_width},
    )


def ranked_figure(
    scene: Scene, panels: dict[str, tuple[Floats, str]], intervals: Floats | None = None
) -> Figure:
    """Draw the columns with the largest values as bars, in panels stacked to give names room.

    `panels` maps each title to a value for every column, and a colour. `intervals` (2, p) are the
    ends of error bars, for a figure of one panel.
    """
    theme, traces, layout = scene.screen.theme, [], Props()
    for n, (title, (values, colour)) in enumerate(panels.items()):
        largest = np.argsort(-np.abs(values), kind="stable")[
            : IN_BARS if len(panels) > 1 else IN_BARS + 3
        ]
        largest = largest[np.argsort(-values[largest], kind="stable")]
        names = literals(scene.result.columns[largest], 22)
        bars = plain.Bar(
            x=values[largest],
            orientation="h",
            marker={"color": colour},
            customdata=names,
            hovertemplate="%{customdata}: %{x:.4~r}<extra></extra>",
            xaxis=f"x{nth(n)}",
            yaxis=f"y{nth(n)}",
        )
        if intervals is not None:
            low, high = intervals[:, largest] - values[largest]
            bars["marker"]["opacity"] = 0.45
            look = {"color": theme.text, "thickness": 1.3, "width": 3}
            bars["error_x"] = {"array": high, "arrayminus": -low, **look}
        traces.append(bars)
        top, gap = 1 - n / len(panels), 0.12 if n + 1 < len(panels) else 0
        ticks: Props = {
            "tickvals": list(range(len(names))),
            "ticktext": names,
            "range": [len(names) - 0.5, -0.5],
        }
        cut = f" (top {len(largest)} of {len(values):,})" if len(largest) < len(values) else ""
        layout[f"xaxis{nth(n)}"] = axis(title + cut, theme, colour, anchor=f"y{nth(n)}")
        layout[f"yaxis{nth(n)}"] = axis(
            "",
            theme,
            showgrid=False,
            zeroline=False,
            domain=[top - 1 / len(panels) + gap / 2, top - 0.06 if n else top],
            **ticks,
        )
    return figure(
        traces,
        scene.screen,
        rows=len(scene.result.rows),
        dragmode=False,
        margin=MARGIN | {"r": scene.screen.tools_width},
        **layout,
    )


def bars_figure(scene: Scene, loadings: Loadings, shown: list[int], quantity: Quantity) -> Figure:
    values, theme = loadings.quantity(quantity), scene.screen.theme
    return ranked_figure(
        scene,
        {
            f"{loadings.names[n]}: {QUANTITIES[quantity]}": (values[:, n], theme.component(n))
            for n in shown
        },
    )


def sorted_heat_map(scene: Scene, loadings: Loadings, quantity: Quantity) -> Figure:
    """Draw a heat map of the best-shown columns, sorted by the component each belongs to most."""
    cos2 = loadings.cos2
    best = np.argsort(-cos2.max(1), kind="stable")[:IN_HEAT_MAP]
    order = best[np.argsort(cos2[best].argmax(1), kind="stable")]
    return heat_map_figure(
        scene,
        loadings.quantity(quantity)[order],
        list(scene.result.columns[order]),
        loadings.names,
        digits=2,
    )


def curves_figure(
    scene: Scene, curves: dict[str, tuple[Floats, str]], title: str, band: Floats | None = None
) -> Figure:
    """Draw one value for each column as a curve; `curves` maps names to values and a colour.

    If the columns' names are numbers, such as wavelengths, those are the x axis.
    """
    theme, names = scene.screen.theme, list(scene.result.columns)
    x = np.array(points) if (points := axis_points(names)) else np.arange(1, len(names) + 1)
    traces = [
        plain.Scatter(
            x=x,
            y=values,
            name=name,
            mode="lines",
            showlegend=True,
            line={"color": colour, "width": 2, "dash": DASHES[max(n - 1, 0) % len(DASHES)]},
            hovertemplate="%{y:.4~r}",
        )
        for n, (name, (values, colour)) in enumerate(curves.items())
    ]
    if band is not None:
        traces.insert(
            0,
            plain.Scatter(
                name="95% interval",
                fillcolor=theme.axis,
                opacity=0.5,
                mode="none",
                showlegend=True,
                hoverinfo="skip",
                **band_between(x, *band),
            ),
        )
    return figure(
        traces,
        scene.screen,
        rows=len(scene.result.rows),
        xaxis=axis(f"{literal(names[0], 20)} to {literal(names[-1], 20)}", theme, zeroline=False),
        yaxis=axis(title, theme),
        showlegend=True,
        legend=LEGEND_ABOVE,
        hovermode="x",
        dragmode=False,
        margin=MARGIN | {"r": scene.screen.tools_width},
    )
