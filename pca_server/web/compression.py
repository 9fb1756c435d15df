"""Send text compressed: quickly for an answer, and thoroughly, once, for a static file."""

import gzip
from functools import lru_cache

import brotli
from flask import Flask, Response, request
from werkzeug.http import parse_accept_header

SMALLEST = 1000
COMPRESSIBLE = ("application/json", "text/")


@lru_cache
def accepted_encoding(header: str) -> str | None:
    """Browsers ask for brotli only over HTTPS or from this computer, so a classroom gets gzip."""
    return parse_accept_header(header).best_match(["br", "gzip"])


def compress(body: bytes, encoding: str, thoroughly: bool = False) -> bytes:
    if encoding == "br":
        return bytes(brotli.compress(body, quality=9 if thoroughly else 1))
    return gzip.compress(body, 9 if thoroughly else 1, mtime=0)


def register(server: Flask) -> None:
    @server.after_request
    def send_compressed(response: Response) -> Response:
        is_plain_text = (response.mimetype or "").startswith(COMPRESSIBLE) and not (
            response.is_streamed or response.content_encoding
        )
        if is_plain_text and (response.content_length or 0) > SMALLEST:
            response.vary.add("Accept-Encoding")
            if encoding := accepted_encoding(request.headers.get("Accept-Encoding", "")):
                response.set_data(compress(response.get_data(), encoding))
                response.content_encoding = encoding
        return response
