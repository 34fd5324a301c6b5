"""Turns errors into responses."""

from http import HTTPStatus

from flask import jsonify, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from semplex.core.errors import NotFoundError, SemplexError, TooLargeError
from semplex.web.api.search import API_PREFIX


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
