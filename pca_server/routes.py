"""The HTTP routes beside Dash's own."""

import errno
from importlib.resources import files
from pathlib import Path

from flask import Flask, Response, request, send_from_directory
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from pca_core import DataError, Dialect, FormatError, Recipe
from pca_server.library import Library
from pca_server.state import Source

LARGEST_ORDINARY_REQUEST = 1_000_000
STYLESHEETS = ["/bootstrap/bootstrap.min.css", "/bootstrap/font/bootstrap-icons.min.css"]


def register(server: Flask, library: Library) -> None:
    server.config["MAX_CONTENT_LENGTH"] = LARGEST_ORDINARY_REQUEST
    settings, bootstrap = library.settings, _bootstrap_folder()

    @server.get("/healthz")
    def health() -> ResponseReturnValue:
        return {"status": "ok"}

    @server.get("/bootstrap/<path:name>")
    def stylesheet(name: str) -> ResponseReturnValue:
        return send_from_directory(bootstrap, name, max_age=86_400)

    @server.post("/api/datasets")
    def upload() -> ResponseReturnValue:
        request.max_content_length = settings.max_upload_bytes
        try:
            upload_id = library.uploads.save(request.stream, request.args.get("name", ""))
        except RequestEntityTooLarge:
            return {"error": f"The file is over the limit of {settings.max_upload_mb:g} MB."}, 413
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
            return {"error": "The server's disk is full, so the file was not stored."}, 507
        try:
            library.analysis(Source("data", upload_id), Dialect(), Recipe())
        except FormatError as error:
            library.uploads.delete(upload_id)
            return {"error": str(error)}, 422
        except DataError as error:
            return {"error": str(error), "id": upload_id}, 422
        return {"id": upload_id}

    @server.after_request
    def keep_links_private(response: Response) -> Response:
        response.headers["Referrer-Policy"] = "no-referrer"  # the URL is the key to an upload
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response


def _bootstrap_folder() -> Path:
    """Bootstrap-Flask ships Bootstrap's files, so that the page needs no other host."""
    return Path(str(files("flask_bootstrap") / "static/bootstrap5/css"))
