"""What the `eigenlens` command needs in order to open a browser on the right address."""

import socket
from pathlib import Path

from pca_core import DataError
from pca_server.intake import receive
from pca_server.library import Library
from pca_server.refusals import NoRoom
from pca_server.settings import Settings


def open_file(path: Path, settings: Settings) -> tuple[str, str]:
    """The query that opens it, and the fragment that makes a browser its owner."""
    with path.open("rb") as file:
        try:
            upload, key, _ = receive(file, path.name, Library(settings))
        except NoRoom as error:
            raise DataError(error.description) from None
    return f"?data={upload}", f"#key={key}"


def network_address() -> str:
    """This computer's, as others on its network know it."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))  # this only looks up a route; nothing is sent
        except OSError:
            return "127.0.0.1"
        return str(probe.getsockname()[0])
