"""The JSON API for the collection's status, its uploads and its updates."""

from http import HTTPStatus
from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from semplex.core.errors import SemplexError
from semplex.web.api.search import API_PREFIX
from semplex.web.collection import Collection
from semplex.web.parameters import sent_files, switch
from semplex.web.security.privacy import visible_progress, visible_status


def collection_api_routes(collection: Collection) -> Blueprint:
    routes = Blueprint("collection_api", __name__, url_prefix=API_PREFIX)

    @routes.get("/status")
    def status() -> dict[str, Any]:
        return visible_status(collection)

    @routes.get("/progress")
    def progress() -> dict[str, Any]:
        return visible_progress(collection.progress())

    @routes.post("/uploads")
    def upload() -> ResponseReturnValue:
        outcome = collection.upload((file for _, file in sent_files()), may_number=not switch("unique"))
        if outcome["stored"]:
            return outcome, HTTPStatus.ACCEPTED
        error = "{file}: {reason}".format_map(outcome["refused"][0])
        is_taken = "taken" in outcome["refused"][0]
        return {"error": error, **outcome}, HTTPStatus.CONFLICT if is_taken else HTTPStatus.BAD_REQUEST

    @routes.put("/uploads")
    def replace() -> ResponseReturnValue:
        return collection.replace(_upload_name(), [file for _, file in sent_files()]), HTTPStatus.ACCEPTED

    @routes.delete("/unavailable")
    def forget() -> ResponseReturnValue:
        collection.forget(request.args.get("path", ""))
        return visible_progress(collection.progress()), HTTPStatus.ACCEPTED

    @routes.delete("/uploads")
    def remove() -> ResponseReturnValue:
        collection.remove(_upload_name())
        return visible_progress(collection.progress()), HTTPStatus.ACCEPTED

    @routes.post("/rescan", endpoint="rescan", defaults={"rebuild": False})
    @routes.post("/rebuild", endpoint="rebuild", defaults={"rebuild": True})
    def update(rebuild: bool) -> ResponseReturnValue:
        collection.update(rebuild=rebuild)
        return visible_progress(collection.progress()), HTTPStatus.ACCEPTED

    return routes


def _upload_name() -> str:
    if "name" not in request.args:
        raise SemplexError("name is missing. Give it as in /api/uploads?name=notes.md.")
    return request.args["name"]
