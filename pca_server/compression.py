"""Send the libraries' scripts and styles compressed. They are 6 MB, and never change in a run."""

import gzip
import hashlib
import threading
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import brotli
from cachetools import LRUCache, cached
from flask import Flask, Response, request

LIBRARIES = ("/_dash-component-suites/", "/bootstrap/")
CACHE_BYTES = 30_000_000
# Browsers ask for brotli only over HTTPS or from this computer, so a classroom network gets gzip.
COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "br": partial(brotli.compress, quality=9),
    "gzip": partial(gzip.compress, mtime=0),
}


class Packed(NamedTuple):
    body: bytes
    etag: str
    content_type: str | None
    max_age: int | None


def register(server: Flask) -> None:
    # With the condition, a class that arrives at once waits for one compression.
    @cached(LRUCache(CACHE_BYTES, lambda packed: len(packed.body)), condition=threading.Condition())
    def pack(path: str, encoding: str) -> Packed:
        # In a request of its own, so that this visitor's conditions do not get cached for all.
        with server.test_request_context(path):
            plain = server.make_response(server.dispatch_request())
            plain.direct_passthrough = False
            body = COMPRESSORS[encoding](plain.get_data())
            plain.close()
        etag = hashlib.sha256(body).hexdigest()[:32]
        return Packed(body, etag, plain.content_type, plain.cache_control.max_age)

    @server.before_request
    def send_packed() -> Response | None:
        encoding = request.accept_encodings.best_match(COMPRESSORS)
        is_library = request.path.startswith(LIBRARIES) and request.path.endswith((".js", ".css"))
        if request.method != "GET" or encoding is None or not is_library:
            return None
        packed = pack(request.path, encoding)
        headers = {"Content-Encoding": encoding, "Vary": "Accept-Encoding"}
        response = Response(packed.body, content_type=packed.content_type, headers=headers)
        response.cache_control.max_age = packed.max_age or 0
        response.set_etag(packed.etag)
        response.make_conditional(request)
        return response
