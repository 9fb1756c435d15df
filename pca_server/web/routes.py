"""The HTTP routes for uploads and health."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, cast

from flask import Flask, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Forbidden, NotFound, RequestEntityTooLarge
from werkzeug.wsgi import LimitedStream

from pca_core import DataError, FormatError
from pca_server.backend import Backend
from pca_server.errors import NoRoom
from pca_server.storage.intake import receive
from pca_server.storage.uploads import ID
from pca_server.web.admission import admit, too_large
from pca_server.work.progress_files import read_progress, recording_progress

KEY_HEADER = "Eigenlens-Key"


def register(server: Flask, backend: Backend) -> None:
    @server.get("/healthz")
    def health() -> ResponseReturnValue:
        # Restarting would not mend the storage, and the examples work without it; so still 200.
        problem = backend.storage.problem
        return {"status": "degraded", "problem": problem} if problem else {"status": "ok"}

    # A browser reads no answer until it has sent the whole file, so it asks here first.
    @server.get("/api/admission")
    def admission() -> ResponseReturnValue:
        admit(
            request.args.get("bytes", 0, int), str(request.remote_addr), backend, is_counted=False
        )
        return {}

    @server.post("/api/datasets")
    def upload() -> ResponseReturnValue:
        admit(request.content_length or 0, str(request.remote_addr), backend, is_counted=True)
        request.max_content_length = backend.settings.max_upload_bytes + 1
        try:
            with backend.jobs.seat(), _progress_for(request.args.get("progress", ""), backend):
                receipt = receive(_body(), request.args.get("name", ""), backend)
        except FormatError as error:
            return {"error": str(error)}, 422
        except RequestEntityTooLarge as error:  # it came in chunks, of no stated length
            raise error if isinstance(error, NoRoom) else too_large(backend) from None
        headers = {KEY_HEADER: receipt.key}
        if receipt.problem:
            return {"error": receipt.problem, "id": receipt.upload}, 422, headers
        return {"id": receipt.upload}, headers

    @server.get("/api/progress/<token>")
    def progress(token: str) -> ResponseReturnValue:
        path = _progress_path(token, backend)
        return {"done": path and read_progress(path)}

    @server.delete("/api/datasets/<upload>")
    def delete(upload: str) -> ResponseReturnValue:
        try:
            record = backend.uploads.record(upload)
        except DataError as error:
            raise NotFound(str(error)) from None
        if not record.is_owned_by(request.headers.get(KEY_HEADER, "")):
            raise Forbidden("Only whoever uploaded a table can delete it.")
        backend.delete(record.whole or upload)
        return {}


def _progress_path(token: str, backend: Backend) -> Path | None:
    """Return the path of an upload's progress file, or None if the token is malformed.

    The browser makes up the token, since it learns the upload's id only at the end.
    """
    return backend.disk.drafts / f"{token}.progress" if ID.fullmatch(token) else None


def _progress_for(token: str, backend: Backend) -> AbstractContextManager[None]:
    return recording_progress(path) if (path := _progress_path(token, backend)) else nullcontext()


def _body() -> IO[bytes]:
    """Return the request's body as a stream that raises if the sender breaks off.

    Under gunicorn, Flask's stream would just end, and half a file would pass for the whole.
    """
    if request.content_length is None:
        return request.stream
    return cast(IO[bytes], LimitedStream(request.input_stream, request.content_length))
