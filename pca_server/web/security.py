"""What holds for every request: its size, whose it is, and the headers of the answer."""

from collections.abc import Sequence

from flask import Flask, Response, request
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.middleware.proxy_fix import ProxyFix

from pca_core import messages
from pca_server.settings import MB, Settings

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

    @server.after_request
    def add_headers(response: Response) -> Response:
        response.headers.extend(headers)
        response.headers.setdefault("Cache-Control", "no-store")
        return response
