"""The keys to what was uploaded from this computer, for the browser that the command opens.

A browser keeps its keys for one address. Without these, starting again with `--host 0.0.0.0` would
take Delete away from the uploader.
"""

from contextlib import suppress
from pathlib import Path

from flask import Flask, Response, request

from pca_server.web.routes import KEY_HEADER

MOST_HANDED_OVER = 25  # Windows cuts an address off at about 2,000 characters


class Keyring:
    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir / "own-keys"

    def add(self, upload: str, key: str) -> None:
        with suppress(OSError):
            self._path.touch(mode=0o600)
            with self._path.open("a", encoding="ascii") as file:
                file.write(f"{upload}.{key}\n")

    @property
    def fragment(self) -> str:
        """The end of an address that makes a browser the owner of the latest uploads."""
        with suppress(OSError, ValueError):
            pairs = self._path.read_text("ascii").split()[-MOST_HANDED_OVER:]
            return "#" + "&".join(f"own={pair}" for pair in pairs)
        return ""

    def watch(self, server: Flask, own_addresses: set[str]) -> None:
        @server.after_request
        def note_own_upload(response: Response) -> Response:
            key = response.headers.get(KEY_HEADER)
            if key and response.json and request.remote_addr in own_addresses:
                self.add(response.json["id"], key)
            return response
