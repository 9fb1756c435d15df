"""Keep a virtual environment in `.venv` that matches `.python-version` and the pinned requirements.

This runs before anything is installed, so it uses the standard library alone. It must also run on
the Python 3.9 that a Mac comes with, to say which Python is needed.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PROGRAMS = FOLDER / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
VERSION = (ROOT / ".python-version").read_text("utf-8").strip()


def install(requirements: str) -> None:
    wanted = (ROOT / requirements).read_bytes()
    stamp = FOLDER / f"installed-{VERSION}-{requirements}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing {requirements} into {FOLDER.name} (once; it takes a minute)", flush=True)
    if not any(FOLDER.glob(f"installed-{VERSION}-*")):
        run(*_interpreter(), "-m", "venv", "--clear", str(FOLDER))
    run(PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-r", requirements)
    stamp.write_bytes(wanted)


def run(*command: str, folder: Path | None = ROOT) -> None:
    """Run a command, and end with its status if it fails."""
    if status := subprocess.run(command, cwd=folder, check=False).returncode:
        sys.exit(status)


def _interpreter() -> list[str]:
    """Return the command that starts the Python named in `.python-version`."""
    if sys.version.startswith(f"{VERSION}."):
        return [sys.executable]
    command = ["py", f"-{VERSION}"] if os.name == "nt" else [f"python{VERSION}"]
    if not shutil.which(command[0]):
        sys.exit(f"Eigenlens needs Python {VERSION}. Install it beside this one, and try again.")
    return command
