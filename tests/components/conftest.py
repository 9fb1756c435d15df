import io
import json

import plotly.graph_objects as go
import pytest

from components.figures.plain import Figure, to_json
from components.page import Page
from pca_server.intake import receive
from pca_server.library import Library
from pca_server.settings import Settings


@pytest.fixture(autouse=True)
def validated_figures(monkeypatch):
    """The page skips plotly's check of names and values, so it is made here."""
    make = Figure.__init__

    def checked(figure, data, layout):
        make(figure, data, layout)
        go.Figure(json.loads(to_json(figure)))

    monkeypatch.setattr(Figure, "__init__", checked)


@pytest.fixture
def library(tmp_path):
    return Library(Settings(data_dir=tmp_path))


@pytest.fixture
def example(library):
    return lambda name: Page.at(f"?example={name}", library)


@pytest.fixture
def upload(library):
    def upload(text):
        content = text if isinstance(text, bytes) else text.encode()
        upload = receive(io.BytesIO(content), "table", library).upload
        return Page.at(f"?data={upload}", library)

    return upload


@pytest.fixture
def after(library):
    """The page after an edit."""
    return lambda page, edit, *arguments: Page(edit(page, *arguments), library)


@pytest.fixture
def thinned(monkeypatch):
    """Makes an example too large to draw in full."""
    monkeypatch.setattr("components.page.DRAWN_ROWS", 250)
