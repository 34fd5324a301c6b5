"""Turns errors into responses."""

import errno
from http import HTTPStatus

from flask import jsonify, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from semplex.core.errors import NotFoundError, SemplexError, TooLargeError
from semplex.web.api.operations import API_PREFIX

MOST_FILES = 10_000  # in one request


class _InsufficientStorage(HTTPException):
    code = HTTPStatus.INSUFFICIENT_STORAGE


def with_reason(error: HTTPException) -> HTTPException:
    """Werkzeug refuses a form with too many parts, and says only that it is too large."""
    if error.description == RequestEntityTooLarge.description:
        return RequestEntityTooLarge(
            f"The request is too large, or has over {MOST_FILES:,} files. Send less at a time."
        )
    return error


def status_of(error: SemplexError) -> int:
    match error:
        case NotFoundError():
            return HTTPStatus.NOT_FOUND
        case TooLargeError():
            return HTTPStatus.CONTENT_TOO_LARGE
    return HTTPStatus.BAD_REQUEST


def report(error: HTTPException) -> ResponseReturnValue:
    """An error as JSON under the API's prefix, and as a page elsewhere."""
    status = error.code or 500
    headers = [(name, value) for name, value in error.get_headers() if name != "Content-Type"]
    if request.path.startswith(f"{API_PREFIX}/"):
        return jsonify(error=error.description), status, headers
    return render_template("error.html", error=error), status, headers


def report_full_disk(error: OSError) -> ResponseReturnValue:
    """A large upload passes through the folder for temporary files before semplex sees it."""
    if error.errno not in (errno.ENOSPC, errno.EDQUOT):
        raise error
    return report(
        _InsufficientStorage("The server's disk is full, so nothing was stored. Free some space there.")
    )
