"""Notice when a stored file has changed."""

import zlib
from pathlib import Path


def checksum(path: Path) -> int:
    running = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            running = zlib.crc32(chunk, running)
    return running
