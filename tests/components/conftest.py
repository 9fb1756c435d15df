import io
import json
from dataclasses import replace

import plotly.graph_objects as go
import pytest

from components.figures.base.plain import Figure, to_json
from components.workspace import Workspace
from pca_server.backend import Backend
from pca_server.settings import Settings
from pca_server.storage.intake import receive


@pytest.fixture(autouse=True)
def validated_figures(monkeypatch):
    """Check every figure's names and values with plotly, which the app skips for speed."""
    make = Figure.__init__

    def checked(figure, data, layout):
        make(figure, data, layout)
        go.Figure(json.loads(to_json(figure)))

    monkeypatch.setattr(Figure, "__init__", checked)


@pytest.fixture
def backend(tmp_path):
    return Backend(Settings(data_dir=tmp_path))


@pytest.fixture
def example(backend):
    """A function that returns the workspace of a built-in example, by name."""
    return lambda name: Workspace.at(f"?example={name}", backend)


@pytest.fixture
def upload(backend):
    """A function that uploads text or bytes, and returns the workspace of that table."""

    def upload(text):
        content = text if isinstance(text, bytes) else text.encode()
        upload, key, _ = receive(io.BytesIO(content), "table", backend)
        return Workspace.at(f"?data={upload}", backend, keys=[key])

    return upload


@pytest.fixture
def after():
    """A function that applies an edit to a workspace, and returns the next workspace."""
    return lambda workspace, edit, *arguments: replace(workspace, state=edit(workspace, *arguments))


@pytest.fixture
def thinned(monkeypatch):
    """Lower the number of rows that are drawn, so that an example is too large to draw in full."""
    monkeypatch.setattr("components.workspace.DRAWN_ROWS", 250)
