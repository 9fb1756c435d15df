"""Size gunicorn to the host. It reads this file by itself; its command line overrules it."""

import os
from typing import Any

from pca_server import host

# The numerical libraries would start a thread for each of the machine's processors, when they load.
os.environ.setdefault("OMP_NUM_THREADS", str(host.processors()))

from pca_server.settings import Settings

workers = int(os.environ.get("WEB_CONCURRENCY") or Settings().workers_that_fit)
# Most threads only wait, for a slow upload or for a turn in the queue, so they cost little.
threads = Settings().threads
timeout = 120
control_socket_disable = True  # it needs a home folder, which a container's user may lack


def post_fork(server: Any, _worker: object) -> None:
    """Tell the worker how many others share the memory, and how many threads it has."""
    os.environ["EIGENLENS_WORKERS"] = str(server.cfg.workers)
    os.environ["EIGENLENS_THREADS"] = str(server.cfg.threads)
