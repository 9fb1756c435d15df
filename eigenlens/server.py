"""What `eigenlens` does by default: serve the page, and open a browser on it."""

import argparse
import socket
import webbrowser
from pathlib import Path

from waitress.server import create_server

from components.application import create_app
from pca_core import DataError
from pca_server.backend import Backend
from pca_server.errors import NoRoom
from pca_server.settings import MB, Settings
from pca_server.storage.intake import receive


def run_server(options: argparse.Namespace) -> None:
    settings = Settings()
    query, key = open_file(options.file, settings) if options.file else ("", "")
    app = create_app(settings)
    if options.debug:
        app.server.config["SHOW_FAULTS"] = True
        app.run(
            options.host,
            options.port,
            debug=True,
            use_evalex=False,  # Werkzeug's console would run code for any visitor
            dev_tools_disable_version_check=True,  # it calls another host
            dev_tools_prune_errors=False,  # it would replace the messages of pca_server/errors.py
        )
        return
    # waitress spools a whole request first. Within the margin, the app gives the better message.
    listener = create_server(
        app.server,
        host=options.host,
        port=options.port,
        threads=8,
        connection_limit=1000,  # a class's browsers keep six each
        asyncore_use_poll=True,
        clear_untrusted_proxy_headers=not settings.proxies,
        max_request_body_size=settings.max_upload_bytes + 100 * MB,
    )
    port = getattr(listener, "effective_port", options.port)
    is_open_to_all = options.host == "0.0.0.0"
    # Share makes its link from the address in the browser, so that must be one that others reach.
    url = f"http://{network_address() if is_open_to_all else options.host}:{port}/{query}"
    print(f"Eigenlens is at {url} (Ctrl+C stops it)", flush=True)
    if not options.no_browser:
        webbrowser.open(url + key)
    listener.run()


def open_file(path: Path, settings: Settings) -> tuple[str, str]:
    """The query that opens it, and the fragment that makes a browser its owner."""
    with path.open("rb") as file:
        try:
            upload, key, _ = receive(file, path.name, Backend(settings))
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
