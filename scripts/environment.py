"""Keep a virtual environment in `.venv` that matches the pinned requirements.

This runs before anything is installed, so it uses the standard library alone.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PROGRAMS = FOLDER / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")


def install(requirements: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Eigenlens needs Python 3.11 or newer.")
    wanted, stamp = (ROOT / requirements).read_bytes(), FOLDER / f"installed-{requirements}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing {requirements} into {FOLDER.name} (once; it takes a minute)", flush=True)
    venv.create(FOLDER, with_pip=True)
    run(PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-r", requirements)
    stamp.write_bytes(wanted)


def run(*command: str, folder: Path | None = ROOT) -> None:
    """Run a command, and end with its status if it fails."""
    if status := subprocess.run(command, cwd=folder, check=False).returncode:
        sys.exit(status)
