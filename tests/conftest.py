import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from pca_core import read_table

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None)
settings.register_profile("long", max_examples=20_000, deadline=20_000)
settings.load_profile("quick")

# Importing `app` opens the data folder, and that must not be the developer's own.
_data_folder = tempfile.TemporaryDirectory()
os.environ["EIGENLENS_DATA_DIR"] = _data_folder.name


@pytest.fixture(scope="session")
def write(tmp_path_factory):
    """Write text or bytes to a new file, and give its path."""
    folder = tmp_path_factory.mktemp("files")

    def write(content, name="table.csv"):
        path = Path(tempfile.mkdtemp(dir=folder)) / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def read(write):
    return lambda content, *options: read_table(write(content), *options)
