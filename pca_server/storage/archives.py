"""What our two kinds of zip file share: saved analyses and extracts."""

import zipfile
import zlib
from pathlib import Path

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)  # the last is for a password


def starts_with_member(path: Path, name: str) -> bool:
    """Say whether a file is a zip whose first member has this name, even if its end is cut off."""
    with path.open("rb") as file:
        start = file.read(30 + len(name))  # the name follows a header of 30 bytes
    return start.startswith(b"PK\x03\x04") and start.endswith(name.encode())
