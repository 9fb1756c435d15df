"""What holds for every request: its size, whose it is, and the headers of the answer."""

import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Flask, Response, request
from werkzeug.exceptions import Forbidden, RequestEntityTooLarge
from werkzeug.middleware.proxy_fix import ProxyFix

from pca_core import messages
from pca_server.settings import MB, Settings

SILENT_SECONDS = 30
PAGE_HEADER = "Eigenlens-Page"
POLICY = {
    "default-src": "'self'",
    "script-src": "'self' 'unsafe-eval'",  # plotly compiles the WebGL commands of a 3D plot
    "style-src": "'self' 'unsafe-inline'",
    "img-src": "'self' data: blob:",
    "object-src": "'none'",
    "base-uri": "'none'",
    "form-action": "'self'",
}


def register(server: Flask, settings: Settings, script_hashes: Sequence[str]) -> None:
    """`script_hashes` are those of the only inline scripts that a browser may run."""
    largest = server.config["MAX_CONTENT_LENGTH"] = int(settings.max_request_mb * MB)
    if settings.proxies:
        server.wsgi_app = ProxyFix(server.wsgi_app, x_for=settings.proxies)  # type: ignore[method-assign]
    sites = settings.embedding_sites
    policy = POLICY | ({"frame-ancestors": sites} if sites else {})
    policy["script-src"] = " ".join([policy["script-src"], *script_hashes])
    headers = {
        "Content-Security-Policy": "; ".join(map(" ".join, policy.items())),
        "Referrer-Policy": "no-referrer",  # the URL is the key to an upload
        "X-Content-Type-Options": "nosniff",
        "X-Robots-Tag": "noindex",  # nor may a search engine list one
        "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
    }

    @server.before_request
    def refuse_large_requests() -> None:
        if (request.content_length or 0) > largest and request.endpoint != "upload":
            raise RequestEntityTooLarge(
                f"That request is over this server's limit of {messages.size(largest)}."
            )

    @server.before_request
    def refuse_other_sites() -> None:
        if settings.hosts is not None and not _is_our_name(request.host, settings.hosts):
            raise Forbidden(
                "This server does not go by that name. Use its IP address, or add the name to "
                "EIGENLENS_HOSTS."
            )
        if request.method == "POST" and _is_from_another_site():
            raise Forbidden("A page of another site cannot send anything here.")

    @server.before_request
    def give_up_on_stalled_senders() -> None:
        if connection := request.environ.get("gunicorn.socket"):
            connection.settimeout(SILENT_SECONDS)

    @server.after_request
    def stop_listening_to_the_refused(response: Response) -> Response:
        """Or gunicorn would keep a thread waiting for the rest of a stalled upload."""
        connection = request.environ.get("gunicorn.socket")
        if connection and request.endpoint == "upload" and response.status_code in {408, 429}:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RD)
        return response

    @server.after_request
    def add_headers(response: Response) -> Response:
        response.headers.extend(headers)
        response.headers.setdefault("Cache-Control", "no-store")
        return response


def _is_our_name(host: str, names: str) -> bool:
    """Say whether a request names this server as it should.

    Another site can point its own name at this computer, and then read our answers as its own.
    It cannot do that with an IP address.
    """
    name = (urlsplit(f"//{host}").hostname or "").removesuffix(".")
    try:
        return bool(ip_address(name))
    except ValueError:
        return (
            name.rpartition(".")[2] == "localhost"
            or name in names.lower().replace(",", " ").split()
        )


def _is_from_another_site() -> bool:
    """A browser names the page's origin. Only our own page can also add a header, or send JSON.

    Those two count because a proxy may hide the name under which the browser knows us.
    """
    origin = request.headers.get("Origin")
    is_ours = origin is None or origin.partition("://")[2] == request.host
    return not (is_ours or request.is_json or PAGE_HEADER in request.headers)
