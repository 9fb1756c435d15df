import io

import pytest

from components.page import Page
from pca_server.library import Library
from pca_server.settings import Settings
from pca_server.state import Source, opening_state


@pytest.fixture
def library(tmp_path):
    return Library(Settings(data_dir=tmp_path))


@pytest.fixture
def example(library):
    return lambda name: Page(opening_state(Source("example", name)), library)


@pytest.fixture
def upload(library):
    def upload(text):
        source = Source("data", library.uploads.save(io.BytesIO(text.encode()), "table"))
        return Page(opening_state(source), library)

    return upload


@pytest.fixture
def after(library):
    """The page after an edit."""
    return lambda page, edit, *arguments: Page(edit(page, *arguments), library)
