"""Size gunicorn to the host. It reads this file by itself; its command line overrules it."""

import ctypes
import os
from contextlib import suppress
from typing import Any

from pca_server import host
from pca_server.settings import AMPLE_MB, Settings

M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8  # from glibc's malloc.h

workers = int(os.environ.get("WEB_CONCURRENCY") or Settings().workers_that_fit)
# Most threads only wait, for a slow upload or for a turn in the queue, so they cost little.
threads = Settings().threads
timeout = 120
control_socket_disable = True  # it needs a home folder, which a container's user may lack


def post_fork(server: Any, _worker: object) -> None:
    """Tell the worker how many others share the memory, and how many threads it has."""
    os.environ["EIGENLENS_WORKERS"] = str(server.cfg.workers)
    os.environ["EIGENLENS_THREADS"] = str(server.cfg.threads)
    # The numerical libraries would start a thread for each processor of the whole machine.
    os.environ.setdefault("OMP_NUM_THREADS", str(host.processors()))
    if Settings().spare_mb < AMPLE_MB:
        # Arrow and the C library would each keep a pool of freed memory for every thread.
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
        with suppress(AttributeError):  # only glibc has this
            tune = ctypes.CDLL(None).mallopt
            tune(M_ARENA_MAX, 2)
            tune(M_MMAP_THRESHOLD, 1 << 20)  # a larger array goes back to the system once freed
