"""What this machine or container offers: its memory and its processors."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

CGROUPS = Path("/sys/fs/cgroup")


def memory_bytes() -> int:
    """Return the container's memory limit, or else all of the machine's memory."""
    limits = (text for text in _settings("memory.max", "memory.limit_in_bytes") if text.isdigit())
    return min([psutil.virtual_memory().total, *map(int, limits)])


def processors() -> int:
    """Return how many processors can be kept busy. A container may see far more than that."""
    quotas = (text.split() for text in _settings("cpu.max"))
    shares = (int(quota) / int(period) for quota, period in quotas if quota != "max")
    return math.ceil(min([os.process_cpu_count() or 1, *shares]))


def _settings(*names: str) -> Iterator[str]:
    """Yield the values of these files in this process's control groups, and in those above them."""
    with suppress(OSError):  # only Linux has them
        for line in Path("/proc/self/cgroup").read_text("utf-8").splitlines():
            _, controller, group = line.split(":", 2)
            for folder in (Path(group), *Path(group).parents):
                for name in names:
                    with suppress(OSError):
                        yield (
                            (CGROUPS / controller / folder.relative_to("/") / name)
                            .read_text()
                            .strip()
                        )
