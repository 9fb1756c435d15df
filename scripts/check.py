"""Set up and run every check. Arguments go to pytest."""

import os
import shutil
import sys
from pathlib import Path

from environment import PROGRAMS, PYTHON, install, run

LINTERS = [
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["lint-imports"],
    ["oxlint", "--deny-warnings", "assets"],
]


def obtain_chromium() -> None:
    if shutil.which("chromium"):
        return
    # A bare container lacks the libraries that Playwright's own download needs.
    is_debian = shutil.which("apt-get") and not Path("/etc/lsb-release").exists()  # not Ubuntu
    if is_debian and os.geteuid() == 0:
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-qq", "--no-install-recommends", "chromium", "fonts-dejavu-core")
    else:
        run(PYTHON, "-m", "playwright", "install", "chromium")


if __name__ == "__main__":
    install("requirements-dev.txt")
    obtain_chromium()
    for program, *arguments in LINTERS:
        print(program, *arguments, flush=True)
        run(str(PROGRAMS / program), *arguments)
    run(PYTHON, "-m", "pytest", "-n", "2", "--dist", "worksteal", *sys.argv[1:])
