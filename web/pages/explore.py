"""The pages that show the knowledge base: the overview, one concept, and the panel on a document."""

from urllib.parse import urlencode

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from semplex.search import Engine
from semplex.search.exploring.documents import UnknownDocumentError
from semplex.search.exploring.glossary import UnknownConceptError
from semplex.search.exploring.reports import ConceptPath, ConceptReport, DocumentReport
from semplex.web.pages.concept_graph import FRAMES, draw
from semplex.web.parameters import whole_number

LEADING_CONCEPTS = 24
ENDORSED_DOCUMENTS = 16
CONCEPT_LIST = 14  # neighbours, attributes and documents
DOCUMENT_LIST = 10
MOST_STEPS = 4  # of "Show more", which doubles the lists


def explore_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("explore", __name__)

    @routes.get("/explore")
    def page() -> str:
        pinned = engine.pinned()
        status = pinned.status()
        if not _has_concepts(pinned):
            return render_template("explore_empty.html", status=status)
        leading, endorsed = _longer(LEADING_CONCEPTS), _longer(ENDORSED_DOCUMENTS)
        return render_template(
            "explore.html",
            status=status,
            topics=pinned.topics(assignments=False, simplexes=False) if pinned.snapshot.topics else None,
            concepts=pinned.concepts(leading)["concepts"],
            endorsed=pinned.links(endorsed)["top"] if status["endorsed"] else [],
            most_leading=leading,
            most_endorsed=endorsed,
        )

    @routes.get("/concept")
    def concept() -> ResponseReturnValue:
        pinned = engine.pinned()
        name, to = request.args.get("name", "").strip(), request.args.get("to", "").strip()
        if not name or not _has_concepts(pinned):
            return redirect(url_for(".page"))
        try:
            report = pinned.concept(name, most := _longer(CONCEPT_LIST))
        except UnknownConceptError as error:
            return render_template("concept_unknown.html", name=name, suggestions=error.suggestions), 404
        return render_template(
            "concept.html",
            report=report,
            drawings=[draw(_nearest(report), frame) for frame in FRAMES],
            undrawn=report["neighbours"][CONCEPT_LIST:],
            most=most,
            to=to,
            route=_route(pinned, name, to) if to else None,
        )

    @routes.app_template_global()
    def document_knowledge(id: str) -> DocumentReport | None:
        """None if there is nothing to show, as without the knowledge stage or for a document just deleted."""
        pinned = engine.pinned()
        try:
            known = pinned.explore_document(id, DOCUMENT_LIST) if _has_concepts(pinned) else None
        except UnknownDocumentError:
            return None
        is_endorsed = known and any(
            links and links["endorsed"] for links in (known["links_out"], known["links_in"])
        )
        return known if known and (known["concepts"] or known["related"] or is_endorsed) else None

    @routes.app_template_global()
    def more_url(anchor: str) -> str | None:
        """The present page with longer lists, if they may grow."""
        kept = {name: request.args[name] for name in ("name", "to") if name in request.args}
        return f"?{urlencode({**kept, 'more': _steps() + 1})}#{anchor}" if _steps() < MOST_STEPS else None

    return routes


def _steps() -> int:
    return whole_number("more", default=0, least=0, most=MOST_STEPS)


def _longer(length: int) -> int:
    return length << _steps()


def _nearest(report: ConceptReport) -> ConceptReport:
    """With as many neighbours as a drawing has room for."""
    edges = [edge for edge in report["neighbour_edges"] if max(edge["ends"]) < CONCEPT_LIST]
    return {**report, "neighbours": report["neighbours"][:CONCEPT_LIST], "neighbour_edges": edges}


def _has_concepts(engine: Engine) -> bool:
    return engine.snapshot.knowledge is not None and engine.snapshot.document_count > 0


def _route(engine: Engine, name: str, to: str) -> ConceptPath | dict[str, list[str]]:
    """The path, or suggestions if `to` is unknown."""
    try:
        return engine.concept_path(name, to)
    except UnknownConceptError as error:
        return {"suggestions": error.suggestions}
