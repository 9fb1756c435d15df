"""What a visitor is told when a request cannot be served, and what the host's log is told."""

import errno
import logging
import traceback

from flask import Flask
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge, TooManyRequests

from pca_core import DataError

FULL_DISK = "The server's disk is full, so nothing was stored. Tell whoever runs it."
NO_MEMORY = "The server has too little memory for this table. Try fewer rows or columns."
FAULT = "Something went wrong on the server. Your data and your link are unharmed."


class NoRoom(RequestEntityTooLarge):
    """The quota or the disk is full."""


class Busy(TooManyRequests):
    description = "The server is busy with other large tables. Try again in a moment."


def log_fault(error: BaseException) -> None:
    """Its kind and place, but not its message, which may quote a user's cells."""
    stack = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("eigenlens").error("%s\n%s", type(error).__name__, stack)


def register(server: Flask) -> None:
    @server.errorhandler(Exception)
    def explain(error: Exception) -> ResponseReturnValue:
        match error:
            case DataError():
                return {"error": str(error)}, 400
            case HTTPException():
                return {"error": error.description}, error.code or 400
            case OSError(errno=errno.ENOSPC | errno.EDQUOT):
                answer = {"error": FULL_DISK}, 413
            case MemoryError() | OSError(errno=errno.ENOMEM):
                answer = {"error": NO_MEMORY}, 413
            case _:
                answer = {"error": FAULT}, 500
        log_fault(error)
        return answer
