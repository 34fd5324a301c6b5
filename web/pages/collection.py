"""The documents page. Its forms work as they are, and its script only saves the reloads."""

from http import HTTPStatus
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from semplex.indexer.sources.uploads import LARGEST_UPLOAD
from semplex.indexer.stages import stages_of
from semplex.web.collection import Collection
from semplex.web.parameters import sent_files
from semplex.web.security.privacy import visible_status

SKIPPED_SHOWN = 200


def collection_routes(collection: Collection) -> Blueprint:
    routes = Blueprint("collection", __name__, url_prefix="/documents")

    def render(**outcome: Any) -> str:
        return render_template(
            "collection.html",
            status=visible_status(collection),
            stages=stages_of(collection.engine.snapshot.manifest),
            largest=LARGEST_UPLOAD,
            skipped_shown=SKIPPED_SHOWN,
            **outcome,
        )

    @routes.get("")
    def page() -> str:
        return render()

    @routes.post("")
    def change() -> ResponseReturnValue:
        """A form that holds nothing but the token needs no more than the way back."""
        if request.files:
            files, name = [file for _, file in sent_files()], request.form.get("replace")
            outcome = collection.replace(name, files) if name else collection.upload(files)
            return render(**outcome), HTTPStatus.OK if outcome["stored"] else HTTPStatus.BAD_REQUEST
        if "remove" in request.form:
            collection.remove(request.form["remove"])
        elif "forget" in request.form:
            collection.forget(request.form["forget"])
        elif "update" in request.form:
            collection.update(rebuild=request.form["update"] == "rebuild")
        return redirect(url_for(".page"), HTTPStatus.SEE_OTHER)

    return routes
