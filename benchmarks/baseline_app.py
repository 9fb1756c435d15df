"""The yardstick: the same four views, built the way the Dash tutorials teach.

dcc.Upload, pandas, scikit-learn, plotly express and one server callback. It is given a fair
chance: tables and fits are cached in the process, and never sent to the browser.
"""

import base64
import io
import uuid
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import plotly.express as px
from dash import Dash, Input, Output, dcc, html
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

VIEWS = ["raw", "centered", "rotated", "scree"]
TABLES = {"iris": px.data.iris().drop(columns="species_id")}

app = Dash(__name__)
server = app.server
app.layout = html.Div(
    [
        dcc.Upload(html.Button("Upload"), id="upload"),
        dcc.Store(id="table", data="iris"),
        dcc.RadioItems(["center", "standardize"], "standardize", id="scale"),
        html.Div(
            [dcc.Graph(id=f"view-{name}", style={"height": 380}) for name in VIEWS],
            style={"display": "grid", "gridTemplateColumns": "1fr 1fr"},
        ),
    ]
)


@lru_cache(maxsize=4)
def fit(table: str, scale: str) -> tuple[Any, ...]:
    numbers = TABLES[table].select_dtypes("number").dropna()
    centered = StandardScaler(with_std=scale == "standardize").fit_transform(numbers)
    model = PCA(min(10, *centered.shape))
    return numbers, centered, model, model.fit_transform(centered)


@app.callback(Output("table", "data"), Input("upload", "contents"), prevent_initial_call=True)
def upload(contents: str) -> str:
    key = uuid.uuid4().hex
    TABLES[key] = pd.read_csv(io.BytesIO(base64.b64decode(contents.split(",", 1)[1])))
    return key


@app.callback(
    [Output(f"view-{name}", "figure") for name in VIEWS],
    Input("table", "data"),
    Input("scale", "value"),
    Input("view-rotated", "selectedData"),
)
def draw(table: str, scale: str, selection: dict[str, Any] | None) -> list[Any]:
    numbers, centered, model, scores = fit(table, scale)
    clouds = [
        px.scatter(x=points[:, 0], y=points[:, 1])
        for points in (numbers.to_numpy(), centered, scores)
    ]
    for axis, variance in zip(model.components_[:2], model.explained_variance_, strict=False):
        tip = axis * np.sqrt(variance)
        clouds[1].add_scatter(x=[0, tip[0]], y=[0, tip[1]], mode="lines")
    for cloud in clouds:
        cloud.update_layout(dragmode="select", meta={"rows": len(numbers)})
        if selection:
            rows = [point["pointIndex"] for point in selection["points"]]
            cloud.update_traces(selectedpoints=rows, selector=0)
    return [*clouds, px.bar(y=model.explained_variance_ratio_)]
