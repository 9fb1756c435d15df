import os
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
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


@pytest.fixture(scope="session")
def serve(pytestconfig):
    """Run gunicorn on a data folder, with settings. The process has an `address` and a `port`."""

    @contextmanager
    def serve(folder, workers=1, port=0, before=None, **settings):
        variables = {f"EIGENLENS_{name.upper()}": str(value) for name, value in settings.items()}
        with socket.create_server(("127.0.0.1", port)) as listener:
            options = f"-w {workers} --threads 4 --log-level warning --no-control-socket"
            options += f" --graceful-timeout 1 -b fd://{listener.fileno()}"
            server = subprocess.Popen(
                [sys.executable, "-m", "gunicorn", *options.split(), "app:server"],
                cwd=pytestconfig.rootpath,
                env=os.environ | variables | {"EIGENLENS_DATA_DIR": str(folder)},
                pass_fds=[listener.fileno()],
                preexec_fn=before,
            )
            server.port = listener.getsockname()[1]
        server.address = f"http://127.0.0.1:{server.port}/"
        with server:
            try:
                yield server
            finally:
                server.terminate()

    return serve
