"""The pages that show the knowledge base: the overview, one concept, and the panel on a document."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from semplex.search import Engine
from semplex.search.exploring.documents import UnknownDocumentError
from semplex.search.exploring.glossary import UnknownConceptError
from semplex.search.exploring.reports import ConceptPath, DocumentReport
from semplex.web.pages.concept_graph import FRAMES, draw

LEADING_CONCEPTS = 24
ENDORSED_DOCUMENTS = 16
CONCEPT_LIST = 14  # neighbours, attributes and documents
DOCUMENT_LIST = 10


def explore_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("explore", __name__)

    @routes.get("/explore")
    def page() -> str:
        pinned = engine.pinned()
        status = pinned.status()
        if not _has_concepts(pinned):
            return render_template("explore_empty.html", status=status)
        return render_template(
            "explore.html",
            status=status,
            concepts=pinned.concepts(LEADING_CONCEPTS)["concepts"],
            endorsed=pinned.links(ENDORSED_DOCUMENTS)["top"] if status["endorsed"] else [],
        )

    @routes.get("/concept")
    def concept() -> ResponseReturnValue:
        pinned = engine.pinned()
        name, to = request.args.get("name", "").strip(), request.args.get("to", "").strip()
        if not name or not _has_concepts(pinned):
            return redirect(url_for(".page"))
        try:
            report = pinned.concept(name, CONCEPT_LIST)
        except UnknownConceptError as error:
            return render_template("concept_unknown.html", name=name, suggestions=error.suggestions), 404
        return render_template(
            "concept.html",
            report=report,
            drawings=[draw(report, frame) for frame in FRAMES],
            to=to,
            route=_route(pinned, name, to) if to else None,
        )

    @routes.app_template_global()
    def document_knowledge(id: str) -> DocumentReport | None:
        """None without the knowledge stage, or if the document has just been deleted."""
        pinned = engine.pinned()
        try:
            return pinned.explore_document(id, DOCUMENT_LIST) if _has_concepts(pinned) else None
        except UnknownDocumentError:
            return None

    return routes


def _has_concepts(engine: Engine) -> bool:
    return engine.snapshot.knowledge is not None and engine.snapshot.document_count > 0


def _route(engine: Engine, name: str, to: str) -> ConceptPath | dict[str, list[str]]:
    """The path, or suggestions if `to` is unknown."""
    try:
        return engine.concept_path(name, to)
    except UnknownConceptError as error:
        return {"suggestions": error.suggestions}
