"""Serve scripts, styles and fonts so that a browser asks for each once, and a class costs little.

Flask serves the files and Flask-Compress packs them. What is ours is the version in their
addresses, the joined style sheet, and a memory of the finished answers.
"""

import hashlib
import threading
import zlib
from collections.abc import Iterable
from functools import lru_cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from wsgiref.types import StartResponse, WSGIEnvironment

from cachetools import LRUCache, cached
from flask import Flask, Response, abort, g, request, send_from_directory
from flask_compress import Compress, DictCache
from werkzeug.http import parse_accept_header
from werkzeug.test import run_wsgi_app

from components.assets_folder import ASSETS

FOLDERS = {
    "assets": ASSETS,
    # Bootstrap-Flask ships Bootstrap's files, so that the page needs no other host.
    "bootstrap": Path(str(files("flask_bootstrap") / "static/bootstrap5/css")),
    "plotly": Path(str(files("plotly") / "package_data")),
}
BOOTSTRAP_SHEETS = [
    FOLDERS["bootstrap"] / name for name in ("bootstrap.min.css", "font/bootstrap-icons.min.css")
]
STYLE_SHEET = "bootstrap/font/page.css"  # all sheets in one, where the icons look for their font
STATIC = ("/files/", "/assets/", "/_dash-component-suites/")
FOREVER = "public, max-age=31536000, immutable"
UNCHANGING = (*STATIC, "/_dash-layout", "/_dash-dependencies")
CONDITIONS = {"HTTP_IF_NONE_MATCH", "HTTP_IF_MODIFIED_SINCE", "HTTP_RANGE"}
# Browsers ask for brotli only over HTTPS or from this computer, so a classroom gets gzip.
ENCODINGS = ["br", "gzip"]


def versioned_folder() -> str:
    """A relative address that changes whenever any file under it does."""
    ours = b"".join(path.read_bytes() for path in sorted(ASSETS.rglob("*.*")) if path.is_file())
    theirs = f"{version('plotly')} {version('bootstrap-flask')}".encode()
    return f"files/{hashlib.sha256(ours + theirs).hexdigest()[:12]}"


def register(server: Flask, current_folder: str) -> None:
    quickly, thoroughly = _compressor(level=1), _compressor(level=7)
    thoroughly.cache, thoroughly.cache_key = DictCache(), lambda _: g.checksum

    @server.get("/files/<_version>/<folder>/<path:name>")
    def static_file(_version: str, folder: str, name: str) -> Response:
        if folder not in FOLDERS:
            abort(404)
        return send_from_directory(FOLDERS[folder], name)

    @server.get(f"/files/<_version>/{STYLE_SHEET}")
    def style_sheet(_version: str) -> Response:
        sheets = [*BOOTSTRAP_SHEETS, *sorted(ASSETS.glob("styles/*.css"))]
        return Response(b"\n".join(map(Path.read_bytes, sheets)), mimetype="text/css")

    @server.after_request
    def compress(response: Response) -> Response:
        if not request.path.startswith(STATIC) or response.status_code != 200:
            return quickly.after_request(response)
        # Dash gives a maximum age to those of its own files that have a version in their name.
        has_version = (
            request.path.startswith(f"/{current_folder}/") or response.cache_control.max_age
        )
        response.headers["Cache-Control"] = (
            FOREVER if has_version and not server.debug else "no-cache"
        )
        response.direct_passthrough = False
        if "/async-markdown." in request.path:
            response.set_data(_without_lookbehind(response.get_data()))
        g.checksum = zlib.crc32(response.get_data())
        return thoroughly.after_request(response)

    _remember_static_answers(server)


def _without_lookbehind(script: bytes) -> bytes:
    """Make dcc.Markdown's script valid in Safari before 16.4, which could else show no equation.

    Its only lookbehinds find bare web and mail addresses, and we give it nothing but TeX.
    """
    return script.replace(b"/(?<!", b"/(?!")


def _compressor(level: int) -> Compress:
    """Flask-Compress takes its level from an app's settings, so each level gets a bare app."""
    settings = Flask(__name__)
    settings.config.update(
        COMPRESS_ALGORITHM=ENCODINGS,
        COMPRESS_LEVEL=level,
        COMPRESS_BR_LEVEL=level,
        COMPRESS_STREAMS=False,
    )
    return Compress(settings)


def _remember_static_answers(server: Flask) -> None:
    """Most of a class's requests are for the same few files, and need not pass through Flask."""
    flask_app = server.wsgi_app

    # With the condition, a class that arrives at once waits for one compression.
    @cached(LRUCache(300), key=lambda key, _: key, condition=threading.Condition())
    def answer(key: object, environ: WSGIEnvironment) -> tuple[str, list[tuple[str, str]], bytes]:
        body, status, headers = run_wsgi_app(flask_app, environ, buffered=True)
        return status, list(headers), b"".join(body)

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ["PATH_INFO"]
        is_plain = environ["REQUEST_METHOD"] == "GET" and not environ.keys() & CONDITIONS
        if server.debug or not is_plain or not path.startswith(UNCHANGING):
            return flask_app(environ, start_response)
        encoding = environ["HTTP_ACCEPT_ENCODING"] = _encoding(environ.get("HTTP_ACCEPT_ENCODING"))
        status, headers, body = answer((path, encoding), environ)
        if not status.startswith("200"):
            answer.cache.pop((path, encoding), None)
        start_response(status, headers)
        return [body]

    server.wsgi_app = serve  # type: ignore[method-assign]


@lru_cache
def _encoding(accepted: str | None) -> str:
    return parse_accept_header(accepted).best_match(ENCODINGS) or "identity"
