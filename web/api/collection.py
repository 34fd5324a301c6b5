"""The JSON API for the collection's status, its uploads and its updates."""

from http import HTTPStatus

from flask import Blueprint

from semplex.web.api.operations import API_PREFIX, flag, takes, text, upload
from semplex.web.collection import Collection
from semplex.web.parameters import sent_files, switch
from semplex.web.reports import Progress, Uploaded, VisibleStatus
from semplex.web.security.privacy import visible_progress, visible_status

ACCEPTED = HTTPStatus.ACCEPTED
NAME = text("name", "An upload's name.", "/api/uploads?name=notes.md")
PATH = text("path", "That of a source or folder that is unavailable.")
FILE = upload("file", "A document. POST takes several.")


def collection_api_routes(collection: Collection) -> Blueprint:
    routes = Blueprint("collection_api", __name__, url_prefix=API_PREFIX)

    @routes.get("/status")
    @takes()
    def status() -> VisibleStatus:
        """What the index holds, and what it had to skip."""
        return visible_status(collection)

    @routes.get("/progress")
    @takes()
    def progress() -> Progress:
        """How far the running update is."""
        return visible_progress(collection.progress())

    @routes.post("/uploads")
    @takes(flag("unique", "refuses another file under a name in use."), status=ACCEPTED, form=(FILE,))
    def store() -> tuple[Uploaded, int]:
        """Store files, and start to index them."""
        outcome = collection.upload((file for _, file in sent_files()), may_number=not switch("unique"))
        if outcome["stored"]:
            return outcome, ACCEPTED
        outcome["error"] = "{file}: {reason}".format_map(outcome["refused"][0])
        return outcome, HTTPStatus.CONFLICT if "taken" in outcome["refused"][0] else HTTPStatus.BAD_REQUEST

    @routes.put("/uploads")
    @takes(NAME, status=ACCEPTED, form=(FILE,))
    def replace() -> tuple[Uploaded, int]:
        """Replace an upload. It keeps its id and its grades."""
        return collection.replace(NAME.text(), [file for _, file in sent_files()]), ACCEPTED

    @routes.delete("/unavailable")
    @takes(PATH, status=ACCEPTED)
    def forget() -> tuple[Progress, int]:
        """Drop the documents of a source or folder that cannot be read."""
        collection.forget(PATH.text())
        return progress(), ACCEPTED

    @routes.delete("/uploads")
    @takes(NAME, status=ACCEPTED)
    def remove() -> tuple[Progress, int]:
        """Delete an upload."""
        collection.remove(NAME.text())
        return progress(), ACCEPTED

    @routes.post("/rescan", endpoint="rescan", defaults={"rebuild": False})
    @routes.post("/rebuild", endpoint="rebuild", defaults={"rebuild": True})
    @takes(status=ACCEPTED)
    def update(rebuild: bool) -> tuple[Progress, int]:
        """A rescan reads the new and changed files, and a rebuild all of them."""
        collection.update(rebuild=rebuild)
        return progress(), ACCEPTED

    return routes
