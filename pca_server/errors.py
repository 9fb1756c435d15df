"""What a visitor is told when a request cannot be served, and what the host's log is told."""

import errno
import logging
import traceback
from typing import NamedTuple

from flask import Flask, current_app, has_app_context
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import (
    HTTPException,
    RequestEntityTooLarge,
    ServiceUnavailable,
    TooManyRequests,
)

from pca_core import DataError

FULL_DISK = "The server's disk is full, so nothing was stored. Tell whoever runs it."
CANNOT_WRITE = "The server cannot write to its storage. Tell whoever runs it."
NO_MEMORY = "The server has too little memory for this table. Try fewer rows or columns."
FAULT = "Something went wrong on the server. Your data and your link are unharmed."


class NoRoom(RequestEntityTooLarge):
    """The quota or the disk is full."""


class Busy(TooManyRequests):
    description = "The server is busy with other slow work. Try again in a moment."


class StorageFailed(ServiceUnavailable):
    """The folder or the bucket refused, or did not answer."""


class Explanation(NamedTuple):
    message: str
    status: int  # of HTTP


def explain(error: Exception) -> Explanation:
    """What to tell the visitor about an error. One that is not theirs is also logged."""
    match error:
        case DataError():
            return Explanation(str(error), 400)
        case HTTPException():
            return Explanation(error.description or "", error.code or 400)
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            explanation = Explanation(FULL_DISK, 413)
        case OSError(errno=errno.EROFS | errno.EACCES):
            explanation = Explanation(CANNOT_WRITE, 503)
        case TimeoutError():
            return Explanation(
                "The request stopped arriving. Check the network, and try again.", 408
            )
        case MemoryError() | OSError(errno=errno.ENOMEM):
            explanation = Explanation(NO_MEMORY, 413)
        case _:
            explanation = Explanation(FAULT, 500)
    log_fault(error)
    return explanation


def log_fault(error: BaseException) -> None:
    """Log an error's kind and place. Its message may quote a user's cells, so is left out."""
    stack = "".join(traceback.format_tb(error.__traceback__))
    is_developing = has_app_context() and current_app.config.get("SHOW_FAULTS")
    kind = repr(error) if is_developing else type(error).__name__
    logging.getLogger("eigenlens").error("%s\n%s", kind, stack)


def register(server: Flask) -> None:
    @server.errorhandler(Exception)
    def refuse(error: Exception) -> ResponseReturnValue:
        message, status = explain(error)
        return {"error": message}, status
