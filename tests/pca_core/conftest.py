import re
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest


def _peak_megabytes():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


@pytest.fixture
def memory_under():
    """Bound how far the process may grow, in MB. tracemalloc would not see calamine or Arrow."""

    @contextmanager
    def memory_under(megabytes):
        if sys.platform != "linux":
            yield
            return
        Path("/proc/self/clear_refs").write_text("5")  # starts the peak afresh
        before = _peak_megabytes()
        yield
        assert _peak_megabytes() - before < megabytes

    return memory_under
