"""What `eigenlens` does by default: serve the page, and open a browser on it."""

import argparse
import select
import socket
import webbrowser
from contextlib import suppress
from pathlib import Path

from waitress.server import create_server

from components.application import create_app
from eigenlens.keyring import Keyring
from pca_core import DataError
from pca_server.backend import Backend
from pca_server.errors import NoRoom, StorageFailed
from pca_server.settings import MB, Settings
from pca_server.storage.intake import receive

WANTED_FILES = 10_240  # the most that macOS grants
MOST_SELECTED = 500  # Windows has no poll(), and Python's select() there takes 512 sockets


def run_server(options: argparse.Namespace) -> None:
    settings = Settings()
    if settings.hosts is None and not settings.proxies:
        name = socket.gethostname()
        settings = settings.model_copy(update={"hosts": f"{options.host} {name} {name}.local"})
    keyring = Keyring(settings.data_dir)
    query = open_file(options.file, settings, keyring) if options.file else ""
    app = create_app(settings)
    is_open_to_all = options.host == "0.0.0.0"
    # Share makes its link from the address in the browser, so that must be one that others reach.
    address = network_address() if is_open_to_all else options.host
    if not settings.proxies:  # behind a proxy, everyone seems to come from this computer
        keyring.watch(app.server, {"127.0.0.1", "::1", address})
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
    connections = connection_limit()
    # waitress spools a whole request first. Within the margin, the app gives the better message.
    listener = create_server(
        app.server,
        host=options.host,
        port=options.port,
        threads=settings.threads,
        connection_limit=connections,
        # Each browser keeps six connections. Where those are scarce, idle ones soon make way.
        channel_timeout=30 if connections > 1000 else 5,
        cleanup_interval=1,
        outbuf_overflow=4 * MB,  # or each download of plotly.js would open a temporary file
        asyncore_use_poll=True,
        clear_untrusted_proxy_headers=not settings.proxies,
        max_request_body_size=settings.max_upload_bytes + 100 * MB,
    )
    url = f"http://{address}:{getattr(listener, 'effective_port', options.port)}/{query}"
    print(f"Eigenlens is at {url} (Ctrl+C stops it)", flush=True)
    if not options.no_browser:
        webbrowser.open(url + keyring.fragment)
    listener.run()


def connection_limit() -> int:
    """Return how many connections may be open, after raising the limit on open files."""
    if not hasattr(select, "poll"):
        return MOST_SELECTED
    import resource  # noqa: PLC0415 (Windows lacks it)

    allowed, ceiling = (
        WANTED_FILES if limit == resource.RLIM_INFINITY else min(limit, WANTED_FILES)
        for limit in resource.getrlimit(resource.RLIMIT_NOFILE)
    )
    if allowed < ceiling:
        with suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (ceiling, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
            )
            allowed = ceiling
    return allowed * 2 // 3  # the rest is for the files that requests open


def open_file(path: Path, settings: Settings, keyring: Keyring) -> str:
    """Store a file as an upload from this computer, and return the query that opens it."""
    with path.open("rb") as file:
        try:
            upload, key, _ = receive(file, path.name, Backend(settings))
        except (NoRoom, StorageFailed) as error:
            raise DataError(error.description) from None
    keyring.add(upload, key)
    return f"?data={upload}"


def network_address() -> str:
    """This computer's, as others on its network know it."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))  # this only looks up a route; nothing is sent
        except OSError:
            return "127.0.0.1"
        return str(probe.getsockname()[0])
