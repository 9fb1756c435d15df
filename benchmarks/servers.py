"""Run an app under gunicorn, and watch its memory (on Linux)."""

import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

import psutil

ROOT = Path(__file__).resolve().parent.parent
EIGENLENS, BASELINE = "app:server", "benchmarks.baseline_app:server"


class Server(NamedTuple):
    port: int
    pid: int

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.port}/"


@contextmanager
def serving(
    target: str, workers: int | None = 2, variables: Mapping[str, str] = {}
) -> Iterator[Server]:
    """Without `workers`, gunicorn.conf.py chooses those and the threads."""
    with socket.create_server(("127.0.0.1", 0)) as listener, tempfile.TemporaryDirectory() as data:
        options = "--timeout 600 --log-level error"
        options += f" -w {workers} --threads 4" if workers else ""
        options += f" -b fd://{listener.fileno()}"
        with subprocess.Popen(
            [sys.executable, "-m", "gunicorn", *options.split(), target],
            cwd=ROOT,
            env=os.environ | {"EIGENLENS_DATA_DIR": data, **variables},
            pass_fds=[listener.fileno()],
        ) as process:
            try:
                server = Server(listener.getsockname()[1], process.pid)
                urlopen(server.address).read()
                yield server
            finally:
                process.terminate()


class Memory(NamedTuple):
    """The memory of all of a server's processes, in MB."""

    resident: float
    unbacked: float  # the part that no file backs


@contextmanager
def watching_memory(server: Server) -> Iterator[list[Memory]]:
    samples, stop = [_memory(server)], threading.Event()

    def watch() -> None:
        while not stop.wait(0.05):
            samples.append(_memory(server))

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield samples
    finally:
        stop.set()
        thread.join()


def _memory(server: Server) -> Memory:
    resident = backed = 0
    root = psutil.Process(server.pid)
    for process in [root, *root.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            found = process.memory_info()
            resident, backed = resident + found.rss, backed + found.shared
    return Memory(resident / 1e6, (resident - backed) / 1e6)
