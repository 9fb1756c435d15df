"""Scripts, styles and fonts, under a version so that a browser asks for each only once.

They are most of a class's requests, so they are answered before Flask, which would double the cost.
"""

import re
import threading
from collections.abc import Callable, Iterable, Mapping
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from cachetools import cached

from pca_server.web.compression import accepted_encoding, compress

PATH = re.compile(r"/files/(\w+)/(.+\.(\w+))")
TYPES = {
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "mjs": "text/javascript; charset=utf-8",
    "woff2": "font/woff2",
}


def with_static_files(
    app: WSGIApplication, version: str, files: Mapping[str, Callable[[], bytes]]
) -> WSGIApplication:
    # With the condition, a class that arrives at once waits for one compression.
    @cached({}, condition=threading.Condition())
    def content(name: str, encoding: str | None) -> bytes:
        return compress(files[name](), encoding, thoroughly=True) if encoding else files[name]()

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        asked, method = PATH.fullmatch(environ["PATH_INFO"]), environ["REQUEST_METHOD"]
        if not asked or asked[2] not in files or method not in {"GET", "HEAD"}:
            return app(environ, start_response)
        kind, accepted = TYPES[asked[3]], environ.get("HTTP_ACCEPT_ENCODING", "")
        encoding = accepted_encoding(accepted) if kind.startswith("text") else None
        body = content(asked[2], encoding)
        # A page that was open during an upgrade asks for another version.
        lasting = "public, max-age=31536000, immutable" if asked[1] == version else "no-store"
        headers = {
            "Content-Type": kind,
            "Content-Length": str(len(body)),
            "Content-Encoding": encoding,
            "Cache-Control": lasting,
            "Vary": "Accept-Encoding",
            "X-Content-Type-Options": "nosniff",
        }
        start_response("200 OK", [(name, value) for name, value in headers.items() if value])
        return [body] if method == "GET" else []

    return serve
