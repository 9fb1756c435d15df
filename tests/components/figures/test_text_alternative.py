import json
import re

import numpy as np
import pandas as pd
import plotly.express as px
import plotly.graph_objects as go
import pytest

from components.figures.base.plain import to_json
from components.figures.base.screen import Screen
from components.figures.base.text_alternative import describe
from components.panels.steps.views import STEPS
from components.widgets import graph

SIZES, KINDS = np.array([1.0, 5.0, 3.0]), ["a", "b", "b"]
DAYS = pd.date_range("2024-01-01", periods=3)
TRACES = [
    (go.Bar(x=["a", "b", "c"], y=SIZES), "The longest bars: b, 5.00; c, 3.00; a, 1.00"),
    (go.Bar(x=[1, -2], y=["a", "b"], orientation="h"), "The longest bars: b, −2.00; a, 1.00"),
    (go.Bar(y=[4], base=[1], name="Gain"), "Gain: The longest bars: 0, 4.00"),
    (go.Histogram(x=SIZES), "A histogram of 3 values, from 1.00 to 5.00, with median 3.00"),
    (go.Histogram(y=KINDS), "A histogram of 3 values, most often b"),
    (go.Box(x=KINDS, y=SIZES), "A box plot of 3 values, from 1.00 to 5.00, with median 3.00"),
    (go.Scatter(y=[1, None, 3]), "The line is lowest at (0, 1.00) and highest at (2.00, 3.00)"),
    (
        go.Scatter(x=DAYS, y=SIZES, fill="tozeroy", name="Rain"),
        "Rain is lowest at (2024-01-01, 1.00) and highest at (2024-01-02, 5.00)",
    ),
    (go.Scattergl(x=KINDS, y=SIZES, mode="markers"), "3 points around (b, 3.00)"),
    (go.Scatter3d(x=SIZES, y=SIZES, z=SIZES), "3 points around (3.00, 3.00, 3.00)"),
    (go.Pie(labels=KINDS, values=SIZES), "The largest slices: b, 8.00; a, 1.00"),
    (go.Heatmap(z=np.eye(2, 3)), "2 rows of 3 shaded cells, from 0 to 1.00"),
    (go.Scatterpolar(r=SIZES, theta=KINDS), "A plot of 3 values, of type scatterpolar"),
]
EXPRESS = "scatter line area bar histogram box violin strip ecdf density_heatmap funnel"


@pytest.mark.parametrize(("trace", "sentence"), TRACES, ids=[trace.type for trace, _ in TRACES])
def test_an_ordinary_trace_is_described(trace, sentence):
    figure = go.Figure(trace)
    assert describe(figure, "A plot") == f"A plot. {sentence}."
    assert describe(figure.to_dict(), "A plot") == f"A plot. {sentence}."


@pytest.mark.parametrize("kind", EXPRESS.split())
def test_a_figure_from_plotly_express_can_be_put_on_the_page(kind):
    frame = pd.DataFrame({"day": DAYS, "size": SIZES})
    part = graph("new", "Sizes", getattr(px, kind)(frame, x="size", y="day"), Screen())
    description = json.loads(to_json(part))["props"]["aria-label"]
    assert re.fullmatch(r"Sizes\. Across: .*size\. Up: day\. .*\d.*\.", description)


def test_every_type_of_trace_is_accepted_even_when_empty():
    for kind in go.layout.template.Data()._valid_props:
        assert describe(go.Figure({"type": kind}), "A plot").startswith("A plot.")


def test_rows_are_counted_and_arrows_located(example):
    text = describe(STEPS["centered"].figure(example("setosa").scene), "The cloud")
    assert "50 points around" in text
    assert "The arrow of PC1 ends at (0.361, 0.325)" in text
